#include "cli/options/full/saved_report.h"

#include "binary/format/fatbin_search.h"
#include "binary/judge/comparison.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* "" where there is no such string. */
static const char *saved_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool saved_flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

/* 0 where the key is absent. */
static bool saved_version(const json_t *object, const char *key, int *version) {
    *version = 0;
    return !json_object_get(object, key) ||
           version_parse(span_of(saved_text(object, key)), version);
}

static bool saved_images(const json_t *object, const char *key, struct image_set *images) {
    const json_t *names = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        struct image image;
        if (!name || !image_parse(span_of(name), &image) || !image_set_add(images, image))
            return false;
    }
    return json_is_array(names);
}

static const char *saved_copy(struct arena *arena, const json_t *object, const char *key) {
    return *saved_text(object, key) ? span_copy(arena, span_of(saved_text(object, key))) : NULL;
}

/* NULL unless there is a letter for each image. */
static const struct kernel_block *saved_blocks(struct arena *arena, struct span letters,
                                               size_t images) {
    if (letters.length != images)
        return NULL;
    struct kernel_block *blocks = arena_allocate(arena, images, sizeof *blocks);
    for (size_t i = 0; i < images; i++)
        blocks[i].state = letters.data[i];
    return blocks;
}

static bool saved_kernels(struct arena *arena, const json_t *object, size_t images,
                          struct kernels *kernels) {
    const json_t *others = json_object_get(object, "other_kernels");
    for (size_t i = 0; i < json_array_size(others); i++) {
        const json_t *other = json_array_get(others, i);
        struct kernel kernel = {.name = saved_copy(arena, other, "symbol"),
                                .source = saved_copy(arena, other, "source"),
                                .states = saved_copy(arena, other, "states")};
        if (!kernel.states || strlen(kernel.states) != images)
            return false;
        kernel.blocks = saved_blocks(arena, span_of(saved_text(other, "blocks")), images);
        kernel.key = kernel_key(span_of(kernel.name ? kernel.name : ""));
        *PUSH(arena, kernels) = kernel;
    }
    char *real = memset(arena_allocate(arena, images + 1, 1), KERNEL_REAL, images);
    struct span rest = span_of(saved_text(object, "real_kernels"));
    struct span blocks = span_of(saved_text(object, "real_blocks"));
    for (struct span key; span_take_word(&rest, " ", &key);) {
        char *end;
        struct span letters = {0};
        span_take_word(&blocks, " ", &letters);
        *PUSH(arena, kernels) = (struct kernel){.key = strtoull(key.data, &end, 16),
                                                .states = real,
                                                .blocks = saved_blocks(arena, letters, images)};
        if (end != key.data + key.length)
            return false;
    }
    return true;
}

static bool saved_group(struct scanner *scanner, const json_t *object, struct group *group) {
    struct shape shape = {.has_unknown = saved_flag(object, "unknown_entries"),
                          .is_tile = saved_flag(object, "tile")};
    image_parse(span_of(saved_text(object, "false_label")), &shape.false_label);
    saved_images(object, "refused_ptx", &shape.faults.refused);
    saved_images(object, "synchronizing_ptx", &shape.faults.synchronizing);
    json_int_t count = json_integer_value(json_object_get(object, "fatbins"));
    int role = 0, content = 0;
    while (role < ROLE_COUNT && strcmp(role_name((enum role)role), saved_text(object, "role")) != 0)
        role++;
    while (content <= CONTENT_KERNELS &&
           strcmp(content_name((enum content)content), saved_text(object, "content")) != 0)
        content++;
    if (role == ROLE_COUNT || content > CONTENT_KERNELS || count < 1 || count > UINT32_MAX ||
        !saved_images(object, "images", &shape.images) ||
        (json_object_get(object, "zstd") && !saved_images(object, "zstd", &shape.zstd)) ||
        !saved_version(object, "ptx", &shape.ptx_isa) ||
        !saved_version(object, "cuda", &shape.toolkit))
        return false;
    *group = (struct group){.shape = scanner_shape(scanner, &shape),
                            .role = (enum role)role,
                            .content = (enum content)content,
                            .restricted = saved_flag(object, "restricted"),
                            .count = (uint64_t)count};
    const json_t *names = json_object_get(object, "names");
    for (size_t i = 0; i < json_array_size(names) && i < group->count; i++)
        if (json_is_string(json_array_get(names, i)))
            *PUSH(scanner->arena, &group->names) = json_string_value(json_array_get(names, i));
    return group->shape &&
           saved_kernels(scanner->arena, object, shape.images.count, &group->kernels);
}

/* A report of 0.1 or 0.2 has the bytes of each image only for the whole file. */
static void saved_tallies(struct arena *arena, const json_t *file, const json_t *object,
                          struct group *group) {
    static const char *const counts[] = {"images", "leftover_images", "embedded_images"};
    const json_t *own = json_object_get(object, "bytes");
    for (size_t i = 0; i < group->shape->images.count; i++) {
        struct image image = group->shape->images.items[i];
        struct name name = image_name(image);
        double bytes = json_number_value(
                   json_object_get(own ? own : json_object_get(file, "bytes"), name.text)),
               all = 0;
        for (size_t j = 0; j < COUNT_OF(counts); j++)
            all += json_number_value(json_object_get(json_object_get(file, counts[j]), name.text));
        bytes *= !own && all > (double)group->count ? (double)group->count / all : 1;
        if (bytes > 0 && bytes < 1e15)
            tallies_add(arena, &group->tallies,
                        (struct tally){.image = image,
                                       .count = group->count,
                                       .bytes = (uint64_t)(bytes + 0.5)});
    }
}

static bool saved_file(struct scanner *scanner, const json_t *report, const json_t *object,
                       struct artifact *artifact) {
    struct arena *arena = scanner->arena;
    const json_t *groups = json_object_get(object, "groups");
    const char *member = saved_text(object, "member");
    *artifact = (struct artifact){
        .path = span_copy(arena, span_of(saved_text(object, "path"))),
        .member = *member ? span_copy(arena, span_of(member)) : NULL,
        .is_loose = *member && saved_flag(object, "loose"),
        .is_object = saved_flag(object, "object"),
        .lacks_link = saved_flag(object, "missing_link"),
        .hides_links = saved_flag(object, "untraced_links"),
        .is_x86_64 = !strcmp(saved_text(object, "platform"), platform_name(PLATFORM_X86_64)),
        .is_aarch64 = !strcmp(saved_text(object, "platform"), platform_name(PLATFORM_AARCH64)),
        .knows_kernels = saved_flag(report, "read_kernels"),
        .guesses_toolkit = !json_object_get(report, "packages"),
    };
    for (size_t i = 0; i < json_array_size(groups); i++) {
        struct group group;
        if (!saved_group(scanner, json_array_get(groups, i), &group))
            return false;
        saved_tallies(arena, object, json_array_get(groups, i), &group);
        artifact_add_group(arena, artifact, &group);
    }
    return json_is_array(groups) && *artifact->path;
}

/* Files of one package must point to the same struct, as they do when they are read from disk. */
static const struct distribution *saved_distribution(struct arena *arena, json_t *known,
                                                     const json_t *file,
                                                     const struct artifacts *files) {
    const char *name = saved_copy(arena, file, "package"),
               *version = saved_copy(arena, file, "version");
    if (!name)
        return NULL;
    const char *key = text_format(arena, "%s %s", name, version ? version : "");
    const json_t *first = json_object_get(known, key);
    if (first)
        return files->items[json_integer_value(first)].distribution;
    json_object_set_new(known, key, json_integer((json_int_t)files->count - 1));
    struct distribution *distribution = arena_allocate(arena, 1, sizeof *distribution);
    *distribution = (struct distribution){name, version};
    return distribution;
}

static bool saved_files(struct arena *arena, const json_t *report, struct artifacts *artifacts,
                        struct error *error) {
    const json_t *files = json_object_get(report, "files");
    struct scanner scanner = {.arena = arena};
    json_t *known = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(files); i++) {
        struct artifact *artifact = PUSH(arena, artifacts);
        ok = saved_file(&scanner, report, json_array_get(files, i), artifact) ||
             FAIL(error, "damaged: entry %zu of \"files\" is malformed", i + 1);
        artifact->distribution =
            saved_distribution(arena, known, json_array_get(files, i), artifacts);
    }
    json_decref(known);
    return ok;
}

static bool saved_interpret(struct arena *arena, const json_t *report, struct side *side,
                            struct error *error) {
    json_int_t schema = json_integer_value(json_object_get(report, "schema"));
    const json_t *files = json_object_get(report, "files");
    if (schema > 1)
        return FAIL(error, "the report has schema %lld, which needs a later archpolicy",
                    (long long)schema);
    if (json_object_get(report, "error"))
        return FAIL(error, "the report is of a run that failed: %s", saved_text(report, "error"));
    if (schema != 1 || (!json_is_array(files) && !json_object_get(report, "images")))
        return FAIL(error, "not a report of archpolicy inspect, check or suggest");
    side->is_aarch64 = !strcmp(saved_text(report, "platform"), platform_name(PLATFORM_AARCH64));
    side->is_detailed = saved_flag(report, "details");
    if (json_is_array(files))
        return saved_files(arena, report, &side->files, error);
    struct image_set images = {0};
    int toolkit;
    if (!saved_images(report, "images", &images) || !saved_version(report, "cuda", &toolkit))
        return FAIL(error, "damaged: \"images\" or \"cuda\" is malformed");
    side->files = artifacts_of_images(arena, &images, toolkit);
    return images.count || FAIL(error, "the report is of a list whose images are unknown");
}

bool saved_report_read(struct arena *arena, struct span text, struct side *side,
                       struct error *error) {
    json_error_t problem;
    json_t *report = json_loadb(text.data, text.length, JSON_REJECT_DUPLICATES, &problem);
    if (!report)
        return FAIL(error, "damaged: line %d is not JSON: %s", problem.line, problem.text);
    bool ok = saved_interpret(arena, report, side, error);
    json_decref(report);
    return ok;
}
