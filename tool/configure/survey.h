/* The survey is the check at the end of a configure. It compares what each target is built for with
 * what was requested.
 *
 *   survey.c      the order of the steps, and each target's list
 *   target.c      what a target's sources are compiled for, and the rules on that
 *   outcome.c     each request's status line, and whether it was applied
 *   linked.c      the lists of static libraries
 *   code_paths.c  `#if __CUDA_ARCH__` and inline PTX in the sources
 *   described.c   what the tests and the header need to know of a target */
#ifndef ARCHPOLICY_CONFIGURE_SURVEY_H
#define ARCHPOLICY_CONFIGURE_SURVEY_H

#include "configure/reply.h"
#include "configure/usage.h"

/* Where a target's list comes from, compared with the request of its directory. */
enum list_use {
    USE_SELECTED,   /* the request's list */
    USE_TORCH,      /* the same, in Torch's spelling */
    USE_OPTION,     /* what the project has made of its own option */
    USE_OWN,        /* a list that the project has set for this target alone */
    USE_OVERRIDDEN, /* the project's list has taken the selected one's place */
    USE_COUNT
};

/* A call of archpolicy_select or archpolicy_validate; or the build's settings alone. */
struct surveyed_request {
    const struct record *record;
    struct criteria criteria;
    struct needs needs;
    struct image_set images;         /* that were selected */
    bool uses[USE_COUNT];            /* whether any target has each use */
    const struct record *option;     /* of USE_OPTION */
    struct strings findcuda_targets; /* that FindCUDA compiles for other images */
};

struct surveyed_target {
    const struct record *record;
    struct surveyed_request *request;   /* of its directory or one above; or NULL */
    struct surveyed_request *judged_by; /* that, or else archpolicy_validate's, or the build's */
    const struct record *torch;         /* or NULL */
    const char *list;                   /* its final CUDA_ARCHITECTURES; "OFF" if there is none */
    bool is_checked;    /* it is in or below a directory that brought the module in */
    bool is_dependency; /* it is under another project() than that directory */
    struct cuda_sources sources;
    struct image_set images; /* of its sources without flags of their own; empty if unknown */
};

/* A set_property(TARGET) for the module to carry out. */
struct property_change {
    const char *property, *value;
    bool appends;
    struct buffer targets; /* a CMake list */
};

struct survey {
    struct reply *reply;
    struct arena *arena;
    const struct records *records;
    const struct toolkit *toolkit; /* or NULL */
    struct strings configurations;
    struct surveyed_request **requests; /* by the index of their record, like the next */
    struct surveyed_target **targets;
    struct table seen;
    struct {
        struct property_change *items;
        size_t count, capacity;
    } changes;
};

/* What some sources of a target get in one configuration. */
struct compiled {
    const char *list;
    struct source_flags flags;
    struct list_check check;     /* the list and the flags together, not yet judged */
    bool is_readable;            /* false if there is nothing to judge */
    struct image_set images;     /* empty if they are unknown */
    const struct record *option; /* that the list comes from, or NULL */
};

/* For archpolicy_add_tests, _add_header and _add_sources. Lists of images have commas. */
struct target_description {
    const char *list;       /* its own, or else that of its flags; "" if there is none */
    const char *images;     /* of that list */
    const char *expected;   /* the images of each object, as a generator expression */
    const char *selected;   /* the request's images, if the project overrides them; likewise */
    struct strings options; /* for inspect and header */
    struct strings static_libraries; /* that it links and that are built here */
    struct strings target_flags;     /* its flags that name architectures */
    bool compiles;                   /* it has CUDA sources of its own */
    bool is_relocatable, is_lto;     /* a source has -rdc, or -dlto, among its flags */
};

/* survey->requests must be filled in for the build, request and validated records. */
void survey_run(struct survey *survey);
struct target_description survey_describe(struct survey *survey,
                                          const struct surveyed_target *target);

/* The rest is for the files above. */

struct expression_scope survey_scope(const struct survey *survey, size_t configuration);
/* Has the module set a property of the target, or append to it. */
void survey_change(struct survey *survey, const struct surveyed_target *target,
                   const char *property, const char *value, bool appends);
/* Whether this survey sees the text for the first time. */
bool survey_is_new(struct survey *survey, const char *text);
/* Reads "sm_80;compute_90". */
struct image_set survey_images(struct arena *arena, const char *names);

/* Allows the rules that the property ARCHPOLICY_ALLOW of a target or a library names. */
void target_add_allowed(struct survey *survey, const struct record *target,
                        struct criteria *criteria);
/* Works out the images that `list` and `flags` give together. */
void target_compile(struct survey *survey, const struct surveyed_target *target, const char *list,
                    struct source_flags flags, struct compiled *compiled);
/* Whether a source's own properties add a flag that names targets. Adds them to `flags`. */
bool target_add_source_flags(struct survey *survey, const struct expression_scope *scope,
                             const struct cuda_source *source, struct source_flags *flags);
enum list_use target_use(struct survey *survey, const struct surveyed_target *target,
                         const struct compiled *compiled);
/* The images that the request asks the target to have. */
struct image_set target_wanted(struct survey *survey, const struct surveyed_target *target,
                               const struct compiled *compiled);
void target_check(struct survey *survey, struct surveyed_target *target);
/* The same for one object that FindCUDA compiles. */
void target_check_findcuda(struct survey *survey, struct surveyed_target *target,
                           const struct record *object);

void outcome_report(struct survey *survey);
/* Says that -DARCHPOLICY_FORCE has replaced a list, and warns of code that may depend on it. */
void outcome_report_forced(struct survey *survey, const struct surveyed_target *target,
                           const char *replaced);
/* Says that a request is not what gets built. That stops the configure under STRICT. */
void outcome_not_applied(struct survey *survey, const struct surveyed_request *request,
                         const char *why);
/* Reports each static library of the target that lacks code for one of the target's GPUs. */
void linked_check(struct survey *survey, const struct surveyed_target *target);
void code_paths_check(struct survey *survey);

#endif
