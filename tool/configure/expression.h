/* CMake evaluates generator expressions after the configure, too late for a check. This evaluates
 * the common ones as they come out for a CUDA source, and sets the others apart. */
#ifndef ARCHPOLICY_CONFIGURE_EXPRESSION_H
#define ARCHPOLICY_CONFIGURE_EXPRESSION_H

#include "configure/record.h"

struct expression_scope {
    const struct records *records;
    const char *configuration;
    bool is_link; /* $<LINK_ONLY> counts, and $<COMPILE_ONLY> does not */
};

struct evaluation {
    struct strings certain; /* the items of the list */
    struct strings perhaps; /* words inside the expressions that could not be evaluated */
};

struct evaluation expression_evaluate(struct arena *arena, const struct expression_scope *scope,
                                      const char *text);

#endif
