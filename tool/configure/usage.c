#include "configure/usage.h"

#include "base/file.h"
#include "base/path.h"
#include "model/list/flags.h"

#include <string.h>

static void add_libraries(struct arena *arena, const struct records *records,
                          const struct strings *names, bool is_certain, struct table *seen,
                          struct library_uses *uses) {
    for (size_t i = 0; i < names->count; i++) {
        const struct record *library = records_find_library(records, span_of(names->items[i]));
        if (library && table_mark(arena, seen, library->index * 2 + is_certain, NO_NAME))
            *PUSH(arena, uses) = (struct library_use){library, is_certain};
    }
}

struct library_uses usage_libraries(struct arena *arena, const struct expression_scope *scope,
                                    const struct record *target) {
    struct library_uses uses = {0};
    struct table seen = {0};
    struct library_use user = {target, true};
    for (size_t next = 0;; user = uses.items[next++]) {
        const char *key = next ? "INTERFACE_LINK_LIBRARIES" : "LINK_LIBRARIES";
        struct evaluation links = expression_evaluate(arena, scope, record_get(user.library, key));
        add_libraries(arena, scope->records, &links.certain, user.is_certain, &seen, &uses);
        add_libraries(arena, scope->records, &links.perhaps, false, &seen, &uses);
        if (next == uses.count)
            return uses;
    }
}

static void add_cuda_sources(struct arena *arena, const struct records *records,
                             const struct record *target, const struct strings *names,
                             struct cuda_sources *sources) {
    const struct record *directory = target->directory;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        bool is_absolute = name[0] == '/' || name[1] == ':';
        const char *path = is_absolute ? name : path_join(arena, directory->name, name);
        const struct record *record = records_find_source(arena, records, directory, path);
        if (!record && !is_absolute) /* it may be generated */
            record =
                records_find_source(arena, records, directory,
                                    path_join(arena, record_get(directory, "BINARY_DIR"), name));
        const char *language = record_get(record, "LANGUAGE");
        struct span stem = span_of(name);
        if ((*language ? !strcmp(language, "CUDA") : span_take_suffix(&stem, ".cu")) &&
            !record_is_true(record, "HEADER_FILE_ONLY"))
            *PUSH(arena, sources) = (struct cuda_source){record ? record->name : path, record};
    }
}

struct cuda_sources usage_sources(struct arena *arena, const struct expression_scope *scope,
                                  const struct record *target) {
    struct cuda_sources sources = {0};
    if (!record_is_true(scope->records->build, "HAS_CUDA") ||
        span_is_among(span_of(record_get(target, "TYPE")), "UTILITY INTERFACE_LIBRARY"))
        return sources;
    struct library_uses uses = usage_libraries(arena, scope, target);
    for (size_t i = 0; i <= uses.count; i++) {
        const char *text = i ? record_get(uses.items[i - 1].library, "INTERFACE_SOURCES")
                             : record_get(target, "SOURCES");
        struct evaluation names = expression_evaluate(arena, scope, text);
        add_cuda_sources(arena, scope->records, target, &names.certain, &sources);
        add_cuda_sources(arena, scope->records, target, &names.perhaps, &sources);
    }
    return sources;
}

static bool has_target_flag(const struct spans *words, size_t first) {
    for (size_t i = first; i < words->count; i++) {
        const struct flag *flag = flag_find(words->items[i], false);
        if (flag && flag->kind <= FLAG_CLANG_NO_PTX)
            return true;
    }
    return false;
}

static void add_uncertain_flags(struct arena *arena, const struct strings *texts,
                                struct source_flags *flags) {
    for (size_t i = 0; i < texts->count; i++) {
        struct given_flags perhaps = {0};
        given_flags_add_text(arena, &perhaps, span_of(texts->items[i]));
        flags->is_uncertain |= has_target_flag(&perhaps.words, 0);
    }
}

static bool flags_have_word(const struct given_flags *flags, size_t first, struct span word) {
    for (size_t i = first; i < flags->words.count; i++)
        if (span_same(flags->words.items[i], word))
            return true;
    return false;
}

/* CMAKE_CUDA_FLAGS and COMPILE_FLAGS are text that a shell splits. COMPILE_OPTIONS and
 * CUDA_NVCC_FLAGS are lists, of which each item is one argument. */
static void add_flag_text(struct arena *arena, const struct expression_scope *scope,
                          const char *text, const char *origin, struct source_flags *flags) {
    size_t first = flags->given.words.count;
    bool is_list = strstr(origin, "_OPTIONS") || strstr(origin, "CUDA_NVCC_FLAGS");
    struct evaluation value = expression_evaluate(arena, scope, text);
    for (size_t i = 0; i < value.certain.count; i++) {
        struct span item = span_of(value.certain.items[i]);
        if (!is_list || span_take_prefix(&item, "SHELL:") ||
            (item.data[0] == '-' && item.data[1] != 'D' && span_contains(item, " ")))
            given_flags_add_text(arena, &flags->given, item);
        else if (!span_contains(item, "=") || !flags_have_word(&flags->given, 0, item))
            given_flags_add_word(arena, &flags->given, item); /* CMake drops a repeated option */
    }
    add_uncertain_flags(arena, &value.perhaps, flags);
    if (has_target_flag(&flags->given.words, first))
        *PUSH(arena, &flags->origins) = origin;
}

static void add_flag_field(struct arena *arena, const struct expression_scope *scope,
                           const struct record *record, const char *key,
                           struct source_flags *flags) {
    add_flag_text(arena, scope, record_get(record, key), key, flags);
}

/* CMAKE_CUDA_FLAGS becomes CMAKE_CUDA_FLAGS_RELEASE. */
static const char *for_configuration(struct arena *arena, const struct expression_scope *scope,
                                     const char *name) {
    char *text = text_format(arena, "%s_%s", name, scope->configuration);
    for (char *at = text; *at; at++)
        *at = (char)(is_letter(*at) ? to_lower(*at) - 'a' + 'A' : *at);
    return text;
}

struct source_flags usage_directory_flags(struct arena *arena, const struct expression_scope *scope,
                                          const struct record *directory) {
    struct source_flags flags = {0};
    add_flag_field(arena, scope, scope->records->build, "CMAKE_CUDA_COMPILER_ARG1", &flags);
    add_flag_field(arena, scope, directory, "CMAKE_CUDA_FLAGS", &flags);
    add_flag_field(arena, scope, directory, for_configuration(arena, scope, "CMAKE_CUDA_FLAGS"),
                   &flags);
    return flags;
}

void usage_add_own_flags(struct arena *arena, const struct expression_scope *scope,
                         const struct record *owner, struct source_flags *flags) {
    add_flag_field(arena, scope, owner, "COMPILE_FLAGS", flags);
    add_flag_field(arena, scope, owner, "COMPILE_OPTIONS", flags);
}

struct source_flags usage_target_flags(struct arena *arena, const struct expression_scope *scope,
                                       const struct record *target) {
    struct source_flags flags = {0};
    struct source_flags shared = usage_directory_flags(arena, scope, target->directory);
    add_flag_field(arena, scope, scope->records->build, "NVCC_PREPEND_FLAGS", &flags);
    for (size_t i = 0; i < shared.given.words.count; i++)
        given_flags_add_word(arena, &flags.given, shared.given.words.items[i]);
    for (size_t i = 0; i < shared.origins.count; i++)
        *PUSH(arena, &flags.origins) = shared.origins.items[i];
    usage_add_own_flags(arena, scope, target, &flags);
    struct library_uses uses = usage_libraries(arena, scope, target);
    for (size_t i = 0; i < uses.count; i++) {
        const struct record *library = uses.items[i].library;
        const char *text = record_get(library, "INTERFACE_COMPILE_OPTIONS");
        struct source_flags perhaps = {0};
        if (*text)
            add_flag_text(arena, scope, text,
                          text_format(arena, "the INTERFACE_COMPILE_OPTIONS of %s", library->name),
                          uses.items[i].is_certain ? &flags : &perhaps);
        flags.is_uncertain |= perhaps.is_uncertain || perhaps.origins.count;
    }
    add_flag_field(arena, scope, scope->records->build, "NVCC_APPEND_FLAGS", &flags);
    return flags;
}

struct source_flags usage_findcuda_flags(struct arena *arena, const struct expression_scope *scope,
                                         const struct record *object) {
    enum { LARGEST_SCRIPT = 16 * 1024 * 1024 };
    const char *names[] = {"CUDA_NVCC_FLAGS", for_configuration(arena, scope, "CUDA_NVCC_FLAGS")};
    struct source_flags flags = {0};
    struct span script;
    if (!file_read(arena, record_get(object, "SCRIPT"), LARGEST_SCRIPT, &script,
                   &(struct error){""})) {
        add_flag_field(arena, scope, object->directory, names[0], &flags);
        return flags;
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct span rest = script;
        span_skip_past(&rest, text_format(arena, "\nset(%s ", names[i]));
        struct span line = span_take_line(&rest);
        line = span_trim(span_slice(line, 0, span_find(line, ") #")), ")");
        /* The script has the call's OPTIONS after a space. */
        struct buffer items = {.arena = arena};
        for (struct span word; span_take_word(&line, " ", &word);)
            buffer_join(&items, ";", span_copy(arena, word));
        add_flag_text(arena, scope, buffer_text(&items), names[i], &flags);
    }
    return flags;
}
