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

/* Reads one path under --exclude, --jobs and --platform, and shows progress on a terminal. Fails
 * only for a bad option; what cannot be read is in the reader's `unread`. */
bool options_read_artifacts(struct invocation *invocation, struct reader *reader, const char *path,
                            struct artifacts *artifacts);

/* Makes AArch64 the platform of `criteria`, unless --platform has named one. */
bool options_assume_aarch64(struct invocation *invocation, struct criteria *criteria);

/* Reads the inspection's inputs. The first `paths` of them are files or folders, and the rest are
 * of --commands. */
bool options_read_inspection(struct invocation *invocation, size_t paths,
                             struct inspection *inspection);
/* The same, and `store` keeps the bytes of the device code, for verify to load. */
bool options_store_inspection(struct invocation *invocation, size_t paths, struct code_store *store,
                              struct inspection *inspection);
/* Sorts what was read into packages. The files then decide the platform, and which optional GPUs
 * count. Fails if none has device code. */
bool options_sort_inspection(struct invocation *invocation, struct inspection *inspection);

#endif
