#include "cli/commands/full/init.h"

#include "base/create.h"
#include "base/file.h"
#include "base/upward.h"
#include "cli/options/options.h"
#include "cli/output/report.h"
#include "lint/lint.h"
#include "lint/proposal.h"

static const struct option option_init_config = {"--config", "FILE",
                                                 "write this file instead of " CONFIG_NAME};
static const struct option option_dry_run = {"--dry-run", NULL,
                                             "print the declaration, and write nothing"};

static void print_next_steps(struct arena *arena, const char *path, struct proposal *proposal) {
    enum { MOST_GAPS = 5 };
    printf("Wrote %s, %s.\n", text_printable(arena, span_of(path)),
           proposal->lists
               ? text_format(arena, "from %s", text_counted(arena, proposal->lists, "list"))
               : "with defaults, since no list was found");
    if (proposal->gaps.count)
        puts("\nThese lists lack a GPU that others have:");
    strings_abridge(arena, &proposal->gaps, MOST_GAPS, "lists; --json has all");
    for (size_t i = 0; i < proposal->gaps.count; i++)
        printf("  %s\n", proposal->gaps.items[i]);
    printf("\nCheck its GPUs. Then write the file that CMake includes, whose top says how:\n"
           "  archpolicy export %s--output CudaArchitectures.cmake\n",
           proposal->is_torch ? "--format torch " : "");
}

static enum exit_code run_init(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    struct error *error = &invocation->error;
    const char *named = option_value(invocation, &option_init_config);
    const char *path = named ? named : CONFIG_NAME;
    bool writes = !option_given(invocation, &option_dry_run);
    struct config config = {.root = file_real_path(arena, ".")};
    const char *top = config.root;
    if (invocation->operands.count)
        return TROUBLE(invocation, "init takes no operand; run it in the project's top folder");
    const char *present = top && !option_given(invocation, &option_no_config)
                              ? file_find_upward(arena, &top, CONFIG_NAMES)
                              : NULL;
    if (writes && present && !named)
        return TROUBLE(invocation,
                       "%s exists already, and is left alone; --dry-run prints a "
                       "declaration to copy from",
                       present);
    if ((present || !config.root) && !config_find(arena, ".", &config, error))
        return EXIT_TROUBLE;
    invocation->declaration = config.declaration;
    struct lint_request request = {.config = &config, .criteria = config.criteria};
    struct lint_report report;
    if (!lint_run(arena, &request, &report, error))
        return EXIT_TROUBLE;
    const struct finding *unread = findings_first_unread(&report.findings);
    if (unread)
        report_note(arena, "a list may be missing: %s", report_unread_text(arena, unread));
    struct proposal proposal = proposal_make(arena, &report);
    if (writes && !file_create(arena, path, span_of(proposal.text), error))
        return EXIT_TROUBLE;
    if (option_given(invocation, &option_json)) {
        struct emitter json = report_json_begin(invocation, &(struct findings){0});
        emit_string(&json, "path", writes ? path : NULL);
        emit_string(&json, "yaml", proposal.text);
        report_strings_json(&json, "gaps", &proposal.gaps);
        emit_object_end(&json);
    } else if (writes) {
        print_next_steps(arena, path, &proposal);
    } else {
        fputs(proposal.text, stdout);
        report_notes(arena, &proposal.gaps);
    }
    return EXIT_FINE;
}

const struct command command_init = {
    .name = "init",
    .operands = "",
    .summary = "declare the project's GPUs, from the lists that it has today",
    .details =
        "Writes " CONFIG_NAME " in the current folder, with the GPUs of the lists that lint\n"
        "finds there, and says which lists lack some of them. It overwrites no file.\n",
    .examples = "  archpolicy init\n"
                "  archpolicy init --dry-run\n",
    .options =
        (const struct option *const[]){&option_dry_run, &option_init_config, &option_json, NULL},
    .run = run_init,
};
