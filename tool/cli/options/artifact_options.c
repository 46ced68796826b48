#include "cli/options/artifact_options.h"

#include "base/path.h"
#include "base/system.h"
#include "base/thread.h"
#include "cli/options/inspect_commands.h"
#include "cli/output/report.h"
#include "model/rules/rules.h"

const struct option option_restricted = {
    "--restricted", "LIST",
    "kernels with just these images are for some GPUs only; may be repeated"};
const struct option option_exclude = {
    "--exclude", "PATTERN", "leave out these members or files (* is a wildcard); may be repeated"};
const struct option option_jobs = {"--jobs", "N",
                                   "read on N threads; the default is one for each core, up to 16"};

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

/* No progress is shown for the first blocks: a small package is done before anyone could look. */
enum { PROGRESS_FIRST_BLOCK = 200, PROGRESS_INTERVAL = 100, PROGRESS_NAME_WIDTH = 56 };

static void progress_show(void *context, const char *path, uint64_t done, uint64_t total) {
    struct progress *progress = context;
    if (++progress->blocks < PROGRESS_FIRST_BLOCK || system_milliseconds() < progress->due)
        return;
    progress->due = system_milliseconds() + PROGRESS_INTERVAL;
    struct arena scratch = {0};
    struct span name = span_slice(path_base_name(span_of(path)), 0, PROGRESS_NAME_WIDTH);
    bool has_total = total != UINT64_MAX;
    uint64_t amount =
        has_total ? offset_min(done, total) * 100 / offset_max(total, 1) : done / 1000000;
    progress->width =
        fprintf(stderr, "\rreading %3d%s  %-*.*s", (int)amount, has_total ? "%" : " MB",
                PROGRESS_NAME_WIDTH, PROGRESS_NAME_WIDTH, text_printable(&scratch, name));
    fflush(stderr);
    arena_free(&scratch);
}

static bool options_read_jobs(struct invocation *invocation, size_t *jobs) {
    const char *value = option_value(invocation, &option_jobs);
    struct span rest = span_of(value ? value : "");
    int number = 0;
    if (value &&
        (!span_take_number(&rest, &number) || rest.length || number < 1 || number > THREAD_LIMIT))
        return options_refuse(
            invocation, &option_jobs, span_of(value),
            text_format(invocation->arena, "a number from 1 to %d", THREAD_LIMIT));
    *jobs = (size_t)number;
    return true;
}

static bool options_read_all_artifacts(struct invocation *invocation, struct reader *reader,
                                       const struct strings *paths, struct artifacts *artifacts,
                                       size_t *ends) {
    struct progress progress = {0};
    const char *platform = option_value(invocation, &option_platform);
    if (!options_read_jobs(invocation, &reader->jobs))
        return false;
    reader->has_platform = platform && platform_parse(span_of(platform), &reader->platform);
    reader->excluded = option_values(invocation, &option_exclude);
    reader->progress = system_is_terminal(stderr) ? progress_show : NULL;
    reader->progress_context = &progress;
    reader_read(reader, paths, artifacts, ends);
    reader->progress = NULL;
    reader->progress_context = NULL;
    if (progress.width > 0)
        fprintf(stderr, "\r%*s\r", progress.width, "");
    return true;
}

bool options_read_artifacts(struct invocation *invocation, struct reader *reader, const char *path,
                            struct artifacts *artifacts) {
    size_t end;
    return options_read_all_artifacts(invocation, reader, &(struct strings){&path, 1, 1}, artifacts,
                                      &end);
}

bool options_assume_aarch64(struct invocation *invocation, struct criteria *criteria) {
    criteria->platform = PLATFORM_AARCH64;
    /* Read again, since `--gpus ampere` includes Orin on Arm. A given --platform wins again too. */
    return options_read_fleet(invocation, criteria);
}

bool options_read_inspection(struct invocation *invocation, size_t paths,
                             struct inspection *inspection) {
    return options_store_inspection(invocation, paths, NULL, inspection);
}

bool options_store_inspection(struct invocation *invocation, size_t paths, struct code_store *store,
                              struct inspection *inspection) {
    size_t *ends = inspection->ends =
        arena_allocate(invocation->arena, inspection->inputs.count, sizeof *ends);
    struct reader reader = {.scanner = {.arena = invocation->arena, .options = inspection->options},
                            .store = store};
    bool ok = options_read_all_artifacts(invocation, &reader,
                                         &(struct strings){inspection->inputs.items, paths, paths},
                                         &inspection->files, ends);
    for (size_t i = paths; ok && i < inspection->inputs.count; i++) {
        ok = commands_read(invocation, inspection->inputs.items[i], inspection->criteria.toolkit,
                           &inspection->files, &inspection->findings);
        ends[i] = inspection->files.count;
    }
    inspection->decompressed = reader.scanner.loader.images;
    findings_append(invocation->arena, &inspection->findings, &reader.unread);
    reader_close(&reader);
    return ok;
}

static bool refuse_codeless(struct invocation *invocation, const struct inspection *inspection) {
    const struct finding *unread = findings_first_unread(&inspection->findings);
    if (unread && inspection->findings.count == 1)
        return FAIL(&invocation->error, "%s", report_unread_text(invocation->arena, unread));
    report_findings_text(invocation->arena, stderr, &inspection->findings);
    bool has_empty = false;
    for (size_t i = 0; i < inspection->files.count; i++)
        has_empty |= inspection->files.items[i].groups.count > 0;
    const char *empty = has_empty ? ", only fatbins without kernels" : "";
    if (inspection->inputs.count == 1)
        return FAIL(&invocation->error, "%s: no device code%s", inspection->inputs.items[0], empty);
    return FAIL(&invocation->error, "no device code in any of the %zu inputs%s",
                inspection->inputs.count, empty);
}

bool options_sort_inspection(struct invocation *invocation, struct inspection *inspection) {
    struct arena *arena = invocation->arena;
    inspection_group_files(arena, inspection);
    if (!inspection->packages.count &&
        (grade_findings(arena, &inspection->criteria, &inspection->findings) != GRADE_UNREAD ||
         inspection->findings.count < 2))
        return refuse_codeless(invocation, inspection);
    bool is_arm = artifacts_have_aarch64(&inspection->judged) ||
                  artifacts_have_aarch64(&inspection->compilers);
    if (is_arm && !options_assume_aarch64(invocation, &inspection->criteria))
        return false;
    criteria_fit_optional(&inspection->criteria, inspection->files.items, inspection->files.count);
    return true;
}
