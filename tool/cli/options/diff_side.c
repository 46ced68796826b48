#include "cli/options/diff_side.h"

#include "base/encoding.h"
#include "binary/judge/comparison.h"
#include "binary/package/exclusions.h"
#include "cli/options/artifact_options.h"
#ifdef ARCHPOLICY_FULL
#include "cli/options/full/saved_report.h"
#endif

#include <string.h>

enum { LARGEST_REPORT = 256 * 1024 * 1024, SIDE_HEAD = 8192 };

static bool text_is_report(struct span text) {
    text = span_trim(text, WHITESPACE);
    return span_take_prefix(&text, "{");
}

static bool file_is_report(struct arena *arena, const char *path) {
    struct file file;
    struct error ignored;
    char head[SIDE_HEAD];
    if (!file_open(path, &file, &ignored))
        return false;
    size_t size = (size_t)offset_min(file.size, sizeof head);
    bool ok = file_read_at(&file, 0, head, size, &ignored);
    file_close(&file);
    struct source source;
    struct view bytes = {(const unsigned char *)head, size};
    return ok && text_is_report(encoding_to_utf8(arena, view_text(bytes))) &&
           file_format_of(source_of_memory(&source, bytes)) == FILE_FORMAT_OTHER;
}

static bool side_read_report(struct invocation *invocation, struct span text, struct side *side) {
    struct error error = {"reading a saved report needs Jansson, which this minimal build lacks"};
    side->kind = "report";
#ifdef ARCHPOLICY_FULL
    if (saved_report_read(invocation->arena, text, side, &error))
        error.message[0] = '\0';
#else
    (void)text;
#endif
    if (error.message[0])
        return FAIL(&invocation->error, "%s: %s", side->operand, error.message);
    struct strings excluded = option_values(invocation, &option_exclude);
    size_t kept = 0;
    for (size_t i = 0; i < side->files.count; i++) {
        const char *member = side->files.items[i].member;
        if (!member || !patterns_match(&excluded, member))
            side->files.items[kept++] = side->files.items[i];
    }
    side->files.count = kept;
    return true;
}

static bool side_read_list(struct invocation *invocation, const char *text,
                           const struct criteria *criteria, struct side *side,
                           struct findings *findings) {
    struct image_set images;
    side->kind = "list";
    if (!options_read_images(invocation, text, criteria, &images, findings))
        return false;
    if (images.count)
        side->files = artifacts_of_images(invocation->arena, &images,
                                          criteria->toolkit ? criteria->toolkit->version : 0);
    return true;
}

/* A mistyped path must not be reported as a malformed list. */
static bool operand_is_path(struct arena *arena, const char *operand) {
    struct list list;
    list_parse(arena, span_of(operand), dialect_detect(span_of(operand)), &list);
    return list.syntax == SYNTAX_UNREADABLE &&
           (strpbrk(operand, "/\\") || !strpbrk(operand, ";, "));
}

/* `input_head` is what has been taken from standard input, if that is the operand. */
static bool side_read_artifacts(struct invocation *invocation, struct scan_options options,
                                struct view input_head, struct side *side,
                                struct findings *findings) {
    struct reader reader = {.scanner = {.arena = invocation->arena, .options = options},
                            .input_head = input_head};
    bool ok = options_read_artifacts(invocation, &reader, side->operand, &side->files);
    findings_append(invocation->arena, findings, &reader.unread);
    reader_close(&reader);
    side->is_aarch64 = artifacts_have_aarch64(&side->files);
    return ok;
}

/* No list has a NUL in it, or begins with a comment as PTX does. */
static bool input_is_artifact(struct arena *arena, struct view head) {
    struct source source;
    struct span text = span_trim(encoding_to_utf8(arena, view_text(head)), WHITESPACE);
    return file_format_of(source_of_memory(&source, head)) != FILE_FORMAT_OTHER ||
           (text.length && memchr(text.data, '\0', text.length)) || span_take_prefix(&text, "//") ||
           span_take_prefix(&text, "/*");
}

static bool side_read_input(struct invocation *invocation, const struct criteria *criteria,
                            struct scan_options options, struct side *side,
                            struct findings *findings) {
    struct arena *arena = invocation->arena;
    unsigned char *bytes = arena_allocate(arena, SIDE_HEAD, 1);
    struct view head = {bytes, SIDE_HEAD};
    if (!file_read_some_input(bytes, &head.size, &invocation->error))
        return false;
    if (input_is_artifact(arena, head))
        return side_read_artifacts(invocation, options, head, side, findings);
    struct buffer whole = {.arena = arena};
    struct span rest = {0};
    if (head.size == SIDE_HEAD &&
        !file_read_input(arena, LARGEST_REPORT, &rest, &invocation->error))
        return false;
    buffer_append(&whole, view_text(head));
    buffer_append(&whole, rest);
    struct span text = encoding_to_utf8(arena, (struct span){buffer_text(&whole), whole.length});
    if (text_is_report(text))
        return side_read_report(invocation, text, side);
    return side_read_list(invocation, span_copy(arena, span_trim(text, "\r\n")), criteria, side,
                          findings);
}

bool side_read(struct invocation *invocation, const char *operand, const struct criteria *criteria,
               struct scan_options options, struct side *side, struct findings *findings) {
    struct arena *arena = invocation->arena;
    struct span text;
    *side = (struct side){.operand = operand, .kind = "artifact"};
    if (!strcmp(operand, "-"))
        return side_read_input(invocation, criteria, options, side, findings);
    if (file_kind(operand) == FILE_MISSING)
        return operand_is_path(arena, operand)
                   ? FAIL(&invocation->error, "'%s' is neither a file nor a list",
                          text_excerpt(arena, span_of(operand)))
                   : side_read_list(invocation, operand, criteria, side, findings);
    if (file_is_report(arena, operand))
        return file_read(arena, operand, LARGEST_REPORT, &text, &invocation->error) &&

               side_read_report(invocation, encoding_to_utf8(arena, text), side);
    return side_read_artifacts(invocation, options, (struct view){0}, side, findings);
}
