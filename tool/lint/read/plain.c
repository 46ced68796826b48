/* Any other text: .bazelrc and .env files, Jenkinsfiles, templates that do not parse. */
#include "lint/files/prefilter.h"
#include "lint/program/names.h"
#include "lint/read/readers.h"

/* The line up to its comment. */
static struct traced code_of(struct traced line) {
    size_t end = 0;
    for (char quote = '\0'; end < line.length; end++) {
        char c = line.data[end];
        bool after_space = end == 0 || is_one_of(line.data[end - 1], BLANKS);
        if (!quote && after_space && (c == '#' || traced_has_at(line, end, "//")))
            break;
        quote = quote_after(quote, c);
    }
    line = traced_trim(traced_slice(line, 0, end), BLANKS);
    struct span first = span_slice(traced_span(line), 0, traced_until(line, 0, BLANKS));
    return span_is_among(first, "rem :: echo") ? (struct traced){0} : line;
}

/* Whatever a template or a shell would fill in becomes unknown. */
static struct traced without_placeholders(struct builder *builder, struct traced line) {
    struct draft plain = {.arena = builder->arena};
    for (size_t at = 0; at < line.length; at++) {
        size_t open = at + (line.data[at] == '$');
        if (traced_has_at(line, at, "{{") ||
            (open > at && is_one_of(traced_at(line, open), "({"))) {
            draft_put(&plain, MARK_UNKNOWN, line.origins[at]);
            at = traced_closing(line, open);
        } else if (open > at) {
            draft_put(&plain, MARK_UNKNOWN, line.origins[at]);
            at = traced_name_end(line, open) - 1;
        } else {
            draft_copy(&plain, line, at);
        }
    }
    return draft_traced(&plain);
}

/* ['80', '90'] */
static struct traced array_items(struct arena *arena, struct traced array) {
    struct command_line items = {0};
    for (struct span rest = traced_span(array), item;
         span_take_word(&rest, "[]{},\"'" BLANKS, &item);)
        *PUSH(arena, &items) = traced_of_part(array, item);
    return command_join(arena, &items, 0, MARK_BREAK);
}

static bool has_toolkit_condition(struct traced text) {
    struct span rest = traced_span(text);
    for (struct span line; span_take_word(&rest, "\n", &line);)
        if ((clue_in_code(CLUE_CONDITION, line) || span_contains(line, "# [")) &&
            words_suggest_toolkit(line))
            return true;
    return false;
}

void read_plain(struct builder *builder, struct traced text) {
    struct bookmark bookmark = build_enter(builder, TRAIT_NO_TOOLKIT);
    if (has_toolkit_condition(text))
        build_if(builder, expression_any_toolkit(builder));
    struct span previous = span_of(""); /* of `name: X`, for a `default:` or `value:` below it */
    enum { LONGEST_LINE = 64 * 1024 };
    for (size_t at = 0, end; at < text.length && builder->arena->size < READING_MEMORY_LIMIT;
         at = end + 1) {
        end = traced_until(traced_slice(text, 0, at + LONGEST_LINE), at, "\n");
        struct traced line = traced_slice(text, at, end);
        if (!span_contains_any(traced_span(line), "name: default: value:") &&
            !text_may_hold_list(builder->program->prefilter, traced_span(line), false) &&
            !(builder->surroundings.is_described && span_has_digit(traced_span(line))))
            continue;
        line = without_placeholders(builder, code_of(line));
        size_t start = traced_skip(line, 0, "- \"'"), stop = start;
        while (is_name_character(traced_at(line, stop)) || is_one_of(traced_at(line, stop), "-."))
            stop++;
        size_t sign = traced_skip(line, stop, BLANKS "\"'");
        struct span key = span_slice(traced_span(line), start, stop);
        struct traced value = traced_trim(traced_slice(line, sign + 1, SIZE_MAX), BLANKS ",");
        /* A command line with more variables after the first is not one assignment. */
        bool is_pair = is_one_of(traced_at(line, sign), ":=") && !traced_has_at(line, 0, "-D") &&
                       !(line.data[sign] == '=' && traced_until(traced_unquote(value), 0, "=") <
                                                       traced_unquote(value).length);
        if (is_pair && is_one_of(traced_at(value, 0), "[{"))
            value = array_items(builder->arena, value);
        if (is_pair && span_equals(key, "name"))
            previous = traced_span(traced_unquote(value));
        if (is_pair)
            build_use(builder, span_is_among(key, "default value") ? previous : key, value, 0);
        else if (line.length)
            build_use(builder, span_of(""), line, 0);
    }
    build_leave(builder, bookmark);
}
