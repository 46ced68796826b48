/* Finds device code anywhere in a file, in one pass from front to back. */
#ifndef ARCHPOLICY_BINARY_FORMAT_FATBIN_SEARCH_H
#define ARCHPOLICY_BINARY_FORMAT_FATBIN_SEARCH_H

#include "binary/format/image_contents.h"
#include "binary/format/image_identity.h"

enum { SHAPE_LIMIT = 1024, FATBIN_LIMIT = 250000 };

struct scan_options {
    bool thorough;         /* look into every fatbin, not only where that can change a verdict */
    bool kernels;          /* look into every image, and tell real kernels from stubs */
    bool all_kernel_names; /* keep every kernel's name, and not only the faulty ones' */
    bool sizes;            /* record each source's size, and estimate sizes in a wheel */
    bool compilers;        /* keep the files that are compilers, with their versions */
};

/* The record through which the runtime registers a fatbin (fatbinary_section.h in the toolkit). */
enum { WRAPPER_SIZE = 24 };
#define WRAPPER_MAGIC "\xB1\x43\x62\x46"
struct wrapper {
    uint64_t offset, fatbin_address;
    bool is_link;
};

/* What lasts from file to file. Starts as {.arena = arena}; end it with scanner_close. */
struct scanner {
    struct arena *arena; /* for shapes */
    struct scan_options options;
    struct image_loader loader;
    struct packer *packer;
    struct {
        const struct shape **items;
        size_t count, capacity;
    } shapes;
    uint64_t bytes_found;
};

/* What is known of the fatbins of one artifact. Starts as {.scanner = ..., .arena = ...}. */
struct scan {
    struct scanner *scanner;
    struct arena *arena;
    /* A role here is a guess from the fatbin alone, for the host file's reader to correct. */
    struct fatbins fatbins;
    /* The wrappers found so far. A stream records all that it passes, since the section table that
     * says where they are comes too late. */
    struct {
        struct wrapper *items;
        size_t count, capacity;
    } wrappers;
    /* Of the file, if it is a compiler. The search fills in the version. */
    struct shipped_compiler compiler;

    /* The rest is private. */
    struct fatbin_entries entries;
    struct {
        struct scan_kind *items;
        size_t count, capacity;
    } kinds;
    struct toolkit_cache toolkits;
    size_t kinds_with_kernels, false_cubins;
    uint64_t run; /* counts the stretches of fatbins that lie together */
};

void scanner_close(struct scanner *scanner);

/* The scanner's shared copy of `shape`; NULL past SHAPE_LIMIT. */
const struct shape *scanner_shape(struct scanner *scanner, const struct shape *shape);

/* Adds the wrapper that begins at `offset`, if one does. */
void scan_wrapper(struct scan *scan, struct region file, uint64_t offset);

/* Adds all device code that begins between `*position` and `until`, and moves `*position` past
 * it. */
bool scan_range(struct scan *scan, struct region file, uint64_t *position, uint64_t until,
                struct error *error);

/* Each reads a file that is nothing but fatbins, one cubin, or one PTX text. */
bool scan_bare_fatbins(struct scan *scan, struct region file, struct error *error);
bool scan_bare_cubin(struct scan *scan, struct region file, struct error *error);
bool scan_bare_ptx(struct scan *scan, struct region file, struct error *error);

#endif
