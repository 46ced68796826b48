#include "lint/analysis.h"

#include <stdlib.h>

/* A file comes before those that it is likely to run. */
static size_t rank_of(const struct project_file *file) {
    static const size_t ranks[BUILD_FORMAT_COUNT] = {
        [BUILD_FORMAT_TOML] = 1,       [BUILD_FORMAT_SHELL] = 3, [BUILD_FORMAT_BATCH] = 3,
        [BUILD_FORMAT_POWERSHELL] = 3, [BUILD_FORMAT_MAKE] = 4,  [BUILD_FORMAT_DOCKER] = 2,
        [BUILD_FORMAT_PYTHON] = 5,     [BUILD_FORMAT_CMAKE] = 6};
    size_t depth = 0;
    for (const char *c = file->rooted; *c && depth < 99; c++)
        depth += *c == '/';
    bool is_reusable =
        file->format == BUILD_FORMAT_DOCUMENT && clue_in_code(CLUE_REUSABLE, file->source.text);
    return ranks[file->format] * 200 + (is_reusable ? 100 : 0) + depth;
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t *left = a, *right = b;
    return (*left > *right) - (*left < *right);
}

static void resolve_all(struct arena *arena, const struct project *project,
                        struct analysis *result) {
    uint64_t *roots = arena_allocate(arena, project->files.count + 1, sizeof *roots);
    size_t count = 0;
    for (size_t i = 0; i < project->files.count; i++) {
        struct project_file *file = project->files.items[i];
        if (file->holds_list || file->may_call)
            roots[count++] = (uint64_t)rank_of(file) << 32 | i;
    }
    qsort(roots, count, sizeof *roots, compare_keys);
    for (size_t i = 0; i < count; i++) {
        struct project_file *file = project->files.items[(uint32_t)roots[i]];
        struct unit *unit = units_read(&result->units, file);
        if (unit && (file->holds_list || !unit->is_called))
            resolve(&result->units, unit, &result->resolution);
    }
    for (size_t i = 0; i < result->units.count; i++)
        if (result->units.items[i]->is_read && result->units.items[i]->file->holds_list)
            resolve_mentions(&result->units, result->units.items[i], &result->resolution);
}

void analyse(struct arena *arena, const struct project *project, const struct criteria *criteria,
             struct analysis *result) {
    *result = (struct analysis){
        .units = {.arena = arena, .project = project, .program.prefilter = project->prefilter}};
    if (!project->may_matter)
        return;
    resolve_all(arena, project, result);
    select_sightings(&result->resolution);
    collect(&result->units, &result->resolution, criteria, &result->found);
}
