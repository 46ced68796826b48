#include "binary/format/cubin_limits.h"

#include <string.h>

enum { MOST_THREADS = 1024 };
enum { INFO_MAX_THREADS = 0x05, INFO_REQUIRED_THREADS = 0x10, INFO_REGISTERS = 0x2f };

/* Takes the next record of an .nv.info section. It has a format byte, an attribute byte and a
 * 16-bit value. In format 4, that value is the number of bytes that follow. */
static bool info_take(struct view *rest, int *attribute, struct view *value) {
    if (rest->size < 4)
        return false;
    size_t length = view_u8(*rest, 0) == 4 ? view_u16(*rest, 2) : 0;
    *attribute = view_u8(*rest, 1);
    *value = view_slice(*rest, 4, length);
    *rest = view_slice(*rest, 4 + length, UINT64_MAX);
    return true;
}

/* The threads that a kernel's source declares, or 0. */
static int launch_bound_of(struct view info) {
    struct view value;
    for (int attribute; info_take(&info, &attribute, &value);)
        if (attribute == INFO_MAX_THREADS || attribute == INFO_REQUIRED_THREADS)
            return (int)offset_min(
                (uint64_t)view_u16(value, 0) * view_u16(value, 4) * view_u16(value, 8), UINT16_MAX);
    return 0;
}

/* As the toolkit's cuda_occupancy.h has it: a warp takes registers in units of 256, and a block's
 * warps are counted in fours. */
static int threads_that_fit(int registers, int target_number) {
    enum { WARP = 32, UNIT = 256, PARTITIONS = 4 };
    int of_block =
        target_number == 32 || target_number == 53 || target_number == 62 ? 32768 : 65536;
    int of_warp = (registers * WARP + UNIT - 1) / UNIT * UNIT;
    int threads = of_block / of_warp / PARTITIONS * PARTITIONS * WARP;
    return threads < MOST_THREADS ? threads : MOST_THREADS;
}

const struct kernel_block *cubin_blocks(struct arena *arena, struct region file,
                                        const struct sections *sections,
                                        const struct elf_symbols *symbols, int target_number) {
    /* Each function has a section .nv.info.NAME, which points at that of its code. */
    int *bounds = arena_allocate(arena, sections->count, sizeof *bounds);
    for (size_t i = 0; i < sections->count; i++)
        if (sections->items[i].info < sections->count &&
            !strncmp(sections->items[i].name, ".nv.info.", strlen(".nv.info.")))
            bounds[sections->items[i].info] =
                launch_bound_of(section_view(file, &sections->items[i]));
    struct kernel_block *blocks = arena_allocate(arena, (size_t)symbols->count, sizeof *blocks);
    struct view info = section_view(file, sections_find(sections, ".nv.info")), value;
    for (int attribute; info_take(&info, &attribute, &value);) {
        uint32_t symbol = view_u32(value, 0), registers = view_u32(value, 4);
        if (attribute != INFO_REGISTERS || symbol >= symbols->count || !registers ||
            registers > UINT8_MAX)
            continue;
        uint16_t code = elf_symbol_at(symbols, symbol).section;
        int bound = code < sections->count ? bounds[code] : 0;
        int threads = threads_that_fit((int)registers, target_number);
        threads = bound && bound < threads ? bound : threads;
        blocks[symbol] = (struct kernel_block){(char)(threads == MOST_THREADS ? BLOCK_FULL
                                                      : bound                 ? BLOCK_BOUND
                                                                              : BLOCK_SMALL),
                                               (uint8_t)registers, (uint16_t)threads};
    }
    return blocks;
}
