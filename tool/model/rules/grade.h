/* The last step of every command: which findings stay, how severe each is, and whether it passes.
 * Rules raise what they see, and leave --allow, guesses and --strict to this step. */
#ifndef ARCHPOLICY_MODEL_RULES_GRADE_H
#define ARCHPOLICY_MODEL_RULES_GRADE_H

#include "model/rules/criteria.h"

enum grade {
    GRADE_PASS,
    GRADE_FAIL,   /* an error, or under --strict a warning */
    GRADE_UNREAD, /* an input could not be read, so there is no answer */
};

/* Drops the findings that the user silenced, where the rule table lets them. Lowers each one that
 * has a guess by one step, and names the guess in its message.
 * A second call changes nothing, so a command may grade, add findings and grade again. */
enum grade grade_findings(struct arena *arena, const struct criteria *criteria,
                          struct findings *findings);

#endif
