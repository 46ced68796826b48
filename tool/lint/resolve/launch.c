#include "lint/resolve/launch.h"

#include "base/path.h"
#include "lint/program/clues.h"

#define WRAPPERS "sudo timeout nice nohup exec env time retry stdbuf xvfb-run call command"
#define SHELLS "bash sh zsh dash pwsh powershell cmd"
#define ENGINES "docker podman nerdctl buildah"
#define BUILDERS "source cmake cmake3 make gmake pip pip3 uv cibuildwheel pyproject-build py"
/* Options whose value is no folder of sources. */
#define PIP_OPTIONS "-r -c -w -f -i -t --requirement --wheel-dir --target --prefix --find-links"
#define BUILD_OPTIONS "-o --outdir --out-dir --output-dir --python --platform --only --config-file"

/* The words of a command, read from left to right. */
struct words {
    struct arena *arena;
    struct entries all;
    size_t at;
};

static void split_at_blanks(struct arena *arena, struct traced text, struct entries *words) {
    for (size_t at = 0; (at = traced_skip(text, at, WHITESPACE "\\")) < text.length;) {
        struct draft word = {.arena = arena};
        for (char quote = '\0';
             at < text.length && (quote || !is_one_of(text.data[at], WHITESPACE)); at++) {
            char after = quote_after(quote, text.data[at]);
            if (after == quote)
                draft_copy(&word, text, at);
            quote = after;
        }
        *PUSH(arena, words) = draft_traced(&word);
    }
}

/* A variable without quotes may bring several options in what the reader took for one word. */
static struct words words_of(struct arena *arena, struct traced command) {
    struct words words = {.arena = arena};
    struct entries given = entries_split(arena, command, BREAK);
    for (size_t i = 0; i < given.count; i++) {
        struct traced word = traced_trim(given.items[i], WHITESPACE);
        bool starts_options = is_one_of(traced_at(word, 0), "-\1");
        /* build-push-action takes its arguments as lines, and one expression may bring several. */
        if (i && span_equals(traced_span(given.items[i - 1]), "--build-arg") &&
            traced_has_mark(word, '\n')) {
            struct entries lines = entries_split(arena, word, "\n");
            for (size_t j = 0; j < lines.count; j++) {
                if (j)
                    *PUSH(arena, &words.all) = given.items[i - 1];
                *PUSH(arena, &words.all) = traced_unquote(lines.items[j]);
            }
        } else if (i == 0 || (starts_options &&
                              (span_contains(traced_span(word), " -") ||
                               traced_until(word, 0, WHITESPACE) < traced_until(word, 0, "="))))
            split_at_blanks(arena, word, &words.all);
        else if (word.length)
            *PUSH(arena, &words.all) = word;
    }
    return words;
}

static struct traced peek(const struct words *words) {
    return words->at < words->all.count ? words->all.items[words->at] : (struct traced){0};
}

static struct traced next(struct words *words) {
    struct traced word = peek(words);
    words->at += words->at < words->all.count;
    return word;
}

static bool is_exactly_among(struct span word, const char *spellings) {
    for (struct span rest = span_of(spellings), one; span_take_word(&rest, " ", &one);)
        if (span_same(word, one))
            return true;
    return false;
}

static bool take(struct words *words, const char *spellings) {
    bool taken = is_exactly_among(traced_span(peek(words)), spellings);
    words->at += taken;
    return taken;
}

/* `-f x`, `-fx`, `--file x` or `--file=x`. */
static bool take_option(struct words *words, const char *spellings, struct traced *value) {
    struct traced word = peek(words);
    bool is_long = traced_has_at(word, 0, "--");
    size_t end = is_long ? traced_until(word, 0, "=") : 2;
    if (!is_exactly_among(span_slice(traced_span(word), 0, end), spellings))
        return false;
    words->at++;
    *value = end < word.length ? traced_slice(word, end + (word.data[end] == '='), SIZE_MAX)
                               : next(words);
    return true;
}

static void define(struct arena *arena, struct definitions *definitions, struct traced pair) {
    size_t sign = traced_until(pair, 0, "=");
    *PUSH(arena, definitions) = (struct definition){
        traced_slice(pair, 0, traced_until(pair, 0, ":=")),
        traced_unquote(traced_slice(pair, sign + 1, SIZE_MAX)), sign < pair.length};
}

static bool is_unknown(struct traced word) {
    return span_equals(traced_span(word), "\1");
}

static bool is_assignment(struct traced word) {
    return traced_name_end(word, 0) && traced_at(word, traced_name_end(word, 0)) == '=';
}

static bool read_cmake(struct words *words, struct launch *launch) {
    struct traced value, loose = {0};
    launch->kind = CALL_CMAKE;
    while (words->at < words->all.count) {
        if (take(words, "--build --install -E -P --version --help --list-presets"))
            return false;
        if (take_option(words, "-D", &value)) {
            define(words->arena, &launch->definitions, value);
            launch->is_partial |= traced_at(value, 0) == MARK_UNKNOWN;
        } else if (take_option(words, "--preset", &value)) {
            *PUSH(words->arena, &launch->parts) = value;
        } else if (take_option(words, "-C --toolchain", &value)) {
            launch->is_partial = true;
        } else if (!take_option(words, "-S -H", &launch->folder) &&
                   !take_option(words, "-B -G -A -T -U --install-prefix", &value)) {
            value = next(words);
            launch->is_partial |= is_unknown(value);
            if (traced_at(value, 0) != '-' && (!loose.length || !is_unknown(value)))
                loose = value;
        }
    }
    if (!launch->folder.length && !(is_unknown(loose) && launch->parts.count))
        launch->folder = loose;
    return true;
}

void launch_add_cmake_options(struct arena *arena, struct launch *launch, struct traced options) {
    struct words words = {.arena = arena};
    struct launch own = {.definitions = launch->definitions};
    struct entries parts = entries_split(arena, options, BREAK);
    for (size_t i = 0; i < parts.count; i++)
        split_at_blanks(arena, parts.items[i], &words.all);
    read_cmake(&words, &own);
    launch->definitions = own.definitions;
    launch->is_partial |= own.is_partial;
}

static bool read_make(struct words *words, struct launch *launch) {
    struct traced value;
    launch->kind = CALL_MAKE;
    while (words->at < words->all.count) {
        if (take_option(words, "-C --directory", &value)) {
            *PUSH(words->arena, &launch->moves) = value;
        } else if (take(words, "-j --jobs -l")) {
            words->at += is_digit(traced_at(peek(words), 0)) || is_unknown(peek(words));
        } else if (!take_option(words, "-f --file --makefile", &launch->file)) {
            value = next(words);
            if (is_assignment(value))
                define(words->arena, &launch->definitions, value);
            else if (is_unknown(value))
                launch->is_partial = true;
            else if (traced_at(value, 0) != '-')
                *PUSH(words->arena, &launch->parts) = value;
        }
    }
    return true;
}

/* pip install and pip wheel need a folder; python -m build and its like do not. */
static bool read_package(struct words *words, struct launch *launch, bool needs_folder) {
    struct traced value;
    launch->kind = CALL_PACKAGE;
    while (words->at < words->all.count) {
        if (take_option(words, "-C --config-setting --config-settings", &value)) {
            size_t name = traced_find(value, 0, "define.");
            if (name < value.length)
                define(words->arena, &launch->definitions,
                       traced_slice(value, name + span_of("define.").length, SIZE_MAX));
            else
                launch->is_partial = true;
        } else if (!(needs_folder && take_option(words, PIP_OPTIONS, &value)) &&
                   !take_option(words, BUILD_OPTIONS, &value)) {
            if (take(words, "--sdist"))
                return false;
            value = next(words);
            value = traced_slice(value, 0, traced_until(value, 0, "["));
            bool is_path = traced_at(value, 0) == '.' ||
                           (traced_has_mark(value, '/') && !traced_has_mark(value, ':'));
            if (traced_at(value, 0) != '-' && (is_path || (!needs_folder && !is_unknown(value))) &&
                !span_contains_any(traced_span(value), ".whl .txt .tar *"))
                launch->folder = value;
        }
    }
    return launch->folder.length || !needs_folder;
}

static bool read_image_build(struct words *words, struct launch *launch) {
    struct traced value;
    launch->kind = CALL_DOCKER;
    while (words->at < words->all.count) {
        if (take_option(words, "--build-arg", &value)) {
            define(words->arena, &launch->definitions, value);
            launch->is_partial |= traced_at(value, 0) == MARK_UNKNOWN;
        } else if (take_option(words, "--target", &value)) {
            if (value.length)
                *PUSH(words->arena, &launch->parts) = value;
        } else if (!take_option(words, "-f --file", &launch->file) &&
                   !take(words, "--no-cache --pull --push --load --rm --force-rm --squash --quiet "
                                "-q --compress")) {
            value = next(words);
            if (traced_at(value, 0) == '-') {
                words->at += value.length > 1 && !traced_has_mark(value, '=') &&
                             words->at + 1 < words->all.count && traced_at(peek(words), 0) != '-';
                continue;
            }
            launch->is_partial |= launch->folder.length > 0;
            if (!launch->folder.length || !is_unknown(value))
                launch->folder = value;
        }
    }
    return true;
}

/* A bake file runs like a script: it reads the environment, and builds its images. */
static bool read_bake(struct words *words, struct launch *launch) {
    struct traced value;
    launch->kind = CALL_SCRIPT;
    launch->file =
        traced_invent(words->arena, "docker-bake.hcl", traced_offset(words->all.items[0], 0));
    while (words->at < words->all.count)
        if (!take_option(words, "-f --file", &value))
            launch->is_partial |= take_option(words, "--set", &value)
                                      ? span_contains(traced_span(value), ".args.")
                                      : is_unknown(next(words));
        else if (span_contains(traced_span(value), ".hcl"))
            launch->file = value;
    return true;
}

/* Leaves the words at the command that runs in the container. */
static void read_container(struct words *words, struct launch *launch) {
    struct traced value, entrypoint = {0};
    launch->in_container = true;
    while (words->at < words->all.count && !launch->image.length) {
        if (take_option(words, "-e --env", &value)) {
            define(words->arena, &launch->environment, value);
        } else if (take_option(words, "-v --volume", &value)) {
            *PUSH(words->arena, &launch->mounts) = value;
        } else if (take_option(words, "-w --workdir", &value)) {
            *PUSH(words->arena, &launch->moves) = value;
        } else if (!take_option(words, "--entrypoint", &entrypoint) &&
                   !take(words, "--rm -i -t -it -ti -d -itd --tty --interactive --detach "
                                "--privileged --init")) {
            value = next(words);
            launch->is_partial |= traced_has_at(value, 0, "--env-file");
            if (traced_at(value, 0) == '-')
                words->at += !traced_has_mark(value, '=');
            else if (is_unknown(value) && traced_at(peek(words), 0) == '-')
                launch->is_partial = true;
            else
                launch->image = value;
        }
    }
    if (entrypoint.length && launch->image.length)
        words->all.items[--words->at] = entrypoint;
}

static bool read_script(struct words *words, struct launch *launch, enum call_kind kind) {
    launch->kind = kind;
    launch->file = next(words);
    while (words->at < words->all.count) {
        struct traced word = next(words);
        *PUSH(words->arena, &launch->arguments) = word;
        launch->is_partial |= is_unknown(word);
    }
    return launch->file.length && !is_unknown(launch->file);
}

static void read_command(struct words *words, struct launch launch, struct launches *found,
                         size_t depth);

/* The string after `bash -c`, as far as it is a plain sequence of commands. */
static void read_inner_script(struct words *outer, struct launch launch, struct launches *found,
                              size_t depth) {
    struct traced script = next(outer);
    if (has_word(traced_span(script), WORDS("then", "esac")))
        launch.is_partial = true;
    for (size_t at = 0, end; at < script.length; at = end + 1) {
        for (end = at;
             (end = traced_until(script, end, "&|\n;" BARE_SEMICOLON)) < script.length &&
             (is_digit(traced_at(script, end + 1)) || traced_at(script, end - 1) == '\\');)
            end++;
        struct words words = {.arena = outer->arena};
        split_at_blanks(words.arena, traced_slice(script, at, end), &words.all);
        /* Makes the next PUSH copy the array, so that earlier commands keep theirs. */
        launch.moves.capacity = launch.moves.count;
        launch.environment.capacity = launch.environment.count;
        if (take(&words, "cd"))
            *PUSH(words.arena, &launch.moves) = next(&words);
        else if (take(&words, "export"))
            define(words.arena, &launch.environment, next(&words));
        else
            read_command(&words, launch, found, depth + 1);
    }
}

static bool read_python(struct words *words, struct launch *launch) {
    while (take(words, "-u -B -I -3"))
        continue;
    if (take(words, "-m")) {
        if (take(words, "pip"))
            return take(words, "install wheel") && read_package(words, launch, true);
        return take(words, "build cibuildwheel") && read_package(words, launch, false);
    }
    if (!read_script(words, launch, CALL_SCRIPT))
        return false;
    if (!span_equals(path_base_name(traced_span(launch->file)), "setup.py"))
        return true;
    launch->kind = CALL_PACKAGE;
    launch->folder =
        traced_slice(launch->file, 0, launch->file.length - span_of("setup.py").length);
    for (size_t i = 0; i < launch->arguments.count; i++)
        if (has_word(traced_span(launch->arguments.items[i]),
                     WORDS("build", "install", "develop", "bdist")))
            return true;
    return false;
}

static void read_command(struct words *words, struct launch launch, struct launches *found,
                         size_t depth) {
    enum { DEPTH_LIMIT = 8 };
    while (is_assignment(peek(words)))
        define(words->arena, &launch.environment, next(words));
    if (words->at >= words->all.count || depth == DEPTH_LIMIT)
        return;
    struct span program = path_base_name(traced_span(next(words)));
    span_take_suffix(&program, ".exe");
    bool is_python = span_take_prefix(&(struct span){program.data, program.length}, "python") ||
                     span_is_among(program, "py \1");
    bool starts = false;
    if (span_is_among(program, WRAPPERS)) {
        while (traced_at(peek(words), 0) == '-' || is_digit(traced_at(peek(words), 0)))
            words->at++;
        read_command(words, launch, found, depth + 1);
    } else if (span_is_among(program, SHELLS)) {
        while (traced_at(peek(words), 0) == '-' || take(words, "/c /C")) {
            struct span option =
                traced_span(traced_at(peek(words), 0) == '-' ? next(words) : (struct traced){0});
            if (option.length <= 5 && span_take_suffix(&option, "c")) {
                read_inner_script(words, launch, found, depth);
                return;
            }
            take(words, "pipefail Bypass");
        }
        starts = read_script(words, &launch, CALL_SCRIPT);
    } else if (span_is_among(program, ENGINES)) {
        take(words, "buildx image container");
        starts = take(words, "bake") ? read_bake(words, &launch)
                                     : take(words, "build bud") && read_image_build(words, &launch);
        if (!starts && take(words, "run exec")) {
            read_container(words, &launch);
            read_command(words, launch, found, depth + 1);
        }
    } else if (span_is_among(program, "source .")) {
        starts = read_script(words, &launch, CALL_SOURCE);
    } else if (span_is_among(program, "cmake cmake3")) {
        starts = read_cmake(words, &launch);
    } else if (span_is_among(program, "make gmake")) {
        starts = read_make(words, &launch);
    } else if (span_is_among(program, "pip pip3") ||
               (span_equals(program, "uv") && take(words, "pip"))) {
        starts = take(words, "install wheel") && read_package(words, &launch, true);
    } else if (span_is_among(program, "cibuildwheel pyproject-build") ||
               (span_equals(program, "uv") && take(words, "build"))) {
        starts = read_package(words, &launch, false);
    } else if (is_python) {
        starts = read_python(words, &launch);
    } else if (span_contains(program, ".") ||
               traced_has_mark(words->all.items[words->at - 1], '/')) {
        words->at--;
        starts = read_script(words, &launch, CALL_SCRIPT);
    }
    if (starts)
        *PUSH(words->arena, found) = launch;
}

bool launch_may_start(struct traced command) {
    size_t start = traced_skip(command, 0, BREAK WHITESPACE);
    struct span program =
        span_slice(traced_span(command), start, traced_until(command, start, BREAK WHITESPACE));
    return span_contains_any(program, ". / = \1 \4 python") ||
           span_is_among(program, WRAPPERS " " SHELLS " " ENGINES " " BUILDERS);
}

struct launches launches_of(struct arena *arena, struct traced command) {
    struct launches found = {0};
    if (!launch_may_start(command))
        return found;
    struct words words = words_of(arena, command);
    read_command(&words, (struct launch){0}, &found, 0);
    return found;
}
