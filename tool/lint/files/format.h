/* Which reader a file gets, and what its path suggests about it. */
#ifndef ARCHPOLICY_LINT_FILES_FORMAT_H
#define ARCHPOLICY_LINT_FILES_FORMAT_H

#include "base/path.h"
#include "lint/program/doubt.h"
#include "lint/program/program.h"

enum build_format {
    BUILD_FORMAT_NONE,      /* source code, prose, data */
    BUILD_FORMAT_UNKNOWN,   /* it has no extension, so its first line decides */
    BUILD_FORMAT_NO_READER, /* a build file in a language that lint has no reader for */
    BUILD_FORMAT_PLAIN,     /* scanned line by line */
    BUILD_FORMAT_SHELL,
    BUILD_FORMAT_BATCH,
    BUILD_FORMAT_POWERSHELL,
    BUILD_FORMAT_CMAKE,
    BUILD_FORMAT_MAKE,
    BUILD_FORMAT_DOCKER,
    BUILD_FORMAT_PYTHON,
    BUILD_FORMAT_TOML,     /* and HCL */
    BUILD_FORMAT_DOCUMENT, /* YAML and JSON */
    BUILD_FORMAT_COUNT
};

enum build_format format_of_path(struct span path);
/* By the `#!` line; BUILD_FORMAT_NONE without one. */
enum build_format format_of_text(struct span text);
/* Whether a file is surely prose or program source, and so is not worth scanning as text. */
bool path_is_prose(struct span path);
/* These take a path from the folder that is being linted. The first gives its folder of docs or
 * test data, such as "ci/fixtures", or "" if it is in none. */
struct span path_skipped_folder(struct span path);
doubt_set path_doubts(struct span path, enum build_format format);

void format_read(struct builder *builder, enum build_format format, struct traced text);

#endif
