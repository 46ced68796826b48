/* Many projects have an option of their own for the list, such as xgboost's GPU_COMPUTE_VER. Unless
 * the call names it with OPTION, the module can only guess which one that is. */
#ifndef ARCHPOLICY_CONFIGURE_OWN_OPTION_H
#define ARCHPOLICY_CONFIGURE_OWN_OPTION_H

#include "configure/origin.h"
#include "model/hardware/image.h"

/* Whether the option's value is a list for GPUs that exist. Sets their plain cubins. */
bool own_option_numbers(const struct record *option, struct image_set *numbers);

/* The option from which the project has made `list`, whose images these are; or NULL. A guessed one
 * must have been read, and have the same numbers, and the project must not spell the list out. */
const struct record *own_option_behind(struct arena *arena, const struct records *records,
                                       const struct record *directory, const char *list,
                                       const struct image_set *images);
/* Whether `images` have the option's numbers and no other. */
bool own_option_is_all_of(const struct record *option, const struct image_set *images);
/* Whether `images` have each of the option's numbers. */
bool own_option_is_among(const struct record *option, const struct image_set *images);

#endif
