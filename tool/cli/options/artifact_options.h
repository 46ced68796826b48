/* What inspect, diff, size and verify share: reading artifacts, and the options about them. */
#ifndef ARCHPOLICY_CLI_OPTIONS_ARTIFACT_OPTIONS_H
#define ARCHPOLICY_CLI_OPTIONS_ARTIFACT_OPTIONS_H

#include "binary/judge/inspection.h"
#include "binary/package/reader.h"
#include "cli/options/options.h"

extern const struct option option_restricted, option_exclude, option_jobs;

/* The images of a LIST. A malformed one adds its syntax error to `findings` and has no images. */
bool options_read_images(struct invocation *invocation, const char *text,
                         const struct criteria *criteria, struct image_set *images,
                         struct findings *findings);

/* The image sets of every --restricted, for artifacts_restrict. */
bool options_read_restricted(struct invocation *invocation, struct restrictions *sets);

/* As reader_read, with --exclude, --jobs and --platform, showing progress on a terminal. Fails only
 * for a bad option; what cannot be read is in the reader's `unread`. */
bool options_read_all_artifacts(struct invocation *invocation, struct reader *reader,
                                const struct strings *paths, struct artifacts *artifacts,
                                size_t *ends);
/* The same for one path. */
bool options_read_artifacts(struct invocation *invocation, struct reader *reader, const char *path,
                            struct artifacts *artifacts);

/* Makes AArch64 the platform of `criteria`, unless --platform has named one. */
bool options_assume_aarch64(struct invocation *invocation, struct criteria *criteria);

/* Reads the inspection's inputs. The first `paths` of them are files or folders, and the rest are
 * of --commands. */
bool options_read_inspection(struct invocation *invocation, size_t paths,
                             struct inspection *inspection);
/* The same, and `store` keeps the bytes of the artifacts. */
bool options_store_inspection(struct invocation *invocation, size_t paths, struct code_store *store,
                              struct inspection *inspection);
/* Sorts what was read into packages, and takes the platform from it. Fails if there are none. */
bool options_sort_inspection(struct invocation *invocation, struct inspection *inspection);

#endif
