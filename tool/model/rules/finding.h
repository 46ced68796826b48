/* What is wrong, as data. */
#ifndef ARCHPOLICY_MODEL_RULES_FINDING_H
#define ARCHPOLICY_MODEL_RULES_FINDING_H

#include "model/hardware/gpu.h"

enum rule {
    /* lists */
    RULE_SYNTAX,
    RULE_UNSUPPORTED_ARCH,
    RULE_CONFLICT,
    RULE_SPECIFIC_PTX_TAIL,
    RULE_UNCOVERED_GPU,
    RULE_OLD_DRIVER,
    RULE_NO_PTX,
    RULE_GAP,
    RULE_NEWER_GPU,
    RULE_JIT_ONLY,
    RULE_UNRESOLVED,
    RULE_MISSING_FEATURE,
    RULE_RETIRED_GPU,
    RULE_DEFAULT_ARCH,
    RULE_SPARE_PTX,
    RULE_REQUIRED_FEATURE,
    RULE_MISSED_CODE_PATH,
    RULE_UNREAD_GUARD,
    RULE_REPEATED_ARCH,
    /* lint */
    RULE_UNQUOTED_LIST,
    RULE_SET_AFTER_PROJECT,
    RULE_NATIVE_IN_CI,
    RULE_UNCHECKED_LIST,
    RULE_IGNORED_LIST,
    RULE_STALE_EXPORT,
    RULE_UNREAD_FILE, /* and inspect */
    /* inspect */
    RULE_MISSING_IMAGE,
    RULE_EXTRA_IMAGE,
    RULE_PARTIAL_COVERAGE,
    RULE_UNKNOWN_COVERAGE,
    RULE_WRONG_PLATFORM,
    RULE_LINK_MISMATCH,
    RULE_MISSING_LINK,
    RULE_STUB_KERNEL,
    RULE_ABSENT_KERNEL,
    RULE_BAD_PTX,
    RULE_SMALLER_BLOCK, /* and diff */
    RULE_OLD_COMPILER,
    RULE_LINK_LIMIT,
    /* diff */
    RULE_LOST_GPU,
    RULE_LOST_CUBIN,
    RULE_LOST_FEATURES,
    RULE_LOST_KERNEL,
    RULE_NEWER_DRIVER,
    /* size */
    RULE_OVER_BUDGET,
    /* verify */
    RULE_LOAD_FAILED,
    RULE_WRONG_RESULT,
    RULE_NOTHING_TESTED,
    RULE_MODEL_MISMATCH,
    RULE_COUNT
};

/* A note never changes an exit code. */
enum severity { SEVERITY_WARNING, SEVERITY_ERROR, SEVERITY_NOTE };

/* Why a GPU has the status that it has, where the images alone do not say. */
enum cause {
    CAUSE_NONE,
    CAUSE_TOOLKIT_DRIVER,  /* the driver is older than the toolkit's major */
    CAUSE_ZSTD_DRIVER,     /* it cannot decompress the images */
    CAUSE_PTX_DRIVER,      /* it cannot compile the PTX */
    CAUSE_GPU_DRIVER,      /* it is older than the GPU */
    CAUSE_RETIRED,         /* it has dropped the GPU */
    CAUSE_NO_DRIVER,       /* every driver that is new enough has dropped the GPU */
    CAUSE_JETPACK,         /* an 8.x cubin would serve Orin with a newer JetPack */
    CAUSE_JETPACK_UNKNOWN, /* the same, and neither toolkit nor driver is known */
    CAUSE_PLATFORM,        /* the GPU never comes with the file's CPU */
    CAUSE_UNKNOWN_ENTRY,   /* an entry of an unknown kind might serve */
    CAUSE_UNRESOLVED,      /* the flags do not tell their images */
    CAUSE_LINK_DECIDES,    /* LTO IR, or a device link that cannot be traced */
    CAUSE_EMBEDDED_FITS,   /* an image that the library loads by itself fits */
    CAUSE_EMBEDDED_ONLY,   /* there are only such images, and none fits */
    CAUSE_RESTRICTED_ONLY, /* there are only restricted fatbins, and none fits */
    CAUSE_SIDE_LIBRARY,    /* the file is for other GPUs, and the main library covers this one */
    CAUSE_FOR_OTHERS,      /* all that is missing looks meant for other generations */
    CAUSE_MISLABELLED,     /* the PTX's header names this GPU, but its text is for another */
    CAUSE_COMPILER,        /* a compiler that is shipped does not know it */
    CAUSE_NO_LINK,         /* relocatable code never had a device link, so the file does not load */
    CAUSE_DROPPED,         /* a device link left out an object that had nothing for its target */
    CAUSE_BAD_PTX,         /* the PTX for the GPU does not compile */
    CAUSE_COUNT
};

/* Starts as {0}. */
struct rule_set {
    bool has[RULE_COUNT];
};

struct finding {
    enum rule rule;
    enum severity severity;
    const char *message;
    const char *fix;          /* a list in the dialect of the input, or NULL */
    const char *path;         /* or NULL */
    size_t line, column;      /* from 1; 0 if there is none */
    const struct fleet *gpus; /* that it is about, or NULL */
    enum cause cause;
    int driver;              /* the oldest that would do, or 0 */
    const char *other_fix;   /* a second list that would do, or NULL */
    const char *advice;      /* a further line for a person, or NULL */
    bool is_in_distribution; /* about an installed package, whose user cannot change its list */
    const char *for_user;    /* what that user can do, or NULL */
    size_t package;          /* which one of the report it is about, from 1; or 0 */
    /* For grade_findings. */
    const char *guess; /* why it may not matter, and how to declare the truth; or NULL */
    bool is_silenced;  /* by the user, for this place alone */
    bool is_lowered;   /* for its guess; set by grade_findings */
};

struct findings {
    struct finding *items;
    size_t count, capacity;
};

const char *rule_name(enum rule rule);
/* One sentence that says what the rule reports. */
const char *rule_summary(enum rule rule);
/* Whether its error means that nothing was checked. Such an error cannot be silenced. */
bool rule_means_no_check(enum rule rule);
bool rule_parse(struct span name, enum rule *rule);
const char *severity_name(enum severity severity);
const char *cause_name(enum cause cause);

/* The returned pointer is valid until the next finding is added. */
struct finding *finding_add(struct arena *arena, struct findings *findings, enum rule rule,
                            enum severity severity, const char *format, ...) PRINTF_LIKE(5);
/* The first unread-file error, or NULL. */
const struct finding *findings_first_unread(const struct findings *findings);
void findings_append(struct arena *arena, struct findings *findings, const struct findings *more);
size_t findings_count(const struct findings *findings, enum severity severity);

#endif
