/* Little-endian ELF, for host files and for cubins. */
#ifndef ARCHPOLICY_BINARY_FORMAT_ELF_H
#define ARCHPOLICY_BINARY_FORMAT_ELF_H

#include "binary/format/section.h"

#define ELF_MAGIC "\177ELF"

enum { ELF_HEADER_SIZE = 64, ELF_MACHINE_CUDA = 190, ELF_MACHINE_AARCH64 = 183 };
enum { ELF_MACHINE_X86_64 = 62 };
enum { ELF_SYMBOL_FUNCTION = 2, ELF_SYMBOL_SECTION = 3, ELF_SYMBOL_FILE = 4 };

struct elf_table {
    uint64_t offset, count, entry_size;
};

struct elf {
    size_t word;      /* the size of an address: 4 or 8 */
    bool relocatable; /* an object, not a linked file */
    int machine, abi_version;
    uint32_t flags;
    struct elf_table segments, sections;
    uint32_t names_index;
};

struct elf_symbol {
    uint32_t name; /* for elf_symbol_name */
    int type, other;
    uint16_t section; /* 0 if undefined */
    uint64_t value;
};

struct elf_symbols {
    struct region table, names;
    size_t word;
    uint64_t count, local_count; /* the local ones come first */
    bool are_lost;               /* a stream has already discarded them */
};

/* False if `header` is no such header, or is cut short. */
bool elf_read_header(struct view header, struct elf *elf);
/* Where the later of the header's two tables ends. */
uint64_t elf_tables_end(const struct elf *elf);
/* Where the last segment ends; 0 if a stream cannot look that far ahead. */
uint64_t elf_segments_end(struct region file, const struct elf *elf);
/* Where the segments that follow one another from the start of the file end. The symbols come
 * after that. */
uint64_t elf_loaded_end(struct region file, const struct elf *elf);
/* Having no section table is no error. */
bool elf_read_sections(struct arena *arena, struct region file, const struct elf *elf,
                       struct sections *sections, struct error *error);

/* The symbol table; empty if there is none or a stream no longer has it. */
struct elf_symbols elf_symbols_of(struct region file, const struct elf *elf,
                                  const struct sections *sections);
/* Whether it has an undefined symbol that begins with `prefix`. False if a stream has already
 * discarded the symbols. */
bool elf_imports(struct region file, const struct elf *elf, const struct sections *sections,
                 const char *prefix);
struct elf_symbol elf_symbol_at(const struct elf_symbols *symbols, uint64_t index);
/* Good until the source is next used. */
struct span elf_symbol_name(const struct elf_symbols *symbols, uint32_t name);

#endif
