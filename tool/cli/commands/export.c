#include "cli/commands/export.h"

#include "base/create.h"
#include "base/file.h"
#include "base/rewrite.h"
#include "cli/options/list_request.h"
#include "cli/options/options.h"
#include "cli/output/report.h"
#include "model/list/export.h"

static const struct option option_output = {"--output", "FILE",
                                            "write this file, or replace an exported one"};
static const struct option option_export_format = {
    "--format", "NAME", "what the project takes: cmake, torch, nvcc or numbers"};

/* Whether the declaration alone decides what is in the file. */
static bool follows_declaration(const struct invocation *invocation) {
    for (size_t i = 0; i < invocation->given.count; i++)
        if (!invocation->given.items[i].is_declared &&
            !span_is_among(span_of(invocation->given.items[i].option->name),
                           "--output --format --json --config"))
            return false;
    return invocation->declaration &&
           span_equals_any_case(span_of(invocation->operands.items[0]),
                                policy_name(invocation->declaration->policy));
}

static bool read_export_request(struct invocation *invocation, struct declaration *request) {
    const struct strings *operands = &invocation->operands;
    if (operands->count > 1 ||
        (operands->count && !policy_parse(span_of(operands->items[0]), &request->policy)))
        return FAIL(&invocation->error, "export takes one POLICY, portable or max-perf; --output "
                                        "names the file");
    request->criteria[PLATFORM_AARCH64].platform = PLATFORM_AARCH64;
    if (!options_read_fleet(invocation, &request->criteria[PLATFORM_X86_64]) ||
        !options_read_fleet(invocation, &request->criteria[PLATFORM_AARCH64]) ||
        !list_needs_read(invocation, &request->criteria[PLATFORM_X86_64], &request->needs))
        return false;
    request->criteria[PLATFORM_AARCH64].closed = request->criteria[PLATFORM_X86_64].closed;
    if (follows_declaration(invocation)) {
        struct needs needs = request->needs;
        *request = *invocation->declaration;
        request->needs = needs;
    }
    return true;
}

static enum exit_code run_export(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    struct error *error = &invocation->error;
    const char *path = option_value(invocation, &option_output), *text;
    const char *format = option_value(invocation, &option_export_format);
    struct span old = {"", 0};
    struct export_stamp stamp = {.above = old};
    bool exists = path && file_own_kind(path) != FILE_MISSING;
    if (exists && !file_read(arena, path, CONFIG_SIZE_LIMIT, &old, error))
        return EXIT_TROUBLE;
    if (old.length && !export_recognise(old, &stamp))
        return TROUBLE(invocation, "%s is not an exported file, so it is left alone", path);
    if (format && (!list_format_parse(span_of(format), &stamp.format) ||
                   stamp.format.dialect == DIALECT_IMAGES)) {
        options_refuse(invocation, &option_export_format, span_of(format),
                       "cmake, torch, nvcc or numbers");
        return EXIT_TROUBLE;
    }
    struct declaration request = {0};
    if (!read_export_request(invocation, &request) ||
        !export_text(arena, &request, stamp.format, &text, error))
        return EXIT_TROUBLE;
    text = text_format(arena, "%s%s", span_copy(arena, stamp.above), text);
    if (path && !span_equals(old, text) &&
        !(exists ? file_rewrite(arena, path, old, span_of(text), error)
                 : file_create(arena, path, span_of(text), error)))
        return EXIT_TROUBLE;
    if (invocation->declaration && !request.path)
        report_note(arena, "the options overrule %s, so lint will not check this file against it",
                    invocation->declaration->path);
    if (option_given(invocation, &option_json)) {
        struct emitter json = report_json_begin(invocation, &(struct findings){0});
        emit_string(&json, "cmake", text);
        emit_object_end(&json);
    } else if (!path) {
        fputs(text, stdout);
    }
    return EXIT_FINE;
}

const struct command command_export = {
    .name = "export",
    .operands = "[POLICY]",
    .summary = "print a standalone CMake file with the list for each toolkit",
    .details =
        "Prints a CMake file that holds the declaration's list for each toolkit and CPU. It\n"
        "needs CMake 3.20 and nothing else. include() it before project(), and call\n"
        "archpolicy_apply() once CUDA is enabled. lint tells when it is out of date.\n"
        "Options work without a declaration too, but then lint cannot check the file.\n",
    .examples = "  archpolicy export --output cmake/CudaArchitectures.cmake\n"
                "  archpolicy export --format torch --output cmake/CudaArchitectures.cmake\n"
                "  archpolicy export max-perf --gpus a100,h100 --optional-gpus rtx5090\n",
    .options = (const struct option *const[]){&option_output, &option_export_format, &option_gpus,
                                              &option_optional_gpus, &option_closed, &option_min,
                                              &option_platform, &option_driver, LIST_NEEDS_OPTIONS,
                                              &option_json, &option_allow, NULL},
    .run = run_export,
};
