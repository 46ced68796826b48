/* Evaluates a condition for one target. A macro that the build may define is not guessed. The truth
 * of `__CUDA_ARCH__ >= 800 && USE_X` is TRUTH_NO for sm_75. For sm_80 it is a hash of the part that
 * is still unknown, USE_X. Two targets with the same hash take the same branch. */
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

enum { TRUTH_NO, TRUTH_YES }; /* every other value is such a hash */

struct formula_result {
    uint64_t truth;
    bool is_number;      /* the value is the target's number, and not a comparison */
    bool tests_family;   /* it reads __CUDA_ARCH_FAMILY_SPECIFIC__ */
    struct span unknown; /* an unknown name that is combined or compared with the target */
};

/* `lexemes` have their macros expanded. False if they are no expression. */
bool formula_parse(struct arena *arena, const struct lexemes *lexemes, struct formula *formula);
/* `toolkit` is a version, or 0 for the newest. */
struct formula_result formula_evaluate(const struct formula *formula, struct image target,
                                       int toolkit);
/* A hash of two truths, which is neither TRUTH_NO nor TRUTH_YES. */
uint64_t truth_combine(uint64_t a, uint64_t b);

#endif
