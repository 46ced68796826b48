/* Combines a list with the compiler flags that are given beside it, which may name more targets. */
#ifndef ARCHPOLICY_COMMANDS_GIVEN_FLAGS_H
#define ARCHPOLICY_COMMANDS_GIVEN_FLAGS_H

#include "model/list/compilation.h"

/* Starts as {0}. */
struct given_flags {
    struct spans words;
    struct spans written; /* each word with its quotes */
    /* Set by given_flags_read. */
    struct compilation compilation;
    struct strings target_flags; /* those that name targets, as they were written */
    const char *unread;          /* why an options file is missing from `compilation`, or NULL */
};

/* `text` may be a command line, a CMake list of options, or both. */
void given_flags_add_text(struct arena *arena, struct given_flags *flags, struct span text);
void given_flags_add_word(struct arena *arena, struct given_flags *flags, struct span word);
/* Works out the flags' targets, with those in response files. `toolkit` may be NULL, here and
 * below. */
void given_flags_read(struct arena *arena, struct given_flags *flags,
                      const struct toolkit *toolkit);
/* Adds the flags' images to `list`, with extra-image or default-arch. */
void given_flags_apply(struct arena *arena, const struct given_flags *flags,
                       const struct toolkit *toolkit, struct list *list, struct findings *findings);

#endif
