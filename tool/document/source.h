/* A file's text, whatever its encoding and line ends, and the way back to its bytes. */
#ifndef ARCHPOLICY_DOCUMENT_SOURCE_H
#define ARCHPOLICY_DOCUMENT_SOURCE_H

#include "document/traced.h"

enum { SOURCE_SIZE_LIMIT = 8 * 1024 * 1024 };

enum encoding { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG };

struct source_text {
    enum encoding encoding;
    struct span byte_order_mark; /* as the file has it; may be empty */
    struct span text;            /* the rest, as UTF-8 */
    uint32_t base; /* the offset of its first character; each file of a run has its own range */
    struct {
        uint32_t *items;
        size_t count, capacity;
    } lines; /* the offset of each line, once source_traced has run */
};

struct position {
    size_t line, column; /* from 1; a column counts characters */
};

/* False for a binary file. */
bool source_decode(struct arena *arena, struct span bytes, struct source_text *source);
/* The bytes of a file with `text` in place of the source's. The inverse of source_decode. */
struct span source_encode(struct arena *arena, const struct source_text *source, struct span text);

/* The text for the readers: each line ends in "\n" alone, and control characters are spaces. */
struct traced source_traced(struct arena *arena, struct source_text *source);
size_t source_line_at(const struct source_text *source, uint32_t offset);
struct position source_position(const struct source_text *source, uint32_t offset);
/* The text between two offsets. */
struct span source_slice(const struct source_text *source, uint32_t start, uint32_t end);
/* A line without its end; empty if there is no such line. */
struct span source_line(const struct source_text *source, size_t line);

#endif
