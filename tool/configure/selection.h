/* The answer to one call of archpolicy_select or archpolicy_validate. */
#ifndef ARCHPOLICY_CONFIGURE_SELECTION_H
#define ARCHPOLICY_CONFIGURE_SELECTION_H

#include "configure/reply.h"
#include "model/rules/suggestion.h"

/* Every text is NULL until it is known. */
struct chosen_list {
    const char *list;      /* for the targets */
    const char *numbers;   /* the same as bare numbers */
    const char *formatted; /* in the request's FORMAT */
    const char *source;    /* "portable, from POLICY" */
    struct image_set images, formatted_images;
    struct strings options; /* to add to the request's: for `native`, its GPUs and --closed */
    struct strings depends; /* the files whose change may change it */
};

/* `question` has what the request's options say. */
void selection_make(struct reply *reply, const struct record *request,
                    const struct suggestion *question, struct chosen_list *chosen);

#endif
