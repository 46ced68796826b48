#include "binary/package/reader.h"

#include "binary/package/collect.h"
#include "binary/package/folder.h"
#include "binary/package/read_queue.h"

#include <string.h>

static void reader_add_folder(struct reader *reader, struct arena *arena,
                              struct listed_file *folder, struct queued_files *files) {
    struct file_contents contents = folder_list(arena, folder->name, &reader->excluded);
    folder->contents = contents_keep(arena, &contents);
    for (size_t i = 0; i < contents.listing->count; i++) {
        struct listed_file *file = &contents.listing->items[i];
        if (file->kind == FILE_REGULAR)
            *PUSH(arena, files) = (struct queued_file){.path = file->target, .file = file};
    }
}

void reader_read(struct reader *reader, const struct strings *paths, struct artifacts *artifacts,
                 size_t *ends) {
    struct arena scratch = {0};
    struct listed_file *inputs = arena_allocate(&scratch, paths->count, sizeof *inputs);
    struct queued_files files = {0};
    bool has_input = false;
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = inputs[i].name = paths->items[i];
        bool is_input = !strcmp(path, "-");
        if (is_input && has_input)
            inputs[i].contents = contents_of_problem(&scratch, OBSTACLE_FILE,
                                                     "standard input can be read only once");
        else if (!is_input && file_kind(path) == FILE_DIRECTORY)
            reader_add_folder(reader, &scratch, &inputs[i], &files);
        else
            *PUSH(&scratch, &files) = (struct queued_file){
                .path = is_input ? NULL : path, .file = &inputs[i], .is_named = true};
        has_input |= is_input;
    }
    read_queue_run(reader, &scratch, &files);
    for (size_t i = 0; i < paths->count; i++) {
        collect_input(reader, &inputs[i], artifacts);
        ends[i] = artifacts->count;
    }
    arena_free(&scratch);
}

bool reader_read_region(struct reader *reader, const char *path, struct region bytes,
                        struct artifacts *artifacts, struct error *error) {
    struct arena scratch = {0};
    struct listed_file input = {.name = path};
    struct queued_file file = {.bytes = bytes, .file = &input, .is_named = true};
    size_t first = reader->unread.count;
    read_queue_run(reader, &scratch, &(struct queued_files){&file, 1, 1});
    collect_input(reader, &input, artifacts);
    arena_free(&scratch);
    for (size_t i = first; i < reader->unread.count; i++) {
        const struct finding *finding = &reader->unread.items[i];
        if (finding->severity == SEVERITY_ERROR && !finding->guess)
            return FAIL(error, "%s: %s", finding->path, finding->message);
    }
    return true;
}

void reader_close(struct reader *reader) {
    scanner_close(&reader->scanner);
}
