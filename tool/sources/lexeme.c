#include "sources/lexeme.h"

#include <stdint.h>

static void skip_blanks_and_comments(struct span *rest) {
    while (rest->length) {
        char first = rest->data[0];
        size_t length = 1;
        if (first == '/' && span_take_prefix(rest, "/*")) {
            length = span_find(*rest, "*/");
            length += length == SIZE_MAX ? 0 : 2;
        } else if (first == '/' && span_take_prefix(rest, "//")) {
            length = span_find(*rest, "\n");
        } else if ((unsigned char)first > ' ' && first != '\\') {
            return;
        } else {
            while (length < rest->length && rest->data[length] == ' ')
                length++;
        }
        *rest = span_slice(*rest, length, SIZE_MAX);
    }
}

static size_t punctuation_length(struct span text) {
    static const char pairs[][3] = {"&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "##",
                                    "::", "->", "+=", "-=", "*=", "/=", "|=", "&="};
    static const bool ends_pair[256] = {['&'] = true, ['|'] = true, ['='] = true, ['<'] = true,
                                        ['>'] = true, ['#'] = true, [':'] = true};
    if (text.length < 2 || !ends_pair[(unsigned char)text.data[1]])
        return 1;
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (text.data[0] == pairs[i][0] && text.data[1] == pairs[i][1])
            return 2;
    return 1;
}

bool lexeme_take(struct span *rest, struct lexeme *lexeme) {
    skip_blanks_and_comments(rest);
    if (rest->length == 0)
        return false;
    const char *text = rest->data;
    size_t length = 1;
    if (is_identifier_character(text[0])) {
        bool is_number = is_digit(text[0]);
        lexeme->kind = is_number ? LEXEME_NUMBER : LEXEME_NAME;
        while (length < rest->length && (is_identifier_character(text[length]) ||
                                         (is_number && is_one_of(text[length], ".'"))))
            length++;
    } else if (text[0] == '"' || text[0] == '\'') {
        lexeme->kind = LEXEME_STRING;
        while (length < rest->length && text[length] != text[0] && text[length] != '\n')
            length += text[length] == '\\' ? 2 : 1;
        length++;
    } else {
        lexeme->kind = LEXEME_PUNCTUATION;
        length = punctuation_length(*rest);
    }
    length = length < rest->length ? length : rest->length;
    lexeme->text = (struct span){text, length};
    *rest = (struct span){text + length, rest->length - length};
    return true;
}

void lexemes_add_text(struct arena *arena, struct span text, struct lexemes *lexemes) {
    for (struct lexeme lexeme; lexeme_take(&text, &lexeme);)
        *PUSH(arena, lexemes) = lexeme;
}

bool lexeme_is(const struct lexemes *lexemes, size_t at, const char *text) {
    return at < lexemes->count && span_equals(lexemes->items[at].text, text);
}

size_t lexemes_closing(const struct lexemes *lexemes, size_t open) {
    size_t at = open;
    for (size_t depth = 0; at < lexemes->count; at++) {
        depth += lexeme_is(lexemes, at, "(");
        if (lexeme_is(lexemes, at, ")") && --depth == 0)
            break;
    }
    return at;
}

const char *lexemes_tidy(struct arena *arena, struct span text) {
    struct buffer line = {.arena = arena};
    struct lexeme lexeme;
    for (const char *end = text.data; lexeme_take(&text, &lexeme); end = text.data) {
        if (line.length && lexeme.text.data != end)
            buffer_add(&line, " ");
        buffer_append(&line, lexeme.text);
    }
    return buffer_text(&line);
}
