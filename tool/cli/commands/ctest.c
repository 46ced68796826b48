/* Runs one of the tests of archpolicy_add_tests, which thus need neither CMake nor the module where
 * they run. The module writes a plan, with a line end or a ';' between its words:
 *
 *     /home/me/build       the top of the build tree, where it was configured
 *     ../                  the same, from the working directory
 *     # The built file     a heading, which starts a step
 *     inspect;--closed;--;/home/me/build/lib/libapp.so
 *
 * A step's first word is `inspect` or `verify`, for those commands; `objects`, which checks that
 * each object has exactly the expected images; or `skip`, which makes CTest count the test as
 * skipped.
 */
#include "cli/commands/ctest.h"

#include "base/file.h"
#include "cli/commands/inspect.h"
#include "cli/commands/verify.h"
#include "cli/options/artifact_options.h"
#include "cli/output/report.h"

#include <string.h>

struct ctest_step {
    const char *heading;
    struct strings words;
};

struct ctest_steps {
    struct ctest_step *items;
    size_t count, capacity;
};

static struct ctest_steps ctest_read_plan(struct arena *arena, struct span text) {
    struct ctest_steps steps = {0};
    struct span old_top = {0}, top = {0};
    span_take_word(&text, "\r\n", &old_top);
    span_take_word(&text, "\r\n", &top);
    const char *old_prefix = text_format(arena, "%s/", span_copy(arena, old_top));
    for (struct span word; span_take_word(&text, ";\r\n", &word);) {
        bool is_in_tree = span_take_prefix(&word, old_prefix);
        if (!is_in_tree && span_take_prefix(&word, "# "))
            PUSH(arena, &steps)->heading = span_copy(arena, word);
        else if (steps.count)
            *PUSH(arena, &steps.items[steps.count - 1].words) = text_format(
                arena, "%s%s", is_in_tree ? span_copy(arena, top) : "", span_copy(arena, word));
    }
    return steps;
}

/* Like inspect --closed --expect, but prints only findings. The built file's step has the table. */
static enum exit_code ctest_check_objects(struct invocation *invocation) {
    struct inspection inspection = {.criteria.closed = true, .inputs = invocation->operands};
    const char *expected = option_value(invocation, command_option(&command_inspect, "--expect"));
    if (!options_read_fleet(invocation, &inspection.criteria) ||
        !options_read_images(invocation, expected ? expected : "", &inspection.criteria,
                             &inspection.expected, &inspection.findings) ||
        !options_read_inspection(invocation, inspection.inputs.count, &inspection) ||
        !options_sort_inspection(invocation, &inspection))
        return EXIT_TROUBLE;
    enum grade grade = inspection_judge(invocation->arena, &inspection);
    report_findings_text(invocation->arena, stdout, &inspection.findings);
    return exit_code_of(grade);
}

/* A step without a command fails, and its heading says why. */
static enum exit_code ctest_run_step(struct arena *arena, const struct ctest_step *step) {
    const struct strings *words = &step->words;
    printf("-- %s\n", step->heading);
    fflush(stdout);
    if (!words->count)
        return EXIT_FINDINGS;
    if (!strcmp(words->items[0], "skip"))
        return EXIT_NO_GPU;
    struct invocation own = {.arena = arena,
                             .command = strcmp(words->items[0], "verify") != 0 ? &command_inspect
                                                                               : &command_verify};
    enum exit_code code = EXIT_TROUBLE;
    if (command_parse(&own, words->items + 1, words->count - 1))
        code = strcmp(words->items[0], "objects") != 0 ? own.command->run(&own)
                                                       : ctest_check_objects(&own);
    fflush(stdout);
    if (own.error.message[0])
        report_note(arena, "%s", own.error.message);
    return code;
}

static enum exit_code run_ctest(struct invocation *invocation) {
    enum { LARGEST_PLAN = 64 * 1024 * 1024 };
    struct span text = span_of("");
    if (invocation->operands.count == 1 &&
        !file_read(invocation->arena, invocation->operands.items[0], LARGEST_PLAN, &text,
                   &invocation->error))
        return EXIT_TROUBLE;
    struct ctest_steps steps = ctest_read_plan(invocation->arena, text);
    if (!steps.count)
        return TROUBLE(invocation, "this command is for the CMake module of the same release");
    enum exit_code first_failure = EXIT_FINE;
    for (size_t i = 0; i < steps.count; i++) {
        enum exit_code code = ctest_run_step(invocation->arena, &steps.items[i]);
        first_failure = first_failure ? first_failure : code;
    }
    return first_failure;
}

const struct command command_ctest = {
    .name = "ctest",
    .operands = "PLAN",
    .details = "Runs a test of the CMake module. It is no interface for people, and may change.\n",
    .examples = "",
    .options = (const struct option *const[]){NULL},
    .run = run_ctest,
};
