#include "commands/plan.h"

#include "base/file.h"
#include "base/path.h"
#include "commands/input_kind.h"
#include "commands/unjudged.h"
#include "model/rules/rules.h"

#include <string.h>

static bool is_cuda_source(const struct compiler_command *command,
                           const struct compilation *compilation, struct span path) {
    enum input_kind kind = input_kind_of(path);
    bool is_source = kind == INPUT_CUDA_SOURCE || kind == INPUT_HOST_SOURCE;
    if (command->compiler == COMPILER_KOKKOS && !span_equals(path_ending(path), "c"))
        return is_source;
    if (compilation->language.length)
        return is_source && span_is_among(compilation->language, "cu cuda");
    return kind == INPUT_CUDA_SOURCE || (kind == INPUT_PTX && !compilation->is_clang);
}

/* As in /usr/local/cuda-12.8/bin and CUDA\v12.8\bin. */
static int version_in_path(struct span path) {
    int version = 0, found;
    for (struct span part; span_take_word(&path, "/\\", &part);) {
        if (!span_take_prefix_any_case(&part, "cuda"))
            continue;
        struct span rest = path;
        if ((part.length || span_take_word(&rest, "/\\", &part)) &&
            version_parse(span_trim(part, "-_v"), &found))
            version = found;
    }
    return version;
}

/* A log may come from anywhere, so the programs that it names are never run. */
static const struct toolkit *toolkit_of_command(struct plan *plan, struct arena *scratch,
                                                const struct compiler_command *command) {
    if (plan->toolkit || command->compiler != COMPILER_NVCC)
        return plan->toolkit;
    if (plan->last_program && span_equals(command->program, plan->last_program))
        return plan->last_toolkit;
    plan->last_program = span_copy(plan->arena, command->program);
    int version = version_in_path(command->program);
    const char *real = version ? NULL : file_real_path(scratch, plan->last_program);
    struct toolkit *toolkit = arena_allocate(plan->arena, 1, sizeof *toolkit);
    bool is_known = toolkit_from_table(real ? version_in_path(span_of(real)) : version, toolkit);
    return plan->last_toolkit = is_known ? toolkit : NULL;
}

static bool needs_toolkit(const struct compilation *compilation) {
    enum keyword keyword = compilation->list.keyword;
    return !compilation->is_clang &&
           (!compilation->names_targets || keyword == KEYWORD_ALL || keyword == KEYWORD_ALL_MAJOR);
}

/* Most commands of a build have the same flags, and those are judged once. */
static const struct flag_set *plan_flag_set(struct plan *plan,
                                            const struct compilation *compilation,
                                            const struct toolkit *toolkit) {
    const struct list *list = &compilation->list;
    struct shape shape = shape_of_list(&list->images, toolkit);
    if (compilation->uses_zstd)
        shape.zstd = shape.images;
    /* With no flag for it and no toolkit, or with a keyword left, the images are unknown. */
    shape.is_unresolved = list->keyword != KEYWORD_NONE || !list->images.count;
    const char *problem = list->problem ? list->problem : "";
    const char *ignored = list->repeated_arch ? list->repeated_arch->ignored : "";
    for (size_t i = plan->flag_sets.count; i--;) {
        const struct flag_set *known = plan->flag_sets.items[i];
        if (shape_equals(&known->shape, &shape) && known->keyword == list->keyword &&
            known->names_targets == compilation->names_targets &&
            known->may_have_ptx == compilation->may_have_ptx && !strcmp(known->problem, problem) &&
            !strcmp(known->ignored_flags, ignored))
            return known;
    }
    struct flag_set *flag_set = arena_allocate(plan->arena, 1, sizeof *flag_set);
    *flag_set = (struct flag_set){shape,
                                  list->keyword,
                                  compilation->names_targets,
                                  compilation->may_have_ptx,
                                  span_copy(plan->arena, span_of(problem)),
                                  span_copy(plan->arena, span_of(ignored)),
                                  {0}};
    compilation_note_default(plan->arena, compilation, toolkit, &flag_set->findings);
    if (compilation->may_have_ptx)
        finding_add(plan->arena, &flag_set->findings, RULE_UNRESOLVED, SEVERITY_WARNING,
                    "an older clang adds PTX unasked and a current one does not, so none is "
                    "counted; name the compiler with --clang");
    /* Check only that the flags can be built. Which GPUs they cover is checked later, as for any
     * object. */
    struct criteria buildable = {.toolkit = toolkit};
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        buildable.context.inapplicable.has[rule] =
            rule > RULE_CONFLICT && rule != RULE_UNRESOLVED && rule != RULE_REPEATED_ARCH;
    struct list own = *list;
    own.problem = flag_set->problem;
    if (compilation->names_targets)
        rules_check_list(plan->arena, &own, &buildable, &flag_set->findings);
    return *PUSH(plan->arena, &plan->flag_sets) = flag_set;
}

static void plan_add_source(struct plan *plan, const struct compilation *compilation,
                            const struct flag_set *flag_set, const char *path) {
    if (plan->is_excluded && plan->is_excluded(plan->context, path))
        return;
    struct artifact *artifact = PUSH(plan->arena, &plan->objects);
    *artifact = (struct artifact){
        .path = path, .member = path, .is_object = true, .is_loose = compilation->is_bare};
    struct group *group = arena_allocate(plan->arena, 1, sizeof *group);
    *group = (struct group){.shape = &flag_set->shape,
                            .role = compilation->is_relocatable ? ROLE_RELOCATABLE : ROLE_ORDINARY,
                            .content = CONTENT_UNREAD,
                            .is_planned = true,
                            .count = 1,
                            .names = {arena_allocate(plan->arena, 1, sizeof(char *)), 1, 1}};
    group->names.items[0] = path;
    artifact->groups.items = group;
    artifact->groups.count = artifact->groups.capacity = 1;
    for (size_t i = 0; i < flag_set->findings.count; i++) {
        struct finding *finding = PUSH(plan->arena, &plan->findings);
        *finding = flag_set->findings.items[i];
        finding->path = path;
    }
}

static void plan_add_step(struct plan *plan, const struct compiler_command *command,
                          const struct compilation *compilation, const struct flag_set *flag_set,
                          bool is_link) {
    struct link_step *step = PUSH(plan->arena, is_link ? &plan->links : &plan->relocatables);
    *step = (struct link_step){.images = &flag_set->shape.images};
    step->output = command_path(plan->arena, command->directory, compilation->output);
    for (size_t i = 0; i < compilation->inputs.count; i++)
        *PUSH(plan->arena, &step->inputs) =
            command_path(plan->arena, command->directory, compilation->inputs.items[i]);
}

/* "nvcc fatal : ..." and the like. */
static bool is_compiler_message(const struct compiler_command *command) {
    for (size_t i = 0; i < 2 && i < command->arguments.count; i++) {
        struct span word = command->arguments.items[i];
        if (span_take_suffix(&word, ":"))
            return true;
    }
    return false;
}

/* Whether the command shows enough to be judged. If not, adds a finding that says what is
 * missing. */
static bool plan_can_judge(struct plan *plan, struct arena *scratch,
                           const struct compiler_command *command,
                           const struct compilation *compilation, struct span source, size_t line) {
    const char *unread =
        command->unread ? command->unread : unjudged_variable(scratch, &command->arguments);
    if (compilation->names_targets) {
        /* CMake keeps include folders in a response file, which a log from elsewhere lacks. */
        if (unread)
            unjudged_add_incomplete(plan, line, unread);
        return true;
    }
    if (unread)
        unjudged_add(plan, SEVERITY_ERROR, source, line, unread);
    else if (command->compiler == COMPILER_KOKKOS) /* it also compiles a project's host code */
        unjudged_add(
            plan, input_kind_of(source) == INPUT_CUDA_SOURCE ? SEVERITY_ERROR : SEVERITY_WARNING,
            source, line,
            "with no architecture flag, nvcc_wrapper builds each source for its own default");
    return !unread && command->compiler != COMPILER_KOKKOS;
}

bool plan_add_command(struct plan *plan, struct arena *scratch, const struct spans *words,
                      const char *directory, size_t line) {
    struct compiler_command command;
    if (!compiler_command_of(scratch, words, directory, &command) ||
        is_compiler_message(&command)) {
        unjudged_check_other(plan, scratch, words, line);
        return false;
    }
    bool is_clang = command.compiler == COMPILER_CLANG;
    const struct toolkit *toolkit = toolkit_of_command(plan, scratch, &command);
    struct compilation compilation;
    compilation_read(scratch, &command.arguments,
                     toolkit && toolkit->is_clang == is_clang ? toolkit : NULL, is_clang,
                     &compilation);
    if (command.runs_into_another && compilation.names_targets) {
        unjudged_add(plan, SEVERITY_ERROR, span_of(""), line,
                     "another command begins in the middle of it");
        return true;
    }
    if (compilation.phase == PHASE_NO_CODE || compilation.is_hip)
        return true;
    struct spans sources = {0};
    for (size_t i = 0; i < compilation.inputs.count; i++)
        if (is_cuda_source(&command, &compilation, compilation.inputs.items[i]))
            *PUSH(scratch, &sources) = compilation.inputs.items[i];
    bool is_link = !is_clang && !sources.count && compilation.inputs.count &&
                   plan->relocatables.count && compilation.phase != PHASE_COMPILE;
    if (!sources.count && (!is_clang || compilation.names_targets))
        unjudged_check_sourceless(plan, scratch, &command, &compilation, line);
    if (is_link && command.unread)
        unjudged_add_incomplete(plan, line, command.unread);
    if (sources.count
            ? !plan_can_judge(plan, scratch, &command, &compilation, sources.items[0], line)
            : !is_link || (command.unread && !compilation.names_targets))
        return true;

    if (!toolkit && needs_toolkit(&compilation) && plan->usual_toolkit) {
        toolkit = plan->usual_toolkit(plan->context);
        compilation_read(scratch, &command.arguments, toolkit, false, &compilation);
    }
    rules_expand_keyword(toolkit, &compilation.list);
    const struct flag_set *flag_set =
        plan_flag_set(plan, &compilation, compilation.list.images.count ? toolkit : NULL);
    for (size_t i = 0; i < sources.count; i++)
        plan_add_source(plan, &compilation, flag_set, span_copy(plan->arena, sources.items[i]));
    if (is_link || compilation.is_relocatable)
        plan_add_step(plan, &command, &compilation, flag_set, is_link);
    return true;
}
