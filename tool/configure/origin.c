#include "configure/origin.h"

#include "base/file.h"
#include "base/path.h"

#include <string.h>

#define BETWEEN_CMAKE_WORDS WHITESPACE ";\""

struct origin_search {
    struct arena *arena;
    const struct records *records;
    const char *name, *value;
    struct table seen;
    const char *literal, *computed; /* the last command with the value itself; with a ${variable} */
    size_t literal_count, computed_count;
};

static void search_cmake_file(struct origin_search *search, const char *path, const char *home);

/* Takes the next command from `rest`, without its comments. `line` is the current line, and
 * `first_line` gets that of the command's name. */
static bool take_cmake_command(struct arena *arena, struct span *rest, size_t *line,
                               struct span *name, struct span *arguments, size_t *first_line) {
    struct buffer text = {.arena = arena};
    int depth = 0;
    bool is_quoted = false, is_comment = false;
    for (size_t i = 0; i < rest->length; i++) {
        char c = rest->data[i];
        is_comment = c != '\n' && (is_comment || (c == '#' && !is_quoted));
        if (is_comment)
            continue;
        *line += c == '\n';
        is_quoted ^= c == '"' && (i == 0 || rest->data[i - 1] != '\\');
        if (!is_quoted && c == '(' && depth++ == 0) {
            *name = span_trim(span_of(buffer_text(&text)), WHITESPACE);
            *first_line = *line;
            text = (struct buffer){.arena = arena};
        } else if (!is_quoted && c == ')' && --depth <= 0) {
            *arguments = span_of(buffer_text(&text));
            *rest = span_slice(*rest, i + 1, SIZE_MAX);
            return depth == 0;
        } else {
            buffer_append(&text, (struct span){&c, 1});
        }
    }
    return false;
}

static bool starts_with_items(struct span arguments, const char *value) {
    struct span wanted = span_of(value), item, word;
    while (span_take_word(&wanted, BETWEEN_CMAKE_WORDS, &item))
        if (!span_take_word(&arguments, BETWEEN_CMAKE_WORDS, &word) || !span_same(item, word))
            return false;
    return !span_take_word(&arguments, BETWEEN_CMAKE_WORDS, &word) || !is_digit(word.data[0]);
}

static void match_cmake_command(struct origin_search *search, struct span command,
                                struct span arguments, const char *path, size_t line) {
    bool is_literal = !search->name && span_contains(arguments, search->value), is_named = false;
    if (search->name && span_is_among(command, "set list set_property set_target_properties"))
        for (struct span word; !is_named && span_take_word(&arguments, BETWEEN_CMAKE_WORDS, &word);)
            is_named = span_equals(word, search->name);
    is_literal |= is_named && starts_with_items(arguments, search->value);
    if (!is_literal && !(is_named && span_contains(arguments, "${")))
        return;
    struct span shown = span_of(path);
    path_take_folder(&shown, span_of(search->records->build->name));
    *(is_literal ? &search->literal : &search->computed) =
        text_format(search->arena, "%s:%zu", text_printable(search->arena, shown), line);
    ++*(is_literal ? &search->literal_count : &search->computed_count);
}

/* Follows an include(). For ${VARIABLE}/file.cmake it tries each folder that the variable is likely
 * to name. `home` is the folder of the CMakeLists.txt. */
static void search_included(struct origin_search *search, struct span arguments, const char *from,
                            const char *home) {
    struct arena *arena = search->arena;
    struct span name;
    if (!span_take_word(&arguments, BETWEEN_CMAKE_WORDS, &name))
        return;
    if (span_take_prefix(&name, "${"))
        span_skip_past(&name, "}/");
    struct strings folders = record_items(arena, search->records->build, "CMAKE_MODULE_PATH");
    *PUSH(arena, &folders) = span_copy(arena, path_folder(span_of(from)));
    *PUSH(arena, &folders) = home;
    *PUSH(arena, &folders) = search->records->build->name;
    span_take_suffix(&name, ".cmake");
    if (span_equals(path_base_name(name), "ArchPolicy"))
        return; /* the module sets the variable too, but is never the place to correct */
    const char *file = text_format(arena, "%.*s.cmake", (int)name.length, name.data);
    for (size_t i = 0; i < folders.count; i++)
        search_cmake_file(
            search, span_copy(arena, path_follow(arena, span_of(folders.items[i]), span_of(file))),
            home);
}

static void search_cmake_file(struct origin_search *search, const char *path, const char *home) {
    enum { LARGEST_CMAKE_FILE = 4 * 1024 * 1024, MOST_CMAKE_FILES = 2000 };
    struct span rest, command = NO_NAME, arguments;
    if (search->seen.count > MOST_CMAKE_FILES ||
        !table_mark(search->arena, &search->seen, 0, span_of(path)) ||
        !file_read(search->arena, path, LARGEST_CMAKE_FILE, &rest, &(struct error){""}))
        return;
    for (size_t line = 1, first = 1;
         take_cmake_command(search->arena, &rest, &line, &command, &arguments, &first);) {
        if (span_equals_any_case(command, "include"))
            search_included(search, arguments, path, home);
        else if (!span_is_among(command, "if elseif message"))
            match_cmake_command(search, command, arguments, path, first);
    }
}

static void search_from_top(struct origin_search *search, const struct record *directory) {
    if (!directory)
        return;
    search_from_top(search, directory->directory);
    search_cmake_file(search, path_join(search->arena, directory->name, "CMakeLists.txt"),
                      directory->name);
}

struct list_origin origin_find(struct arena *arena, const struct records *records,
                               const struct record *directory, const char *name,
                               const char *value) {
    struct origin_search search = {arena, records, name, value, .literal = NULL};
    search_from_top(&search, directory);
    const char *place = search.literal ? search.literal : search.computed;
    bool is_sure = search.literal ? search.literal_count == 1 : search.computed_count == 1;
    return (struct list_origin){
        place ? text_format(arena, "%sset at %s", is_sure ? "" : "probably ", place) : NULL,
        search.literal && !search.computed};
}
