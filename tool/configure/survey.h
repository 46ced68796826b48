/* The check at the end of a configure: what each target is built for, beside what was asked.
 *
 *   survey.c      the order of the steps, and each target's list
 *   target.c      what a target's sources are compiled for, and the rules on that
 *   outcome.c     what became of each request
 *   linked.c      the lists of static libraries
 *   code_paths.c  the guards in the sources
 *   described.c   what the tests and the header need to know of a target */
#ifndef ARCHPOLICY_CONFIGURE_SURVEY_H
#define ARCHPOLICY_CONFIGURE_SURVEY_H

#include "configure/reply.h"
#include "configure/usage.h"

/* What a group of sources is built for, in the eyes of the request above it. */
enum list_use {
    USE_SELECTED,
    USE_TORCH,      /* the same, in Torch's spelling */
    USE_OPTION,     /* what the project has made of its own option */
    USE_OWN,        /* a list for this target alone, which is the project's own business */
    USE_OVERRIDDEN, /* the project's list has taken the selected one's place */
    USE_COUNT
};

/* A call of archpolicy_select or archpolicy_validate; or the build's settings alone. */
struct surveyed_request {
    const struct record *record;
    struct criteria criteria;
    struct needs needs;
    struct image_set images; /* that were selected */
    bool uses[USE_COUNT];
    const struct record *option; /* of USE_OPTION */
    struct strings wrapped;      /* the targets that FindCUDA compiles for other images */
};

struct surveyed_target {
    const struct record *record;
    struct surveyed_request *request;  /* NULL if no archpolicy_select stands above it */
    struct surveyed_request *standard; /* that it is judged by */
    const struct record *torch;        /* or NULL */
    const char *list;                  /* its final CUDA_ARCHITECTURES; "OFF" if there is none */
    bool is_checked, is_dependency;
    struct cuda_sources sources;
    struct image_set images; /* of its sources without flags of their own; empty if unknown */
};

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
    const char *list;     /* its own, or else that of its flags; "" if there is none */
    const char *images;   /* of that list */
    const char *expected; /* in each of its objects; an expression over the configurations */
    const char *demanded; /* in its file besides, since they were selected; the same */
    struct strings options, static_libraries, target_flags;
    bool compiles, is_relocatable, is_lto;
};

/* survey->requests must be filled in for the build, request and validated records. */
void survey_run(struct survey *survey);
struct target_description survey_describe(struct survey *survey,
                                          const struct surveyed_target *target);

/* The rest is for the files above. */

struct expression_scope survey_scope(const struct survey *survey, size_t configuration);
void survey_change(struct survey *survey, const struct surveyed_target *target,
                   const char *property, const char *value, bool appends);
/* Whether this survey sees the text for the first time. */
bool survey_is_new(struct survey *survey, const char *text);
struct image_set survey_images(struct arena *arena, const char *names);

/* Allows the rules that the property ARCHPOLICY_ALLOW of a target or a library names. */
void target_add_allowed(struct survey *survey, const struct record *target,
                        struct criteria *criteria);
void target_compile(struct survey *survey, const struct surveyed_target *target, const char *list,
                    struct source_flags flags, struct compiled *compiled);
/* Whether a source's own properties add a flag that names targets. Adds them to `flags`. */
bool target_add_source_flags(struct survey *survey, const struct expression_scope *scope,
                             const struct cuda_source *source, struct source_flags *flags);
enum list_use target_use(struct survey *survey, const struct surveyed_target *target,
                         const struct compiled *compiled);
/* The images that the request wants of it. */
struct image_set target_wanted(struct survey *survey, const struct surveyed_target *target,
                               const struct compiled *compiled);
void target_check(struct survey *survey, struct surveyed_target *target);
void target_check_wrapped(struct survey *survey, struct surveyed_target *target,
                          const struct record *object);

void outcome_report(struct survey *survey);
/* What -DARCHPOLICY_FORCE has left behind of the list `replaced`. */
void outcome_report_forced(struct survey *survey, const struct surveyed_target *target,
                           const char *replaced);
/* Says that a request is not what gets built. That stops the configure under STRICT. */
void outcome_not_applied(struct survey *survey, const struct surveyed_request *request,
                         const char *why);
void linked_check(struct survey *survey, const struct surveyed_target *target);
void code_paths_check(struct survey *survey);

#endif
