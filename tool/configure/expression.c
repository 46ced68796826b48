#include "configure/expression.h"

#include <string.h>

/* Stands in a text for the value of an expression that only CMake knows. */
#define UNKNOWN_VALUE "\x01"

/* Limits, since a property may refer to itself. */
enum { DEEPEST_EXPRESSION = 64, MOST_PROPERTY_LOOKUPS = 1000 };

struct expression_job {
    struct arena *arena;
    const struct expression_scope *scope;
    int depth, lookups;
};

struct expression_value {
    const char *text;
    const char *perhaps; /* a CMake list of words that it gives only under an unknown condition */
};

struct expression_values {
    struct expression_value *items;
    size_t count, capacity;
};

static struct expression_value read_expressions(struct expression_job *job, struct span *rest,
                                                const char *stops);

static struct expression_value plain_value(const char *text) {
    return (struct expression_value){text, ""};
}

static struct expression_value truth_value(bool holds) {
    return plain_value(holds ? "1" : "0");
}

static struct expression_value joined_values(struct arena *arena,
                                             const struct expression_values *values, size_t first,
                                             const char *separator) {
    struct buffer text = {.arena = arena}, perhaps = {.arena = arena};
    for (size_t i = first; i < values->count; i++) {
        buffer_add(&text, i > first ? separator : "");
        buffer_add(&text, values->items[i].text);
        buffer_join(&perhaps, ";", values->items[i].perhaps);
    }
    return (struct expression_value){buffer_text(&text), buffer_text(&perhaps)};
}

static bool values_have(const struct expression_values *values, size_t first, const char *text) {
    for (size_t i = first; i < values->count; i++)
        if (span_equals_any_case(span_of(values->items[i].text), text))
            return true;
    return false;
}

/* What $<NAME> gives and $<NAME:a,b> looks for among its arguments; NULL for any other name. */
static const char *fact_of_build(const struct expression_scope *scope, struct span name) {
    return span_equals(name, "COMPILE_LANGUAGE") ? "CUDA"
           : span_equals(name, "CONFIG")         ? scope->configuration
           : span_is_among(name, "CUDA_COMPILER_ID PLATFORM_ID")
               ? record_get(scope->records->build, name.data)
               : NULL;
}

/* For an expression whose arguments are all known. `text` is NULL if it is not one of these. */
static struct expression_value apply_to_known(struct expression_job *job, struct span name,
                                              const struct expression_values *arguments) {
    const struct records *records = job->scope->records;
    const char *fact = fact_of_build(job->scope, name);
    const char *first = arguments->count > 0 ? arguments->items[0].text : "";
    const char *second = arguments->count > 1 ? arguments->items[1].text : "";
    if (fact)
        return arguments->count ? truth_value(values_have(arguments, 0, fact)) : plain_value(fact);
    if (span_is_among(name, "AND OR"))
        return truth_value(span_equals(name, "AND"));
    if (span_is_among(name, "BOOL NOT"))
        return truth_value(cmake_is_true(span_of(first)) == span_equals(name, "BOOL"));
    if (span_equals(name, "STREQUAL"))
        return truth_value(!strcmp(first, second));
    if (span_equals(name, "COMPILE_LANG_AND_ID"))
        return truth_value(
            !strcmp(first, "CUDA") &&
            values_have(arguments, 1, record_get(records->build, "CUDA_COMPILER_ID")));
    const struct record *library = records_find_library(records, span_of(first));
    if (!span_equals(name, "TARGET_PROPERTY") || arguments->count != 2 || !library ||
        job->lookups++ > MOST_PROPERTY_LOOKUPS)
        return plain_value(NULL);
    struct span property = span_of(record_get(library, second));
    return read_expressions(job, &property, "");
}

static struct expression_value apply_expression(struct expression_job *job, struct span name,
                                                const struct expression_values *arguments) {
    struct expression_value all = joined_values(job->arena, arguments, 0, ",");
    bool is_link = job->scope->is_link;
    if (span_is_among(name, "1 BUILD_INTERFACE BUILD_LOCAL_INTERFACE TARGET_NAME "
                            "TARGET_NAME_IF_EXISTS") ||
        span_equals(name, is_link ? "LINK_ONLY" : "COMPILE_ONLY"))
        return all;
    if (span_is_among(name, "0 INSTALL_INTERFACE LINK_ONLY COMPILE_ONLY"))
        return plain_value("");
    if (span_is_among(name, "LINK_LIBRARY LINK_GROUP"))
        return joined_values(job->arena, arguments, 1, ";");
    if (span_is_among(name, "COMMA SEMICOLON"))
        return plain_value(span_equals(name, "COMMA") ? "," : ";");
    if (span_equals(name, "IF") && arguments->count == 3 &&
        span_is_among(span_of(arguments->items[0].text), "0 1"))
        return arguments->items[*arguments->items[0].text == '1' ? 1 : 2];
    if (span_equals(name, "AND") && values_have(arguments, 0, "0"))
        return truth_value(false);
    if (span_equals(name, "OR") && values_have(arguments, 0, "1"))
        return truth_value(true);
    struct expression_value value =
        strstr(all.text, UNKNOWN_VALUE) ? plain_value(NULL) : apply_to_known(job, name, arguments);
    if (value.text)
        return value;
    /* Under a condition that is not known, the argument is there in whole or not at all. */
    bool is_condition = span_contains(name, UNKNOWN_VALUE);
    const char *words = is_condition ? all.text : joined_values(job->arena, arguments, 0, ";").text;
    return (struct expression_value){is_condition ? "" : UNKNOWN_VALUE,
                                     text_format(job->arena, "%s;%s", words, all.perhaps)};
}

/* From after the "$<" to after its ">". */
static struct expression_value read_expression(struct expression_job *job, struct span *rest) {
    struct expression_values arguments = {0};
    const char *name = read_expressions(job, rest, ":>").text;
    for (const char *mark = ":"; span_take_prefix(rest, mark); mark = ",") {
        struct expression_value argument = read_expressions(job, rest, ",>");
        *PUSH(job->arena, &arguments) = argument;
    }
    span_take_prefix(rest, ">");
    return apply_expression(job, span_of(name), &arguments);
}

/* Evaluates text up to the first character of `stops` that is outside any $<...>. */
static struct expression_value read_expressions(struct expression_job *job, struct span *rest,
                                                const char *stops) {
    struct buffer text = {.arena = job->arena}, perhaps = {.arena = job->arena};
    job->depth++;
    while (rest->length && !is_one_of(rest->data[0], stops)) {
        if (job->depth < DEEPEST_EXPRESSION && span_take_prefix(rest, "$<")) {
            struct expression_value value = read_expression(job, rest);
            buffer_add(&text, value.text);
            buffer_join(&perhaps, ";", value.perhaps);
        } else {
            buffer_append(&text, span_slice(*rest, 0, 1));
            *rest = span_slice(*rest, 1, SIZE_MAX);
        }
    }
    job->depth--;
    return (struct expression_value){buffer_text(&text), buffer_text(&perhaps)};
}

static void add_possible_words(struct arena *arena, const char *text, struct strings *words) {
    for (struct span rest = span_of(text), word; span_take_word(&rest, ";" UNKNOWN_VALUE, &word);)
        *PUSH(arena, words) = span_copy(arena, word);
}

struct evaluation expression_evaluate(struct arena *arena, const struct expression_scope *scope,
                                      const char *text) {
    if (!strstr(text, "$<"))
        return (struct evaluation){.certain = cmake_items(arena, text)};
    struct expression_job job = {.arena = arena, .scope = scope};
    struct span rest = span_of(text);
    struct expression_value value = read_expressions(&job, &rest, "");
    struct evaluation result = {0};
    struct strings items = cmake_items(arena, value.text);
    for (size_t i = 0; i < items.count; i++) {
        if (strstr(items.items[i], UNKNOWN_VALUE))
            add_possible_words(arena, items.items[i], &result.perhaps);
        else
            *PUSH(arena, &result.certain) = items.items[i];
    }
    add_possible_words(arena, value.perhaps, &result.perhaps);
    return result;
}
