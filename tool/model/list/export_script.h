/* The CMake code of an exported file, which stands below its table. */
#ifndef ARCHPOLICY_MODEL_LIST_EXPORT_SCRIPT_H
#define ARCHPOLICY_MODEL_LIST_EXPORT_SCRIPT_H

#include "model/list/list_format.h"

/* Says in a comment what archpolicy_apply() does. */
const char *export_script_usage(struct list_format format);
void export_script_write(struct buffer *text, struct list_format format, bool checks_tail);

#endif
