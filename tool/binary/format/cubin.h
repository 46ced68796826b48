/* Cubins: ELF files of machine code for one target. */
#ifndef ARCHPOLICY_BINARY_FORMAT_CUBIN_H
#define ARCHPOLICY_BINARY_FORMAT_CUBIN_H

#include "binary/format/elf.h"
#include "binary/format/image_contents.h"

/* The entry version of ABI 8. From this ABI on, a cubin names its toolkit in a note section, and
 * not in its ELF header. */
enum { CUBIN_FIRST_WITH_NOTE = 108 };

/* Fills in the image and the toolkit from the ELF header alone. False if it is not a cubin's. */
bool cubin_read_head(struct view head, struct fatbin_entry *entry);

/* Describes a bare cubin as if it were an entry of a fatbin. `file` begins with the cubin and may
 * go on after it. If it is too large for a stream's window, `is_known` may be false. */
bool cubin_read(struct region file, struct fatbin_entry *entry, struct error *error);

bool cubin_read_sections(struct arena *arena, struct region file, struct elf *elf,
                         struct sections *sections, struct error *error);
bool cubin_symbol_is_kernel(struct elf_symbol symbol);

/* Finds whether the cubin has kernels, only data or nothing, and a name for it. */
bool cubin_examine(struct arena *arena, struct region file, struct examination *result,
                   struct error *error);

/* Examines a large cubin from its first bytes alone. False if they show no kernel. */
bool cubin_head_has_kernel(struct arena *arena, struct view head, struct examination *result);

#endif
