#include "lint/judge/silence.h"

#define MARKER "archpolicy:"

static bool ends_in_comment_opener(struct span before) {
    before = span_trim(before, " \t");
    return span_contains_any(before, "# // ::") ||
           span_is_among(span_slice(before, before.length > 3 ? before.length - 3 : 0, SIZE_MAX),
                         "rem");
}

static bool is_comment(struct span line) {
    line = span_trim(line, " \t@");
    return span_take_prefix(&line, "#") || span_take_prefix(&line, "//") ||
           span_take_prefix(&line, "::") || span_take_prefix_any_case(&line, "rem ");
}

static void read_comment(struct arena *arena, const struct source_text *source, struct span line,
                         struct rule_set *allowed, struct notes *notes) {
    size_t at = span_find(line, MARKER);
    if (at == SIZE_MAX || !ends_in_comment_opener(span_slice(line, 0, at)))
        return;
    struct span rest = span_slice(line, at + span_of(MARKER).length, SIZE_MAX), word;
    if (!span_take_word(&rest, " \t", &word) || !span_equals(word, "allow"))
        return;
    /* The first word that is no rule starts the reason. */
    enum rule rule;
    size_t count = 0;
    for (; span_take_word(&rest, " \t,:;`", &word) && rule_parse(word, &rule); count++)
        allowed->has[rule] = true;
    if (count == 0)
        note_add(arena, notes, SEVERITY_NOTE,
                 source->base + (uint32_t)((size_t)(line.data - source->text.data) + at),
                 "'%s' is not the name of a rule, so this comment allows nothing",
                 text_excerpt(arena, word));
}

const struct rule_set *silence_read(struct arena *arena, const struct source_text *source,
                                    struct notes *notes) {
    if (!span_contains(source->text, MARKER))
        return NULL;
    struct rule_set *allowed = arena_allocate(arena, source->lines.count + 2, sizeof *allowed);
    /* For each rule, one more than the indentation of the line whose block it covers; or 0. */
    size_t blocks[RULE_COUNT] = {0};
    for (size_t number = 1; number <= source->lines.count; number++) {
        struct span whole = source_line(source, number), line = span_trim(whole, " \t");
        size_t level = (size_t)(line.data - whole.data) + 1;
        read_comment(arena, source, line, &allowed[number], notes);
        if (line.length && (is_comment(line) || is_one_of(line.data[line.length - 1], "\\^`")))
            allowed[number + 1] = allowed[number];
        for (size_t rule = 0; rule < RULE_COUNT && line.length && !is_comment(line); rule++) {
            if (!blocks[rule] || level <= blocks[rule])
                blocks[rule] = allowed[number].has[rule] ? level : 0;
            allowed[number].has[rule] = blocks[rule] != 0;
        }
    }
    return allowed;
}
