/* Many projects have an option of their own for the list, such as xgboost's GPU_COMPUTE_VER. Unless
 * the call names it with OPTION, the module can only guess which one that is. */
#ifndef ARCHPOLICY_CONFIGURE_OWN_OPTION_H
#define ARCHPOLICY_CONFIGURE_OWN_OPTION_H

#include "configure/origin.h"
#include "model/hardware/image.h"

/* Whether the option's value is a list of known architectures. `numbers` gets one cubin for each,
 * without any a or f: sm_80 and sm_90 for "80;90a". */
bool own_option_numbers(const struct record *option, struct image_set *numbers);

/* The option from which the project has made `list`, whose images these are; or NULL. An option
 * that OPTION does not name counts only if the project has read it, it has the same numbers, and
 * the list is not written out in the project's code. */
const struct record *own_option_for_list(struct arena *arena, const struct records *records,
                                         const struct record *directory, const char *list,
                                         const struct image_set *images);
/* Whether `images` have the option's numbers and no other. */
bool own_option_is_all_of(const struct record *option, const struct image_set *images);
/* Whether `images` have each of the option's numbers. */
bool own_option_is_among(const struct record *option, const struct image_set *images);

#endif
