/* Lists and reads zip (wheels, nupkg, conda) and tar. Members are streamed. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_FULL_ARCHIVE_H
#define ARCHPOLICY_BINARY_PACKAGE_FULL_ARCHIVE_H

#include "binary/package/member.h"

/* Lists the archive into `contents`, and reads every member. */
void archive_read_all(struct member_reading *reading, struct member_place place,
                      enum file_format format, struct region bytes, struct file_contents *contents);

/* An archive that is no stream can instead be listed first, and then read in parts. */
void archive_list(struct member_reading *reading, enum file_format format, struct region bytes,
                  struct file_contents *contents);

/* A run of consecutive members, which one thread reads. */
struct archive_part {
    struct listing *listing;
    size_t first, end;
    uint64_t size;      /* unpacked */
    uint64_t allowance; /* the bytes that may be unpacked for this part */
    bool skips_excluded;
};

struct archive_parts {
    struct archive_part *items;
    size_t count, capacity;
};

/* The parts depend on the archive alone, so the result is the same for any number of threads. */
struct archive_parts archive_divide(const struct member_reading *reading, struct listing *listing);
/* Touches only the part's own members. */
void archive_read_part(struct member_reading *reading, struct member_place place,
                       struct region bytes, const struct archive_part *part);

#endif
