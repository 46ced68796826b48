#include "binary/package/listing.h"

struct listing *listing_new(struct arena *arena, enum listing_kind kind) {
    struct listing *listing = arena_allocate(arena, 1, sizeof *listing);
    listing->kind = kind;
    return listing;
}

void contents_fail(struct arena *arena, struct file_contents *contents, enum obstacle obstacle,
                   const char *problem) {
    if (contents->obstacle == OBSTACLE_FILE || contents->obstacle == OBSTACLE_PACKAGING)
        return;
    contents->obstacle = obstacle;
    contents->problem = span_copy(arena, span_of(problem));
}

const struct file_contents *contents_keep(struct arena *arena,
                                          const struct file_contents *contents) {
    if (!contents->artifact && !contents->listing && !contents->metadata &&
        !contents->thin_members && !contents->digest && !contents->problem)
        return NULL;
    struct file_contents *copy = arena_allocate(arena, 1, sizeof *copy);
    *copy = *contents;
    return copy;
}

const struct file_contents *contents_of_problem(struct arena *arena, enum obstacle obstacle,
                                                const char *problem) {
    struct file_contents contents = {0};
    contents_fail(arena, &contents, obstacle, problem);
    return contents_keep(arena, &contents);
}

const char *problem_of_error(const struct error *error, const char *path) {
    struct span rest = span_of(error->message);
    return path && span_take_prefix(&rest, path) && span_take_prefix(&rest, ": ") ? rest.data
                                                                                  : error->message;
}
