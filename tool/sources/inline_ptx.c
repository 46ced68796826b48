#include "sources/inline_ptx.h"

#include "sources/directives.h"
#include "sources/lexeme.h"
#include "sources/target_macro.h"

#include <string.h>

struct inline_scan {
    struct arena *arena;
    const char *counted; /* up to here, the text has `line` lines */
    size_t line;
    struct inline_instructions found;

    const char *directive_end; /* of the last directive */
    bool in_assembly;          /* between `asm` and its operands */
    struct buffer text;        /* of the strings there, joined */
    size_t text_line;

    size_t depth; /* of braces */
    bool follows_if;
    bool is_template; /* the current declaration is a template */
    bool in_kernel;   /* in a kernel that is not a template; it ends at kernel_depth */
    size_t kernel_depth;
    size_t check_depth; /* of the block in which code tested the target, or 0 */
};

static size_t inline_line_of(struct inline_scan *scan, const char *at) {
    while ((scan->counted = memchr(scan->counted, '\n', (size_t)(at - scan->counted)))) {
        scan->counted++;
        scan->line++;
    }
    scan->counted = at;
    return scan->line;
}

static void inline_add_string(struct inline_scan *scan, struct span literal) {
    if (!scan->text.length)
        scan->text_line = inline_line_of(scan, literal.data);
    struct span rest = span_trim(literal, "\"");
    if (literal.data[-1] == 'R')
        span_skip_past(&rest, "(");
    for (size_t at; (at = span_find(rest, "\\")) != SIZE_MAX;) {
        buffer_append(&scan->text, span_slice(rest, 0, at));
        buffer_add(&scan->text, span_equals(span_slice(rest, at, at + 2), "\\t") ? " " : "\n");
        rest = span_slice(rest, at + 2, SIZE_MAX);
    }
    buffer_append(&scan->text, rest);
}

static void inline_end_text(struct inline_scan *scan, bool in_macro) {
    enum inline_place place = scan->check_depth              ? INLINE_UNDER_CHECK
                              : scan->in_kernel && !in_macro ? INLINE_IN_KERNEL
                                                             : INLINE_IF_USED;
    struct span rest = {scan->text.data, scan->text.length};
    for (const struct instruction *row, *last = NULL; (row = instruction_take(&rest)); last = row)
        if (row != last)
            *PUSH(scan->arena, &scan->found) =
                (struct inline_instruction){row, scan->text_line, place};
    scan->text.length = 0;
}

/* Most names differ in their first letter, and this runs for every one. */
static bool is_keyword(struct lexeme lexeme, const char *keyword) {
    return lexeme.text.data[0] == keyword[0] && span_equals(lexeme.text, keyword);
}

/* Follows which function the code is in. */
static void inline_follow_code(struct inline_scan *scan, struct lexeme lexeme) {
    struct target_macro ignored;
    char first = lexeme.text.data[0];
    if (lexeme.kind == LEXEME_PUNCTUATION) {
        scan->depth += first == '{';
        scan->depth -= first == '}' && scan->depth;
        if (scan->depth < scan->check_depth)
            scan->check_depth = 0;
        if (first == '}' || first == ';') {
            scan->in_kernel &= scan->depth > scan->kernel_depth;
            scan->is_template = false;
        }
    } else if (is_keyword(lexeme, "template")) {
        scan->is_template = true;
    } else if (is_keyword(lexeme, "__global__")) {
        scan->found.beside_kernel = true;
        scan->in_kernel = !scan->is_template;
        scan->kernel_depth = scan->depth;
    } else if (is_keyword(lexeme, "__device__") ||
               (scan->follows_if && is_keyword(lexeme, "constexpr"))) {
        scan->in_kernel = false; /* an #if has left braces unpaired, or the rest may be dropped */
    } else if (!scan->check_depth && target_macro_parse(lexeme.text, &ignored)) {
        scan->check_depth = scan->depth;
    }
    scan->follows_if = is_keyword(lexeme, "if");
}

/* A name may be split over several strings, so only its first part is sought. */
static bool may_have_instruction(struct arena *arena, const char *text) {
    const struct instruction *row = strstr(text, "asm") ? instruction_table : NULL;
    while (row && row->start &&
           !strstr(text, span_copy(arena, (struct span){row->start, strcspn(row->start, ".") + 1})))
        row++;
    return row && row->start;
}

struct inline_instructions inline_ptx_scan(struct arena *arena, struct span whole) {
    struct inline_scan scan = {.arena = arena,
                               .counted = whole.data,
                               .line = 1,
                               .directive_end = whole.data,
                               .text.arena = arena};
    struct span rest = may_have_instruction(arena, whole.data) ? whole : span_of("");
    for (struct lexeme lexeme; lexeme_take(&rest, &lexeme);) {
        const char *at = lexeme.text.data;
        bool in_directive = at < scan.directive_end;
        if (*at == '"') {
            struct span literal = directives_literal_at(whole, at);
            rest = span_slice(whole, (size_t)(at - whole.data) + literal.length, SIZE_MAX);
            if (scan.in_assembly)
                inline_add_string(&scan, literal);
        } else if (*at == '#' && !in_directive) {
            inline_end_text(&scan, false); /* the strings of each branch are judged apart */
            scan.directive_end = directives_line_end(whole, at);
        } else if (is_keyword(lexeme, "asm") || is_keyword(lexeme, "__asm__") ||
                   is_keyword(lexeme, "__asm")) {
            scan.in_assembly = true;
        } else {
            if (scan.in_assembly &&
                (*at == ':' || *at == ';' || (*at == ')' && scan.text.length))) {
                inline_end_text(&scan, in_directive);
                scan.in_assembly = false;
            }
            if (!in_directive)
                inline_follow_code(&scan, lexeme);
        }
    }
    return scan.found;
}
