/* Text that remembers where in the file each character came from, through any unquoting, nesting
 * and substitution. That is what lets a finding point at the literal, and --fix rewrite it. */
#ifndef ARCHPOLICY_DOCUMENT_TRACED_H
#define ARCHPOLICY_DOCUMENT_TRACED_H

#include "base/text.h"

#include <stdint.h>

/* Control characters with a meaning. No file has them, since source_traced turns them into spaces.
 * In a string they are written "\1" to "\4". */
enum {
    MARK_UNKNOWN = 1,    /* text that the file does not tell */
    MARK_BREAK,          /* between two arguments, or two elements of an array */
    MARK_BARE_SEMICOLON, /* a `;` at which a shell ends the command */
    MARK_REFERENCE,      /* an expression that the resolver replaces with its value */
};
#define BREAK "\2"
#define BARE_SEMICOLON "\3"

struct origin {
    uint32_t offset; /* in the source's text */
    /* For MARK_REFERENCE, the index of the expression. In a resolved value, the index of the
     * statement that wrote the character. */
    uint32_t link;
};

/* Borrowed, like a span. */
struct traced {
    const char *data;
    const struct origin *origins;
    size_t length;
};

/* A traced text being written. Starts as {.arena = arena}. */
struct draft {
    struct arena *arena;
    char *data;
    struct origin *origins;
    size_t length, capacity;
};

/* NUL past the end, so that a reader can look ahead freely. */
static inline char traced_at(struct traced text, size_t at) {
    return (char)(at < text.length ? text.data[at] : '\0');
}
static inline struct span traced_span(struct traced text) {
    return (struct span){text.data, text.length};
}
static inline bool is_name_character(char c) {
    return is_letter(c) || is_digit(c) || c == '_';
}

/* The quote that is open after `c`, given the one that was open before it; NUL for none. */
static inline char quote_after(char quote, char c) {
    return (char)(quote ? (c == quote ? '\0' : quote) : c == '"' || c == '\'' ? c : '\0');
}

/* The offset of a character; past the end, the offset after the last one. */
uint32_t traced_offset(struct traced text, size_t at);
/* Clamped, like span_slice. */
struct traced traced_slice(struct traced text, size_t start, size_t end);
/* The traced text of a span that lies inside `text`. */
struct traced traced_of_part(struct traced text, struct span part);
struct traced traced_trim(struct traced text, const char *set);
/* Without white space at its ends, and without one pair of quotes. */
struct traced traced_unquote(struct traced text);
/* Whether `word` starts at `at`. */
bool traced_has_at(struct traced text, size_t at, const char *word);
bool traced_has_mark(struct traced text, char mark);
/* The first position from `at` on whose character is in `set`, or the length. */
size_t traced_until(struct traced text, size_t at, const char *set);
/* The first position from `at` on whose character is not in `set`, or the length. */
size_t traced_skip(struct traced text, size_t at, const char *set);
/* The end of the run of letters, digits and underscores at `at`. */
size_t traced_name_end(struct traced text, size_t at);
/* The position of the first `word` from `at` on, or the length. */
size_t traced_find(struct traced text, size_t at, const char *word);
/* The position of the bracket that closes the one at `at`, or the length. */
size_t traced_closing(struct traced text, size_t at);

void draft_put(struct draft *draft, char c, struct origin origin);
void draft_add(struct draft *draft, struct traced text);
/* Adds the character at `at`, if there is one. */
void draft_copy(struct draft *draft, struct traced text, size_t at);
/* Adds a character that the file does not hold, placed after the previous one. */
void draft_mark(struct draft *draft, char c);
/* What has been written so far. */
struct traced draft_traced(const struct draft *draft);
/* Text that the file does not hold, placed at `offset`. */
struct traced traced_invent(struct arena *arena, const char *text, uint32_t offset);
/* One MARK_UNKNOWN, placed at `offset`. */
struct traced traced_unknown(struct arena *arena, uint32_t offset);
/* A copy of `a` followed by `b`. */
struct traced traced_join(struct arena *arena, struct traced a, struct traced b);

#endif
