#include "lint/judge/effects.h"

#include "settings/config.h"

#define UNDER_LISTS " under 'lists' in " CONFIG_NAME

/* Of several doubts about one check, the first row gives the reason. */
static const struct {
    enum doubt doubt;
    enum check check; /* CHECK_COUNT for all */
    const char *why_not;
} omitted[] = {
    {DOUBT_REPLACED, CHECK_COUNT, "it is replaced before anything uses it"},
    {DOUBT_OVERRIDDEN, CHECK_COUNT, "it rests on a default that the files which run it override"},
    {DOUBT_USE, CHECK_COUNT, "lint cannot follow it to a build"},
    {DOUBT_DIALECT, CHECK_SYNTAX, "the project's own code reads it"},
    {DOUBT_FILTER, CHECK_COVERAGE, "a filter that lint cannot decide picks its entries"},
    {DOUBT_PIECES, CHECK_COVERAGE, "conditions that lint cannot decide put it together"},
    {DOUBT_PART, CHECK_COVERAGE, "only a part of it is known"},
    {DOUBT_PTX, CHECK_COVERAGE, "only the project knows which entries get PTX"},
};

static const struct {
    enum doubt doubt;
    bool lowers_all;
    struct rule_set lowers;
    const char *guess;
} lowered[] = {
    {DOUBT_FRAGMENT, .lowers = {{[RULE_UNSUPPORTED_ARCH] = true}},
     "code that lint cannot follow may leave the target out"},
    {DOUBT_CALL, .lowers = {{[RULE_SYNTAX] = true, [RULE_NATIVE_IN_CI] = true}},
     "a part of that build is not followed, and may change the list"},
    {DOUBT_JETSON,
     .lowers = {{[RULE_UNCOVERED_GPU] = true,
                 [RULE_NO_PTX] = true,
                 [RULE_GAP] = true,
                 [RULE_JIT_ONLY] = true,
                 [RULE_NEWER_GPU] = true}},
     "its path or its image suggests a Jetson build; give its GPUs" UNDER_LISTS},
    {DOUBT_TEST, true, .guess = "its path suggests a test; if it ships, name the path" UNDER_LISTS},
    {DOUBT_DEMO,
     .lowers = {{[RULE_UNCOVERED_GPU] = true,
                 [RULE_NO_PTX] = true,
                 [RULE_GAP] = true,
                 [RULE_SET_AFTER_PROJECT] = true}},
     "its path suggests a test, a demo or another project; if it ships, name the path" UNDER_LISTS},
};

struct omissions omit_everything(const char *reason) {
    return (struct omissions){{reason, reason, reason}};
}

struct omissions doubts_omit(doubt_set doubts) {
    struct omissions omissions = {{NULL}};
    for (size_t i = 0; i < COUNT_OF(omitted); i++) {
        if (!(doubts & omitted[i].doubt))
            continue;
        if (omitted[i].check == CHECK_COUNT)
            return omit_everything(omitted[i].why_not);
        if (!omissions.why_not[omitted[i].check])
            omissions.why_not[omitted[i].check] = omitted[i].why_not;
    }
    return omissions;
}

const char *doubts_guess(doubt_set doubts, enum rule rule) {
    for (size_t i = 0; i < COUNT_OF(lowered); i++)
        if (doubts & lowered[i].doubt && (lowered[i].lowers_all || lowered[i].lowers.has[rule]))
            return lowered[i].guess;
    return NULL;
}

void doubts_apply(doubt_set doubts, struct list_context *context) {
    context->extent = doubts & (DOUBT_USE | DOUBT_PART | DOUBT_PIECES | DOUBT_FILTER) ? EXTENT_PART
                      : doubts & DOUBT_PTX ? EXTENT_TARGETS
                                           : EXTENT_WHOLE;
    bool *inapplicable = context->inapplicable.has;
    inapplicable[RULE_SYNTAX] |= (doubts & DOUBT_DIALECT) != 0;
    inapplicable[RULE_CONFLICT] |= (doubts & (DOUBT_PTX | DOUBT_USE | DOUBT_PIECES)) != 0;
    inapplicable[RULE_UNSUPPORTED_ARCH] |= (doubts & DOUBT_USE) != 0;
    inapplicable[RULE_REPEATED_ARCH] |= (doubts & (DOUBT_USE | DOUBT_PIECES)) != 0;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        context->guesses[rule] = doubts_guess(doubts, (enum rule)rule);
}
