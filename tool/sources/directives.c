/* Nearly every byte is passed over by the C library's own searches, which stay fast where this
 * file is compiled without optimisation. */
#include "sources/directives.h"

#include "sources/lexeme.h"

#include <stdint.h>
#include <string.h>

enum { MENTION_REACH = 160, LONGEST_RAW_DELIMITER = 16 };

struct directive_scan {
    struct arena *arena;
    const char *start, *end;
    const struct strings *parts;
    const char **next_parts; /* where each part next occurs, or `end` */
    const char *next_part;   /* the least of those */
    const char *counted;     /* up to here, the text has `line` lines */
    size_t line;
    const struct branch *branch;
    struct directives found;
};

static void follow_branches(struct directive_scan *scan, const struct directive *directive) {
    if (directive->kind == DIRECTIVE_ENDIF) {
        while (scan->branch && !scan->branch->is_first)
            scan->branch = scan->branch->before;
        scan->branch = scan->branch ? scan->branch->before : NULL;
    } else if (directive->kind < DIRECTIVE_ENDIF) {
        struct branch *branch = arena_allocate(scan->arena, 1, sizeof *branch);
        *branch =
            (struct branch){directive->kind == DIRECTIVE_ELSE ? span_of("1") : directive->text,
                            directive->kind == DIRECTIVE_IF, scan->branch};
        scan->branch = branch;
    }
}

static void directive_add(struct directive_scan *scan, const char *at, struct directive directive) {
    while ((scan->counted = memchr(scan->counted, '\n', (size_t)(at - scan->counted)))) {
        scan->counted++;
        scan->line++;
    }
    scan->counted = at;
    follow_branches(scan, &directive);
    directive.line = scan->line;
    directive.branch = scan->branch;
    *PUSH(scan->arena, &scan->found) = directive;
}

/* Whether a backslash joins the line that ends at `newline` to the next. */
static bool line_goes_on(const char *start, const char *newline) {
    while (newline > start && is_one_of(newline[-1], " \t\r"))
        newline--;
    return newline > start && newline[-1] == '\\';
}

static const char *past_line_comment(const char *start) {
    const char *at = start + strcspn(start, "\n");
    while (*at && line_goes_on(start, at))
        at += 1 + strcspn(at + 1, "\n");
    return at;
}

/* R"tag( ... )tag"; NULL if `quote` opens no such string. */
static const char *past_raw_string(struct span whole, const char *quote) {
    const char *prefix = quote;
    while (prefix > whole.data && quote - prefix < 4 && is_identifier_character(prefix[-1]))
        prefix--;
    struct span encoding = {prefix, (size_t)(quote - prefix)};
    if (!span_take_suffix(&encoding, "R") || span_trim(encoding, "uUL8").length)
        return NULL;
    char closing[LONGEST_RAW_DELIMITER + 3] = ")";
    size_t length = 1;
    for (; quote[length] != '('; length++) {
        if (length > LONGEST_RAW_DELIMITER || (unsigned char)quote[length] <= ' ')
            return NULL;
        closing[length] = quote[length];
    }
    closing[length] = '"';
    const char *end = strstr(quote + length, closing);
    return end ? end + length + 1 : whole.data + whole.length;
}

static const char *past_string(const char *quote) {
    const char *at = quote + 1;
    while (*(at += strcspn(at, "\"\\\n")) == '\\' && at[1])
        at += at[1] == '\r' && at[2] == '\n' ? 3 : 2;
    return at + (*at == '"');
}

struct span directives_literal_at(struct span whole, const char *quote) {
    const char *end = past_raw_string(whole, quote);
    return (struct span){quote, (size_t)((end ? end : past_string(quote)) - quote)};
}

/* Past the comment or literal that starts at `at`, or else past that one character. */
static const char *past_opaque(struct span whole, const char *at) {
    if (at[0] == '/' && at[1] == '/')
        return past_line_comment(at);
    if (at[0] == '/' && at[1] == '*') {
        const char *end = at + 2;
        while (*end && (end = strchr(end + 1, '/')) && end[-1] != '*')
            continue;
        return end && *end ? end + 1 : whole.data + whole.length;
    }
    if (at[0] == '"')
        return at + directives_literal_at(whole, at).length;
    /* An apostrophe may also divide digits, or stand in the prose under an #if 0. */
    if (at[0] == '\'' && at[1] && at[1] != '\n') {
        size_t length = at[1] == '\\' && at[2] ? 3 : 2;
        if (at[length] == '\'')
            return at + length + 1;
    }
    return at + 1;
}

static void add_directive_text(struct directive_scan *scan, const char *hash, struct span text) {
    static const struct {
        const char *keyword, *implied;
        enum directive_kind kind;
    } keywords[] = {
        {"include", "", DIRECTIVE_INCLUDE},
        {"define", "", DIRECTIVE_DEFINE},
        {"endif", "", DIRECTIVE_ENDIF},
        {"if", "", DIRECTIVE_IF},
        {"else", "", DIRECTIVE_ELSE},
        {"ifdef", "defined ", DIRECTIVE_IF},
        {"ifndef", "!defined ", DIRECTIVE_IF},
        {"elif", "", DIRECTIVE_ELIF},
        {"elifdef", "defined ", DIRECTIVE_ELIF},
        {"elifndef", "!defined ", DIRECTIVE_ELIF},
        {"include_next", "", DIRECTIVE_INCLUDE},
    };
    struct lexeme keyword;
    if (!lexeme_take(&text, &keyword))
        return;
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (!span_equals(keyword.text, keywords[i].keyword))
            continue;
        size_t implied = strlen(keywords[i].implied);
        char *copy = arena_allocate(scan->arena, implied + text.length + 1, 1);
        memcpy(copy, keywords[i].implied, implied);
        memcpy(copy + implied, text.data, text.length);
        directive_add(scan, hash,
                      (struct directive){keywords[i].kind, .text = {copy, implied + text.length}});
        return;
    }
}

const char *directives_find_part(struct span text, const char *part) {
    static const char rarest_first[] = "JQZVKWHYXBFGPUDMLOCRSNIATE";
    const char *end = text.data + text.length, *rare = NULL;
    for (size_t i = 0; !rare && rarest_first[i]; i++)
        rare = strchr(part, rarest_first[i]);
    size_t length = strlen(part), offset = rare ? (size_t)(rare - part) : 0;
    for (const char *at = text.data; (size_t)(end - at) >= length; at++) {
        at = memchr(at + offset, part[offset], (size_t)(end - at) - length + 1);
        if (!at)
            break;
        at -= offset;
        if (at[0] == part[0] && !memcmp(at, part, length))
            return at;
    }
    return end;
}

static void seek_watched_parts(struct directive_scan *scan, const char *from) {
    scan->next_part = scan->end;
    for (size_t i = 0; i < scan->parts->count; i++) {
        if (!scan->next_parts[i] || scan->next_parts[i] < from)
            scan->next_parts[i] = directives_find_part(
                (struct span){from, (size_t)(scan->end - from)}, scan->parts->items[i]);
        if (scan->next_parts[i] < scan->next_part)
            scan->next_part = scan->next_parts[i];
    }
}

/* Adds the watched names between `from` and `to`. `code` is where the last comment, string or
 * directive ended. */
static void add_mentions(struct directive_scan *scan, const char *code, const char *from,
                         const char *to) {
    if (scan->next_part < from)
        seek_watched_parts(scan, from);
    while (scan->next_part < to) {
        const char *name = scan->next_part, *after = name + 1;
        while (name > from && is_identifier_character(name[-1]))
            name--;
        while (is_identifier_character(*after))
            after++;
        const char *first = name;
        while (first > code && name - first < MENTION_REACH && first[-1] != '\n')
            first--;
        struct span text = span_slice((struct span){first, (size_t)(scan->end - first)}, 0,
                                      (size_t)(after - first) + MENTION_REACH);
        text.data = span_copy(scan->arena, text);
        directive_add(
            scan, name,
            (struct directive){DIRECTIVE_MENTION, .text = text, .before = (size_t)(name - first)});
        seek_watched_parts(scan, after);
    }
}

static bool starts_line(const struct directive_scan *scan, const char *code, const char *at) {
    while (at > code && is_one_of(at[-1], " \t\f\v"))
        at--;
    return at == scan->start || at[-1] == '\n' || (at == code && at[-1] == '/');
}

const char *directives_line_end(struct span whole, const char *hash) {
    const char *at = hash + 1;
    while (*(at += strcspn(at, "/\"'\n")) && (*at != '\n' || line_goes_on(hash, at)))
        at = past_opaque(whole, at);
    return at;
}

static const char *past_directive(struct directive_scan *scan, struct span whole,
                                  const char *hash) {
    const char *at = directives_line_end(whole, hash);
    struct span text = {hash + 1, (size_t)(at - hash - 1)}, rest = span_trim(text, " \t");
    /* The count in `#pragma unroll (__CUDA_ARCH__ >= 890 ? 4 : 2)` is code like any other. */
    if (span_take_prefix(&rest, "pragma"))
        return rest.data;
    add_directive_text(scan, hash, text);
    return at;
}

struct directives directives_scan(struct arena *arena, struct span whole,
                                  const struct strings *parts) {
    span_take_prefix(&whole, "\xEF\xBB\xBF");
    struct directive_scan scan = {
        .arena = arena,
        .start = whole.data,
        .end = whole.data + whole.length,
        .parts = parts,
        .next_parts = arena_allocate(arena, parts->count, sizeof *scan.next_parts),
        .counted = whole.data,
        .line = 1,
    };
    seek_watched_parts(&scan, scan.start);
    scan.found.has_watched = scan.next_part < scan.end;
    for (const char *at = scan.start, *code = at; *at;) {
        const char *stop = at + strcspn(at, "/\"'#");
        if (scan.next_part < stop)
            add_mentions(&scan, code, at, stop);
        if (!*stop)
            break;
        at = *stop == '#' && starts_line(&scan, code, stop) ? past_directive(&scan, whole, stop)
                                                            : past_opaque(whole, stop);
        if (at > stop + 1)
            code = at;
    }
    return scan.found;
}
