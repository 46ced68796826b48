#include "cli/options/command.h"

#include "cli/output/report.h"
#include "model/list/flags.h"

#include <stdio.h>
#include <string.h>

const struct option option_declaration = {"--config", "FILE",
                                          "read this instead of the nearest .archpolicy.yaml"};
const struct option option_no_config = {"--no-config", NULL, "read no .archpolicy.yaml"};

const struct option *command_option(const struct command *command, const char *name) {
    const struct option *const *option = command->options;
    while (*option && strcmp((*option)->name, name) != 0)
        option++;
    return *option;
}

/* The command's own options, then those of every command; NULL after the last. */
static const struct option *option_at(const struct command *command, size_t index) {
    size_t own = 0;
    while (command->options[own])
        own++;
    if (index < own)
        return command->options[index];
    index += command_option(command, option_declaration.name) != NULL;
    return index == own ? &option_declaration : index == own + 1 ? &option_no_config : NULL;
}

static bool is_nvcc_flag(struct span word) {
    /* A quoted list of flags is one word. */
    struct span first;
    return span_take_word(&word, WHITESPACE ";", &first) &&
           flag_names_targets(flag_find(first, true));
}

static bool find_option(struct invocation *invocation, struct span name,
                        const struct option **found) {
    enum { MOST_TYPOS = 3 };
    struct nearest_name nearest = {.typed = name};
    for (size_t i = 0; (*found = option_at(invocation->command, i)); i++) {
        if (span_equals(name, (*found)->name))
            return true;
        nearest_offer(&nearest, (*found)->name);
    }
    const char *command = invocation->command->name;
    return FAIL(&invocation->error, "%s has no option '%s'; %s", command,
                text_excerpt(invocation->arena, name),
                nearest.name && nearest.distance <= MOST_TYPOS
                    ? text_format(invocation->arena, "did you mean %s?", nearest.name)
                    : text_format(invocation->arena, "see archpolicy %s --help", command));
}

bool command_parse(struct invocation *invocation, const char *const *words, size_t count) {
    bool options_ended = false;
    for (size_t i = 0; i < count; i++) {
        struct span word = span_of(words[i]);
        if (options_ended || words[i][0] != '-' || word.length == 1 ||
            (invocation->command->takes_nvcc_flags && is_nvcc_flag(word))) {
            *PUSH(invocation->arena, &invocation->operands) = words[i];
            continue;
        }
        if (span_equals(word, "--")) {
            options_ended = true;
            continue;
        }
        const char *equals = strchr(words[i], '='), *value = equals ? equals + 1 : NULL;
        const struct option *option = NULL;
        if (!find_option(invocation, span_slice(word, 0, span_find(word, "=")), &option))
            return false;
        if (!option->value && value)
            return FAIL(&invocation->error, "%s takes no value", option->name);
        if (option->value && !value) {
            if (i + 1 == count || !strncmp(words[i + 1], "--", 2))
                return FAIL(&invocation->error, "%s needs a value: %s %s", option->name,
                            option->name, option->value);
            value = words[++i];
        }
        *PUSH(invocation->arena, &invocation->given) =
            (struct given_option){.option = option, .value = value};
    }
    return true;
}

void command_print_help(const struct command *command) {
    printf("Usage: archpolicy %s [OPTION...]%s%s\n\n%s\nOptions:\n", command->name,
           *command->operands ? " " : "", command->operands, command->details);
    const struct option *option;
    for (size_t i = 0; (option = option_at(command, i)); i++) {
        int padding = 19 - (int)strlen(option->name);
        printf("  %s %-*s %s\n", option->name, padding, option->value ? option->value : "",
               option->help);
    }
    printf("\nExamples:\n%s", command->examples);
}

struct strings option_values(const struct invocation *invocation, const struct option *option) {
    struct strings values = {0};
    for (size_t i = 0; i < invocation->given.count; i++)
        if (!strcmp(invocation->given.items[i].option->name, option->name))
            *PUSH(invocation->arena, &values) = invocation->given.items[i].value;
    return values;
}

bool option_given(const struct invocation *invocation, const struct option *option) {
    return option_values(invocation, option).count > 0;
}

const char *option_value(const struct invocation *invocation, const struct option *option) {
    struct strings values = option_values(invocation, option);
    const char *last = values.count ? values.items[values.count - 1] : NULL;
    for (size_t i = 0; last && i < invocation->given.count; i++) {
        struct given_option *given = &invocation->given.items[i];
        if (given->is_overruled || strcmp(given->option->name, option->name) != 0 ||
            !strcmp(given->value, last))
            continue;
        given->is_overruled = true;
        report_note(invocation->arena, "%s takes one value, so '%s' is ignored and '%s' counts",
                    option->name, text_excerpt(invocation->arena, span_of(given->value)),
                    text_excerpt(invocation->arena, span_of(last)));
    }
    return last;
}
