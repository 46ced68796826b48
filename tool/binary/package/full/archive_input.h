/* A zip or a tar, opened with libarchive: its headers, and the bytes of its members. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_FULL_ARCHIVE_INPUT_H
#define ARCHPOLICY_BINARY_PACKAGE_FULL_ARCHIVE_INPUT_H

#include "binary/package/full/cursor.h"

enum archive_step {
    ARCHIVE_STEP_MEMBER,
    ARCHIVE_STEP_END,
    ARCHIVE_STEP_GAP,    /* something was damaged, and a member may follow */
    ARCHIVE_STEP_NO_END, /* a tar has stopped after a whole member */
    ARCHIVE_STEP_FAILED,
};

struct archive_input;

/* Call once, before any thread reads an archive. */
void archive_input_prepare(void);

struct archive_input *archive_input_open(struct arena *arena, struct member_reading *reading,
                                         enum file_format format, struct region bytes);
/* Moves to the next member. Its texts are good until the next call. The steps for damage set
 * `error`. */
enum archive_step archive_input_step(struct archive_input *input, struct listed_file *file,
                                     struct error *error);
/* Reads the member that it has moved to into `file`. False if nothing more can be read after it. */
bool archive_input_read(struct archive_input *input, struct member_place archive,
                        struct listed_file *file);
/* After ARCHIVE_STEP_END, checks that the archive really ends there. libarchive reports several
 * kinds of damage as a normal end. */
bool archive_input_check_end(struct archive_input *input, struct error *error);
void archive_input_close(struct archive_input *input);

#endif
