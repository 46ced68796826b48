#include "binary/package/collect.h"

#include "base/path.h"
#include "binary/package/exclusions.h"
#include "binary/package/file_names.h"
#include "binary/package/ownership.h"
#ifdef ARCHPOLICY_FULL
#include "binary/package/full/container.h"
#endif

#include <string.h>

/* A small archive can stand for any number of files, through hard links to nested archives. */
enum { ARTIFACT_LIMIT = 200000, COLLECT_VISIT_LIMIT = 20 * 1000 * 1000 };
enum { LARGEST_TEST_DATA = 1024 * 1024, DANGLING_LINKS_NAMED = 3 };

struct collector {
    struct reader *reader;
    struct artifacts *artifacts;
    size_t visits;
    bool has_given_up;
};

/* Where a file is, and what it inherits from the packages around it. */
struct collect_place {
    const char *path;
    size_t member; /* where in `path` the part within the named package or folder begins, or 0 */
    const struct distribution *owner;
    bool is_in_package; /* then metadata further in does not change the owner */
    bool has_platform;  /* stated by a container image */
    enum platform platform;
};

/* The files of one folder, archive or image. */
struct collect_scope {
    struct collector *collector;
    struct arena *arena;
    struct collect_place place;
    const char *prefix; /* of their paths */
    enum listing_kind kind;
    struct file_tree *tree;
    struct strings dangling; /* the links to nothing that are not named like a binary */
};

static void collect_file_contents(struct collector *collector, struct collect_place place,
                                  const struct listed_file *file);
static void collect_folder(struct collect_scope *scope, struct file_node *folder, const char *name,
                           const struct distribution *owner);

static struct finding *collect_report(struct collector *collector, const char *path,
                                      enum severity severity, const char *message) {
    struct arena *arena = collector->reader->scanner.arena;
    struct finding *finding =
        finding_add(arena, &collector->reader->unread, RULE_UNREAD_FILE, severity, "%s", message);
    finding->path = span_copy(arena, span_of(path));
    return finding;
}

static bool collect_goes_on(struct collector *collector, const char *path, size_t visits) {
    collector->visits += visits;
    if (!collector->has_given_up &&
        (collector->visits > COLLECT_VISIT_LIMIT || collector->artifacts->count >= ARTIFACT_LIMIT ||
         collector->reader->unread.count >= ARTIFACT_LIMIT)) {
        struct error limit;
        error_set(&limit, "past the limit of %d files, or of %d with device code or damage",
                  COLLECT_VISIT_LIMIT, ARTIFACT_LIMIT);
        collect_report(collector, path, SEVERITY_ERROR, limit.message);
        collector->has_given_up = true;
    }
    return !collector->has_given_up;
}

/* Python, Go and many of their packages install broken archives, to test their own readers on. */
static bool collect_is_test_data(struct collect_place place, const struct listed_file *file) {
    enum file_name_kind kind = file_name_kind_of(file->name);
    return place.member && name_is_in_tests(place.path + place.member) &&
           file->contents->obstacle != OBSTACLE_FILE && file->size <= LARGEST_TEST_DATA &&
           (kind == NAME_PLAIN || kind == NAME_ARCHIVE);
}

static void collect_problem(struct collector *collector, struct collect_place place,
                            const struct listed_file *file, bool has_code) {
    const struct file_contents *contents = file->contents;
    bool hides_nothing = contents->obstacle == OBSTACLE_NO_BYTES && place.member;
    struct finding *finding =
        collect_report(collector, place.path, hides_nothing ? SEVERITY_WARNING : SEVERITY_ERROR,
                       contents->problem);
    if (!hides_nothing && !has_code && collect_is_test_data(place, file))
        finding->guess = "it is small and in a folder of tests; --exclude leaves it out";
}

static void collect_artifact(struct collector *collector, struct collect_place place,
                             const struct artifact *found) {
    struct arena *arena = collector->reader->scanner.arena;
    struct artifact *artifact = PUSH(arena, collector->artifacts);
    *artifact = *found;
    artifact->path = span_copy(arena, span_of(place.path));
    artifact->member = place.member ? artifact->path + place.member : NULL;
    artifact->distribution = place.owner;
    if (place.has_platform) {
        artifact->is_aarch64 = place.platform == PLATFORM_AARCH64;
        artifact->is_x86_64 = !artifact->is_aarch64 && (found->is_x86_64 || found->is_aarch64);
    }
}

static struct collect_place collect_place_of(const struct collect_scope *scope, const char *name,
                                             const struct distribution *owner) {
    struct collect_place place = scope->place;
    place.path = text_format(scope->arena, "%s%s", scope->prefix, name);
    place.member = place.member ? place.member : strlen(scope->prefix);
    place.owner = owner;
    return place;
}

static bool collect_excludes(const struct collect_scope *scope, const char *name) {
    const struct strings *excluded = &scope->collector->reader->excluded;
    if (!excluded->count)
        return false;
    struct collect_place place = collect_place_of(scope, name, NULL);
    return patterns_match(excluded, place.path + place.member);
}

/* Reports a dangling symbolic link. It hides no code, so it is only a warning. A library may be
 * missing, but it may also be normal: a -dev package links to a library of another package, and a
 * container image links to the driver's files. */
static void collect_dangling(struct collect_scope *scope, const char *name,
                             const struct listed_file *link) {
    enum file_name_kind kind = file_name_kind_of(name);
    if (kind == NAME_PLAIN && !link->is_hard_link) {
        *PUSH(scope->arena, &scope->dangling) = name;
        return;
    }
    /* A zip may mark a real file as a link, and then the "target" is the file's first bytes. */
    bool is_damage = link->is_hard_link || scope->kind == LISTING_ZIP;
    const char *target = link->target ? link->target : "its target";
    collect_report(scope->collector, collect_place_of(scope, name, NULL).path,
                   is_damage ? SEVERITY_ERROR : SEVERITY_WARNING,
                   text_format(scope->arena, "it is a link, and %s is not there", target));
}

/* One finding for all dangling links that are not named like a binary. Every system's root has
 * some, such as links to manual pages that were left out. */
static void collect_other_dangling(const struct collect_scope *scope) {
    const struct strings *links = &scope->dangling;
    if (!links->count)
        return;
    struct strings others = {0};
    for (size_t i = 1; i < links->count && i < DANGLING_LINKS_NAMED; i++)
        *PUSH(scope->arena, &others) = links->items[i];
    if (links->count > DANGLING_LINKS_NAMED)
        *PUSH(scope->arena, &others) =
            text_format(scope->arena, "%zu more", links->count - DANGLING_LINKS_NAMED);
    bool is_system = tree_is_system_root(scope->arena, &scope->tree->resolver);
    collect_report(scope->collector, collect_place_of(scope, links->items[0], NULL).path,
                   SEVERITY_WARNING,
                   text_format(scope->arena, "it is a link to nothing%s%s",
                               !others.count       ? ""
                               : others.count == 1 ? ", and so is "
                                                   : ", and so are ",
                               others.count ? text_enumerate(scope->arena, &others, "and") : ""))
        ->guess =
        is_system ? "such links are normal in a system's root; --exclude leaves them out" : NULL;
}

/* A thin archive has only the paths of its objects. Where all of those are read, nothing is lost.
 */
static void collect_thin(const struct collect_scope *scope, const char *name, const char *members) {
    const char *lacking = "its object files";
    for (struct span rest = span_of(members), line; span_take_word(&rest, "\n", &line);) {
        span_take_suffix(&line, "/");
        const char *object = span_copy(scope->arena, line);
        enum file_kind kind = FILE_MISSING;
        const char *real = symlink_resolve(
            scope->arena, &scope->tree->resolver,
            path_join(scope->arena, span_copy(scope->arena, path_folder(span_of(name))), object),
            &kind);
        lacking = kind != FILE_REGULAR || collect_excludes(scope, real) ? object : NULL;
        if (lacking)
            break;
    }
    if (lacking)
        collect_report(scope->collector, collect_place_of(scope, name, NULL).path, SEVERITY_ERROR,
                       text_format(scope->arena,
                                   "a thin archive holds no code, and %s could not be read with it",
                                   lacking));
}

/* `home` is where the file lies in the tree, and `name` is how it was reached. */
static void collect_file(struct collect_scope *scope, const struct listed_file *file,
                         const char *name, const char *home, const struct distribution *owner) {
    if (file->kind == FILE_REGULAR && !file->contents && !file->is_hard_link)
        return;
    if (collect_excludes(scope, name))
        return;
    if (file->contents) {
        collect_file_contents(scope->collector, collect_place_of(scope, name, owner), file);
        if (file->contents->thin_members)
            collect_thin(scope, home, file->contents->thin_members);
    } else if (file->kind == FILE_MISSING || file->is_hard_link) {
        collect_dangling(scope, name, file);
    } else if (file->kind == FILE_OTHER && file_name_kind_of(name) != NAME_PLAIN) {
        collect_report(scope->collector, collect_place_of(scope, name, NULL).path, SEVERITY_WARNING,
                       "it is a device, a pipe or a socket, and was not read");
    } else if (file->kind == FILE_LINK && scope->kind != LISTING_FOLDER) {
        /* libfoo.so beside libfoo.so.1 is the same file, unless that name is excluded. */
        enum file_kind kind;
        const char *real = symlink_resolve(scope->arena, &scope->tree->resolver, home, &kind);
        struct file_node *target = real ? file_tree_find(scope->tree, real) : NULL;
        if (!target) {
            collect_dangling(scope, name, file);
        } else if (collect_excludes(scope, real) && kind != FILE_DIRECTORY) {
            collect_file(scope, &target->file, name, real, owner);
        } else if (collect_excludes(scope, real) && !target->is_taken) {
            target->is_taken = true;
            target->file.name = real;
            collect_folder(scope, target, name, owner);
        }
    }
}

/* Collects everything below `folder`. Its file.name is its real path, and `name` is the path by
 * which it was reached. */
static void collect_folder(struct collect_scope *scope, struct file_node *folder, const char *name,
                           const struct distribution *owner) {
    struct file_nodes children = file_tree_children(scope->arena, folder);
    const char *home = folder->file.name;
    if (strlen(name) > PATH_LENGTH_LIMIT) {
        collect_report(scope->collector, collect_place_of(scope, name, NULL).path, SEVERITY_ERROR,
                       "past the limit on the length of a path");
        return;
    }
    for (size_t i = 0; i < children.count && collect_goes_on(scope->collector, scope->prefix, 1);
         i++) {
        struct file_node *node = children.items[i];
        const char *part = span_copy(scope->arena, node->part);
        const char *inner = path_join(scope->arena, name, part);
        const struct distribution *own = node->owner ? node->owner : owner;
        node->file.name = home == name ? inner : path_join(scope->arena, home, part);
        collect_file(scope, &node->file, inner, node->file.name, own);
        if (!collect_excludes(scope, inner))
            collect_folder(scope, node, inner, own);
    }
}

#ifdef ARCHPOLICY_FULL
/* Collects the container images whose index is in `folder`, and marks their files as taken. */
static void collect_images(struct collect_scope *outer, const char *folder) {
    const struct reader *reader = outer->collector->reader;
    struct collect_place place = *folder ? collect_place_of(outer, folder, NULL) : outer->place;
    struct container container = container_read(outer->arena, outer->tree, folder,
                                                reader->has_platform ? &reader->platform : NULL);
    for (size_t i = 0; i < container.findings.count; i++)
        collect_report(outer->collector, place.path, container.findings.items[i].severity,
                       container.findings.items[i].message);
    struct span path = span_of(place.path);
    span_take_suffix(&path, "/");
    for (size_t i = 0; i < container.images.count; i++) {
        const struct container_image *image = &container.images.items[i];
        struct arena scratch = {0};
        struct collect_scope scope = {outer->collector, &scratch, place, .kind = LISTING_TAR};
        scope.prefix = text_format(&scratch, "%.*s!", (int)path.length, path.data);
        scope.place.member = place.member ? place.member : strlen(scope.prefix);
        struct distribution *own = NULL;
        if (container.images.count > 1) { /* one image's files must not pass for another's */
            scope.prefix = text_format(&scratch, "%s%s!", scope.prefix, image->label);
            own = arena_allocate(reader->scanner.arena, 1, sizeof *own);
            own->name = span_copy(reader->scanner.arena, span_of(image->label));
        }
        scope.place.is_in_package = false;
        scope.place.has_platform = image->has_platform;
        scope.place.platform = image->platform;
        scope.tree = file_tree_new(&scratch);
        for (size_t j = 0;
             j < image->layers.count &&
             collect_goes_on(outer->collector, place.path, image->layers.items[j]->count);
             j++) {
            struct error error;
            if (!file_tree_add_layer(scope.tree, image->layers.items[j], &error))
                collect_report(outer->collector, place.path, SEVERITY_ERROR, error.message);
        }
        ownership_assign(reader->scanner.arena, scope.tree);
        collect_folder(&scope, &scope.tree->top, scope.tree->top.file.name, own);
        collect_other_dangling(&scope);
        arena_free(&scratch);
    }
}
#endif

/* The distribution of a file: its own, or that of the nearest folder around it that has one. */
static const struct distribution *collect_owner(const struct collect_scope *scope,
                                                const char *name) {
    const struct file_node *node = &scope->tree->top;
    const struct distribution *owner = scope->place.owner;
    for (struct span rest = span_of(name), part; node && span_take_word(&rest, "/", &part);) {
        node = file_tree_child(scope->tree, node, part);
        owner = node && node->owner ? node->owner : owner;
    }
    return owner;
}

static void collect_listing(struct collector *collector, struct collect_place place,
                            const struct listing *listing) {
    struct arena scratch = {0}, *arena = collector->reader->scanner.arena;
    struct collect_scope scope = {collector, &scratch, place, .kind = listing->kind};
    struct span path = span_of(place.path);
    bool is_folder = listing->kind == LISTING_FOLDER;
    if (is_folder)
        span_take_suffix(&path, "/");
    scope.prefix =
        text_format(&scratch, "%.*s%s", (int)path.length, path.data, is_folder ? "/" : "!");
    scope.tree = file_tree_new(&scratch);
    /* A later member may take the place of an earlier one, and both are reported. */
    struct listed_file *files = arena_allocate(&scratch, listing->count, sizeof *files);
    for (size_t i = 0; i < listing->count; i++) {
        const struct file_node *node = file_tree_add(scope.tree, &listing->items[i]);
        files[i] = node ? node->file : listing->items[i];
    }
    scope.tree->resolver.is_root = tree_is_system_root(&scratch, &scope.tree->resolver);
    const struct distribution *whole = ownership_of_package(arena, listing);
    scope.place.owner = whole ? whole : place.owner;
    scope.place.is_in_package |= whole != NULL;
    if (!scope.place.is_in_package)
        ownership_assign(arena, scope.tree);
#ifdef ARCHPOLICY_FULL
    for (size_t i = 0; i < listing->count; i++) {
        const char *folder = container_folder(&scratch, scope.tree, files[i].name);
        if (folder && (!*folder || !collect_excludes(&scope, folder)))
            collect_images(&scope, folder);
    }
#endif
    for (size_t i = 0; i < listing->count && collect_goes_on(collector, place.path, 1); i++) {
        const struct listed_file *file = &files[i];
        const struct file_node *node = file_tree_find(scope.tree, file->name);
        if (!node || !node->is_taken || file->kind == FILE_DIRECTORY)
            collect_file(&scope, file, file->name, file->name, collect_owner(&scope, file->name));
    }
    collect_other_dangling(&scope);
    arena_free(&scratch);
}

static void collect_file_contents(struct collector *collector, struct collect_place place,
                                  const struct listed_file *file) {
    const struct file_contents *contents = file->contents;
    size_t before = collector->artifacts->count;
    if (contents->artifact)
        collect_artifact(collector, place, contents->artifact);
    if (contents->listing && collect_goes_on(collector, place.path, contents->listing->count))
        collect_listing(collector, place, contents->listing);
    if (contents->problem)
        collect_problem(collector, place, file, collector->artifacts->count > before);
}

void collect_input(struct reader *reader, const struct listed_file *input,
                   struct artifacts *artifacts) {
    struct collector collector = {.reader = reader, .artifacts = artifacts};
    if (input->contents)
        collect_file_contents(&collector, (struct collect_place){.path = input->name}, input);
}
