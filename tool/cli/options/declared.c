#include "cli/options/declared.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/path.h"
#include "base/upward.h"
#include "cli/output/report.h"
#include "model/list/declaration.h"
#ifdef ARCHPOLICY_FULL
#include "settings/config.h"
#endif

#include <string.h>

/* Which commands take a key. */
enum declared_scope {
    FOR_ANY_COMMAND,
    FOR_PROJECT,  /* not doctor, which is about this machine */
    FOR_LISTS,    /* only those that read no built file, which tells its own toolkit */
    FOR_CHOOSING, /* only suggest and export; under check it would hide what a list lacks */
};

static const struct declared_key {
    const char *key, *option;
    const char *overruled_by; /* if the user gives one of these, the key is not used */
    enum declared_scope scope;
} declared_keys[] = {
    {"gpus", "--gpus", "--gpus --min", FOR_PROJECT},
    {"optional_gpus", "--optional-gpus", "--gpus --min --optional-gpus", FOR_PROJECT},
    {"min", "--min", "--gpus --min", FOR_PROJECT},
    {"closed", "--closed", "--closed", FOR_PROJECT},
    {"platform", "--platform", "--platform", FOR_PROJECT},
    {"driver", "--driver", "--driver", FOR_PROJECT},
    {"cuda", "--cuda", "--cuda --nvcc --clang", FOR_LISTS},
    {"also", "--also", "--also", FOR_CHOOSING},
    {"requires", "--requires", "--requires", FOR_PROJECT},
    {"sources", "--sources", "--sources --sources-from", FOR_PROJECT},
    {"restricted", "--restricted", "--restricted", FOR_PROJECT},
    {"allow", "--allow", "", FOR_ANY_COMMAND},
};

static bool takes_policy(const struct command *command) {
    return !strcmp(command->operands, "[POLICY]");
}

static bool is_overruled(const struct invocation *invocation, const struct declared_key *key) {
    for (size_t i = 0; i < invocation->given.count; i++)
        if (!invocation->given.items[i].is_declared &&
            span_is_among(span_of(invocation->given.items[i].option->name), key->overruled_by))
            return true;
    return false;
}

/* The command's option for a key, or NULL if the key is not to be supplied. */
static const struct option *option_to_supply(const struct invocation *invocation,
                                             const struct declared_key *key) {
    const struct command *command = invocation->command;
    if (is_overruled(invocation, key) ||
        (key->scope != FOR_ANY_COMMAND && !strcmp(command->name, "doctor")) ||
        (key->scope == FOR_LISTS && command->takes_paths) ||
        (key->scope == FOR_CHOOSING && !takes_policy(command)))
        return NULL;
    return command_option(command, key->option);
}

/* Whether the text looks as if it had the key `policy`, for a file that cannot be parsed. */
static bool text_has_policy(struct arena *arena, struct span text) {
    text = encoding_mend_line_ends(arena, encoding_to_utf8(arena, text));
    while (text.length) {
        struct span line = span_take_line(&text), part;
        line = span_slice(line, 0, span_find(line, "#"));
        while (span_take_word(&line, "{,", &part)) {
            struct span key = span_slice(part, 0, span_find(part, ":"));
            if ((key.length < part.length || span_contains(key, "? ")) &&
                span_equals(span_trim(key, "?\"'" WHITESPACE), "policy"))
                return true;
        }
    }
    return false;
}

/* A malformed file is an error here only if it has `policy`. Otherwise only lint reports it. */
static bool load_declaration(struct invocation *invocation, const char *path) {
    struct span text;
    struct error error;
    if (!file_read(invocation->arena, path, CONFIG_SIZE_LIMIT, &text, &invocation->error))
        return false;
#ifdef ARCHPOLICY_FULL
    struct config config = {0};
    if (config_parse(invocation->arena, path, text, &config, &error)) {
        invocation->declaration = config.declaration;
        return true;
    }
#else
    error_set(&error,
              "%s is a declaration, and this minimal build has no YAML reader. Use the full "
              "build, or give --no-config and the GPUs as options",
              path);
#endif
    return !text_has_policy(invocation->arena, text) ||
           FAIL(&invocation->error, "%s", error.message);
}

static bool find_declaration(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    const char *named = option_value(invocation, &option_declaration), *path = named;
    const char *here = file_real_path(arena, "."), *top = here;
    if (!named && here && (path = file_find_upward(arena, &top, CONFIG_NAMES))) {
        struct span name = span_of(path);
        path = path_take_folder(&name, span_of(here)) ? name.data : path;
    }
    if (path && !load_declaration(invocation, path))
        return false;
    return !named || invocation->declaration ||
           FAIL(&invocation->error, "%s has no key 'policy', so it is for lint alone", named);
}

/* What the option gets for the key's word with that index; NULL for nothing. */
static const char *declared_value(const struct invocation *invocation,
                                  const struct declared_word *word, size_t index) {
    if (!strcmp(word->key, "sources"))
        return invocation->declaration->sources.items[index];
    /* The '?' makes the set optional, since not every file of a project has those kernels. */
    if (!strcmp(word->key, "restricted"))
        return text_format(invocation->arena, "%s?", word->word);
    return !strcmp(word->key, "closed") && !span_is_among(span_of(word->word), "true yes on")
               ? NULL
               : word->word;
}

static void supply_key(struct invocation *invocation, const struct declared_key *key) {
    const struct declaration *declaration = invocation->declaration;
    const struct option *option = option_to_supply(invocation, key);
    size_t before = invocation->given.count, index = 0;
    for (size_t i = 0; i < declaration->words.count; i++) {
        const struct declared_word *word = &declaration->words.items[i];
        const char *value =
            strcmp(word->key, key->key) != 0 ? NULL : declared_value(invocation, word, index++);
        if (option && value)
            *PUSH(invocation->arena, &invocation->given) = (struct given_option){
                .option = option, .value = option->value ? value : NULL, .is_declared = true};
    }
    if (invocation->given.count > before)
        *PUSH(invocation->arena, &invocation->declared_keys) = key->key;
}

bool declared_supply(struct invocation *invocation) {
    bool is_named = option_given(invocation, &option_declaration), is_of_use = false;
    if (option_given(invocation, &option_no_config))
        return !is_named || FAIL(&invocation->error, "--config and --no-config disagree; give one");
    for (size_t i = 0; i < COUNT_OF(declared_keys); i++)
        is_of_use |= option_to_supply(invocation, &declared_keys[i]) != NULL;
    if (command_option(invocation->command, option_declaration.name) || !(is_of_use || is_named))
        return true;
    if (!find_declaration(invocation))
        return false;
    if (!invocation->declaration)
        return true;
    struct arena *arena = invocation->arena;
    if (takes_policy(invocation->command) && !invocation->operands.count) {
        *PUSH(arena, &invocation->operands) = policy_name(invocation->declaration->policy);
        *PUSH(arena, &invocation->declared_keys) = "policy";
    }
    for (size_t i = 0; i < COUNT_OF(declared_keys); i++)
        supply_key(invocation, &declared_keys[i]);
    if (invocation->declared_keys.count)
        report_note(arena, "using %s from %s",
                    text_enumerate(arena, &invocation->declared_keys, "and"),
                    invocation->declaration->path);
    return true;
}
