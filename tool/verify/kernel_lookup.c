#include "verify/kernel_lookup.h"

#include "binary/format/artifact_reader.h"

static void kernel_fault_add(struct arena *arena, struct kernel_faults *faults, const char *name,
                             const char *remark) {
    if (!faults->count++)
        faults->first = text_format(arena, "%s%s", text_printable(arena, span_of(name)), remark);
}

/* `used` is the index of the image among those of the kernel's fatbin. */
static int kernel_look_up(struct arena *arena, const struct driver_calls *call, void *module,
                          const struct kernel *kernel, size_t used, struct kernel_lookup *lookup) {
    void *function = NULL;
    int code = call->get_function(&function, module, kernel->name), limit = 0;
    if (code == DRIVER_NOT_FOUND) {
        bool is_absent = kernel->states[used] == KERNEL_ABSENT;
        kernel_fault_add(arena, is_absent ? &lookup->absent : &lookup->lost, kernel->name, "");
        return 0;
    }
    code = code ? code : call->get_function_attribute(&limit, DRIVER_FUNCTION_MAX_THREADS, function);
    if (code)
        return code;
    lookup->resolved++;
    int predicted = kernel->blocks[used].max_threads;
    if (predicted && predicted != limit)
        kernel_fault_add(arena, &lookup->other_limit, kernel->name,
                         text_format(arena, ", with %d threads and not %d", limit, predicted));
    return 0;
}

int kernels_look_up(struct arena *arena, const struct driver_calls *call, void *module,
                    struct view bytes, struct image image, struct kernel_lookup *lookup) {
    struct arena scratch = {0};
    struct scanner scanner = {.arena = &scratch,
                              .options = {.kernels = true, .all_kernel_names = true}};
    struct source source;
    struct region region = source_of_memory(&source, bytes);
    struct artifact artifact = {0};
    struct error ignored;
    artifact_read(&scanner, &scratch, file_format_of(region), region, &artifact, &ignored);
    const struct fatbin *fatbin = artifact.fatbins.items;
    int code = 0;
    bool is_listed = false;
    for (size_t used = 0; fatbin && used < fatbin->shape->images.count; used++) {
        if (image_compare(fatbin->shape->images.items[used], image) != 0)
            continue;
        is_listed = !fatbin->has_unread_images;
        for (size_t i = 0; is_listed && !code && i < fatbin->kernels.count; i++)
            code = kernel_look_up(arena, call, module, &fatbin->kernels.items[i], used, lookup);
    }
    lookup->unlisted += !is_listed;
    scanner_close(&scanner);
    arena_free(&scratch);
    return code;
}
