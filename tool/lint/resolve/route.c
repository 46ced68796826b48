/* From a path in a command to a file of the project. */
#include "lint/resolve/entries.h"
#include "lint/resolve/state.h"

enum { PATH_LENGTH_LIMIT = 512, COPIES_TRIED = 128 };

struct route route_follow(struct resolver *resolver, struct route from, struct traced path) {
    struct span rest = traced_span(traced_unquote(path));
    size_t known = rest.length;
    while (known && rest.data[known - 1] != MARK_UNKNOWN)
        known--;
    spend(resolver, from.path.length + rest.length + 64);
    if (known || rest.length + from.path.length > PATH_LENGTH_LIMIT) {
        /* In $DIR/build.sh, the unknown is most likely the script's folder or the project's. */
        bool is_prefix = known == 1 && (rest.length == 1 || is_one_of(rest.data[1], "/\\"));
        rest = is_prefix ? span_slice(rest, 1, PATH_LENGTH_LIMIT) : span_of("\1");
        from =
            (struct route){ANCHOR_LOOSE, .doubts = span_trim(rest, "/\\").length ? 0 : DOUBT_CALL};
    } else if (span_take_prefix(&rest, TOP_FOLDER)) {
        from = (struct route){.anchor = ANCHOR_TOP};
    } else if (span_take_prefix(&rest, "/") || span_take_prefix(&rest, "~")) {
        from = (struct route){.anchor = ANCHOR_MACHINE};
    }
    from.path = path_follow(resolver->arena, from.path, rest);
    return from;
}

static struct project_file *in_project(struct resolver *resolver, struct route route) {
    const struct project *project = resolver->units->project;
    struct project_file *file = NULL;
    if (route.anchor == ANCHOR_LOOSE)
        file = project_find(project,
                            path_follow(resolver->arena,
                                        path_folder(span_of(resolver->frame->unit->file->rooted)),
                                        route.path));
    while (route.anchor == ANCHOR_LOOSE && span_take_prefix(&route.path, "../"))
        continue;
    return file || route.anchor == ANCHOR_MACHINE ? file : project_find(project, route.path);
}

static struct project_file *among_copies(struct resolver *resolver, struct route route) {
    const struct copied *copy = resolver->machine.copies;
    for (size_t tried = 0; copy && tried < COPIES_TRIED; tried++, copy = copy->earlier) {
        struct span rest = route.path;
        struct route source = copy->source;
        if (copy->destination.anchor != route.anchor ||
            !path_take_folder(&rest, copy->destination.path))
            continue;
        /* The source is a file that keeps its name, a file that gets a new one, or a folder. */
        if (!span_same(rest, path_base_name(source.path)))
            source.path = path_follow(resolver->arena, source.path, rest);
        /* The source is relative to the Dockerfile, even if a script in the image asks. */
        struct frame *frame = resolver->frame;
        while (resolver->frame->caller &&
               resolver->frame->unit->file->format != BUILD_FORMAT_DOCKER)
            resolver->frame = resolver->frame->caller;
        struct project_file *file = in_project(resolver, source);
        resolver->frame = frame;
        if (file)
            return file;
    }
    return NULL;
}

struct project_file *route_file(struct resolver *resolver, struct route route, bool is_script) {
    const struct project *project = resolver->units->project;
    if (!spend(resolver, 64 + route.path.length))
        return NULL;
    struct project_file *file = among_copies(resolver, route);
    bool is_outside =
        resolver->machine.in_image && (route.anchor == ANCHOR_MACHINE ||
                                       resolver->frame->unit->file->format == BUILD_FORMAT_DOCKER);
    if (file || is_outside)
        return file;
    file = in_project(resolver, route);
    if (file || !is_script)
        return file;
    if (route.anchor == ANCHOR_LOOSE && (file = project_find_ending(project, route.path)))
        return file;
    /* The project is checked out, or mounted, somewhere: /io/ci/build.sh. */
    struct span rest = route.path, folder;
    while (!file && span_take_word(&rest, "/", &folder) && span_take_prefix(&rest, "/"))
        file = span_contains(rest, "/") ? project_find(project, rest) : NULL;
    return file;
}

void route_move(struct resolver *resolver, const struct values *folder) {
    struct route *now = &resolver->machine.folder;
    struct traced path = folder->items[0].text;
    if (span_equals(traced_span(path), "-")) {
        *now = now->previous ? *now->previous : *now;
        return;
    }
    struct route *previous = arena_allocate(resolver->arena, 1, sizeof *previous);
    *previous = *now;
    *now = route_follow(resolver, *now, path);
    now->doubts |= folder->count > 1 ? DOUBT_CALL : 0;
    now->previous = previous;
}

void route_copy(struct resolver *resolver, const struct values *paths) {
    struct machine *machine = &resolver->machine;
    struct entries words = entries_split(resolver->arena, paths->items[0].text, BREAK);
    for (size_t i = 0; i + 1 < words.count; i++) {
        struct copied *copy = arena_allocate(resolver->arena, 1, sizeof *copy);
        struct traced source =
            traced_slice(words.items[i], traced_skip(words.items[i], 0, "/"), SIZE_MAX);
        *copy = (struct copied){
            route_follow(resolver, machine->context, source),
            route_follow(resolver, machine->folder, words.items[words.count - 1]), machine->copies};
        machine->copies = copy;
    }
}
