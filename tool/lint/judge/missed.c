#include "lint/judge/missed.h"

#include "lint/files/prefilter.h"
#include "lint/program/names.h"
#include "lint/resolve/extract.h"

#define BETWEEN_WORDS WHITESPACE "\"'`;,=:()[]{}<>|&!?*/\\$@%"

enum { LONGEST_LINE = 4096, LINES_AFTER_NAME = 3, MISSED_LIMIT = 1000 };

/* What one line has. */
struct line_survey {
    const char *start, *end; /* of its entries */
    size_t entries;
    bool is_unmistakable;          /* an entry such as 90a-real can be nothing else */
    bool has_name, has_vague_name; /* of a list, before any entry */
    bool is_prose;
    bool is_assigned; /* the first entry is the value of a name that a build system reads */
};

static bool is_lower_word(struct span word) {
    return word.length > 1 && !span_trim(word, "abcdefghijklmnopqrstuvwxyz.").length;
}

static bool is_value_of(struct span name, struct span word) {
    if (!name.length)
        return false;
    const char *end = name.data + name.length;
    struct span between = span_trim((struct span){end, (size_t)(word.data - end)}, "\"'\\ ");
    span_take_prefix(&name, "-D");
    return span_is_among(between, "= :") && name_as_list(name).kind > NAME_OWN;
}

static struct line_survey survey_line(struct span line) {
    struct line_survey survey = {0};
    struct span previous = span_of("");
    size_t plain_words = 0;
    bool has_flag = false;
    for (struct span word; span_take_word(&line, BETWEEN_WORDS, &word); previous = word) {
        if (word.data[0] == '#')
            break;
        bool follows_space = previous.length && previous.data + previous.length + 1 == word.data &&
                             word.data[-1] == ' ';
        plain_words = is_lower_word(word) ? (follows_space ? plain_words : 0) + 1 : 0;
        survey.is_prose |=
            plain_words == 4 ||
            span_is_among(word, "echo print printf println eprintln message raise assert die help "
                                "description Write-Host Write-Output warning");
        /* A call may come between: .arg("-arch").arg("sm_80") */
        bool is_flag = span_is_among(previous, "-arch --gpu-architecture") ||
                       (has_flag && span_contains(word, "sm_"));
        has_flag |= is_flag;
        if (is_known_entry(word) ||
            ((is_flag || survey.has_name) && span_is_among(word, "all-major native")) ||
            (is_flag && span_equals(word, "all"))) {
            survey.is_assigned |= !survey.entries && is_value_of(previous, word);
            survey.start = survey.entries++ ? survey.start : word.data;
            survey.end = word.data + word.length;
            survey.is_unmistakable |=
                is_flag || span_contains_any(word, "compute_ -real -virtual +PTX");
        } else if (!survey.entries && name_has_targets(word)) {
            struct list_name name = name_as_list(word);
            survey.has_name |= name.kind >= NAME_OWN && !name.is_table;
            survey.has_vague_name |= name.kind == NAME_VAGUE && !name.is_table;
        }
    }
    return survey;
}

static bool is_comment(struct span line) {
    return !line.length || is_one_of(line.data[0], "#*") || span_take_prefix(&line, "//") ||
           span_take_prefix(&line, "/*") || span_take_prefix(&line, "::") ||
           span_take_prefix(&line, "-- ") || span_take_prefix_any_case(&line, "rem ");
}

struct missed_lists missed_find(struct arena *arena, const struct prefilter *prefilter,
                                const struct unit *unit, const bool *is_taken) {
    const struct source_text *source = &unit->source;
    struct missed_lists found = {0};
    /* A reader takes the lists that have a name, unless the line is damaged. */
    bool has_reader = unit->file->format > BUILD_FORMAT_PLAIN, in_docstring = false;
    size_t named = 0, last = 0; /* the last lines with a list's name, and with a missed list */
    for (size_t number = 1; number <= source->lines.count && found.count < MISSED_LIMIT; number++) {
        struct span line =
            span_trim(span_slice(source_line(source, number), 0, LONGEST_LINE), WHITESPACE "@");
        bool was_in_docstring = in_docstring;
        for (struct span rest = line;
             unit->file->format == BUILD_FORMAT_PYTHON && span_contains(rest, "\"\"\"");
             rest = span_slice(rest, span_find(rest, "\"\"\"") + 3, SIZE_MAX))
            in_docstring = !in_docstring;
        if (is_taken[number] || was_in_docstring || is_comment(line) ||
            (has_reader && !text_may_hold_list(prefilter, line, false)))
            continue;
        struct line_survey survey = survey_line(line);
        named = survey.has_name ? number : named;
        bool is_named = has_reader ? survey.is_assigned || (survey.has_name && survey.entries > 2)
                                   : (named && number - named <= LINES_AFTER_NAME) ||
                                         (survey.has_vague_name && survey.entries > 1);
        if (!survey.entries || (survey.is_prose && has_reader) ||
            !(survey.is_unmistakable || is_named || (last && last + 1 == number && !has_reader)))
            continue;
        struct span text = {survey.start, (size_t)(survey.end - survey.start)};
        if (!last || last + 1 < number)
            *PUSH(arena, &found) = (struct missed_list){
                source->base + (uint32_t)(survey.start - source->text.data), text};
        last = number;
    }
    return found;
}
