/* What CMake will compile for a target: its CUDA sources, and their flags. */
#ifndef ARCHPOLICY_CONFIGURE_USAGE_H
#define ARCHPOLICY_CONFIGURE_USAGE_H

#include "commands/given_flags.h"
#include "configure/expression.h"

struct library_use {
    const struct record *library;
    bool is_certain; /* or it depends on an expression that only CMake can evaluate */
};

struct library_uses {
    struct library_use *items;
    size_t count, capacity;
};

struct cuda_source {
    const char *path;
    const struct record *record; /* NULL if it has no properties */
};

struct cuda_sources {
    struct cuda_source *items;
    size_t count, capacity;
};

/* Starts as {0}. Flags may be added to a copy, as long as none are added to the original. */
struct source_flags {
    struct given_flags given;
    struct strings origins; /* the variables and properties whose flags name targets */
    bool is_uncertain;      /* an unevaluated generator expression may add such a flag */
};

/* The libraries that the target links, directly or through others. */
struct library_uses usage_libraries(struct arena *arena, const struct expression_scope *scope,
                                    const struct record *target);
/* Its own, and those that its libraries pass on. */
struct cuda_sources usage_sources(struct arena *arena, const struct expression_scope *scope,
                                  const struct record *target);

/* The flags that every CUDA source of a directory gets. */
struct source_flags usage_directory_flags(struct arena *arena, const struct expression_scope *scope,
                                          const struct record *directory);
/* The same for a target. */
struct source_flags usage_target_flags(struct arena *arena, const struct expression_scope *scope,
                                       const struct record *target);
/* Adds the COMPILE_FLAGS and COMPILE_OPTIONS of a target or a source. */
void usage_add_own_flags(struct arena *arena, const struct expression_scope *scope,
                         const struct record *owner, struct source_flags *flags);
/* FindCUDA runs nvcc from a script for each object, and takes no notice of any of the above. */
struct source_flags usage_findcuda_flags(struct arena *arena, const struct expression_scope *scope,
                                         const struct record *object);

#endif
