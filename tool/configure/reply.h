/* The messages that the CMake module is to print, and the wording of findings in them. */
#ifndef ARCHPOLICY_CONFIGURE_REPLY_H
#define ARCHPOLICY_CONFIGURE_REPLY_H

#include "configure/record.h"
#include "model/rules/list_check.h"

/* The modes of CMake's message(). */
enum message_mode { MESSAGE_VERBOSE, MESSAGE_STATUS, MESSAGE_WARNING, MESSAGE_FATAL_ERROR };

struct cmake_message {
    enum message_mode mode;
    const char *text;
};

/* Starts as {.arena, .records}. */
struct reply {
    struct arena *arena;
    const struct records *records;
    struct {
        struct cmake_message *items;
        size_t count, capacity;
    } messages;
    struct table said; /* the texts of `messages` */
    size_t warnings;
    bool is_refused;       /* a message is a FATAL_ERROR */
    bool has_asked_driver; /* for the list `native`; then one of the next two is set */
    struct fleet local;
    const char *no_gpu;
};

/* Findings to report. To try a remedy, their subject can be checked again under other criteria. */
struct judged {
    const char *subject; /* "the list of the target kernels, 90a" */
    const struct criteria *criteria;
    const struct findings *findings;
    const struct image_set *images; /* of a list that someone gave, or NULL */
    const char *fix_remark;         /* how to use a fix, or NULL */
    const char *advice;             /* to follow the findings, or NULL */
    bool is_dependency; /* so its errors are warnings, unless the builder gives STRICT */
    /* Fills `findings`; false if there is no answer at all. NULL if no setting is a remedy. */
    bool (*judge_again)(struct arena *arena, const void *question, const struct criteria *criteria,
                        struct findings *findings);
    const void *question; /* for judge_again */
};

const char *message_mode_name(enum message_mode mode);

/* Adds a message, unless this configure has printed it. Warnings after the fifth become verbose. */
void reply_say(struct reply *reply, enum message_mode mode, const char *format, ...) PRINTF_LIKE(3);
/* Says how many warnings were held back. */
void reply_finish(struct reply *reply);

/* Adds an error with its remedies, or else a warning. Notes go into a verbose message. */
void reply_findings(struct reply *reply, const struct judged *judged);
/* Runs `check`, and does the same for it. Takes `subject` and the remarks from `judged`. */
void reply_check(struct reply *reply, struct list_check *check, struct judged judged);

/* list_parse, which also makes `native` this machine's GPUs. Without one, it says so unless the
 * rule `unresolved` is allowed, and is then false. */
bool reply_read_list(struct reply *reply, const char *text, enum dialect dialect,
                     enum message_mode mode, struct criteria *criteria, struct list *list);
/* The list as this CMake must get it to build its images: `text`, or another spelling. */
const char *reply_spell_list(struct reply *reply, const char *text, const struct list *list,
                             const struct toolkit *toolkit, bool optimizes_at_link);

#endif
