#include "binary/judge/stubs.h"

#include "base/view.h"
#include "binary/format/symbol_names.h"
#include "binary/judge/guesses.h"

#include <stdlib.h>
#include <string.h>

enum { STUB_SOURCES_SHOWN = 3, STUB_NAMES_SHOWN = 2 };

struct kernel_counts artifact_kernel_counts(const struct artifact *artifact, int capability,
                                            int driver) {
    struct kernel_counts counts = {0};
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        size_t image =
            group->kernels.count ? group_image_for(artifact, group, capability, driver) : SIZE_MAX;
        for (size_t j = 0; image != SIZE_MAX && j < group->kernels.count; j++) {
            enum kernel_state state = (enum kernel_state)group->kernels.items[j].states[image];
            counts.all += state != KERNEL_ABSENT;
            counts.stubs += kernel_state_is_stub(state);
            counts.unknown += state == KERNEL_UNKNOWN;
        }
    }
    return counts;
}

struct kernel_counts artifacts_kernel_counts(const struct artifacts *artifacts, int capability,
                                             int driver) {
    struct kernel_counts sum = {0};
    for (size_t i = 0; i < artifacts->count; i++) {
        struct kernel_counts counts =
            artifact_kernel_counts(&artifacts->items[i], capability, driver);
        sum = (struct kernel_counts){sum.all + counts.all, sum.stubs + counts.stubs,
                                     sum.unknown + counts.unknown};
    }
    return sum;
}

/* A stub that a GPU may well be asked to run. */
struct suspect {
    const struct kernel *kernel;
    struct image image, real; /* that the GPU runs; that has it real, or number 0 if none does */
    enum kernel_state state;
    size_t gpu;       /* in the fleet */
    bool looks_meant; /* by its name */
};

struct suspects {
    struct suspect *items;
    size_t count, capacity;
};

/* Most stubs are never launched on that GPU. Suspect are one that is real in no image, and one in
 * an image that the GPU only falls back to, while an image between that and the GPU has it real. */
static bool stub_is_suspect(const struct image_set *images, const struct kernel *kernel,
                            size_t used, int capability, struct image *real) {
    struct image own = images->items[used];
    bool may_be_real = false;
    *real = (struct image){0};
    for (size_t i = 0; i < images->count; i++) {
        struct image image = images->items[i];
        may_be_real |= kernel->states[i] == KERNEL_REAL || kernel->states[i] == KERNEL_UNKNOWN;
        if (kernel->states[i] == KERNEL_REAL && image.number >= own.number &&
            capability_of_number(image.number) <= capability &&
            capability_of_number(own.number) != capability)
            *real = image;
    }
    /* A template is often empty for the arguments that the host never picks. */
    return real->number || (!may_be_real && !kernel->has_real_sibling);
}

static void find_suspects(struct arena *scratch, const struct artifact *artifact, int capability,
                          int driver, size_t gpu, struct suspects *suspects) {
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        size_t used =
            group->kernels.count ? group_image_for(artifact, group, capability, driver) : SIZE_MAX;
        for (size_t j = 0; used != SIZE_MAX && j < group->kernels.count; j++) {
            const struct kernel *kernel = &group->kernels.items[j];
            struct suspect suspect = {.kernel = kernel,
                                      .image = group->shape->images.items[used],
                                      .state = (enum kernel_state)kernel->states[used],
                                      .gpu = gpu};
            if (!kernel_state_is_stub(suspect.state) ||
                !stub_is_suspect(&group->shape->images, kernel, used, capability, &suspect.real))
                continue;
            suspect.looks_meant =
                !suspect.real.number && guess_stub_is_meant(kernel, suspect.state, capability);
            *PUSH(scratch, suspects) = suspect;
        }
    }
}

static int compare_sorts(const struct suspect *a, const struct suspect *b) {
    int order = a->looks_meant - b->looks_meant;
    order = order ? order : image_compare(a->real, b->real);
    return order ? order : (int)a->state - (int)b->state;
}

/* Nearly every source has cub::EmptyKernel, so its like are not told by source. */
static const char *suspect_source(const struct suspect *suspect) {
    return suspect->kernel->source && !suspect->looks_meant ? suspect->kernel->source : "";
}

static int compare_causes(const struct suspect *a, const struct suspect *b) {
    int order = compare_sorts(a, b);
    return order ? order : strcmp(suspect_source(a), suspect_source(b));
}

static int compare_suspects(const void *a, const void *b) {
    const struct suspect *left = a, *right = b;
    int order = compare_causes(left, right);
    if (order || left->gpu != right->gpu)
        return order ? order : left->gpu < right->gpu ? -1 : 1;
    return strcmp(left->kernel->name, right->kernel->name);
}

/* "gemm", or "12 kernels (gemm, attend, ...)" */
static const char *describe_kernels(struct arena *arena, const struct suspect *first,
                                    size_t count) {
    struct buffer names = {.arena = arena};
    const char *last = "";
    size_t shown = 0;
    for (size_t i = 0; i < count && shown <= STUB_NAMES_SHOWN; i++) {
        const char *name = name_of_kernel(arena, span_of(first[i].kernel->name));
        if (!name || !strcmp(name, last))
            continue;
        buffer_join(&names, ", ",
                    ++shown > STUB_NAMES_SHOWN ? "..." : text_excerpt(arena, span_of(name)));
        last = name;
    }
    return count == 1 ? buffer_text(&names)
                      : text_format(arena, "%zu kernels (%s)", count, buffer_text(&names));
}

/* The GPU's own target, which only the source's guards can confirm. Number 0 if there is none to
 * try. */
static struct image cure_of(const struct suspect *suspect, int capability) {
    struct lifetime known;
    if (capability > TARGET_NUMBER_LIMIT)
        return (struct image){0};
    struct image plain = image_of(IMAGE_CUBIN, capability, VARIANT_PLAIN);
    struct image specific = image_of(IMAGE_CUBIN, capability, VARIANT_SPECIFIC);
    bool is_own = capability_of_number(suspect->image.number) == capability;
    bool needs_specific = suspect->real.number ? suspect->real.variant != VARIANT_PLAIN : is_own;
    if (!needs_specific)
        return plain;
    bool has_tried = is_own && suspect->image.variant == VARIANT_SPECIFIC;
    return !has_tried && target_lifetime(specific, &known) ? specific : (struct image){0};
}

/* `run` has one cause and source, and is ordered by GPU. The first GPU's kernels speak for all. */
static void add_stub_finding(struct arena *arena, const struct artifact *artifact,
                             const struct fleet *fleet, const struct suspect *run, size_t count,
                             size_t more_sources, struct findings *findings) {
    struct fleet *gpus = arena_allocate(arena, 1, sizeof *gpus);
    struct image_set images = {0}, cures = {0};
    size_t kernels = 0;
    for (size_t i = 0; i < count; i++) {
        struct image cure = cure_of(&run[i], fleet->items[run[i].gpu].capability);
        fleet_add(gpus, fleet->items[run[i].gpu]);
        image_set_add(&images, run[i].image);
        if (cure.number)
            image_set_add(&cures, cure);
        kernels += run[i].gpu == run->gpu;
    }
    struct buffer text = {.arena = arena};
    buffer_format(&text, "%s %s %s, where %s", fleet_describe(arena, gpus),
                  gpus->count == 1 ? "runs" : "run", image_set_names(arena, &images, " "),
                  describe_kernels(arena, run, kernels));
    if (*suspect_source(run))
        buffer_format(&text, " of %s", text_excerpt(arena, span_of(run->kernel->source)));
    buffer_format(&text, " %s; %s real in %s", kernel_state_deed(run->state, kernels > 1),
                  kernels > 1 ? "they are" : "it is",
                  run->real.number ? image_name(run->real).text : "no image");
    if (more_sources)
        buffer_format(&text, ". So are kernels of %s, which --details lists",
                      text_counted(arena, more_sources, "more source"));
    struct finding *finding =
        finding_add(arena, findings, RULE_STUB_KERNEL, SEVERITY_WARNING, "%s", buffer_text(&text));
    finding->path = artifact->path;
    finding->gpus = gpus;
    finding->guess = run->looks_meant
                         ? "the name suggests that this is meant; --allow stub-kernel says so"
                         : NULL;
    finding->advice = cures.count && !run->looks_meant
                          ? text_format(arena, "if the source has code for %s, build it for %s",
                                        gpus->count == 1 ? "this GPU" : "these GPUs",
                                        image_set_names(arena, &cures, " "))
                          : NULL;
}

static size_t run_length(const struct suspects *suspects, size_t first) {
    size_t end = first;
    while (end < suspects->count && !compare_causes(&suspects->items[first], &suspects->items[end]))
        end++;
    return end - first;
}

void stubs_note_unread(struct arena *arena, const struct artifact *artifact,
                       struct findings *findings) {
    uint64_t unread = 0;
    for (size_t i = 0; i < artifact->groups.count; i++)
        if (artifact->groups.items[i].role != ROLE_LEFTOVER &&
            artifact->groups.items[i].role != ROLE_EMBEDDED)
            unread += artifact->groups.items[i].with_unread_images;
    if (unread)
        finding_add(arena, findings, RULE_UNREAD_FILE, SEVERITY_NOTE,
                    "the kernels of %s were not all read: LTO IR never is, and a "
                    "compressed image only by the full build",
                    text_counted(arena, unread, "fatbin"))
            ->path = artifact->path;
}

void stubs_check(struct arena *arena, const struct artifact *artifact,
                 const struct criteria *criteria, struct findings *findings) {
    struct arena scratch = {0};
    struct suspects suspects = {0};
    struct fleet fleet = criteria_fleet(criteria);
    for (size_t i = 0; i < fleet.count; i++)
        if (!criteria_excuse(criteria, fleet.items[i].capability))
            find_suspects(&scratch, artifact, fleet.items[i].capability, criteria->driver, i,
                          &suspects);
    if (suspects.count)
        qsort(suspects.items, suspects.count, sizeof *suspects.items, compare_suspects);
    for (size_t at = 0, shown = 0; at < suspects.count;) {
        const struct suspect *run = &suspects.items[at];
        size_t count = run_length(&suspects, at), more = 0;
        at += count;
        shown++;
        while (at < suspects.count && !compare_sorts(&suspects.items[at], run) &&
               shown >= STUB_SOURCES_SHOWN && !criteria->wants_details) {
            at += run_length(&suspects, at);
            more++;
        }
        if (at < suspects.count && compare_sorts(&suspects.items[at], run))
            shown = 0;
        add_stub_finding(arena, artifact, &fleet, run, count, more, findings);
    }
    stubs_note_unread(arena, artifact, findings);
    arena_free(&scratch);
}
