/* Commands and their options. Parsing and --help both come from these descriptions. */
#ifndef ARCHPOLICY_CLI_OPTIONS_COMMAND_H
#define ARCHPOLICY_CLI_OPTIONS_COMMAND_H

#include "base/error.h"

enum exit_code { EXIT_FINE = 0, EXIT_FINDINGS = 1, EXIT_TROUBLE = 2, EXIT_NO_GPU = 77 };

struct option {
    const char *name;  /* "--gpus" */
    const char *value; /* "LIST", or NULL for a switch */
    const char *help;  /* one line */
};

struct given_option {
    const struct option *option;
    const char *value;
    bool is_overruled; /* by a later value, and the user has been told */
    bool is_declared;  /* not typed, but taken from the declaration */
};

/* --config and --no-config, which every command has. */
extern const struct option option_declaration, option_no_config;

/* One run of a command. */
struct invocation {
    struct arena *arena;
    const struct command *command;
    struct strings operands;
    struct {
        struct given_option *items;
        size_t count, capacity;
    } given;
    const struct declaration *declaration; /* that was found, or NULL */
    struct strings declared_keys;          /* those that were taken from it */
    struct error error; /* if its message is set, main prints it (as JSON too under --json) */
};

struct command {
    const char *name;
    const char *operands; /* "LIST" */
    const char *summary;  /* one line */
    const char *details;  /* paragraphs for --help, ending in a newline */
    const char *examples; /* lines for --help, each indented by two and ending in a newline */
    const struct option *const *options; /* ends with NULL */
    bool takes_paths;                    /* an operand may have wildcards */
    bool takes_nvcc_flags;               /* an operand may begin with -gencode or -arch */
    enum exit_code (*run)(struct invocation *invocation);
};

/* Fills `invocation` from the words after the command's name. */
bool command_parse(struct invocation *invocation, const char *const *words, size_t count);
void command_print_help(const struct command *command);
/* The one of its own options with that name, or NULL. */
const struct option *command_option(const struct command *command, const char *name);

/* Options are told apart by name, so a command may give a shared one its own help line. */
bool option_given(const struct invocation *invocation, const struct option *option);
/* The last value, or NULL. If there were others, a note tells the user that they are ignored. */
const char *option_value(const struct invocation *invocation, const struct option *option);
/* Every value, in order. */
struct strings option_values(const struct invocation *invocation, const struct option *option);

/* Sets the invocation's error and is EXIT_TROUBLE: `return TROUBLE(invocation, ...)`. */
#define TROUBLE(invocation, ...) (error_set(&(invocation)->error, __VA_ARGS__), EXIT_TROUBLE)

#endif
