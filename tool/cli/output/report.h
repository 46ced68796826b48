/* The parts that every report has: findings, the table of GPUs, the exit code. */
#ifndef ARCHPOLICY_CLI_OUTPUT_REPORT_H
#define ARCHPOLICY_CLI_OUTPUT_REPORT_H

#include "base/emitter.h"
#include "cli/options/command.h"
#include "model/rules/grade.h"
#include "model/verdict/verdict.h"

enum colour { COLOUR_NONE, COLOUR_BOLD, COLOUR_RED, COLOUR_YELLOW, COLOUR_GREEN };

/* One GPU's line of a report. */
struct gpu_row {
    struct gpu gpu;
    enum status status;
    const char *image;  /* the image's name, or NULL */
    int driver;         /* the oldest that runs the code, or 0 */
    const char *remark; /* further words for a person, or NULL */
    uint64_t ptx_bytes; /* that the driver would compile, or 0 */
};

struct gpu_rows {
    struct gpu_row *items;
    size_t count, capacity;
};

/* `text` in a colour if `stream` is a terminal and NO_COLOR is unset. */
const char *report_paint(struct arena *arena, FILE *stream, enum colour colour, const char *text);
enum colour report_status_colour(enum status status);
/* Whether the GPU at `index` and the next may be printed as one range. "8.6 to 8.9" would be untrue
 * on Arm for a fleet that lacks 8.7. */
bool report_range_goes_on(const struct fleet *fleet, size_t index, enum platform platform);
/* "7.0 to 9.0", "12.0 and later" or "8.6", for a run of the fleet. */
const char *report_gpu_range(struct arena *arena, const struct fleet *fleet, size_t first,
                             size_t last);
/* `text`, printable, with whatever means something in Markdown escaped. */
const char *report_markdown_text(struct arena *arena, const char *text);

struct gpu_row report_row_of(struct arena *arena, struct gpu gpu, struct verdict verdict);
/* The rows of criteria_rows for a set of images; all unknown if `images` is NULL. */
struct gpu_rows report_rows_of(struct arena *arena, const struct image_set *images,
                               const struct criteria *criteria);
void report_rows_text(struct arena *arena, const struct gpu_rows *rows);
void report_rows_markdown(struct arena *arena, const struct gpu_rows *rows);
/* cc, status, image?, driver?, ptx_bytes? and jit_seconds?, as keys of the open object. */
void report_row_json(struct emitter *json, const struct gpu_row *row);
/* "gpus", an array of such objects. */
void report_rows_json(struct emitter *json, const struct gpu_rows *rows);

/* Findings that differ only in their path become one, for "PATH and N more". */
struct findings report_findings_merged(struct arena *arena, const struct findings *findings);
/* "path: message" */
const char *report_unread_text(struct arena *arena, const struct finding *finding);
/* `path:line:col: severity: message [rule]` and the fix; made printable here. */
void report_findings_text(struct arena *arena, FILE *stream, const struct findings *findings);
void report_findings_markdown(struct arena *arena, const struct findings *findings);
/* Opens the report's object on standard output and writes "schema", "command" and "findings",
 * with "error" if something could not be read.
 * The caller adds its keys and calls emit_object_end. */
struct emitter report_json_begin(const struct invocation *invocation,
                                 const struct findings *findings);
void report_strings_json(struct emitter *json, const char *key, const struct strings *strings);
/* An array of image names. */
void report_images_json(struct emitter *json, const char *key, const struct image_set *images);
/* "targets", an array of names such as 90a. */
void report_targets_json(struct emitter *json, const struct image_set *targets);

/* A line on standard error that is no finding: "archpolicy: ...". */
void report_note(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
void report_notes(struct arena *arena, const struct strings *notes);

enum exit_code exit_code_of(enum grade grade);

#endif
