#include "binary/package/read_queue.h"

#include "base/thread.h"
#include "binary/package/file_names.h"
#ifdef ARCHPOLICY_FULL
#include "binary/package/full/archive.h"
#include "binary/package/full/archive_input.h"
#endif

/* There are two rounds. The first reads the files up to this size, and only measures the larger
 * ones. The second reads those, the longest task first. */
enum { QUEUE_SMALL_FILE = 1024 * 1024 };
/* Each thread may hold tens of megabytes, and few packages have more large members than this. */
enum { QUEUE_MOST_THREADS_UNASKED = 16 };
enum { QUEUE_INPUT_BLOCK = 128 * 1024 };
/* Standard input may have no end. */
enum { INPUT_BINARY_LIMIT_GIB = 8, INPUT_PACKAGE_LIMIT_GIB = 128 };

struct queue_task {
    const struct queued_file *input;
    const struct archive_part *part; /* or NULL for the whole file */
    uint64_t size;                   /* for progress */
    uint64_t cost;                   /* for the order */
};

struct read_queue {
    struct reader *reader;
    const struct queued_files *files;
    struct queue_thread {
        struct arena artifacts, listings;
    } * threads;
    bool is_first_round;

    struct thread_lock *lock; /* for the rest, and for the reader's counts and progress */
    struct arena *arena;
    struct {
        struct queue_task *items;
        size_t count, capacity;
    } tasks; /* of the second round */
    size_t next;
    uint64_t done, total;
};

struct queue_input {
    struct member_reading *reading;
    struct view head;
    uint64_t size;
    bool is_package;
    unsigned char block[QUEUE_INPUT_BLOCK];
};

static void queue_advance(struct member_reading *reading, const char *name, uint64_t bytes) {
    struct read_queue *queue = reading->context;
    const struct reader *reader = queue->reader;
    if (!reader->progress)
        return;
    thread_lock_take(queue->lock);
    queue->done += queue->is_first_round ? 0 : bytes;
    reader->progress(reader->progress_context, name, queue->done, queue->total);
    thread_lock_release(queue->lock);
}

static void queue_put_off(struct read_queue *queue, struct queue_task task) {
    thread_lock_take(queue->lock);
    *PUSH(queue->arena, &queue->tasks) = task;
    queue->total = offset_add(queue->total, task.size);
    thread_lock_release(queue->lock);
}

static bool queue_next_input(void *context, struct view *block, struct error *error) {
    struct queue_input *input = context;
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
static void queue_plan(struct read_queue *queue, struct member_reading *reading,
                       const struct queued_file *input, struct region bytes,
                       struct file_contents *contents) {
    enum { COST_OF_COMPRESSED = 3, SPEED_OF_PLAIN = 10 }; /* relative to a zip */
    enum file_format format = file_format_of(bytes);
#ifdef ARCHPOLICY_FULL
    const char *name = input->file->name;
    bool needs_digest = name_digest(name).length || name_is_saved_layer(name);
    if (format == FILE_FORMAT_ZIP || (format == FILE_FORMAT_TAR && !needs_digest)) {
        archive_list(reading, format, bytes, contents);
        struct archive_parts parts = archive_divide(reading, contents->listing);
        for (size_t i = 0; i < parts.count; i++) {
            const struct archive_part *part = &parts.items[i];
            queue_put_off(queue, (struct queue_task){input, part, part->size, part->size});
        }
        return;
    }
#else
    (void)reading;
    (void)contents;
#endif
    bool is_package = file_format_is_package(format);
    queue_put_off(queue, (struct queue_task){input, NULL, is_package ? bytes.size : 0,
                                             is_package ? bytes.size * COST_OF_COMPRESSED
                                                        : bytes.size / SPEED_OF_PLAIN});
}

static void queue_read_bytes(struct read_queue *queue, struct member_reading *reading,
                             const struct queue_task *task, struct region bytes) {
    const struct queued_file *input = task->input;
    struct member_place place = {.name = input->file->name, .is_named = input->is_named};
    struct file_contents contents = {0};
    bool is_stream = region_is_stream(bytes);
    reading->allowance = member_allowance(is_stream ? 0 : bytes.size);
#ifdef ARCHPOLICY_FULL
    if (task->part) {
        reading->allowance = task->part->allowance;
        archive_read_part(reading, place, bytes, task->part);
        return;
    }
#endif
    if (queue->is_first_round && input->path && bytes.size > QUEUE_SMALL_FILE)
        queue_plan(queue, reading, input, bytes, &contents);
    else
        member_read(reading, place, bytes, &contents);
    if (bytes.source->failed) {
        contents.obstacle = is_stream ? contents.obstacle : OBSTACLE_NONE;
        contents_fail(reading->arena, &contents, OBSTACLE_FILE,
                      problem_of_error(&bytes.source->error, input->path));
    }
    input->file->size = is_stream ? 0 : bytes.size;
    input->file->contents = contents_keep(reading->arena, &contents);
}

static void queue_open_and_read(struct read_queue *queue, struct member_reading *reading,
                                const struct queue_task *task) {
    const struct queued_file *input = task->input;
    struct source source;
    struct file file;
    struct error error;
    if (input->bytes.source) {
        queue_read_bytes(queue, reading, task, input->bytes);
    } else if (!input->path && queue->is_first_round) {
        queue_put_off(queue, (struct queue_task){input, NULL, UINT64_MAX, UINT64_MAX});
    } else if (!input->path) {
        struct queue_input *stream = arena_allocate(reading->arena, 1, sizeof *stream);
        stream->reading = reading;
        stream->head = queue->reader->input_head;
        reading->is_open_ended = true;
        struct region bytes = source_of_stream(&source, queue_next_input, stream);
        stream->is_package = file_format_is_package(file_format_of(bytes));
        queue_read_bytes(queue, reading, task, bytes);
        source_close(&source);
    } else if (file_open(input->path, &file, &error)) {
        queue_read_bytes(queue, reading, task, source_of_file(&source, &file));
        source_close(&source);
        file_close(&file);
    } else if (task->part) { /* it has gone since it was listed: every member will say so */
        queue_read_bytes(queue, reading, task, source_of_memory(&source, (struct view){0}));
    } else {
        input->file->contents = contents_of_problem(reading->arena, OBSTACLE_FILE,
                                                    problem_of_error(&error, input->path));
    }
}

static bool queue_take(struct read_queue *queue, struct queue_task *task) {
    thread_lock_take(queue->lock);
    size_t index = queue->next++;
    bool found = index < (queue->is_first_round ? queue->files->count : queue->tasks.count);
    if (found)
        *task = queue->is_first_round ? (struct queue_task){.input = &queue->files->items[index]}
                                      : queue->tasks.items[index];
    thread_lock_release(queue->lock);
    return found;
}

static void queue_work(void *context, size_t thread) {
    struct read_queue *queue = context;
    struct reader *reader = queue->reader;
    uint64_t decompressed = 0;
    struct scanner fresh = {.arena = &queue->threads[thread].artifacts,
                            .options = reader->scanner.options};
    for (struct queue_task task; queue_take(queue, &task);) {
        struct member_reading reading = {.scanner = fresh,
                                         .arena = &queue->threads[thread].listings,
                                         .excluded = &reader->excluded,
                                         .store = reader->store,
                                         .path = task.input->path,
                                         .advance = queue_advance,
                                         .context = queue};
        queue_open_and_read(queue, &reading, &task);
        decompressed += reading.scanner.loader.images;
        scanner_close(&reading.scanner);
    }
    thread_lock_take(queue->lock);
    reader->scanner.loader.images += decompressed;
    thread_lock_release(queue->lock);
}

static int compare_task_costs(const void *a, const void *b) {
    const struct queue_task *left = a, *right = b;
    return (left->cost < right->cost) - (left->cost > right->cost);
}

void read_queue_run(struct reader *reader, struct arena *arena, const struct queued_files *files) {
    size_t threads = reader->store ? 1
                     : reader->jobs
                         ? reader->jobs
                         : (size_t)offset_min(threads_available(), QUEUE_MOST_THREADS_UNASKED);
    struct read_queue queue = {
        .reader = reader,
        .files = files,
        .threads = arena_allocate(arena, threads, sizeof *queue.threads),
        .is_first_round = true,
        .lock = thread_lock_new(arena),
        .arena = arena,
    };
#ifdef ARCHPOLICY_FULL
    archive_input_prepare();
#endif
    threads_run((size_t)offset_min(threads, files->count), queue_work, &queue);
    queue.is_first_round = false;
    queue.next = 0;
    if (queue.tasks.count) {
        SORT(&queue.tasks, compare_task_costs);
        threads_run((size_t)offset_min(threads, queue.tasks.count), queue_work, &queue);
    }
    thread_lock_close(queue.lock);
    for (size_t i = 0; i < threads; i++) {
        arena_adopt(reader->scanner.arena, &queue.threads[i].artifacts);
        arena_adopt(arena, &queue.threads[i].listings);
    }
}
