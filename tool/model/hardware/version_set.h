/* Sets of toolkits, for a build whose toolkit is known only in part. */
#ifndef ARCHPOLICY_MODEL_HARDWARE_VERSION_SET_H
#define ARCHPOLICY_MODEL_HARDWARE_VERSION_SET_H

#include "model/hardware/toolkit.h"

#include <limits.h>

/* Bit 0 stands for every toolkit older than the table. Then comes one bit for each row; the
 * remaining bits go together and stand for every newer toolkit. */
typedef uint64_t version_set;
#define VERSIONS_ALL UINT64_MAX
#define VERSIONS_OLDER ((version_set)1)

/* Inclusive. "12" is 1200 to 1299. */
struct version_range {
    int low, high;
};

version_set versions_between(int low, int high);
version_set versions_of_row(size_t row);
/* "12.8", "12.0 to 12.6", "13.0 or later" */
const char *versions_describe(struct arena *arena, version_set versions);
/* Whether all are CUDA 10 or older, with which nobody builds for later GPUs. */
bool versions_are_historic(version_set versions);

/* Reads a leading 12, 12.8, 12.8.1, 12-8, 128, cu128 or 12080, and removes it. */
bool version_range_take(struct span *text, struct version_range *range);
/* The same for a text that holds nothing else. */
bool version_range_parse(struct span text, struct version_range *range);
/* Whether 12, 128, 1208 or 12080 is within one major of the table's toolkits. */
bool number_may_be_version(int number);

/* How many of the images it cannot build. */
size_t toolkit_lacks(const struct toolkit *toolkit, const struct image_set *images);
bool toolkit_builds(const struct toolkit *toolkit, const struct image_set *images);
bool some_toolkit_builds(version_set versions, const struct image_set *images);
/* Whether a toolkit that is older than the table might build the images. */
bool may_predate_table(const struct image_set *images);

#endif
