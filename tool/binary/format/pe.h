/* Windows files: PE programs and DLLs, and COFF objects. */
#ifndef ARCHPOLICY_BINARY_FORMAT_PE_H
#define ARCHPOLICY_BINARY_FORMAT_PE_H

#include "binary/format/section.h"

enum { PE_MACHINE_X64 = 0x8664, PE_MACHINE_ARM64 = 0xAA64 };

/* Whether the first bytes are those of a program or DLL, or of an object. */
bool pe_is_image(struct view head);
bool pe_is_object(struct view head);

struct pe {
    int machine;
    uint64_t strings; /* where an object's long names are, or 0 */
};

/* For either kind. Names are cut to eight characters, as the linker cuts them, and `end` takes in
 * a signature or a symbol table. */
bool pe_read_sections(struct arena *arena, struct region file, struct pe *pe,
                      struct sections *sections, struct error *error);
/* Adds what an object's strings tell: the long names, and where the file ends. They come last, so
 * this waits until a stream has been read. */
void pe_read_strings(struct region file, const struct pe *pe, struct sections *sections);

#endif
