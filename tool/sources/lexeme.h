/* The tokens of a line of C++, as its preprocessor sees them. */
#ifndef ARCHPOLICY_SOURCES_LEXEME_H
#define ARCHPOLICY_SOURCES_LEXEME_H

#include "base/text.h"

enum lexeme_kind {
    LEXEME_NAME,
    LEXEME_NUMBER,
    LEXEME_PUNCTUATION,
    LEXEME_STRING,
    /* Only macros_expand makes these two. */
    LEXEME_DEFINED, /* `defined(text)` */
    LEXEME_DEFAULT, /* a number from a macro, which the build may define otherwise */
};

struct lexeme {
    enum lexeme_kind kind;
    struct span text;
};

struct lexemes {
    struct lexeme *items;
    size_t count, capacity;
};

static inline bool is_identifier_character(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '$';
}

/* Moves the next one out of `rest`, past space, comments and the backslashes that join lines. */
bool lexeme_take(struct span *rest, struct lexeme *lexeme);
/* Appends all of them. */
void lexemes_add_text(struct arena *arena, struct span text, struct lexemes *lexemes);
/* False past either end. */
bool lexeme_is(const struct lexemes *lexemes, size_t at, const char *text);
/* Where the '(' at `open` closes; the count if it never does. */
size_t lexemes_closing(const struct lexemes *lexemes, size_t open);
/* The text on one line, without comments. */
const char *lexemes_tidy(struct arena *arena, struct span text);

#endif
