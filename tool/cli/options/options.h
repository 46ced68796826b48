/* The options that several commands share, and what they mean. */
#ifndef ARCHPOLICY_CLI_OPTIONS_OPTIONS_H
#define ARCHPOLICY_CLI_OPTIONS_OPTIONS_H

#include "cli/options/command.h"
#include "model/list/list.h"
#include "model/rules/criteria.h"
#include "probe/nvcc.h"

extern const struct option option_nvcc, option_clang, option_cuda, option_builder, option_gpus,
    option_optional_gpus, option_closed, option_min, option_platform, option_driver, option_dialect,
    option_format, option_json, option_strict, option_allow, option_feature, option_flags;

/* Each function here sets the invocation's error when it fails. */

/* Reads the toolkit (--nvcc, --clang, --cuda), and all that options_read_fleet reads. */
bool options_read_criteria(struct invocation *invocation, struct criteria *criteria);

/* Reads --gpus, --optional-gpus, --closed, --min, --platform, --driver, --builder, --strict and
 * --allow. What is not given stays as it is in `criteria`. */
bool options_read_fleet(struct invocation *invocation, struct criteria *criteria);

/* The table's toolkit for a version as the user typed it. */
bool options_table_toolkit(struct invocation *invocation, struct span version,
                           const struct toolkit **toolkit);

/* Where no option has named a toolkit: the nvcc that CMake would find, or else, with a note, the
 * newest of the table. */
bool options_default_toolkit(struct invocation *invocation, enum nvcc_question question,
                             const struct toolkit **toolkit);

/* Adds this machine's GPUs. With none, the error is "`asker` needs a GPU, but ...". */
bool options_add_local(struct invocation *invocation, const char *asker, struct fleet *fleet);

/* Sets the error "OPTION takes EXPECTED, not 'VALUE'", and is false. */
bool options_refuse(struct invocation *invocation, const struct option *option, struct span value,
                    const char *expected);

/* All operands as one LIST, since a shell splits an unquoted torch list or nvcc's flags. */
const char *options_joined_operands(const struct invocation *invocation);

/* Parses a LIST operand in --dialect, or in the dialect that it looks like. "-" reads standard
 * input. `native` becomes the local GPUs' cubins and closes `criteria`; with no GPU it fails. */
bool options_read_list(struct invocation *invocation, const char *operand,
                       struct criteria *criteria, struct list *list);

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_SARIF, FORMAT_GITHUB };

/* Reads --json and --format. Text and JSON are always offered; `others` has a bit (1 << format)
 * for each further format that the command has. */
bool options_read_format(struct invocation *invocation, unsigned others, enum format *format);

#endif
