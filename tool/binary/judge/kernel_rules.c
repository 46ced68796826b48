#include "binary/judge/kernel_rules.h"

#include "base/table.h"
#include "binary/format/symbol_names.h"
#include "binary/judge/suspect_kernels.h"

#include <string.h>

enum { KERNEL_NAMES_SHOWN = 2 };

static int compare_causes(const struct suspect *a, const struct suspect *b) {
    int order = (int)a->rule - (int)b->rule;
    order = order ? order : strcmp(a->guess ? a->guess : "", b->guess ? b->guess : "");
    return order || a->rule != RULE_STUB_KERNEL ? order : image_compare(a->better, b->better);
}

/* The source to name in a finding, or "". A kernel that looks empty on purpose gets none, since
 * nearly every source has one such as cub::EmptyKernel. */
static const char *suspect_source(const struct suspect *suspect) {
    return suspect->kernel->source && !suspect->guess ? suspect->kernel->source : "";
}

/* The finer order of --details: stubs by source, and the others by image. */
static int compare_details(const struct suspect *a, const struct suspect *b) {
    int order = compare_causes(a, b);
    return order                         ? order
           : a->rule == RULE_STUB_KERNEL ? strcmp(suspect_source(a), suspect_source(b))
                                         : image_compare(a->image, b->image);
}

static int compare_suspects(const void *a, const void *b) {
    const struct suspect *left = a, *right = b;
    int order = compare_details(left, right);
    order = order ? order : strcmp(left->kernel->name, right->kernel->name);
    return order ? order : left->gpu.capability - right->gpu.capability;
}

/* The target to suggest: the GPU's own, with an `a` if the kernel seems to need it. Only the source
 * can tell whether that helps. The number is 0 if there is none to try. */
static struct image target_to_try(const struct suspect *suspect, int capability) {
    struct lifetime known;
    if (capability > TARGET_NUMBER_LIMIT)
        return (struct image){0};
    struct image plain = image_of(IMAGE_CUBIN, capability, VARIANT_PLAIN);
    struct image specific = image_of(IMAGE_CUBIN, capability, VARIANT_SPECIFIC);
    bool is_own = capability_of_number(suspect->image.number) == capability;
    bool needs_specific =
        suspect->better.number ? suspect->better.variant != VARIANT_PLAIN : is_own;
    if (!needs_specific)
        return plain;
    bool has_tried = is_own && suspect->image.variant == VARIANT_SPECIFIC;
    return !has_tried && target_lifetime(specific, &known) ? specific : (struct image){0};
}

/* What the suspects of one finding have, taken together. */
struct suspect_summary {
    struct fleet gpus;
    struct image_set images, better, to_try;
    struct strings names, sources;
    size_t kernels;
    bool has_one_state;
};

static struct suspect_summary *summarize_suspects(struct arena *arena, struct arena *scratch,
                                                  const struct suspect *run, size_t count) {
    struct suspect_summary *summary = arena_allocate(arena, 1, sizeof *summary);
    struct table seen = {0};
    summary->has_one_state = true;
    for (const struct suspect *suspect = run; suspect < run + count; suspect++) {
        struct image target = target_to_try(suspect, suspect->gpu.capability);
        fleet_add(&summary->gpus, suspect->gpu);
        image_set_add(&summary->images, suspect->image);
        if (suspect->better.number)
            image_set_add(&summary->better, suspect->better);
        if (target.number)
            image_set_add(&summary->to_try, target);
        summary->has_one_state &= suspect->state == run->state;
        if (!table_mark(scratch, &seen, suspect->kernel->key, span_of(suspect_source(suspect))))
            continue;
        summary->kernels++;
        const char *name = name_of_kernel(scratch, span_of(suspect->kernel->name));
        if (name && table_mark(scratch, &seen, 0, span_of(name)))
            *PUSH(scratch, &summary->names) = name;
        if (*suspect_source(suspect) &&
            table_mark(scratch, &seen, 1, span_of(suspect_source(suspect))))
            *PUSH(scratch, &summary->sources) = suspect_source(suspect);
    }
    return summary;
}

/* "gemm of a.cu", or "12 kernels (gemm, attend, ...) of a.cu and 2 more sources" */
static const char *describe_kernels(struct arena *arena, const struct suspect_summary *summary,
                                    bool all_names) {
    struct buffer names = {.arena = arena};
    for (size_t i = 0; i < summary->names.count && (all_names || i <= KERNEL_NAMES_SHOWN); i++)
        buffer_join(&names, ", ",
                    i == KERNEL_NAMES_SHOWN && !all_names
                        ? "..."
                        : text_excerpt(arena, span_of(summary->names.items[i])));
    struct buffer text = {.arena = arena};
    if (summary->kernels == 1)
        buffer_add(&text, buffer_text(&names));
    else
        buffer_format(&text, "%zu kernels (%s)", summary->kernels, buffer_text(&names));
    if (summary->sources.count)
        buffer_format(&text, " of %s", text_excerpt(arena, span_of(summary->sources.items[0])));
    if (summary->sources.count > 1)
        buffer_format(&text, " and %s",
                      text_counted(arena, summary->sources.count - 1, "more source"));
    return buffer_text(&text);
}

static const char *describe_kernel_fault(struct arena *arena, const struct suspect *first,
                                         const struct suspect_summary *summary) {
    bool several = summary->kernels > 1;
    const char *better =
        summary->better.count ? image_set_names(arena, &summary->better, " or ") : "no image";
    if (first->rule == RULE_SMALLER_BLOCK)
        return text_format(arena,
                           "%s too many registers for a block of 1,024 threads, which fits in %s",
                           several ? "have" : "has", better);
    const char *state_words =
        first->rule == RULE_ABSENT_KERNEL ? (several ? "are absent" : "is absent")
        : summary->has_one_state          ? kernel_stub_behaviour(first->state, several)
                                          : "are stubs";
    return text_format(arena, "%s; %s real in %s", state_words, several ? "they are" : "it is",
                       better);
}

static const char *advise_on_suspects(struct arena *arena, const struct suspect *first,
                                      const struct suspect_summary *summary) {
    if (first->guess)
        return NULL;
    if (first->rule == RULE_SMALLER_BLOCK)
        return "a kernel that is launched with 1,024 threads needs __launch_bounds__(1024); "
               "--kernel NAME shows "
               "its limit";
    if (first->rule == RULE_ABSENT_KERNEL)
        return "a launch fails with \"named symbol not found\"; guard the kernel's body instead, "
               "and check the GPU on the host";
    if (!summary->to_try.count)
        return NULL;
    return text_format(arena, "if the source has code for %s, build it for %s",
                       summary->gpus.count == 1 ? "this GPU" : "these GPUs",
                       image_set_names(arena, &summary->to_try, " "));
}

static struct finding *add_kernel_finding(struct arena *arena, const struct suspect *run,
                                          size_t count, bool all_names, struct findings *findings) {
    struct arena scratch = {0};
    const struct suspect_summary *summary = summarize_suspects(arena, &scratch, run, count);
    struct finding *finding = finding_add(
        arena, findings, run->rule,
        run->rule == RULE_SMALLER_BLOCK ? SEVERITY_NOTE : SEVERITY_WARNING, "%s %s %s, where %s %s",
        fleet_describe(arena, &summary->gpus), summary->gpus.count == 1 ? "runs" : "run",
        image_set_names(arena, &summary->images, " "), describe_kernels(arena, summary, all_names),
        describe_kernel_fault(arena, run, summary));
    finding->gpus = &summary->gpus;
    finding->advice = advise_on_suspects(arena, run, summary);
    if (run->guess)
        finding->guess =
            text_format(arena, "%s; if so, use --allow %s", run->guess, rule_name(run->rule));
    arena_free(&scratch);
    return finding;
}

void kernels_note_unread(struct arena *arena, const struct artifact *artifact,
                         struct findings *findings) {
    uint64_t unread = 0;
    bool lacks_blocks = false;
    for (size_t i = 0; i < artifact->groups.count; i++)
        if (artifact->groups.items[i].role != ROLE_LINK_INPUT &&
            artifact->groups.items[i].role != ROLE_EMBEDDED)
            unread += artifact->groups.items[i].with_unread_images;
    for (size_t i = 0; i < artifact->groups.count; i++)
        lacks_blocks |= artifact->groups.items[i].kernels.count &&
                        !artifact->groups.items[i].kernels.items->blocks;
    if (lacks_blocks)
        finding_add(arena, findings, RULE_UNREAD_FILE, SEVERITY_NOTE,
                    "the report is too old to have block limits, so they were not compared")
            ->path = artifact->path;
    if (unread)
        finding_add(arena, findings, RULE_UNREAD_FILE, SEVERITY_NOTE,
                    "the kernels of %s were not all read: LTO IR never is, and a "
                    "compressed image only by the full build",
                    text_counted(arena, unread, "fatbin"))
            ->path = artifact->path;
}

void kernels_check(struct arena *arena, const struct artifact *artifact,
                   const struct criteria *criteria, struct findings *findings) {
    struct arena scratch = {0};
    struct suspects suspects = {0};
    struct fleet fleet = criteria_fleet(criteria);
    for (size_t i = 0; i < fleet.count; i++)
        if (!criteria_excuse(criteria, fleet.items[i].capability))
            suspects_find(&scratch, artifact, fleet.items[i], criteria->driver, &suspects);
    SORT(&suspects, compare_suspects);
    int (*compare)(const struct suspect *, const struct suspect *) =
        criteria->wants_details ? compare_details : compare_causes;
    for (size_t first = 0, end; first < suspects.count; first = end) {
        const struct suspect *run = &suspects.items[first];
        for (end = first + 1; end < suspects.count && !compare(run, &suspects.items[end]);)
            end++;
        add_kernel_finding(arena, run, end - first, criteria->wants_details, findings)->path =
            artifact->path;
    }
    kernels_note_unread(arena, artifact, findings);
    arena_free(&scratch);
}
