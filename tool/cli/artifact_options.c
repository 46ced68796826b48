#include "cli/artifact_options.h"

#include "base/system.h"
#include "model/rules.h"

#include <string.h>

const struct option option_restricted = {
    "--restricted", "LIST", "fatbins with just these images are so on purpose; may be repeated"};
const struct option option_exclude = {
    "--exclude", "PATTERN", "leave out these members or files (* is a wildcard); may be repeated"};

bool options_read_images(struct invocation *invocation, const char *text,
                         const struct criteria *criteria, struct image_set *images,
                         struct findings *findings) {
    struct criteria own = {.toolkit = criteria->toolkit};
    struct findings all = {0};
    struct list list;
    *images = (struct image_set){0};
    if (!options_read_list(invocation, text, &own, &list))
        return false;
    if (rules_check_list(invocation->arena, &list, &own, &all)) {
        *images = list.images;
        return true;
    }
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i].rule == RULE_SYNTAX && all.items[i].severity == SEVERITY_ERROR) {
            *PUSH(invocation->arena, findings) = all.items[i];
            return true;
        }
    }
    return FAIL(&invocation->error, "'%s' names no images%s",
                text_excerpt(invocation->arena, span_of(text)),
                list.keyword == KEYWORD_OFF ? "" : " without a toolkit; add --cuda or --nvcc");
}

bool options_read_restricted(struct invocation *invocation, struct restrictions *sets) {
    struct strings values = option_values(invocation, &option_restricted);
    for (size_t i = 0; i < values.count; i++) {
        struct span text = span_of(values.items[i]);
        bool optional = span_take_suffix(&text, "?");
        struct list list;
        list_parse(invocation->arena, text, dialect_detect(text), &list);
        if (list.syntax > SYNTAX_DISPUTED || list.keyword != KEYWORD_NONE || !list.images.count)
            return options_refuse(invocation, &option_restricted, text, "a list such as 90a-real");
        *PUSH(invocation->arena, sets) = (struct restriction){list.images, optional};
    }
    return true;
}

struct progress {
    uint64_t due; /* when the line is next drawn */
    uint64_t blocks;
    int width; /* of the line that is shown */
};

/* A package of fewer blocks is read before anyone could read the line. */
enum { PROGRESS_FIRST_BLOCK = 200, PROGRESS_INTERVAL = 100, PROGRESS_NAME_WIDTH = 56 };

static void progress_show(void *context, const char *path, uint64_t done, uint64_t total) {
    struct progress *progress = context;
    if (++progress->blocks < PROGRESS_FIRST_BLOCK || system_milliseconds() < progress->due)
        return;
    progress->due = system_milliseconds() + PROGRESS_INTERVAL;
    struct arena scratch = {0};
    const char *slash = strrchr(path, '/');
    struct span name = span_slice(span_of(slash ? slash + 1 : path), 0, PROGRESS_NAME_WIDTH);
    progress->width =
        fprintf(stderr, "\rreading %3d%%  %-*.*s", (int)(offset_min(done, total) * 100 / total),
                PROGRESS_NAME_WIDTH, PROGRESS_NAME_WIDTH, text_printable(&scratch, name));
    fflush(stderr);
    arena_free(&scratch);
}

bool options_read_artifacts(struct invocation *invocation, struct reader *reader, const char *path,
                            struct artifacts *artifacts) {
    struct progress progress = {0};
    reader->excluded = option_values(invocation, &option_exclude);
    reader->progress = system_is_terminal(stderr) ? progress_show : NULL;
    reader->progress_context = &progress;
    struct error error;
    bool ok = reader_read(reader, path, artifacts, &error);
    reader->progress_context = NULL;
    if (progress.width > 0)
        fprintf(stderr, "\r%*s\r", progress.width, "");
    return ok || FAIL(&invocation->error, "%s", error.message);
}

bool options_assume_aarch64(struct invocation *invocation, struct criteria *criteria) {
    criteria->platform = PLATFORM_AARCH64;
    /* Which GPUs a generation means depends on the platform, and --platform is read again too. */
    return options_read_fleet(invocation, criteria);
}
