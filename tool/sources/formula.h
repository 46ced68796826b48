/* The value of a condition for one target. What the build may define is not guessed: it stays
 * unknown, and the value is then a code for the part of the condition that is left. */
#ifndef ARCHPOLICY_SOURCES_FORMULA_H
#define ARCHPOLICY_SOURCES_FORMULA_H

#include "model/hardware/image.h"
#include "sources/lexeme.h"

/* In postfix order. */
struct formula {
    struct formula_step *items;
    size_t count, capacity;
    struct formula_term *stack; /* room to evaluate it */
};

enum { TRUTH_NO, TRUTH_YES }; /* every other value is such a code */

struct formula_result {
    uint64_t truth;
    bool is_number;      /* the target's own number, and no comparison of it */
    bool tests_family;   /* it reads __CUDA_ARCH_FAMILY_SPECIFIC__ */
    struct span unknown; /* a name that the target's number depends on or is set against */
};

/* `lexemes` have their macros expanded. False if they are no expression. */
bool formula_parse(struct arena *arena, const struct lexemes *lexemes, struct formula *formula);
/* `toolkit` is a version, or 0 for the newest. */
struct formula_result formula_evaluate(const struct formula *formula, struct image target,
                                       int toolkit);
/* A code for two truths together; neither TRUTH_NO nor TRUTH_YES. */
uint64_t truth_combine(uint64_t a, uint64_t b);

#endif
