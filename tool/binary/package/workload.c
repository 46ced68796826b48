#include "binary/package/workload.h"

#include "base/thread.h"
#include "binary/package/file_names.h"
#ifdef ARCHPOLICY_FULL
#include "binary/package/full/archive.h"
#include "binary/package/full/archive_input.h"
#endif

#include <stdlib.h>

/* A smaller file is read as soon as it is open. A larger one waits until all sizes are known, so
 * that the longest work starts first. */
enum { WORKLOAD_SMALL_FILE = 1024 * 1024 };
/* Each thread may hold tens of megabytes, and few packages have more large members than this. */
enum { WORKLOAD_MOST_THREADS_UNASKED = 16 };
enum { WORKLOAD_INPUT_BLOCK = 128 * 1024 };
/* Standard input may have no end. */
enum { INPUT_BINARY_LIMIT_GIB = 8, INPUT_PACKAGE_LIMIT_GIB = 128 };

struct workload_task {
    const struct workload_file *input;
    const struct archive_part *part; /* or NULL for the whole file */
    uint64_t size;                   /* for progress */
    uint64_t cost;                   /* for the order */
};

struct workload {
    struct reader *reader;
    const struct workload_files *files;
    struct workload_thread {
        struct arena artifacts, listings;
    } * threads;
    bool is_first_round;

    struct thread_lock *lock; /* for the rest, and for the reader's counts and progress */
    struct arena *arena;
    struct {
        struct workload_task *items;
        size_t count, capacity;
    } tasks; /* of the second round */
    size_t next;
    uint64_t done, total;
};

struct workload_input {
    struct member_reading *reading;
    struct view head;
    uint64_t size;
    bool is_package;
    unsigned char block[WORKLOAD_INPUT_BLOCK];
};

static void workload_advance(struct member_reading *reading, const char *name, uint64_t bytes) {
    struct workload *workload = reading->context;
    const struct reader *reader = workload->reader;
    if (!reader->progress)
        return;
    thread_lock_take(workload->lock);
    workload->done += workload->is_first_round ? 0 : bytes;
    reader->progress(reader->progress_context, name, workload->done, workload->total);
    thread_lock_release(workload->lock);
}

static void workload_put_off(struct workload *workload, struct workload_task task) {
    thread_lock_take(workload->lock);
    *PUSH(workload->arena, &workload->tasks) = task;
    workload->total = offset_add(workload->total, task.size);
    thread_lock_release(workload->lock);
}

static bool workload_next_input(void *context, struct view *block, struct error *error) {
    struct workload_input *input = context;
    size_t size = sizeof input->block;
    if (!input->head.size && !file_read_some_input(input->block, &size, error))
        return false;
    *block = input->head.size ? input->head : (struct view){input->block, size};
    input->head = (struct view){0};
    input->reading->allowance +=
        member_allowance(input->size + block->size) - member_allowance(input->size);
    input->size += block->size;
    input->reading->advance(input->reading, "-", block->size);
    uint64_t limit = input->is_package ? INPUT_PACKAGE_LIMIT_GIB : INPUT_BINARY_LIMIT_GIB;
    return input->size <= limit << 30 ||
           FAIL(error,
                "past the limit for standard input: %d GiB for a binary, %d GiB for a package",
                INPUT_BINARY_LIMIT_GIB, INPUT_PACKAGE_LIMIT_GIB);
}

/* Puts a large file off until the second round, as a whole or in parts. */
static void workload_plan(struct workload *workload, struct member_reading *reading,
                          const struct workload_file *input, struct region bytes,
                          struct file_holding *holding) {
    enum { COST_OF_COMPRESSED = 3, SPEED_OF_PLAIN = 10 }; /* against a byte out of a zip */
    enum file_format format = file_format_of(bytes);
#ifdef ARCHPOLICY_FULL
    const char *name = input->file->name;
    bool needs_digest = name_digest(name).length || name_is_saved_layer(name);
    if (format == FILE_FORMAT_ZIP || (format == FILE_FORMAT_TAR && !needs_digest)) {
        archive_list(reading, format, bytes, holding);
        struct archive_parts parts = archive_divide(reading, holding->listing);
        for (size_t i = 0; i < parts.count; i++) {
            const struct archive_part *part = &parts.items[i];
            workload_put_off(workload, (struct workload_task){input, part, part->size, part->size});
        }
        return;
    }
#else
    (void)reading;
    (void)holding;
#endif
    bool is_package = file_format_is_package(format);
    workload_put_off(workload, (struct workload_task){input, NULL, is_package ? bytes.size : 0,
                                                      is_package ? bytes.size * COST_OF_COMPRESSED
                                                                 : bytes.size / SPEED_OF_PLAIN});
}

static void workload_read_bytes(struct workload *workload, struct member_reading *reading,
                                const struct workload_task *task, struct region bytes) {
    const struct workload_file *input = task->input;
    struct member_place place = {.name = input->file->name, .is_named = input->is_named};
    struct file_holding holding = {0};
    bool is_stream = region_is_stream(bytes);
    reading->allowance = member_allowance(is_stream ? 0 : bytes.size);
#ifdef ARCHPOLICY_FULL
    if (task->part) {
        reading->allowance = task->part->allowance;
        archive_read_part(reading, place, bytes, task->part);
        return;
    }
#endif
    if (workload->is_first_round && input->path && bytes.size > WORKLOAD_SMALL_FILE)
        workload_plan(workload, reading, input, bytes, &holding);
    else
        member_read(reading, place, bytes, &holding);
    if (bytes.source->failed) {
        holding.obstacle = is_stream ? holding.obstacle : OBSTACLE_NONE;
        holding_fail(reading->arena, &holding, OBSTACLE_FILE,
                     problem_of_error(&bytes.source->error, input->path));
    }
    input->file->size = is_stream ? 0 : bytes.size;
    input->file->holding = holding_keep(reading->arena, &holding);
}

static void workload_open_and_read(struct workload *workload, struct member_reading *reading,
                                   const struct workload_task *task) {
    const struct workload_file *input = task->input;
    struct source source;
    struct file file;
    struct error error;
    if (input->bytes.source) {
        workload_read_bytes(workload, reading, task, input->bytes);
    } else if (!input->path && workload->is_first_round) {
        workload_put_off(workload, (struct workload_task){input, NULL, UINT64_MAX, UINT64_MAX});
    } else if (!input->path) {
        struct workload_input *stream = arena_allocate(reading->arena, 1, sizeof *stream);
        stream->reading = reading;
        stream->head = workload->reader->input_head;
        reading->is_open_ended = true;
        struct region bytes = source_of_stream(&source, workload_next_input, stream);
        stream->is_package = file_format_is_package(file_format_of(bytes));
        workload_read_bytes(workload, reading, task, bytes);
        source_close(&source);
    } else if (file_open(input->path, &file, &error)) {
        workload_read_bytes(workload, reading, task, source_of_file(&source, &file));
        source_close(&source);
        file_close(&file);
    } else if (task->part) { /* it has gone since it was listed: every member will say so */
        workload_read_bytes(workload, reading, task, source_of_memory(&source, (struct view){0}));
    } else {
        input->file->holding = holding_of_problem(reading->arena, OBSTACLE_FILE,
                                                  problem_of_error(&error, input->path));
    }
}

static bool workload_take(struct workload *workload, struct workload_task *task) {
    thread_lock_take(workload->lock);
    size_t index = workload->next++;
    bool found =
        index < (workload->is_first_round ? workload->files->count : workload->tasks.count);
    if (found)
        *task = workload->is_first_round
                    ? (struct workload_task){.input = &workload->files->items[index]}
                    : workload->tasks.items[index];
    thread_lock_release(workload->lock);
    return found;
}

static void workload_work(void *context, size_t thread) {
    struct workload *workload = context;
    struct reader *reader = workload->reader;
    uint64_t decompressed = 0;
    struct scanner fresh = {.arena = &workload->threads[thread].artifacts,
                            .options = reader->scanner.options};
    for (struct workload_task task; workload_take(workload, &task);) {
        struct member_reading reading = {.scanner = fresh,
                                         .arena = &workload->threads[thread].listings,
                                         .excluded = &reader->excluded,
                                         .store = reader->store,
                                         .path = task.input->path,
                                         .advance = workload_advance,
                                         .context = workload};
        workload_open_and_read(workload, &reading, &task);
        decompressed += reading.scanner.loader.images;
        scanner_close(&reading.scanner);
    }
    thread_lock_take(workload->lock);
    reader->scanner.loader.images += decompressed;
    thread_lock_release(workload->lock);
}

static int compare_task_costs(const void *a, const void *b) {
    const struct workload_task *left = a, *right = b;
    return (left->cost < right->cost) - (left->cost > right->cost);
}

void workload_read(struct reader *reader, struct arena *arena, const struct workload_files *files) {
    size_t threads = reader->store ? 1
                     : reader->jobs
                         ? reader->jobs
                         : (size_t)offset_min(threads_available(), WORKLOAD_MOST_THREADS_UNASKED);
    struct workload workload = {
        .reader = reader,
        .files = files,
        .threads = arena_allocate(arena, threads, sizeof *workload.threads),
        .is_first_round = true,
        .lock = thread_lock_new(arena),
        .arena = arena,
    };
#ifdef ARCHPOLICY_FULL
    archive_input_prepare();
#endif
    threads_run((size_t)offset_min(threads, files->count), workload_work, &workload);
    workload.is_first_round = false;
    workload.next = 0;
    if (workload.tasks.count) {
        qsort(workload.tasks.items, workload.tasks.count, sizeof *workload.tasks.items,
              compare_task_costs);
        threads_run((size_t)offset_min(threads, workload.tasks.count), workload_work, &workload);
    }
    thread_lock_close(workload.lock);
    for (size_t i = 0; i < threads; i++) {
        arena_adopt(reader->scanner.arena, &workload.threads[i].artifacts);
        arena_adopt(arena, &workload.threads[i].listings);
    }
}
