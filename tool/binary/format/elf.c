/* The 32-bit and 64-bit structures differ in the width of a word, so offsets are written in it. */
#include "binary/format/elf.h"

enum { ELF_SECTION_SYMBOLS = 2, ELF_SECTION_STRINGS = 3, ELF_SECTION_NO_BYTES = 8 };
enum { ELF_SECTION_EXECUTES = 4 };
/* In the header, this says that the real value is in section 0. */
enum { ELF_EXTENDED = 0xFFFF };
enum { ELF_LONGEST_NAME = 1024 };

bool elf_read_header(struct view header, struct elf *elf) {
    size_t word = (size_t)view_u8(header, 4) * 4, rest = 24 + 3 * word;
    if (!view_matches(header, 0, ELF_MAGIC) || (word != 4 && word != 8) ||
        view_u8(header, 5) != 1 || header.size < rest + 16)
        return false;
    *elf = (struct elf){
        .word = word,
        .relocatable = view_u16(header, 16) == 1,
        .machine = view_u16(header, 18),
        .abi_version = view_u8(header, 8),
        .flags = view_u32(header, rest),
        .segments = {view_number(header, 24 + word, word), view_u16(header, rest + 8),
                     view_u16(header, rest + 6)},
        .sections = {view_number(header, 24 + 2 * word, word), view_u16(header, rest + 12),
                     view_u16(header, rest + 10)},
        .names_index = view_u16(header, rest + 14),
    };
    return true;
}

static uint64_t elf_table_end(struct elf_table table) {
    return table.count ? offset_add(table.offset, table.count * table.entry_size) : 0;
}

static struct view elf_table_entry(struct region file, struct elf_table table, uint64_t index) {
    return region_view(file, offset_add(table.offset, index * table.entry_size), table.entry_size);
}

uint64_t elf_tables_end(const struct elf *elf) {
    return offset_max(elf_table_end(elf->segments), elf_table_end(elf->sections));
}

uint64_t elf_segments_end(struct region file, const struct elf *elf) {
    struct elf_table table = elf->segments;
    uint64_t end = 0;
    if (!region_is_near(file, table.offset, table.count * table.entry_size))
        return 0;
    for (uint64_t i = 0; i < table.count; i++) {
        struct view entry = elf_table_entry(file, table, i);
        uint64_t size = view_number(entry, 4 * elf->word, elf->word);
        if (size)
            end = offset_max(end, offset_add(view_number(entry, elf->word, elf->word), size));
    }
    return end;
}

uint64_t elf_loaded_end(struct region file, const struct elf *elf) {
    enum { LOAD = 1 };
    struct elf_table table = elf->segments;
    uint64_t end = 0;
    if (!region_is_near(file, table.offset, table.count * table.entry_size))
        return 0;
    for (uint64_t i = 0; i < table.count; i++) {
        struct view entry = elf_table_entry(file, table, i);
        uint64_t offset = view_number(entry, elf->word, elf->word);
        uint64_t alignment = view_number(entry, elf->word == 8 ? 48 : 28, elf->word);
        if (view_u32(entry, 0) == LOAD && offset <= offset_add(end, alignment))
            end = offset_max(end, offset_add(offset, view_number(entry, 4 * elf->word, elf->word)));
    }
    return end;
}

static struct section elf_section_of(struct view entry, size_t word) {
    uint32_t type = view_u32(entry, 4);
    uint64_t size = view_number(entry, 8 + 3 * word, word);
    return (struct section){
        .type = type,
        .is_code = (view_number(entry, 8, word) & ELF_SECTION_EXECUTES) != 0,
        .address = view_number(entry, 8 + word, word),
        .offset = view_number(entry, 8 + 2 * word, word),
        .size = type == 0 || type == ELF_SECTION_NO_BYTES ? 0 : size,
        .memory_size = size,
        .link = view_u32(entry, 8 + 4 * word),
        .info = view_u32(entry, 12 + 4 * word),
    };
}

bool elf_read_sections(struct arena *arena, struct region file, const struct elf *elf,
                       struct sections *sections, struct error *error) {
    struct elf_table table = elf->sections;
    *sections = (struct sections){0};
    if (!table.offset)
        return true;
    if (table.entry_size != 16 + 6 * elf->word)
        return FAIL(error, "damaged: its section table has entries of the wrong size");
    struct section first = elf_section_of(elf_table_entry(file, table, 0), elf->word);
    uint32_t names_index = elf->names_index == ELF_EXTENDED ? first.link : elf->names_index;
    if (!table.count)
        table.count = first.memory_size;
    if (table.count > SECTION_LIMIT)
        return FAIL(error, "damaged: it claims more than %d sections", SECTION_LIMIT);

    struct {
        uint32_t *items;
        size_t count, capacity;
    } name_offsets = {0};
    sections->end = offset_max(elf_table_end(table), offset_add(table.offset, table.entry_size));
    for (uint64_t i = 0; i < table.count; i++) {
        struct view entry = elf_table_entry(file, table, i);
        if (entry.size < table.entry_size)
            return FAIL(error, "damaged: it ends before its section table does");
        struct section section = elf_section_of(entry, elf->word);
        *PUSH(arena, &name_offsets) = view_u32(entry, 0);
        *PUSH(arena, sections) = section;
        if (section.size)
            sections->end = offset_max(sections->end, offset_add(section.offset, section.size));
    }
    if (!names_index)
        return true;
    if (names_index >= sections->count || sections->items[names_index].type != ELF_SECTION_STRINGS)
        return FAIL(error, "damaged: its section names are missing");

    struct region names = section_region(file, &sections->items[names_index]);
    sections->named = names.size > 0;
    for (size_t i = 0; i < name_offsets.count && sections->named; i++) {
        struct section *section = &sections->items[i];
        struct view name = region_view(names, name_offsets.items[i], sizeof section->name);
        if (!name.size)
            return FAIL(error, "damaged: the name of section %zu is missing", i);
        section_set_name(section, view_string(name, 0));
    }
    return true;
}

static struct elf_symbols elf_table_of_type(struct region file, const struct elf *elf,
                                            const struct sections *sections, uint32_t type) {
    struct elf_symbols symbols = {.word = elf->word};
    for (size_t i = 0; i < sections->count && !symbols.count; i++) {
        const struct section *section = &sections->items[i];
        if (section->type != type || section->link >= sections->count)
            continue;
        symbols.table = section_region(file, section);
        symbols.names = section_region(file, &sections->items[section->link]);
        if (symbols.names.size && region_reaches(symbols.table, symbols.table.size))
            symbols.count = symbols.table.size / (8 + 2 * elf->word);
        symbols.are_lost = section->size && !symbols.count && region_is_stream(file);
        symbols.local_count = offset_min(section->info, symbols.count);
    }
    return symbols;
}

struct elf_symbols elf_symbols_of(struct region file, const struct elf *elf,
                                  const struct sections *sections) {
    return elf_table_of_type(file, elf, sections, ELF_SECTION_SYMBOLS);
}

bool elf_imports(struct region file, const struct elf *elf, const struct sections *sections,
                 const char *prefix) {
    enum { ELF_SECTION_DYNAMIC_SYMBOLS = 11 };
    struct elf_symbols symbols =
        elf_table_of_type(file, elf, sections, ELF_SECTION_DYNAMIC_SYMBOLS);
    if (!symbols.count)
        symbols = elf_symbols_of(file, elf, sections);
    for (uint64_t i = symbols.local_count; i < symbols.count; i++) {
        struct elf_symbol symbol = elf_symbol_at(&symbols, i);
        struct span name = symbol.section ? span_of("") : elf_symbol_name(&symbols, symbol.name);
        if (span_take_prefix(&name, prefix))
            return true;
    }
    return false;
}

struct elf_symbol elf_symbol_at(const struct elf_symbols *symbols, uint64_t index) {
    /* Viewing a batch lets a walk through a large table take few reads. */
    enum { BATCH = 2048 };
    size_t size = 8 + 2 * symbols->word, details = symbols->word == 8 ? 4 : 12;
    struct view batch = region_view(symbols->table, index / BATCH * BATCH * size, BATCH * size);
    struct view entry = view_slice(batch, index % BATCH * size, size);
    return (struct elf_symbol){
        .name = view_u32(entry, 0),
        .type = view_u8(entry, details) & 0xF,
        .other = view_u8(entry, details + 1),
        .section = view_u16(entry, details + 2),
        .value = view_number(entry, symbols->word, symbols->word),
    };
}

struct span elf_symbol_name(const struct elf_symbols *symbols, uint32_t name) {
    return view_string(region_view(symbols->names, name, ELF_LONGEST_NAME), 0);
}
