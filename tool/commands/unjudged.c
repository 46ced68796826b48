#include "commands/unjudged.h"

#include "commands/input_kind.h"
#include "model/list/flags.h"

/* Left on words by a program that prints its arguments as a list. */
#define LIST_PUNCTUATION "[](),;"

/* They take -arch too, but compile no source. nvcc -v shows them. */
static const char toolkit_programs[] = "cicc ptxas nvlink fatbinary cuobjdump nvdisasm nvprune";

static void unjudged_report(struct plan *plan, enum severity severity, size_t line,
                            const char *message) {
    struct finding *finding =
        finding_add(plan->arena, &plan->findings, RULE_UNREAD_FILE, severity, "%s", message);
    finding->path = plan->path;
    finding->line = line;
}

void unjudged_add(struct plan *plan, enum severity severity, struct span source, size_t line,
                  const char *why) {
    struct arena scratch = {0};
    bool is_excluded = source.length && plan->is_excluded &&
                       plan->is_excluded(plan->context, span_copy(&scratch, source));
    if (!is_excluded && !(severity == SEVERITY_WARNING && plan->has_warned)) {
        plan->has_warned |= severity == SEVERITY_WARNING;
        const char *name = source.length ? text_excerpt(&scratch, source) : "a command";
        unjudged_report(plan, severity, line,
                        text_format(&scratch, "%s is not judged: %s", name, why));
    }
    arena_free(&scratch);
}

void unjudged_add_incomplete(struct plan *plan, size_t line, const char *why) {
    if (plan->has_noted_incomplete)
        return;
    plan->has_noted_incomplete = true;
    unjudged_report(
        plan, SEVERITY_WARNING, line,
        text_format(plan->arena, "a command is judged only by the flags that it shows: %s", why));
}

/* One note for all the lines that have flags and no command, such as CMake's messages. */
static void unjudged_add_mention(struct plan *plan, size_t line) {
    if (!line || plan->has_noted_mention)
        return;
    plan->has_noted_mention = true;
    unjudged_report(plan, SEVERITY_NOTE, line,
                    "this line has architecture flags but seems to compile no source; it is not "
                    "judged, nor are others like it");
}

const char *unjudged_variable(struct arena *arena, const struct spans *arguments) {
    for (size_t i = 0; i < arguments->count; i++) {
        struct span word = arguments->items[i];
        if (word.length < 2 || !is_one_of(word.data[0], "$`%"))
            continue;
        const struct flag *before = i ? flag_find(arguments->items[i - 1], false) : NULL;
        if (!before || before->kind < FLAG_OUTPUT)
            return text_format(arena, "%s is not expanded, and may hold flags or sources",
                               text_excerpt(arena, word));
    }
    return NULL;
}

static struct span inputs_find_source(const struct spans *inputs) {
    struct span cuda = inputs_find(inputs, INPUT_CUDA_SOURCE);
    return cuda.length ? cuda : inputs_find(inputs, INPUT_HOST_SOURCE);
}

void unjudged_check_sourceless(struct plan *plan, struct arena *scratch,
                               const struct compiler_command *command,
                               const struct compilation *compilation, size_t line) {
    const struct spans *inputs = &compilation->inputs;
    const char *unread =
        command->unread ? command->unread : unjudged_variable(scratch, &command->arguments);
    bool compiles = compilation->phase == PHASE_COMPILE;
    if (!compilation->names_targets && !(unread && (compiles || !inputs->count)))
        return;
    if (inputs_find(inputs, INPUT_BUILT).length || inputs_find_source(inputs).length) {
        if (unread)
            unjudged_add_incomplete(plan, line, unread); /* else it is a link, or host code */
    } else if (command->unread && compilation->names_targets && !compiles) {
        unjudged_add_incomplete(plan, line, unread); /* a link, with its objects in the file */
    } else if (unread || compiles || compilation->output.length || !inputs->count) {
        unjudged_add(plan, SEVERITY_ERROR, span_of(""), line,
                     unread ? unread
                            : "it has architecture flags, but no source that is known; "
                              "is the line cut in two?");
    } else {
        unjudged_add_mention(plan, line);
    }
}

void unjudged_check_other(struct plan *plan, struct arena *scratch, const struct spans *words,
                          size_t line) {
    struct spans bare = {0};
    bool is_mentioned = false, is_toolkit_program = false;
    for (size_t i = 0; i < words->count; i++) {
        struct span word = *PUSH(scratch, &bare) = span_trim(words->items[i], LIST_PUNCTUATION);
        is_mentioned |= span_contains(word, "arch=sm_") || span_contains(word, "arch=compute_");
        is_toolkit_program |= span_is_among(program_name(word), toolkit_programs);
    }
    struct compilation other;
    compilation_read(scratch, &bare, NULL, false, &other);
    struct span source = inputs_find_source(&other.inputs);
    bool is_cuda = input_kind_of(source) == INPUT_CUDA_SOURCE;
    bool has_flags =
        words_name_targets(&bare) || (source.length && words_ask_hpc_compiler_for_gpus(&bare));
    bool compiles = other.phase == PHASE_COMPILE;
    bool makes_file = other.output.length && !inputs_find(&other.inputs, INPUT_BUILT).length;
    bool is_lost =
        has_flags ? source.length || compiles || makes_file
                  : is_cuda && compiles && makes_file && !other.is_hip && !other.language.length;
    if (is_lost && !is_toolkit_program)
        unjudged_add(plan, SEVERITY_ERROR, source, line, UNKNOWN_COMPILER);
    else if (has_flags || is_mentioned)
        unjudged_add_mention(plan, line);
}
