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

static struct behaviour function_behaviour(struct cubin_code *cubin, uint32_t index);

static void add_callee(struct cubin_code *cubin, uint32_t index, struct behaviour *behaviour) {
    struct elf_symbol symbol = elf_symbol_at(&cubin->symbols, index);
    struct behaviour callee = {.is_unclear = true};
    if (!behaviour_of_runtime_call(view_string(cubin->names, symbol.name), &callee) &&
        cubin->calls_left-- > 0)
        callee = function_behaviour(cubin, index);
    behaviour_add(behaviour, callee);
}

/* .nv.callgraph is pairs of a caller and its callee. A pair that begins with 0 starts a part, and
 * only the first part is about direct calls. */
static size_t follow_call_graph(struct cubin_code *cubin, uint32_t caller,
                                struct behaviour *behaviour) {
    size_t callees = 0, part = 0;
    for (size_t at = 0; at + 8 <= cubin->call_graph.size; at += 8) {
        uint32_t from = view_u32(cubin->call_graph, at);
        part += from == 0;
        if (from != caller)
            continue;
        callees++;
        if (part <= 1)
            add_callee(cubin, view_u32(cubin->call_graph, at + 4), behaviour);
        else
            behaviour->is_unclear = true;
    }
    return callees;
}

/* Older cubins have no call graph, but a relocation for each call. */
static size_t follow_relocations(struct cubin_code *cubin, uint32_t section,
                                 struct behaviour *behaviour) {
    size_t callees = 0;
    for (size_t i = 0; i < cubin->sections.count; i++) {
        const struct section *table = &cubin->sections.items[i];
        size_t size = table->type == SECTION_RELOCATIONS_WITH_ADDEND ? 24 : 16;
        if (table->info != section || (size == 16 && table->type != SECTION_RELOCATIONS))
            continue;
        struct view rows = section_view(cubin->file, table);
        for (size_t at = 0; at + size <= rows.size && !behaviour->does_work; at += size) {
            uint32_t index = view_u32(rows, at + 12);
            struct elf_symbol symbol = elf_symbol_at(&cubin->symbols, index);
            if (symbol.type == ELF_SYMBOL_FUNCTION && symbol.section != section) {
                add_callee(cubin, index, behaviour);
                callees++;
            }
        }
    }
    return callees;
}

static struct behaviour function_behaviour(struct cubin_code *cubin, uint32_t index) {
    uint16_t section = elf_symbol_at(&cubin->symbols, index).section;
    if (!section || section >= cubin->sections.count)
        return (struct behaviour){.is_unclear = true};
    struct view code = section_view(cubin->file, &cubin->sections.items[section]);
    struct behaviour behaviour = machine_code_behaviour(code, cubin->number, cubin->is_debug);
    if (behaviour.does_work)
        return behaviour;
    size_t callees = follow_call_graph(cubin, index, &behaviour);
    if (!callees && (behaviour.calls || !cubin->call_graph.size))
        callees = follow_relocations(cubin, section, &behaviour);
    behaviour.is_unclear |= behaviour.calls && !callees;
    return behaviour;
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
    cubin.call_graph = section_view(cubin.file, sections_find(&cubin.sections, ".nv.callgraph"));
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
            state_of_behaviour(function_behaviour(&cubin, i)),
            symbol.section < cubin.sections.count ? cubin.sections.items[symbol.section].size : 0,
            /* A link gives a kernel the registers of all that it calls. */
            elf.relocatable || !blocks[i].state ? (struct kernel_block){.state = BLOCK_UNKNOWN}
                                                : blocks[i]};
    }
    return true;
}
