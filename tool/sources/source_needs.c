#include "sources/source_needs.h"

static struct code_guards guards_of_gathered(struct arena *arena,
                                             const struct gathered_sources *sources,
                                             const struct image_set *targets, int toolkit) {
    return guards_read(arena, &sources->files, &sources->macros, targets, toolkit);
}

bool needs_gather_sources(struct arena *arena, const struct source_request *request,
                          struct needs *needs, struct error *error) {
    struct gathered_sources *sources = arena_allocate(arena, 1, sizeof *sources);
    if (!sources_gather(arena, request, sources, error))
        return false;
    needs->sources = sources;
    needs->read_guards = guards_of_gathered;
    needs->unread = sources->findings;
    return true;
}
