#include "lint/files/walk.h"

#include "base/file.h"
#include "base/path.h"
#include "base/system.h"
#include "base/wildcard.h"

#include <string.h>

enum { GIT_SECONDS = 120, IGNORE_FILE_LIMIT = 1024 * 1024 };

static bool ask_git(struct arena *arena, const char *folder, struct strings *paths, bool *warned) {
    const char *git = program_find(arena, "git");
    /* A file system monitor is a command from the repository's settings, which lint never runs. */
    const char *arguments[] = {git,        "-C", folder,     "-c",       "core.fsmonitor=",
                               "ls-files", "-z", "--cached", "--others", "--exclude-standard",
                               NULL};
    struct process_result result;
    if (!git || !process_run(arena, arguments, GIT_SECONDS, &result, &(struct error){""}) ||
        result.exit_code != 0)
        return false;
    for (size_t at = 0; at < result.output.length; at += strlen(result.output.data + at) + 1)
        *PUSH(arena, paths) = result.output.data + at;
    *warned = result.errors.length > 0;
    /* Nothing at all means a folder that is ignored itself, and whoever names one wants it read. */
    return paths->count > 0;
}

struct ignore_file {
    struct span patterns;
    size_t prefix; /* the length of its folder's relative path */
    const struct ignore_file *outer;
};

/* The last pattern that matches decides, and a deeper file comes last. */
static bool is_ignored(const struct ignore_file *file, const char *path, bool is_folder) {
    if (!file)
        return false;
    bool ignored = is_ignored(file->outer, path, is_folder);
    for (struct span rest = file->patterns, pattern; span_take_word(&rest, "\r\n", &pattern);) {
        bool keeps = span_take_prefix(&pattern, "!");
        pattern = span_trim(pattern, " ");
        if (pattern.length && pattern.data[0] != '#' &&
            wildcard_matches_path(pattern, span_of(path + file->prefix), is_folder))
            ignored = !keeps;
    }
    return ignored;
}

struct walker {
    struct arena *arena;
    const char *root;
    size_t limit;
    struct walk found;
};

static void read_folder(struct walker *walker, const char *prefix,
                        const struct ignore_file *outer) {
    struct arena *arena = walker->arena;
    const char *folder = *prefix ? path_join(arena, walker->root, prefix) : walker->root;
    struct directory entries;
    if (!walker->limit)
        return;
    walker->limit--;
    if (!directory_list(arena, folder, &entries, &(struct error){""})) {
        *PUSH(arena, &walker->found.troubles) = prefix;
        return;
    }
    struct ignore_file own = {.prefix = strlen(prefix), .outer = outer};
    if (file_read(arena, path_join(arena, folder, ".gitignore"), IGNORE_FILE_LIMIT, &own.patterns,
                  &(struct error){""}))
        outer = &own;
    for (size_t i = 0; i < entries.count; i++) {
        bool is_folder = entries.items[i].kind == FILE_DIRECTORY;
        const char *path = text_format(arena, "%s%s", prefix, entries.items[i].name);
        if (!strcmp(entries.items[i].name, ".git") || is_ignored(outer, path, is_folder))
            continue;
        if (is_folder)
            read_folder(walker, text_format(arena, "%s/", path), outer);
        else if (entries.items[i].kind == FILE_MISSING) /* listed, but not accessible */
            *PUSH(arena, &walker->found.troubles) = path;
        else
            *PUSH(arena, &walker->found.paths) = path;
    }
}

struct walk walk_folder(struct arena *arena, const char *folder, size_t limit) {
    struct walker walker = {.arena = arena, .root = folder, .limit = limit};
    struct strings from_git = {0}, *paths = &walker.found.paths;
    bool warned = false, git_knows = ask_git(arena, folder, &from_git, &warned);
    /* git passes over a folder that it cannot open, and says so in the user's language. */
    if (!git_knows || warned)
        read_folder(&walker, "", NULL);
    if (git_knows)
        *paths = from_git;
    strings_sort(paths);
    /* In the middle of a merge, git lists a file once for each side. */
    size_t kept = 0;
    for (size_t i = 0; i < paths->count; i++)
        if (kept == 0 || strcmp(paths->items[kept - 1], paths->items[i]) != 0)
            paths->items[kept++] = paths->items[i];
    paths->count = kept;
    return walker.found;
}
