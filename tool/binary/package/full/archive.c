#include "binary/package/full/archive.h"

#include "binary/package/exclusions.h"
#include "binary/package/full/archive_input.h"
#include "binary/package/metadata.h"

#include <string.h>

/* To reach a member, libarchive walks all the headers before it. So the more members an archive
 * has, the larger a part must be for that walk to be a small fraction of its cost. */
enum { PART_SMALLEST = 8 * 1024 * 1024, PART_BYTES_PER_MEMBER = 32 * 1024 };
/* After a damaged member the walk begins again. */
enum { PART_MOST_RESTARTS = 100 };

static bool archive_has_bytes(const struct listed_file *file) {
    return file->kind == FILE_REGULAR && !file->is_hard_link;
}

/* An installer writes out the bytes of a zip's member whatever its mode says. libarchive gives
 * those of a link only as a path, and those of a folder or a device not at all. */
static void archive_check_zip_mode(struct arena *arena, struct listed_file *file) {
    struct span target = span_of(file->target ? file->target : "");
    bool is_link = file->kind == FILE_LINK;
    if (is_link ? target.length && target.length < PATH_LENGTH_LIMIT &&
                      span_equals(target, text_printable(arena, target))
                : !file->size)
        return;
    const char *mark = is_link ? "link" : file->kind == FILE_DIRECTORY ? "folder" : "device";
    file->kind = FILE_REGULAR;
    file->target = NULL;
    file->contents = contents_of_problem(
        arena, OBSTACLE_FILE,
        text_format(arena, "it holds data, but the zip marks it as a %s; unpack it first", mark));
}

/* With no `place`, it reads no member. */
static void archive_walk(struct member_reading *reading, const struct member_place *place,
                         enum file_format format, struct region bytes,
                         struct file_contents *contents) {
    struct arena scratch = {0};
    struct archive_input *input = archive_input_open(&scratch, reading, format, bytes);
    struct listing *listing = contents->listing =
        listing_new(reading->arena, format == FILE_FORMAT_ZIP ? LISTING_ZIP : LISTING_TAR);
    struct error error;
    uint64_t declared = 0;
    for (enum archive_step step = ARCHIVE_STEP_MEMBER;
         step == ARCHIVE_STEP_MEMBER || step == ARCHIVE_STEP_GAP;) {
        struct listed_file header, *file;
        step = archive_input_step(input, &header, &error);
        if (step == ARCHIVE_STEP_END && archive_input_check_end(input, &error))
            break;
        if (step == ARCHIVE_STEP_FAILED && listing->count)
            error_set(&error, "%s; nothing after %s was read", error.message,
                      listing->items[listing->count - 1].name);
        if (step != ARCHIVE_STEP_MEMBER) {
            contents_fail(reading->arena, contents,
                          step == ARCHIVE_STEP_NO_END ? OBSTACLE_NO_END : OBSTACLE_PACKAGING,
                          error.message);
            continue;
        }
        /* A header's claim is enough to refuse, without the wait for the bytes. */
        declared = offset_add(place ? 0 : declared, header.size);
        if ((!reading->is_open_ended && !member_has_room(reading, declared, &error)) ||
            !(file = member_list(reading, listing, &header, &error))) {
            contents_fail(reading->arena, contents, OBSTACLE_PACKAGING, error.message);
            break;
        }
        if (listing->kind == LISTING_ZIP && file->kind != FILE_REGULAR) {
            archive_check_zip_mode(reading->arena, file);
        } else if (place && archive_has_bytes(file) && !archive_input_read(input, *place, file)) {
            error_set(&error, "damaged: nothing after %s was read", file->name);
            contents_fail(reading->arena, contents, OBSTACLE_PACKAGING, error.message);
            break;
        }
    }
    archive_input_close(input);
    arena_free(&scratch);
}

void archive_list(struct member_reading *reading, enum file_format format, struct region bytes,
                  struct file_contents *contents) {
    archive_walk(reading, NULL, format, bytes, contents);
}

/* Without links, nothing can lead to an excluded member of a zip. A tar may be a layer of an image,
 * whose links are in other layers. */
static bool archive_may_skip(const struct listing *listing) {
    for (size_t i = 0; i < listing->count; i++)
        if (listing->items[i].kind == FILE_LINK)
            return false;
    return listing->kind == LISTING_ZIP;
}

static bool archive_wants(const struct member_reading *reading, const struct archive_part *part,
                          size_t index) {
    const struct listed_file *file = &part->listing->items[index];
    return archive_has_bytes(file) && !file->contents &&
           !(part->skips_excluded && patterns_match(reading->excluded, file->name) &&
             !metadata_is_needed(file->name));
}

struct archive_parts archive_divide(const struct member_reading *reading, struct listing *listing) {
    uint64_t enough = offset_max(PART_SMALLEST, (uint64_t)listing->count * PART_BYTES_PER_MEMBER);
    struct archive_part next = {.listing = listing, .skips_excluded = archive_may_skip(listing)};
    struct archive_parts parts = {0};
    uint64_t total = 0;
    for (size_t i = 0; i < listing->count; i++) {
        if (!archive_wants(reading, &next, i))
            continue;
        uint64_t size = listing->items[i].size;
        if (!parts.count || parts.items[parts.count - 1].size + size > enough) {
            next.first = i;
            *PUSH(reading->arena, &parts) = next;
        }
        parts.items[parts.count - 1].end = i + 1;
        parts.items[parts.count - 1].size += size;
        total += size;
    }
    /* The rest of the allowance is for nested packages. Half is divided evenly among the parts, and
     * half by their sizes. */
    uint64_t half = (reading->allowance - offset_min(total, reading->allowance)) / 2;
    for (size_t i = 0; i < parts.count; i++) {
        struct archive_part *part = &parts.items[i];
        part->allowance = part->size + half / parts.count +
                          (uint64_t)((double)half * (double)part->size / (double)(total + 1));
    }
    return parts;
}

/* Reads on from `*next`. False if it stopped at a damaged member, and should begin again. */
static bool archive_read_from(struct member_reading *reading, struct member_place place,
                              struct region bytes, const struct archive_part *part, size_t *next) {
    struct arena scratch = {0};
    struct archive_input *input = archive_input_open(
        &scratch, reading, part->listing->kind == LISTING_ZIP ? FILE_FORMAT_ZIP : FILE_FORMAT_TAR,
        bytes);
    bool goes_on = true;
    for (size_t index = 0; goes_on && *next < part->end;) {
        struct listed_file header, *file = &part->listing->items[index];
        struct error error;
        enum archive_step step = archive_input_step(input, &header, &error);
        if (step == ARCHIVE_STEP_GAP)
            continue;
        if (step != ARCHIVE_STEP_MEMBER || strcmp(header.name, file->name) != 0)
            break;
        if (index++ < *next)
            continue;
        if (archive_wants(reading, part, (*next)++))
            goes_on = archive_input_read(input, place, file);
    }
    archive_input_close(input);
    arena_free(&scratch);
    return goes_on;
}

void archive_read_part(struct member_reading *reading, struct member_place place,
                       struct region bytes, const struct archive_part *part) {
    size_t next = part->first;
    for (int restarts = 0; restarts <= PART_MOST_RESTARTS && next < part->end; restarts++)
        if (archive_read_from(reading, place, bytes, part, &next))
            break;
    for (; next < part->end; next++)
        if (archive_wants(reading, part, next))
            part->listing->items[next].contents =
                contents_of_problem(reading->arena, OBSTACLE_PACKAGING,
                                    "damaged: the archive cannot be read as far as this member");
}

void archive_read_all(struct member_reading *reading, struct member_place place,
                      enum file_format format, struct region bytes,
                      struct file_contents *contents) {
    if (region_is_stream(bytes)) {
        archive_walk(reading, &place, format, bytes, contents);
        return;
    }
    archive_list(reading, format, bytes, contents);
    struct archive_part whole = {.listing = contents->listing,
                                 .end = contents->listing->count,
                                 .skips_excluded = archive_may_skip(contents->listing)};
    archive_read_part(reading, place, bytes, &whole);
}
