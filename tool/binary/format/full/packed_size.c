#include "binary/format/full/packed_size.h"

#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum { PACKING_SAMPLE = 32 * 1024, PACKING_HISTORY = 32 * 1024, PACKING_RAW_DEFLATE = -15 };
/* Deflating is ten times slower than inflating. So after PACKING_EXACT_BYTES, only one piece in
 * PACKING_STRIDE is deflated. */
enum { PACKING_EXACT_BYTES = 8 * 1024 * 1024, PACKING_STRIDE = 24 };

struct packer {
    z_stream zlib;
    uint64_t fed, pieces;
    double last_ratio[IMAGE_LTO + 1][PACKING_OTHER + 1];
    unsigned char output[2 * PACKING_SAMPLE];
};

static uint64_t packer_feed(struct packer *packer, struct view bytes) {
    packer->zlib.next_in = bytes.data;
    packer->zlib.avail_in = (uInt)bytes.size;
    packer->zlib.next_out = packer->output;
    packer->zlib.avail_out = sizeof packer->output;
    deflate(&packer->zlib, Z_BLOCK);
    packer->fed += bytes.size;
    return sizeof packer->output - packer->zlib.avail_out;
}

bool packed_size_estimate(struct packer **state, struct region file, struct fatbin_entry *entry,
                          struct error *error) {
    if (!*state && (*state = calloc(1, sizeof **state)) &&
        deflateInit2(&(*state)->zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, PACKING_RAW_DEFLATE, 8,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        free(*state);
        *state = NULL;
    }
    struct packer *packer = *state;
    if (!packer)
        return FAIL(error, "out of memory");
    struct region payload = region_slice(file, entry->payload_offset, entry->payload_size);
    double *last = &packer->last_ratio[entry->image.kind][entry->packing];
    uint64_t taken = 0, given = 0;
    for (uint64_t at = 0; at < payload.size; at += PACKING_SAMPLE) {
        bool is_sampling = packer->fed > PACKING_EXACT_BYTES;
        /* Stop here, so that a stream still has the image's start when its kernels are read. */
        if (at > FATBIN_KEPT_LIMIT - PACKING_SAMPLE)
            break;
        if (is_sampling && packer->pieces++ % PACKING_STRIDE && *last > 0)
            continue;
        struct view history = region_view(payload, at - offset_min(at, PACKING_HISTORY),
                                          offset_min(at, PACKING_HISTORY));
        if (is_sampling && history.size)
            deflateSetDictionary(&packer->zlib, history.data, (uInt)history.size);
        struct view piece = region_view(payload, at, PACKING_SAMPLE);
        given += packer_feed(packer, piece);
        taken += piece.size;
    }
    /* An image too small to be sampled packs like those of its kind before it. */
    double ratio = taken ? (double)given / (double)taken : *last;
    *last = *last > 0 ? *last * 0.75 + ratio * 0.25 : ratio;
    entry->packed_size =
        (uint64_t)(ratio * (double)(entry->shared_size ? entry->size : entry->payload_size));
    return true;
}

void packer_free(struct packer *packer) {
    if (packer)
        deflateEnd(&packer->zlib);
    free(packer);
}
