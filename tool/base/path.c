#include "base/path.h"

struct span path_base_name(struct span path) {
    size_t start = path.length;
    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    return span_slice(path, start, SIZE_MAX);
}

struct span path_ending(struct span path) {
    struct span name = path_base_name(path);
    size_t start = name.length;
    while (start && name.data[start - 1] != '.')
        start--;
    return span_slice(name, start ? start : name.length, SIZE_MAX);
}

bool path_is_absolute(struct span path) {
    return path.length &&
           (is_one_of(path.data[0], "/\\") || (path.length > 1 && path.data[1] == ':'));
}

struct span path_folder(struct span path) {
    size_t length = path.length - path_base_name(path).length;
    return span_slice(path, 0, length ? length - 1 : 0);
}

const char *path_join(struct arena *arena, const char *folder, const char *name) {
    struct span start = span_of(folder);
    while (span_take_prefix(&start, "./"))
        continue;
    if (!start.length || span_equals(start, "."))
        return name;
    struct buffer path = {.arena = arena};
    buffer_append(&path, start);
    buffer_join(&path, is_one_of(start.data[start.length - 1], "/\\") ? "" : "/", name);
    return buffer_text(&path);
}

struct span path_follow(struct arena *arena, struct span folder, struct span path) {
    struct buffer result = {.arena = arena};
    buffer_append(&result, folder);
    for (struct span part; span_take_word(&path, "/\\", &part);) {
        struct span so_far = {result.data, result.length};
        if (span_equals(part, "..") && so_far.length &&
            !span_equals(path_base_name(so_far), "..")) {
            result.length = path_folder(so_far).length;
        } else if (!span_equals(part, ".")) {
            buffer_add(&result, result.length ? "/" : "");
            buffer_append(&result, part);
        }
    }
    return result.length ? (struct span){result.data, result.length} : span_of("");
}

bool path_take_folder(struct span *path, struct span folder) {
    if (!folder.length)
        return true;
    if (!span_same(span_slice(*path, 0, folder.length), folder) ||
        (path->length > folder.length && path->data[folder.length] != '/'))
        return false;
    *path = span_slice(*path, folder.length + 1, SIZE_MAX);
    return true;
}
