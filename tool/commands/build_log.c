#include "commands/build_log.h"

#include "base/encoding.h"

enum { SHELL_NESTING_LIMIT = 3 };

struct log_reading {
    struct plan *plan;
    struct arena lasting, scratch; /* the second is for one line */
    struct strings directories;    /* that make has entered; the first is the log's own */
    size_t line;
};

/* Removes what follows an ESC: a colour, a move of the cursor, a title or a time stamp. The forms
 * are those of ECMA-48. */
static void skip_escape(struct span *rest) {
    size_t length = 0;
    if (rest->length && is_one_of(rest->data[0], "]_P^X")) { /* a text, up to BEL or ESC \ */
        while (length < rest->length && !is_one_of(rest->data[length], "\a\033"))
            length++;
        bool is_ended = length < rest->length;
        *rest = span_slice(*rest, is_ended ? length : 1, SIZE_MAX);
        span_take_prefix(rest, "\a");
        return;
    }
    char last_inner = span_take_prefix(rest, "[") ? '?' : '/';
    while (length < rest->length && rest->data[length] >= ' ' && rest->data[length] <= last_inner)
        length++;
    *rest = span_slice(*rest, length + 1, SIZE_MAX);
}

static struct span without_escapes(struct arena *arena, struct span line) {
    if (!span_contains(line, "\033"))
        return line;
    struct buffer plain = {.arena = arena};
    while (line.length) {
        buffer_append(&plain, span_slice(line, 0, span_find(line, "\033")));
        if (span_skip_past(&line, "\033"))
            skip_escape(&line);
    }
    return (struct span){buffer_text(&plain), plain.length};
}

static bool take_continuation(struct span *line) {
    return span_take_suffix(line, " \\") || span_take_suffix(line, "\t\\") ||
           span_take_suffix(line, " ^");
}

/* Joins continued lines, and leaves out what only a terminal reads. */
static struct span take_logical_line(struct log_reading *log, struct span *rest, size_t *lines) {
    struct buffer joined = {.arena = &log->scratch};
    for (bool goes_on = true; goes_on && rest->length; ++*lines) {
        struct span line = span_trim(without_escapes(&log->scratch, span_take_line(rest)), "\r");
        goes_on = take_continuation(&line);
        if (!goes_on && !joined.length) {
            ++*lines;
            return line;
        }
        buffer_append(&joined, line);
        buffer_add(&joined, " ");
    }
    return (struct span){buffer_text(&joined), joined.length};
}

/* Only for speed: every line that a compiler, a target or a CUDA source is in has one of these. */
static bool may_hold_command(struct span text) {
    static const char *const marks[] = {"nvcc", "NVCC",  "clang", "crosstool", "arch",
                                        "code", "-gpu=", "-cuda", ".cu"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (span_contains(text, marks[i]))
            return true;
    return false;
}

static void read_shell_line(struct log_reading *log, struct span line, const char *directory,
                            int nesting);

static void read_simple_command(struct log_reading *log, const struct spans *words,
                                const char **directory, int nesting) {
    enum { LONGEST_CD = 3 }; /* cd /d PATH */
    for (size_t back = 2; back <= LONGEST_CD && back <= words->count; back++) {
        if (span_is_among(program_name(words->items[words->count - back]), "cd pushd") &&
            !words_name_targets(words)) {
            *directory = command_path(&log->scratch, *directory, words->items[words->count - 1]);
            return;
        }
    }
    if (plan_add_command(log->plan, &log->scratch, words, *directory, log->line))
        return;
    /* A command in quotes: sh -c "...", cmd /C "...", or a message that shows one. */
    for (size_t i = 0; i < words->count && nesting < SHELL_NESTING_LIMIT; i++)
        if (span_contains(words->items[i], " ") && may_hold_command(words->items[i]))
            read_shell_line(log, words->items[i], *directory, nesting + 1);
}

static void read_shell_line(struct log_reading *log, struct span line, const char *directory,
                            int nesting) {
    enum quoting quoting = quoting_of_line(line);
    struct spans words = {0};
    for (struct span word; word_take(&log->scratch, &line, quoting, &word);) {
        bool is_operator = span_equals(word, "&&") || span_equals(word, "||") ||
                           span_equals(word, "|") || span_equals(word, "&");
        /* An unquoted ';' or ')' is the word's last character as it was written, too. */
        bool is_last = !is_operator && word.length && is_one_of(line.data[-1], ";)") &&
                       !span_contains(word, "(");
        if (!is_operator)
            *PUSH(&log->scratch, &words) = is_last ? span_trim(word, ";)") : word;
        if (is_operator || is_last) {
            read_simple_command(log, &words, &directory, nesting);
            words.count = 0;
        }
    }
    read_simple_command(log, &words, &directory, nesting);
}

/* make and ninja say where they work, and response files are named from there. */
static void follow_directory(struct log_reading *log, struct span line) {
    static const char entering[] = ": Entering directory ";
    struct strings *directories = &log->directories;
    if (span_contains(line, ": Leaving directory ")) {
        directories->count -= directories->count > 1;
        return;
    }
    size_t at = span_find(line, entering);
    if (at == SIZE_MAX)
        return;
    struct span path = span_trim(span_slice(line, at + sizeof entering - 1, SIZE_MAX), "`' ");
    const char *inner =
        command_path(&log->lasting, directories->items[directories->count - 1], path);
    *PUSH(&log->lasting, directories) = inner;
}

void build_log_read(struct plan *plan, struct span text, const char *directory) {
    struct log_reading log = {.plan = plan};
    *PUSH(&log.lasting, &log.directories) = directory;
    text = encoding_mend_line_ends(&log.lasting, text);
    for (size_t lines = 0; text.length; arena_free(&log.scratch)) {
        log.line = lines + 1;
        struct span line = take_logical_line(&log, &text, &lines);
        follow_directory(&log, line);
        if (may_hold_command(line)) /* a parallel make may mix its message with a command */
            read_shell_line(&log, line, log.directories.items[log.directories.count - 1], 0);
    }
    arena_free(&log.lasting);
}
