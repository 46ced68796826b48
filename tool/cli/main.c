#include "base/file.h"
#include "base/system.h"
#include "cli/commands/check.h"
#include "cli/commands/cmake.h"
#include "cli/commands/ctest.h"
#include "cli/commands/diff.h"
#include "cli/commands/doctor.h"
#include "cli/commands/export.h"
#include "cli/commands/features.h"
#include "cli/commands/header.h"
#include "cli/commands/inspect.h"
#include "cli/commands/probe.h"
#include "cli/commands/size.h"
#include "cli/commands/suggest.h"
#include "cli/commands/verify.h"
#include "cli/options/declared.h"
#include "cli/output/report.h"

#include <string.h>

#ifdef ARCHPOLICY_FULL
#include "cli/commands/full/init.h"
#include "cli/commands/full/lint.h"
#define BUILD_KIND "full"
#else
#define BUILD_KIND "minimal"
static const struct command command_lint = {
    .name = "lint", .summary = "find and check every list in CI and build files (full build)"};
static const struct command command_init = {
    .name = "init", .summary = "declare the project's GPUs, from its lists (full build)"};
#endif

#ifndef MODULE_FROM_TOOL
#define MODULE_FROM_TOOL "../share/cmake/ArchPolicy"
#endif

/* The module's helper has only the commands that a configure runs. */
static const struct command *const commands[] = {
    &command_suggest,  &command_check,
#ifndef ARCHPOLICY_HELPER
    &command_probe,    &command_lint,   &command_inspect, &command_verify, &command_diff,
    &command_size,     &command_doctor, &command_init,    &command_export, &command_ctest,
#endif
    &command_features, &command_header, &command_cmake,
};

static void print_overview(FILE *stream) {
    fputs("Usage: archpolicy COMMAND [OPTION...]\n\n"
          "Chooses, checks and proves the GPU architectures of a CUDA build.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (commands[i]->summary)
            fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nOptions:\n"
          "  --help       this text; archpolicy COMMAND --help has a command's options\n"
          "  --version    the version, and which build this is\n"
          "  --cmake-dir  the folder of the CMake module\n"
          "\nExamples:\n"
          "  archpolicy --suggest\n"
          "  archpolicy check '80-real;90a-real;90a-virtual'\n"
          "  archpolicy inspect libkernels.so --gpus rtx5090\n"
          "\nExit codes: 0 fine, 1 an error was found, 2 could not do the job, 77 no GPU to "
          "verify on.\n",
          stream);
}

/* The position of an option among the words before any "--"; 0 if it is absent. */
static size_t find_word(const struct strings *words, const char *option) {
    for (size_t i = 1; i < words->count && strcmp(words->items[i], "--") != 0; i++)
        if (!strcmp(words->items[i], option))
            return i;
    return 0;
}

static bool find_command(struct invocation *invocation, const char *name) {
    struct nearest_name nearest = {.typed = span_of(name)};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (commands[i]->summary)
            nearest_offer(&nearest, commands[i]->name);
        if (!strcmp(name, commands[i]->name))
            invocation->command = commands[i];
    }
    if (!invocation->command)
        return FAIL(&invocation->error,
                    "unknown command '%s'; the nearest is '%s'. See archpolicy --help",
                    text_excerpt(invocation->arena, nearest.typed), nearest.name);
    return invocation->command->run ||
           FAIL(&invocation->error,
                "%s needs libyaml and Jansson, which this minimal build lacks; build with "
                "-DARCHPOLICY_FULL=ON, and -DARCHPOLICY_BUILD_LIBRARIES=ON to have them fetched",
                name);
}

/* `--suggest` may stand anywhere among the options. Makes it the command word. */
static void promote_suggest(struct strings *words) {
    size_t at = words->items[1][0] == '-' ? find_word(words, "--suggest") : 0;
    if (!at)
        return;
    memmove(words->items + 2, words->items + 1, (at - 1) * sizeof *words->items);
    words->items[1] = "suggest";
}

/* An installed tool finds the module by a relative path, so that the prefix can move. A build tree
 * has a folder that forwards to the sources. */
static enum exit_code print_module_folder(struct invocation *invocation) {
    static const char *const places[] = {MODULE_FROM_TOOL, "cmake"};
    struct arena *arena = invocation->arena;
    const char *tool = system_executable(arena), *slash = tool ? strrchr(tool, '/') : NULL;
    for (size_t i = 0; slash && i < COUNT_OF(places); i++) {
        const char *folder = text_format(arena, "%.*s/%s", (int)(slash - tool), tool, places[i]);
        if (file_kind(text_format(arena, "%s/ArchPolicy.cmake", folder)) == FILE_REGULAR) {
            puts(file_real_path(arena, folder));
            return EXIT_FINE;
        }
    }
    return TROUBLE(invocation, "the CMake module is not installed beside this tool");
}

static enum exit_code dispatch(struct invocation *invocation, struct strings *words) {
    if (words->count < 2) {
        print_overview(stderr);
        return EXIT_TROUBLE;
    }
    promote_suggest(words);
    const char *first = words->items[1];
    bool help = find_word(words, "--help") || find_word(words, "-h") || !strcmp(first, "help");
    if (!strcmp(first, "--version")) {
        puts("archpolicy " ARCHPOLICY_VERSION " (" BUILD_KIND " build)");
        return EXIT_FINE;
    }
    if (!strcmp(first, "--cmake-dir"))
        return print_module_folder(invocation);
    if (!strcmp(first, "help") && words->count > 2)
        first = words->items[2];
    if (help && (first[0] == '-' || !strcmp(first, "help"))) {
        print_overview(stdout);
        return EXIT_FINE;
    }
    if (!find_command(invocation, first))
        return EXIT_TROUBLE;
    if (help) {
        command_print_help(invocation->command);
        return EXIT_FINE;
    }
    if (!command_parse(invocation, words->items + 2, words->count - 2) ||
        !declared_supply(invocation))
        return EXIT_TROUBLE;
    if (invocation->command->takes_paths)
        invocation->operands = file_expand(invocation->arena, &invocation->operands);
    return invocation->command->run(invocation);
}

int main(int count, char **arguments) {
    struct arena arena = {0};
    struct strings words = system_start(&arena, count, arguments);
    struct invocation invocation = {.arena = &arena};
    enum exit_code code = dispatch(&invocation, &words);
    if (invocation.error.message[0]) {
        report_note(&arena, "%s", invocation.error.message);
        if (invocation.command && find_word(&words, "--json")) {
            struct emitter json = report_json_begin(&invocation, &(struct findings){0});
            emit_string(&json, "error", invocation.error.message);
            emit_object_end(&json);
        }
    }
    if (fflush(stdout) || ferror(stdout)) {
        report_note(&arena, "cannot write to standard output");
        code = EXIT_TROUBLE;
    }
    arena_free(&arena);
    return (int)code;
}
