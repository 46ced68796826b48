/* The tokens that Python, TOML and HCL have in common. */
#ifndef ARCHPOLICY_LINT_READ_TOKENS_H
#define ARCHPOLICY_LINT_READ_TOKENS_H

#include "lint/read/syntax.h"

enum token_kind { TOKEN_NAME, TOKEN_STRING, TOKEN_SYMBOL };

struct token {
    enum token_kind kind;
    struct traced text; /* a name with its dots, or a number; a string without its quotes */
    bool is_template;   /* an f-string */
    size_t start, end;  /* in the file's traced text */
    size_t partner;     /* for an opening bracket, the index of the token that closes it */
};

/* One statement: a line, and further ones while a bracket is open. */
struct tokens {
    struct token *items;
    size_t count, capacity;
    size_t indentation;
};

struct lexer {
    struct arena *arena;
    struct traced text;
    size_t at;
    bool is_python; /* otherwise a name may hold `-`, and only [ and ( join lines */
};

/* Reuses the memory of `tokens`. False at the end of the text. */
bool lexer_next_statement(struct lexer *lexer, struct tokens *tokens);
/* Whether there is such a token, and it is a name or a symbol among `words`. */
bool token_is(const struct tokens *tokens, size_t index, const char *words);

/* Reads what stands between the braces of a placeholder. */
struct placeholders {
    const struct expression *(*read)(void *context, struct traced inside);
    void *context;
};

/* A string's value, with a reference for each placeholder. Without `placeholders`, only a name is
 * known. */
struct traced token_value(struct builder *builder, const struct token *token,
                          const struct placeholders *placeholders);

#endif
