/* The JSON report that suggest and check share. */
#ifndef ARCHPOLICY_CLI_OUTPUT_LIST_REPORT_H
#define ARCHPOLICY_CLI_OUTPUT_LIST_REPORT_H

#include "cli/output/report.h"
#include "model/rules/needs.h"

/* Writes "cuda", "platform", "list", "cmake_list", "images" and "gpus". `images` is NULL if they
 * are unknown. */
void list_report_json(struct arena *arena, struct emitter *json, const struct image_set *images,
                      const struct criteria *criteria);
/* Writes "closed", and "sources" if there are any. `list` may be NULL. */
void list_report_needs_json(struct arena *arena, struct emitter *json, const struct needs *needs,
                            const struct list *list, const struct criteria *criteria);

#endif
