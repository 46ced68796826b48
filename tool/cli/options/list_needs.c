#include "cli/options/list_needs.h"

#include "base/encoding.h"
#include "base/file.h"
#include "cli/options/options.h"
#include "sources/source_needs.h"

const struct option option_sources = {
    "--sources", "PATH", "read the __CUDA_ARCH__ conditions and inline PTX in this file or folder"};
const struct option option_sources_from = {"--sources-from", "FILE",
                                           "the same for each path in FILE, one to a line"};
const struct option option_include_dir = {"--include-dir", "DIR",
                                          "where the sources' headers are, as with -I"};
const struct option option_define = {"--define", "NAME=VALUE",
                                     "a macro that the build gives the sources, as with -D"};
const struct option option_requires = {
    "--requires", "FEATURE",
    "the code compiles only with this feature, or from a capability such as 8.0"};
const struct option option_also = {"--also", "LIST", "add these entries, such as 90a-real"};

static bool read_requirement(struct invocation *invocation, struct requirement *requirement) {
    struct strings values = option_values(invocation, &option_requires);
    for (size_t i = 0; i < values.count; i++) {
        struct span rest = span_of(values.items[i]), name;
        if (span_trim(rest, ",; ").length == 0)
            return options_refuse(invocation, &option_requires, rest,
                                  "a feature such as cp-async, or 8.0");
        while (span_take_word(&rest, ",; ", &name))
            if (!requirement_add(invocation->arena, requirement, name, &invocation->error))
                return false;
    }
    return true;
}

static bool read_also(struct invocation *invocation, struct list *also) {
    struct strings values = option_values(invocation, &option_also);
    for (size_t i = 0; i < values.count; i++) {
        struct span text = span_of(values.items[i]);
        struct list list;
        list_parse(invocation->arena, text, dialect_detect(text), &list);
        if (list.syntax > SYNTAX_DISPUTED)
            return FAIL(&invocation->error, "--also: %s", list.problem);
        if (list.keyword != KEYWORD_NONE || list.cross_built.count ||
            image_set_has_kind(&list.images, IMAGE_LTO))
            return options_refuse(invocation, &option_also, text,
                                  "entries such as 89-real;90a-real");
        image_set_add_all(&also->images, &list.images);
        image_set_add_all(&also->bare, &list.bare);
    }
    return true;
}

static bool read_source_paths(struct invocation *invocation, struct strings *paths) {
    enum { LARGEST_PATH_LIST = 64 * 1024 * 1024 };
    struct strings files = option_values(invocation, &option_sources_from);
    *paths = option_values(invocation, &option_sources);
    for (size_t i = 0; i < files.count; i++) {
        struct span rest, line;
        if (!file_read(invocation->arena, files.items[i], LARGEST_PATH_LIST, &rest,
                       &invocation->error))
            return false;
        rest = encoding_to_utf8(invocation->arena, rest);
        while (span_take_word(&rest, "\r\n", &line))
            *PUSH(invocation->arena, paths) = span_copy(invocation->arena, line);
    }
    return paths->count || !files.count ||
           FAIL(&invocation->error, "%s names no source", files.items[0]);
}

bool list_needs_read(struct invocation *invocation, struct criteria *criteria,
                     struct needs *needs) {
    struct source_request request = {.include_folders =
                                         option_values(invocation, &option_include_dir),
                                     .definitions = option_values(invocation, &option_define)};
    if (!read_requirement(invocation, &needs->requirement) ||
        !read_also(invocation, &needs->also) || !read_source_paths(invocation, &request.paths))
        return false;
    criteria->closed |= requirement_is_special(&needs->requirement);
    if (request.paths.count)
        return needs_gather_sources(invocation->arena, &request, needs, &invocation->error);
    return (!request.include_folders.count && !request.definitions.count) ||
           FAIL(&invocation->error, "--include-dir and --define are for --sources; name those too");
}
