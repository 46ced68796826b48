/* The JSON report that suggest and check share. */
#ifndef ARCHPOLICY_CLI_OUTPUT_LIST_REPORT_H
#define ARCHPOLICY_CLI_OUTPUT_LIST_REPORT_H

#include "cli/output/report.h"

/* Writes "cuda", "platform", "list", "cmake_list", "images" and "gpus". `images` is NULL if they
 * are unknown. */
void list_report_json(struct arena *arena, struct emitter *json, const struct image_set *images,
                      const struct criteria *criteria);

#endif
