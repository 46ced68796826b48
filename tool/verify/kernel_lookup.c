#include "verify/kernel_lookup.h"

#include "binary/format/fatbin_kernels.h"

static void kernel_fault_add(struct arena *arena, struct kernel_faults *faults, const char *name,
                             const char *remark) {
    if (!faults->count++)
        faults->first = text_format(arena, "%s%s", text_printable(arena, span_of(name)), remark);
}

static int kernel_look_up(struct arena *arena, const struct driver_calls *call, void *module,
                          struct launchable kernel, struct kernel_lookup *lookup) {
    void *function = NULL;
    int limit = 0, code = call->get_function(&function, module, kernel.name);
    if (code == DRIVER_NOT_FOUND) {
        kernel_fault_add(arena, &lookup->lost, kernel.name, "");
        return 0;
    }
    code =
        code ? code : call->get_function_attribute(&limit, DRIVER_FUNCTION_MAX_THREADS, function);
    if (code)
        return code;
    lookup->resolved++;
    if (kernel.max_threads && kernel.max_threads != limit)
        kernel_fault_add(
            arena, &lookup->other_limit, kernel.name,
            text_format(arena, ", with %d threads and not %d", limit, kernel.max_threads));
    return 0;
}

int kernels_look_up(struct arena *arena, const struct driver_calls *call, void *module,
                    struct view bytes, struct image image, struct kernel_lookup *lookup) {
    struct arena scratch = {0};
    struct fatbin fatbin;
    struct error ignored; /* the driver has taken these bytes, so the fault is this build's */
    struct launchables kernels = {0};
    bool is_read = fatbin_read_kernels(&scratch, bytes, &fatbin, &ignored);
    if (is_read)
        kernels = fatbin_launchables(&scratch, &fatbin, image);
    lookup->unlisted += !is_read || (fatbin.has_unread_images && !kernels.count);
    int code = 0;
    for (size_t i = 0; !code && i < kernels.count; i++)
        code = kernel_look_up(arena, call, module, kernels.items[i], lookup);
    arena_free(&scratch);
    return code;
}
