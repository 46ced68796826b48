#include "binary/format/fatbin_kernels.h"

#include "binary/format/artifact_reader.h"

bool fatbin_read_kernels(struct arena *arena, struct view bytes, struct fatbin *fatbin,
                         struct error *error) {
    struct source source;
    struct region file = source_of_memory(&source, bytes);
    struct scanner scanner = {
        .arena = arena, .options = {.thorough = true, .kernels = true, .all_kernel_names = true}};
    struct artifact artifact = {0};
    bool ok = artifact_read(&scanner, arena, file_format_of(file), file, &artifact, error) &&
              (artifact.fatbins.count == 1 || FAIL(error, "not one fatbin, cubin or PTX text"));
    if (ok)
        *fatbin = artifact.fatbins.items[0];
    scanner_close(&scanner);
    return ok;
}

struct launchables fatbin_launchables(struct arena *arena, const struct fatbin *fatbin,
                                      struct image image) {
    struct launchables found = {0};
    const struct image_set *images = &fatbin->shape->images;
    size_t at = 0;
    while (at < images->count && image_compare(images->items[at], image) != 0)
        at++;
    for (size_t i = 0; at < images->count && i < fatbin->kernels.count; i++) {
        const struct kernel *kernel = &fatbin->kernels.items[i];
        if (kernel->states[at] != KERNEL_ABSENT &&
            (kernel->states[at] != KERNEL_UNKNOWN || kernel->blocks[at].max_threads))
            *PUSH(arena, &found) =
                (struct launchable){kernel->name, kernel->blocks[at].max_threads};
    }
    return found;
}
