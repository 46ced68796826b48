/* Judges the files of one run of inspect or doctor. */
#ifndef ARCHPOLICY_BINARY_JUDGE_INSPECTION_H
#define ARCHPOLICY_BINARY_JUDGE_INSPECTION_H

#include "binary/format/fatbin_search.h"
#include "binary/judge/package_verdict.h"
#include "model/rules/expect.h"
#include "model/rules/grade.h"

struct inspection {
    /* What is asked. */
    struct criteria criteria;
    struct image_set expected, somewhere; /* the lists of --expect and --at-least */
    struct restrictions restricted;
    struct scan_options options;
    struct strings inputs;

    /* What was read. */
    struct artifacts files;
    size_t *ends;          /* for each input, the number of files up to and including its own */
    uint64_t decompressed; /* how many images */
    struct findings findings;

    /* Set by inspection_group_files. */
    struct packages packages;
    struct artifacts judged, compilers; /* of all the packages */
    struct strings without_code;        /* the inputs without device code */
};

/* Applies --restricted, and groups the files into packages. */
void inspection_group_files(struct arena *arena, struct inspection *inspection);
/* Applies the rules to the packages. */
enum grade inspection_judge(struct arena *arena, struct inspection *inspection);

#endif
