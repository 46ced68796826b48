/* The fatbin container. NVIDIA does not document it; this is the layout of CUDA 11 to 13. */
#ifndef ARCHPOLICY_BINARY_FORMAT_FATBIN_H
#define ARCHPOLICY_BINARY_FORMAT_FATBIN_H

#include "binary/format/byte_source.h"
#include "model/hardware/instruction.h"

#define FATBIN_MAGIC "\x50\xED\x55\xBA"

enum { FATBIN_HEADER_SIZE = 16, FATBIN_ENTRY_LIMIT = 65536 };

/* How an entry is compressed. */
enum packing { PACKING_NONE, PACKING_LZ4, PACKING_ZSTD, PACKING_OTHER };

struct fatbin_entry {
    bool is_known; /* if not, `image` means nothing */
    struct image image;
    int version;            /* major * 100 + minor: of the PTX ISA, or 100 + the cubin's ABI */
    int toolkit;            /* that a cubin names, or 0 */
    bool is_taken_on_trust; /* PTX whose text could not be read, so only the header tells */
    bool relocatable;       /* the header shows it; a cubin's never does */
    bool is_tile_ir;        /* which `image` calls PTX */
    /* The target in its header, if its PTX text is for fewer GPUs; else the number is 0. */
    struct image false_label;
    /* An instruction of its PTX that the target lacks; only --kernels looks. */
    const struct instruction *refused;
    /* Its PTX calls cudaDeviceSynchronize; only --kernels looks. */
    bool synchronizes;
    enum packing packing;
    uint64_t size;        /* with its header */
    uint64_t packed_size; /* in a wheel, if that was asked for */
    uint64_t payload_offset, payload_size, unpacked_size;
    /* Under --concat, images share a payload: where this one begins once that is unpacked, and
     * the size of the whole. Otherwise 0. */
    uint64_t unpacked_offset, shared_size;
};

struct fatbin_entries {
    struct fatbin_entry *items;
    size_t count, capacity;
};

/* Whether a fatbin begins here. The magic number alone also occurs in code that handles fatbins. */
bool fatbin_begins(struct region file, uint64_t offset);

/* A stream keeps the whole of a fatbin up to this size. */
enum { FATBIN_KEPT_LIMIT = 16 * 1024 * 1024 };

/* The size, with its header, of the fatbin that begins at `offset`. */
uint64_t fatbin_size(struct region file, uint64_t offset);

/* Called for each entry while a stream still has its payload. */
typedef bool (*entry_visitor)(void *context, struct fatbin_entry *entry, struct error *error);

/* Reads the headers of that fatbin, replacing the content of `entries`. */
bool fatbin_read(struct arena *arena, struct region file, uint64_t offset,
                 struct fatbin_entries *entries, entry_visitor visit, void *context,
                 struct error *error);

#endif
