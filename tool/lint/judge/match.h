/* Which one toolkit to judge a list against, where the files allow several or none. */
#ifndef ARCHPOLICY_LINT_JUDGE_MATCH_H
#define ARCHPOLICY_LINT_JUDGE_MATCH_H

#include "lint/judge/reading.h"
#include "model/rules/criteria.h"

struct match {
    const struct toolkit *toolkit; /* NULL if several may be meant, and one of them builds it */
    const char *source;            /* words for unsupported-arch, or NULL */
    const char *guess;             /* why no build may give the list to this toolkit, or NULL */
    const char *why_not;           /* it is not checked against each of its toolkits; or NULL */
};

/* `given` is the toolkit for lists whose files state none, or NULL. Without `resolution`, the
 * toolkits that the project names elsewhere are not tried. */
struct match match_toolkit(struct arena *arena, const struct units *units,
                           const struct resolution *resolution, const struct sighting *sighting,
                           const struct list *list, const struct toolkit *given);

#endif
