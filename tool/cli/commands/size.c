#include "cli/commands/size.h"

#include "cli/options/artifact_options.h"
#include "cli/output/size_report.h"

#include <string.h>

static const struct option option_by = {"--by", "WHAT",
                                        "also list the largest by source or by kernel"};
static const struct option option_budget = {"--budget", "SIZE",
                                            "propose a list that fits, such as 400MB or 1.5GiB"};
static const struct option option_all_rows = {"--details", NULL,
                                              "with --by, list all and not only the largest"};

static bool size_parse(struct span text, uint64_t *bytes) {
    static const struct {
        const char *name;
        uint64_t bytes;
    } units[] = {{"", 1},          {"b", 1},         {"k", 1000},       {"kb", 1000},
                 {"m", 1000000},   {"mb", 1000000},  {"g", 1000000000}, {"gb", 1000000000},
                 {"kib", 1 << 10}, {"mib", 1 << 20}, {"gib", 1 << 30}};
    double number = 0, place = 1;
    size_t at = 0;
    for (bool is_fraction = false;
         at < text.length && (is_digit(text.data[at]) || (text.data[at] == '.' && !is_fraction));
         at++) {
        is_fraction |= text.data[at] == '.';
        if (text.data[at] == '.')
            continue;
        number = number * 10 + (text.data[at] - '0');
        place *= is_fraction ? 10 : 1;
    }
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double value = number / place * (double)units[i].bytes;
        if (span_equals_any_case(span_trim(span_slice(text, at, SIZE_MAX), " "), units[i].name) &&
            value >= 1 && value < 1e18) {
            *bytes = (uint64_t)value;
            return true;
        }
    }
    return false;
}

static bool size_read_options(struct invocation *invocation, struct size_report *report) {
    const char *by = option_value(invocation, &option_by),
               *budget = option_value(invocation, &option_budget);
    report->by = !by                     ? BY_TARGET
                 : !strcmp(by, "kernel") ? BY_KERNEL
                 : !strcmp(by, "source") ? BY_SOURCE
                                         : BY_TARGET;
    if (by && !report->by && strcmp(by, "target") != 0)
        return options_refuse(invocation, &option_by, span_of(by), "source or kernel");
    if (budget && !size_parse(span_of(budget), &report->budget.limit))
        return options_refuse(invocation, &option_budget, span_of(budget),
                              "a size such as 400MB or 1.5GiB");
    report->criteria.wants_details = option_given(invocation, &option_all_rows);
    return options_read_fleet(invocation, &report->criteria);
}

/* Adds the file to the total that --budget limits. A wheel counts with its compressed size. */
static bool size_add_input(struct invocation *invocation, const char *path,
                           struct size_report *report, bool is_first) {
    struct file file;
    struct error error;
    if (!file_open(path, &file, &error)) {
        report->lacks_total = true;
        return !report->budget.limit ||
               FAIL(&invocation->error, "--budget needs a package or a binary, and %s is neither",
                    path);
    }
    struct source source;
    enum file_format format = file_format_of(source_of_file(&source, &file));
    bool is_packed = file_format_is_package(format) && format != FILE_FORMAT_TAR;
    bool agrees = is_first || is_packed == report->budget.is_packed;
    report->budget.is_packed = is_packed;
    report->budget.total += file.size;
    source_close(&source);
    file_close(&file);
    return agrees || !report->budget.limit ||
           FAIL(&invocation->error, "--budget takes packages or binaries, but not both at once");
}

static bool size_read(struct invocation *invocation, struct size_report *report) {
    struct arena *arena = invocation->arena;
    struct reader reader = {.scanner.arena = arena};
    struct artifacts all = {0};
    bool by_kernel = report->by == BY_KERNEL, ok = true;
    reader.scanner.options = (struct scan_options){.sizes = true,
                                                   .thorough = report->by == BY_SOURCE,
                                                   .kernels = by_kernel,
                                                   .all_kernel_names = by_kernel};
    for (size_t i = 0; ok && i < invocation->operands.count; i++) {
        const char *path = invocation->operands.items[i];
        struct artifacts files = {0};
        ok = options_read_artifacts(invocation, &reader, path, &files) &&
             size_add_input(invocation, path, report, i == 0) &&
             (!artifacts_have_aarch64(&files) ||
              options_assume_aarch64(invocation, &report->criteria));
        packages_add(arena, path, &files, &report->packages);
        artifacts_append(arena, &all, &files);
    }
    criteria_fit_optional(&report->criteria, all.items, all.count);
    findings_append(arena, &report->findings, &reader.unread);
    reader_close(&reader);
    return ok;
}

static enum exit_code run_size(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    struct size_report report = {0};
    if (invocation->operands.count == 0)
        return TROUBLE(invocation, "size needs a FILE: a binary, a package or a directory");
    if (!size_read_options(invocation, &report) || !size_read(invocation, &report))
        return EXIT_TROUBLE;
    grade_findings(arena, &report.criteria, &report.findings);
    const struct finding *unread = findings_first_unread(&report.findings);
    if (!report.packages.count)
        return TROUBLE(invocation, "%s",
                       unread ? report_unread_text(arena, unread)
                              : "there is no device code to measure");
    report.analysis = size_analysis_of(arena, &report.packages, &report.criteria);
    if (report.budget.limit)
        budget_check(arena, &report.analysis, &report.budget, &report.findings);
    enum grade grade = grade_findings(arena, &report.criteria, &report.findings);
    if (option_given(invocation, &option_json))
        size_print_json(invocation, &report);
    else
        size_print_text(arena, &report);
    return exit_code_of(grade);
}

const struct command command_size = {
    .name = "size",
    .operands = "FILE...",
    .takes_paths = true,
    .summary = "the bytes of each target in a binary or wheel, and what dropping it would do",
    .details =
        "Shows the bytes of each target, as stored in the binary and as packed in a wheel, and\n"
        "which GPUs would lose without it. A FILE is anything that inspect reads.\n",
    .examples = "  archpolicy size dist/app.whl\n"
                "  archpolicy size dist/app.whl --budget 400MB --gpus a100,h100\n"
                "  archpolicy size libkernels.so --by kernel\n",
    .options =
        (const struct option *const[]){&option_by, &option_budget, &option_all_rows, &option_gpus,
                                       &option_optional_gpus, &option_closed, &option_min,
                                       &option_platform, &option_exclude, &option_jobs,
                                       &option_json, &option_strict, &option_allow, NULL},
    .run = run_size,
};
