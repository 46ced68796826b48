/* Sections, as the ELF and PE readers give them. */
#ifndef ARCHPOLICY_BINARY_FORMAT_SECTION_H
#define ARCHPOLICY_BINARY_FORMAT_SECTION_H

#include "binary/format/byte_source.h"

struct section {
    char name[24];         /* cut if longer */
    uint64_t offset, size; /* in the file; the size is 0 if it has no bytes there */
    uint64_t address;
    uint64_t memory_size;
    bool is_code;
    uint32_t type, link, info; /* ELF only */
};

struct sections {
    struct section *items;
    size_t count, capacity;
    bool named;   /* false without a table, or if a stream has discarded the names */
    uint64_t end; /* of everything that the table describes */
};

enum { SECTION_LIMIT = 1 << 20 };

void section_set_name(struct section *section, struct span name);
/* The first of that name, or NULL. */
const struct section *sections_find(const struct sections *sections, const char *name);
/* The section's bytes; none for NULL, or if a stream no longer has them. */
struct region section_region(struct region file, const struct section *section);
/* The same as a view, good until the source is next used. */
struct view section_view(struct region file, const struct section *section);

#endif
