#include "cli/options/inspect_commands.h"

#include "base/encoding.h"
#include "binary/package/exclusions.h"
#include "cli/options/artifact_options.h"
#include "cli/output/report.h"
#include "commands/build_log.h"
#include "commands/device_links.h"
#ifdef ARCHPOLICY_FULL
#include "commands/full/compile_database.h"
#endif

#include <string.h>

enum { LARGEST_LOG = 1024 * 1024 * 1024 };

const struct option option_commands = {
    "--commands", "FILE", "judge the compiler commands of a compile_commands.json or a build log"};

struct plan_context {
    struct invocation *invocation;
    struct strings excluded;
    const struct toolkit *usual; /* this machine's, once it has been asked for */
    bool has_asked;
};

static bool source_is_excluded(void *context, const char *path) {
    return patterns_match(&((struct plan_context *)context)->excluded, path);
}

static const struct toolkit *this_machines_toolkit(void *context) {
    struct plan_context *job = context;
    struct arena *arena = job->invocation->arena;
    const char *path = job->has_asked ? NULL : nvcc_find(arena);
    struct nvcc *nvcc = path ? arena_allocate(arena, 1, sizeof *nvcc) : NULL;
    job->has_asked = true;
    if (nvcc && nvcc_ask(arena, path, NVCC_TARGETS_AND_VERSION, nvcc, &(struct error){""})) {
        job->usual = &nvcc->toolkit;
        report_note(arena,
                    "a command does not show its toolkit; using this machine's, CUDA %s (--cuda "
                    "names another)",
                    version_name(job->usual->version).text);
    }
    return job->usual;
}

/* Ninja's log begins with a bracket too: "[1/12] ...". */
static bool text_is_database(struct span text) {
    text = span_trim(text, WHITESPACE);
    if (span_take_prefix(&text, "["))
        text = span_trim(text, WHITESPACE);
    return span_take_prefix(&text, "{") || span_equals(text, "]");
}

static bool read_plan(struct plan *plan, struct span text, struct error *error) {
    struct span name = span_of(plan->path);
    if (!text_is_database(text) && !span_take_suffix(&name, ".json")) {
        build_log_read(plan, text, "");
        return true;
    }
#ifdef ARCHPOLICY_FULL
    return database_read(plan, text, error);
#else
    return FAIL(error, "reading JSON needs Jansson, which this minimal build lacks; give it the "
                       "output of ninja -t commands or make -n instead");
#endif
}

bool commands_read(struct invocation *invocation, const char *path, const struct toolkit *toolkit,
                   struct artifacts *objects, struct findings *findings) {
    struct arena scratch = {0};
    struct plan_context context = {.invocation = invocation,
                                   .excluded = option_values(invocation, &option_exclude)};
    struct plan plan = {.arena = invocation->arena,
                        .path = path,
                        .toolkit = toolkit,
                        .usual_toolkit = this_machines_toolkit,
                        .is_excluded = source_is_excluded,
                        .context = &context};
    struct error *error = &invocation->error;
    struct span text;
    bool ok = strcmp(path, "-") != 0 ? file_read(&scratch, path, LARGEST_LOG, &text, error)
                                     : file_read_input(&scratch, LARGEST_LOG, &text, error);
    ok = ok && (read_plan(&plan, encoding_to_utf8(&scratch, text), error) ||
                FAIL(error, "%s: %s", path, error->message));
    arena_free(&scratch);
    if (!ok)
        return false;
    plan_check_links(&plan);
    artifacts_append(invocation->arena, objects, &plan.objects);
    findings_append(invocation->arena, findings, &plan.findings);
    return plan.objects.count || findings_count(&plan.findings, SEVERITY_ERROR) ||
           FAIL(error,
                "%s: no command of nvcc or clang compiles a CUDA source; a log must be verbose "
                "(ninja -v, make VERBOSE=1, pip -v, cargo -vv, bazel -s)",
                path);
}
