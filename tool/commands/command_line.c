#include "commands/command_line.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/path.h"
#include "base/wildcard.h"
#include "model/list/flags.h"

enum { LARGEST_RESPONSE_FILE = 16 * 1024 * 1024, RESPONSE_FILE_LIMIT = 64 };

/* Guesses from a program's name, without its version. */
static const struct {
    const char *pattern;
    enum compiler compiler;
} compiler_names[] = {
    {"nvcc", COMPILER_NVCC},
    {"NVCC", COMPILER_NVCC},
    {"nvcc_wrapper", COMPILER_KOKKOS},
    {"clang", COMPILER_CLANG},
    {"clang++", COMPILER_CLANG},
    {"clang-cl", COMPILER_CLANG},
    {"*-clang", COMPILER_CLANG},
    {"*-clang++", COMPILER_CLANG},
    /* TensorFlow's and JAX's wrapper takes clang's flags, whichever compiler it runs. */
    {"crosstool_wrapper_driver_*", COMPILER_CLANG},
};

/* Text that only a Windows command line has. A mark that ends in a letter must end a word. */
static const char *const windows_marks[] = {":\\", ".exe", "\\nvcc"};

enum quoting quoting_of_line(struct span line) {
    for (size_t i = 0; i < COUNT_OF(windows_marks); i++)
        for (struct span rest = line; span_skip_past(&rest, windows_marks[i]);)
            if (!is_letter(rest.data[-1]) || !rest.length || !is_letter(rest.data[0]))
                return QUOTING_WINDOWS;
    return QUOTING_POSIX;
}

const char *command_path(struct arena *arena, const char *directory, struct span path) {
    while (span_take_prefix(&path, "./"))
        continue;
    return path_join(arena, path_is_absolute(path) ? "" : directory, span_copy(arena, path));
}

struct span program_name(struct span word) {
    struct span name = path_base_name(word);
    size_t start = name.length;
    while (start && !is_one_of(name.data[start - 1], ">(@]|:;&"))
        start--;
    name = span_slice(name, start, SIZE_MAX);
    if (!span_take_suffix(&name, ".exe"))
        span_take_suffix(&name, ".EXE");
    return name;
}

static enum compiler compiler_named(struct span word) {
    if (!word.length || word.data[0] == '-' || span_contains(word, "="))
        return COMPILER_NONE;
    struct span name = span_trim(program_name(word), "0123456789.-");
    for (size_t i = 0; i < COUNT_OF(compiler_names); i++)
        if (wildcard_matches(WILDCARDS_STAR, span_of(compiler_names[i].pattern), name))
            return compiler_names[i].compiler;
    return COMPILER_NONE;
}

/* On macOS -arch names a CPU, and --offload-arch may name one of AMD's GPUs. */
static bool words_have_target_flag(const struct spans *words, enum flag_kind last_kind) {
    for (size_t i = 0; i < words->count; i++) {
        struct span value = words->items[i];
        const struct flag *flag = flag_find(value, false);
        if (!flag || flag->kind > last_kind)
            continue;
        if (!span_skip_past(&value, "=") && i + 1 < words->count)
            value = words->items[i + 1];
        if (flag->kind == FLAG_GENCODE || span_take_prefix(&value, "sm_") ||
            span_take_prefix(&value, "compute_") || span_take_prefix(&value, "lto_") ||
            (flag->kind == FLAG_ARCH && span_is_among(value, "all all-major native")))
            return true;
    }
    return false;
}

bool words_name_targets(const struct spans *words) {
    return words_have_target_flag(words, FLAG_CLANG_ARCH);
}

bool words_ask_hpc_compiler_for_gpus(const struct spans *words) {
    for (size_t i = 0; i < words->count; i++) {
        struct span word = words->items[i];
        if (span_equals(word, "-cuda") || span_take_prefix(&word, "-gpu="))
            return true;
    }
    return false;
}

static bool words_have(const struct spans *words, const char *name) {
    for (size_t i = 0; i < words->count; i++)
        if (span_equals(path_base_name(words->items[i]), name))
            return true;
    return false;
}

/* Sets `at` to the compiler's word. Of several before the first flag it is the last, since a CI
 * service may begin each line with the name of a job. */
static enum compiler compiler_among(const struct spans *words, size_t *at) {
    enum compiler compiler = COMPILER_NONE;
    for (size_t i = 0; i < words->count && compiler != COMPILER_KOKKOS; i++) {
        enum compiler named = compiler_named(words->items[i]);
        if (named) {
            compiler = named;
            *at = i;
        } else if (compiler && span_equals(span_slice(words->items[i], 0, 1), "-")) {
            break;
        }
    }
    if (compiler == COMPILER_NVCC)
        return compiler;
    /* Kokkos's launcher runs nvcc_wrapper in place of the C++ compiler only where this macro is
     * defined. A compile_commands.json shows the macro, and not the launcher. */
    bool has_nvcc_flags = words_have_target_flag(words, FLAG_CODE);
    if (has_nvcc_flags && words_have(words, "-DKOKKOS_DEPENDENCE"))
        return COMPILER_KOKKOS;
    if (compiler == COMPILER_KOKKOS)
        return has_nvcc_flags || !words_have(words, "kokkos_launch_compiler") ? compiler
                                                                              : COMPILER_NONE;
    return has_nvcc_flags ? COMPILER_NONE : compiler; /* clang would refuse them */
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

/* Parallel jobs can write two commands on one line, and their flags must not be added up. */
static bool words_start_another_nvcc(const struct spans *words, size_t after) {
    for (size_t i = after + 1; i + 1 < words->count; i++) {
        if (!span_contains(words->items[i], "nvcc") || !compiler_named(words->items[i]))
            continue;
        const struct flag *before = flag_find(words->items[i - 1], false);
        if (!before || before->kind != FLAG_OTHER || span_contains(words->items[i - 1], "="))
            return true;
    }
    return false;
}

bool compiler_command_of(struct arena *arena, const struct spans *words, const char *directory,
                         struct compiler_command *command) {
    *command = (struct compiler_command){.directory = directory};
    size_t at = 0;
    command->compiler = compiler_among(words, &at);
    if (!command->compiler)
        return false;
    command->program = words->items[at];
    command->runs_into_another = words_start_another_nvcc(words, at);
    struct expansion expansion = {arena, command, 0};
    add_variable(&expansion, words, at, "NVCC_PREPEND_FLAGS=");
    add_arguments(&expansion, words->items + at + 1, words->count - at - 1);
    add_variable(&expansion, words, at, "NVCC_APPEND_FLAGS=");
    return true;
}
