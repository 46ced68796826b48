#include "commands/command_line.h"

#include "base/encoding.h"
#include "base/file.h"
#include "model/list/flags.h"

enum { LARGEST_RESPONSE_FILE = 16 * 1024 * 1024, RESPONSE_FILE_LIMIT = 64 };

enum quoting quoting_of_line(struct span line) {
    bool is_windows =
        span_contains(line, ":\\") || span_contains(line, ".exe") || span_contains(line, "\\nvcc");
    return is_windows ? QUOTING_WINDOWS : QUOTING_POSIX;
}

static bool path_is_absolute(struct span path) {
    return path.length &&
           (is_one_of(path.data[0], "/\\") || (path.length > 1 && path.data[1] == ':'));
}

const char *command_path(struct arena *arena, const char *directory, struct span path) {
    while (span_take_prefix(&path, "./"))
        continue;
    if (path_is_absolute(path) || !*directory)
        return span_copy(arena, path);
    return text_format(arena, "%s/%.*s", directory, (int)path.length, path.data);
}

/* Without its folder and its ending. A Windows prompt may stand before it. */
static struct span program_name(struct span word) {
    size_t start = word.length;
    while (start && !is_one_of(word.data[start - 1], "/\\>(@"))
        start--;
    struct span name = span_slice(word, start, SIZE_MAX);
    if (!span_take_suffix(&name, ".exe"))
        span_take_suffix(&name, ".EXE");
    return name;
}

static enum compiler compiler_named(struct span word) {
    if (!word.length || word.data[0] == '-')
        return COMPILER_NONE;
    struct span name = program_name(word);
    if (span_equals_any_case(name, "nvcc") || span_equals(name, "nvcc_wrapper"))
        return span_contains(word, "=") ? COMPILER_NONE : COMPILER_NVCC;
    /* TensorFlow's and JAX's wrapper takes clang's flags, whichever compiler it runs. */
    if (span_take_prefix(&name, "crosstool_wrapper_driver"))
        return COMPILER_CLANG;
    name = span_trim(name, "0123456789.-");
    bool is_clang = span_take_suffix(&name, "clang++") || span_take_suffix(&name, "clang") ||
                    span_take_suffix(&name, "clang-cl");
    return is_clang && (!name.length || span_take_suffix(&name, "-")) && !span_contains(word, "=")
               ? COMPILER_CLANG
               : COMPILER_NONE;
}

static void add_words(struct arena *arena, struct span text, enum quoting quoting,
                      struct spans *words) {
    for (struct span word; word_take(arena, &text, quoting, &word);)
        *PUSH(arena, words) = word;
}

struct expansion {
    struct arena *arena;
    struct compiler_command *command;
    int files; /* read so far, which also ends a file that names itself */
};

static void add_arguments(struct expansion *expansion, const struct span *words, size_t count);

static void add_response_file(struct expansion *expansion, struct span name) {
    struct compiler_command *command = expansion->command;
    const char *path = command_path(expansion->arena, command->directory, name);
    struct error error = {"too many response files"};
    struct span text;
    if (++expansion->files > RESPONSE_FILE_LIMIT ||
        !file_read(expansion->arena, path, LARGEST_RESPONSE_FILE, &text, &error)) {
        command->unread =
            text_format(expansion->arena, "cannot read a response file (%s)", error.message);
        return;
    }
    text = encoding_to_utf8(expansion->arena, text); /* MSBuild writes UTF-16 */
    struct spans words = {0};
    add_words(expansion->arena, text, QUOTING_OPTIONS, &words);
    add_arguments(expansion, words.items, words.count);
}

static void add_arguments(struct expansion *expansion, const struct span *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct span word = words[i], name;
        bool may_be_option =
            word.length > 4 && word.data[0] == '-' && (word.data[1] == 'o' || word.data[2] == 'o');
        const struct flag *flag = may_be_option ? flag_find(word, false) : NULL;
        if (flag && flag->kind == FLAG_OPTIONS_FILE) {
            size_t equals = span_find(word, "=");
            struct span names = equals != SIZE_MAX ? span_slice(word, equals + 1, SIZE_MAX)
                                : i + 1 < count    ? words[++i]
                                                   : span_of("");
            while (span_take_word(&names, ",", &name))
                add_response_file(expansion, name);
        } else if (span_take_prefix(&word, "@")) {
            add_response_file(expansion, word);
        } else {
            *PUSH(expansion->arena, &expansion->command->arguments) = word;
        }
    }
}

/* nvcc takes further flags from two variables, which may be set in front of it. */
static void add_variable(struct expansion *expansion, const struct spans *words, size_t before,
                         const char *assignment) {
    for (size_t i = 0; i < before; i++) {
        struct span value = words->items[i];
        struct spans flags = {0};
        if (span_take_prefix(&value, assignment))
            add_words(expansion->arena, value, QUOTING_OPTIONS, &flags);
        add_arguments(expansion, flags.items, flags.count);
    }
}

bool compiler_command_of(struct arena *arena, const struct spans *words, const char *directory,
                         struct compiler_command *command) {
    *command = (struct compiler_command){.directory = directory};
    size_t at = 0;
    while (at < words->count && !(command->compiler = compiler_named(words->items[at])))
        at++;
    if (at == words->count)
        return false;
    command->program = words->items[at];
    struct expansion expansion = {arena, command, 0};
    add_variable(&expansion, words, at, "NVCC_PREPEND_FLAGS=");
    add_arguments(&expansion, words->items + at + 1, words->count - at - 1);
    add_variable(&expansion, words, at, "NVCC_APPEND_FLAGS=");
    return true;
}
