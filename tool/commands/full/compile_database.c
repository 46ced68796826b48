#include "commands/full/compile_database.h"

#include "commands/input_kind.h"
#include "commands/unjudged.h"

#include <jansson.h>

static struct span span_of_json(const json_t *string) {
    return json_is_string(string)
               ? (struct span){json_string_value(string), json_string_length(string)}
               : span_of("");
}

static bool database_entry_words(struct arena *arena, const json_t *entry, struct spans *words) {
    const json_t *arguments = json_object_get(entry, "arguments");
    const json_t *command = json_object_get(entry, "command");
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        if (!json_is_string(json_array_get(arguments, i)))
            return false;
        *PUSH(arena, words) = span_of_json(json_array_get(arguments, i));
    }
    if (json_is_array(arguments) || !json_is_string(command))
        return json_is_array(arguments);
    struct span text = span_of_json(command);
    enum quoting quoting = quoting_of_line(text);
    for (struct span word; word_take(arena, &text, quoting, &word);)
        *PUSH(arena, words) = word;
    return true;
}

static bool database_read_entry(struct plan *plan, const json_t *entry) {
    struct arena scratch = {0};
    struct spans words = {0};
    const char *directory = json_string_value(json_object_get(entry, "directory"));
    bool ok = database_entry_words(&scratch, entry, &words);
    struct span file = span_of_json(json_object_get(entry, "file"));
    size_t known = plan->findings.count;
    /* The command need not show its source: that may be in a response file. */
    if (ok && !plan_add_command(plan, &scratch, &words, directory ? directory : "", 0) &&
        plan->findings.count == known && input_kind_of(file) == INPUT_CUDA_SOURCE)
        unjudged_add(plan, SEVERITY_ERROR, file, 0, UNKNOWN_COMPILER);
    arena_free(&scratch);
    return ok;
}

bool database_read(struct plan *plan, struct span text, struct error *error) {
    json_error_t problem;
    json_t *entries = json_loadb(text.data, text.length, 0, &problem);
    if (!entries)
        return FAIL(error, "damaged: line %d is not JSON: %s", problem.line, problem.text);
    bool ok = json_is_array(entries) ||
              FAIL(error, "not a compile_commands.json, which is an array of commands");
    for (size_t i = 0; ok && i < json_array_size(entries); i++)
        ok = database_read_entry(plan, json_array_get(entries, i)) ||
             FAIL(error, "damaged: entry %zu has neither a \"command\" nor \"arguments\"", i + 1);
    json_decref(entries);
    return ok;
}
