/* How sure lint is. A condition, a call, a file and a list each have a set of doubts, and a list
 * inherits those of everything on its way. With none, every rule applies in full.
 * judge/effects.c has what each doubt does to the checks and the findings. */
#ifndef ARCHPOLICY_LINT_PROGRAM_DOUBT_H
#define ARCHPOLICY_LINT_PROGRAM_DOUBT_H

enum doubt {
    /* A condition was not decided. One on a plain input of the file raises no doubt. */
    DOUBT_CONDITION = 1 << 0, /* it asks about something unknown */
    DOUBT_COMPUTED = 1 << 1,  /* it asks about a computed value, which may vary by matrix cell */
    DOUBT_TOOLKIT = 1 << 2,   /* it looks as if it asks about the toolkit */
    DOUBT_FILTER = 1 << 3,    /* it picks among the entries of a loop */

    /* What the text means. DOUBT_PTX and DOUBT_USE never come without DOUBT_DIALECT. */
    DOUBT_DIALECT = 1 << 4, /* the project's own code reads it, and not CMake, torch or nvcc */
    DOUBT_PTX = 1 << 5,     /* only that code knows which entries get PTX */
    DOUBT_USE = 1 << 6,     /* it is written there, but may reach no build */

    /* Whether this is the list that gets built. */
    DOUBT_PART = 1 << 7,      /* some of it is unknown */
    DOUBT_PIECES = 1 << 8,    /* it is put together under conditions that may exclude each other */
    DOUBT_FRAGMENT = 1 << 9,  /* it is added to something that is not followed */
    DOUBT_CALL = 1 << 10,     /* a call on the way may run another file, or override the list */
    DOUBT_REPLACED = 1 << 11, /* it is replaced before anything uses it */
    DOUBT_OVERRIDDEN = 1 << 12, /* it uses a default that the callers replace */

    /* What a name suggests. */
    DOUBT_TEST = 1 << 13,
    DOUBT_DEMO = 1 << 14, /* an example, or a copy of another project */
    DOUBT_JETSON = 1 << 15,

    ANY_CONDITION_DOUBT = DOUBT_CONDITION | DOUBT_COMPUTED | DOUBT_TOOLKIT,
    ANY_MEANING_DOUBT = DOUBT_DIALECT | DOUBT_PTX | DOUBT_USE,
    ANY_NAME_DOUBT = DOUBT_TEST | DOUBT_DEMO | DOUBT_JETSON,
};

typedef unsigned doubt_set;

#endif
