#include "binary/format/cubin.h"
#include "binary/format/cubin_limits.h"
#include "binary/format/kernel_readers.h"
#include "binary/format/machine_code.h"

enum { SECTION_RELOCATIONS_WITH_ADDEND = 4, SECTION_RELOCATIONS = 9 };
/* A stub makes few calls, and this also ends a recursion. */
enum { CUBIN_CALLS_FOLLOWED = 16 };

struct cubin_code {
    struct region file;
    struct sections sections;
    struct elf_symbols symbols;
    struct view names, call_graph;
    int number;
    bool is_debug;
    int calls_left;
};

static struct view cubin_section_bytes(const struct cubin_code *cubin,
                                       const struct section *section) {
    struct region bytes = section_region(cubin->file, section);
    return region_view(bytes, 0, bytes.size);
}

static struct conduct function_conduct(struct cubin_code *cubin, uint32_t index);

static void add_callee(struct cubin_code *cubin, uint32_t index, struct conduct *conduct) {
    struct elf_symbol symbol = elf_symbol_at(&cubin->symbols, index);
    struct conduct callee = {.is_unclear = true};
    if (!conduct_of_runtime_call(view_string(cubin->names, symbol.name), &callee) &&
        cubin->calls_left-- > 0)
        callee = function_conduct(cubin, index);
    conduct_add(conduct, callee);
}

/* .nv.callgraph is pairs of a caller and its callee. A pair that begins with 0 starts a part, and
 * only the first part is about direct calls. */
static size_t follow_call_graph(struct cubin_code *cubin, uint32_t caller,
                                struct conduct *conduct) {
    size_t callees = 0, part = 0;
    for (size_t at = 0; at + 8 <= cubin->call_graph.size; at += 8) {
        uint32_t from = view_u32(cubin->call_graph, at);
        part += from == 0;
        if (from != caller)
            continue;
        callees++;
        if (part <= 1)
            add_callee(cubin, view_u32(cubin->call_graph, at + 4), conduct);
        else
            conduct->is_unclear = true;
    }
    return callees;
}

/* Older cubins have no call graph, but a relocation for each call. */
static size_t follow_relocations(struct cubin_code *cubin, uint32_t section,
                                 struct conduct *conduct) {
    size_t callees = 0;
    for (size_t i = 0; i < cubin->sections.count; i++) {
        const struct section *table = &cubin->sections.items[i];
        size_t size = table->type == SECTION_RELOCATIONS_WITH_ADDEND ? 24 : 16;
        if (table->info != section || (size == 16 && table->type != SECTION_RELOCATIONS))
            continue;
        struct view rows = cubin_section_bytes(cubin, table);
        for (size_t at = 0; at + size <= rows.size && !conduct->works; at += size) {
            uint32_t index = view_u32(rows, at + 12);
            struct elf_symbol symbol = elf_symbol_at(&cubin->symbols, index);
            if (symbol.type == ELF_SYMBOL_FUNCTION && symbol.section != section) {
                add_callee(cubin, index, conduct);
                callees++;
            }
        }
    }
    return callees;
}

static struct conduct function_conduct(struct cubin_code *cubin, uint32_t index) {
    uint16_t section = elf_symbol_at(&cubin->symbols, index).section;
    if (!section || section >= cubin->sections.count)
        return (struct conduct){.is_unclear = true};
    struct view code = cubin_section_bytes(cubin, &cubin->sections.items[section]);
    struct conduct conduct = machine_code_conduct(code, cubin->number, cubin->is_debug);
    if (conduct.works)
        return conduct;
    size_t callees = follow_call_graph(cubin, index, &conduct);
    if (!callees && (conduct.calls || !cubin->call_graph.size))
        callees = follow_relocations(cubin, section, &conduct);
    conduct.is_unclear |= conduct.calls && !callees;
    return conduct;
}

bool cubin_list_kernels(struct arena *arena, struct view image, int target_number,
                        struct kernel_bodies *kernels, struct error *error) {
    struct source source;
    struct elf elf;
    struct cubin_code cubin = {.file = source_of_memory(&source, image), .number = target_number};
    if (!cubin_read_sections(arena, cubin.file, &elf, &cubin.sections, error))
        return false;
    /* Relocatable cubins have sections of NVIDIA's own types, with a size and no bytes. */
    for (size_t i = 0; i < cubin.sections.count; i++) {
        const struct section *section = &cubin.sections.items[i];
        if (section->is_code && offset_add(section->offset, section->size) > image.size)
            return FAIL(error, "damaged: a cubin's code ends outside it");
    }
    cubin.symbols = elf_symbols_of(cubin.file, &elf, &cubin.sections);
    cubin.names = view_slice(image, cubin.symbols.names.start, cubin.symbols.names.size);
    cubin.call_graph = cubin_section_bytes(&cubin, sections_find(&cubin.sections, ".nv.callgraph"));
    cubin.is_debug = sections_find(&cubin.sections, ".nv_debug_info_reg_sass") != NULL &&
                     sections_find(&cubin.sections, ".debug_info") != NULL;
    const struct kernel_block *blocks =
        cubin_blocks(arena, cubin.file, &cubin.sections, &cubin.symbols, target_number);
    for (uint32_t i = 0; i < cubin.symbols.count; i++) {
        struct elf_symbol symbol = elf_symbol_at(&cubin.symbols, i);
        if (!cubin_symbol_is_kernel(symbol))
            continue;
        cubin.calls_left = CUBIN_CALLS_FOLLOWED;
        *PUSH(arena, kernels) = (struct kernel_body){
            view_string(view_slice(cubin.names, symbol.name, LONGEST_KERNEL_NAME), 0),
            state_of_conduct(function_conduct(&cubin, i)),
            symbol.section < cubin.sections.count ? cubin.sections.items[symbol.section].size : 0,
            /* A link gives a kernel the registers of all that it calls. */
            elf.relocatable || !blocks[i].state ? (struct kernel_block){.state = BLOCK_UNKNOWN}
                                                : blocks[i]};
    }
    return true;
}
