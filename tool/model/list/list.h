/* Architecture lists as text, in each dialect. */
#ifndef ARCHPOLICY_MODEL_LIST_LIST_H
#define ARCHPOLICY_MODEL_LIST_LIST_H

#include "base/error.h"
#include "model/hardware/image.h"

enum dialect {
    DIALECT_CMAKE,
    DIALECT_TORCH,
    DIALECT_NVCC,
    DIALECT_IMAGES,
    DIALECT_BAZEL,
    DIALECT_SPACK,
    DIALECT_COUNT
};

/* A word that stands for images which the text does not name. */
enum keyword { KEYWORD_NONE, KEYWORD_ALL, KEYWORD_ALL_MAJOR, KEYWORD_NATIVE, KEYWORD_OFF };

enum syntax {
    SYNTAX_VALID,
    SYNTAX_DISPUTED,   /* only some of the dialect's tools take it; `images` are valid */
    SYNTAX_MISSPELLED, /* refused; `images` and `keyword` are what was meant */
    SYNTAX_UNREADABLE, /* refused, and the meaning is not clear */
};

/* Cubins that nvcc builds from another target's PTX: arch=compute_80,code=sm_89. */
struct cross_built_cubins {
    size_t count;
    struct {
        struct image cubin, source;
    } items[64]; /* more than any toolkit has targets */
};

/* Several -arch flags, of which nvcc uses the last. */
struct repeated_arch {
    const char *ignored;    /* "-arch=sm_75 and -arch=sm_86" */
    struct image_set meant; /* what the flags would build if each counted; empty if unknown */
};

struct list {
    enum dialect dialect;
    enum syntax syntax;
    const char *problem; /* unless SYNTAX_VALID */
    enum keyword keyword;
    struct image_set images;
    struct image_set bare;    /* cmake: targets written with neither -real nor -virtual */
    struct image_set sources; /* nvcc: the PTX named by arch=, which the toolkit must have too */
    struct cross_built_cubins cross_built;
    const struct repeated_arch *repeated_arch; /* or NULL */
};

/* The target that the sources are compiled for to make `image`; as a rule, its own. */
struct image list_source_of(const struct list *list, struct image image);

const char *dialect_name(enum dialect dialect);
bool dialect_parse(struct span name, enum dialect *dialect);
enum dialect dialect_detect(struct span text);
const char *keyword_name(enum keyword keyword);

/* Takes any bytes, in linear time. In the nvcc dialect, other flags are passed over. */
void list_parse(struct arena *arena, struct span text, enum dialect dialect, struct list *list);

/* Writes `images` in a dialect, or fails where that would change them. `bare` may be NULL; it
 * holds the targets to write as `86` where CMake would otherwise get `86-real;86-virtual`. */
bool list_print(struct arena *arena, const struct image_set *images, enum dialect dialect,
                const struct image_set *bare, const char **text, struct error *error);

/* The same without the refusal: what the dialect cannot express comes out changed. */
const char *list_spell(struct arena *arena, const struct image_set *images, enum dialect dialect,
                       const struct image_set *bare);

/* nvcc's flags, with each cubin compiled from the list's own source for it. */
const char *list_spell_flags(struct arena *arena, const struct list *list);
/* "80;90a;120": each target once, whatever is built for it. */
const char *list_spell_numbers(struct arena *arena, const struct image_set *images);
/* clang's flags. Every PTX must have its cubin among `images`. */
const char *list_spell_for_clang(struct arena *arena, const struct image_set *images);

/* False if no version of the dialect's own tool takes the target. */
bool dialect_has_target(enum dialect dialect, struct image target);
/* Why torch.utils.cpp_extension refuses a target, to follow its name; NULL if it takes it. */
const char *torch_refusal(struct image target);

/* Adds the images that a dialect cannot leave out, such as the cubin that goes with +PTX. */
void dialect_complete(enum dialect dialect, struct image_set *images);

#endif
