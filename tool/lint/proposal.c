#include "lint/proposal.h"

#include "model/list/intent.h"

#include <string.h>

enum gpu_role { GPU_REQUIRED, GPU_OPTIONAL, GPU_ARM_ONLY };

struct found_gpu {
    int capability;
    enum gpu_role role;
    const char *place; /* of the first list that names it */
    size_t lists;
};

struct proposing {
    struct arena *arena;
    struct {
        const struct lint_list **items;
        size_t count, capacity;
    } lists;
    struct {
        struct found_gpu *items;
        size_t count, capacity;
    } gpus;                    /* ascending */
    const char *special_place; /* of the first list with an a or f target, or NULL */
    bool is_for_arm;
};

/* "path:line" for a YAML comment, with the characters escaped that could end one. */
static const char *place_of_list(struct arena *arena, const struct lint_list *list) {
    struct buffer place = {.arena = arena};
    for (struct span rest = span_of(list->path), part; span_take_word(&rest, "/", &part);)
        buffer_join(&place, "/", text_excerpt(arena, part));
    buffer_format(&place, ":%zu", list->position.line);
    return buffer_text(&place);
}

static struct list images_of_list(const struct lint_list *found) {
    struct list list = {0};
    for (size_t i = 0; i < found->image_count; i++)
        image_set_add(&list.images, found->images[i]);
    return list;
}

/* The first toolkit that is said to build the list; 0 if none is. */
static int toolkit_of_list(const struct lint_list *list) {
    struct span text = span_of(list->toolkit ? list->toolkit : ""), word;
    int version = 0;
    return span_take_word(&text, " ,", &word) && version_parse(word, &version) ? version : 0;
}

/* True for a toolkit that the table lacks. */
static bool toolkit_has_cubin_for(int version, int capability) {
    struct toolkit toolkit;
    return !toolkit_from_table(version, &toolkit) ||
           coverage_of(&toolkit.targets, capability, false).status == STATUS_CUBIN;
}

static void find_gpu(struct proposing *job, int capability) {
    struct found_gpu gpu = {.capability = capability};
    bool is_always_built = toolkit_has_cubin_for(toolkit_newest_version(), capability);
    for (size_t i = 0; i < job->lists.count; i++) {
        const struct lint_list *list = job->lists.items[i];
        bool is_named = false;
        for (size_t j = 0; j < list->image_count; j++) {
            is_named |= capability_of_number(list->images[j].number) == capability;
            if (list->images[j].variant != VARIANT_PLAIN && !job->special_place)
                job->special_place = place_of_list(job->arena, list);
        }
        if (is_named && !gpu.lists++)
            gpu.place = place_of_list(job->arena, list);
        /* A branch for a toolkit of long ago must not make today's GPUs optional. */
        if (toolkit_of_list(list) / 100 + 1 >= toolkit_newest_version() / 100)
            is_always_built &= toolkit_has_cubin_for(toolkit_of_list(list), capability);
    }
    gpu.role = is_always_built ? GPU_REQUIRED : GPU_OPTIONAL;
    if (gpu.lists)
        *PUSH(job->arena, &job->gpus) = gpu;
}

/* Optional GPUs only add to others, so one must be required. */
static void settle_roles(struct proposing *job) {
    struct found_gpu *best = NULL;
    bool has_required = false;
    job->is_for_arm = job->gpus.count > 0;
    for (size_t i = 0; i < job->gpus.count; i++)
        job->is_for_arm &= capability_needs_arm(job->gpus.items[i].capability);
    for (size_t i = 0; i < job->gpus.count; i++) {
        struct found_gpu *gpu = &job->gpus.items[i];
        if (!job->is_for_arm && capability_needs_arm(gpu->capability))
            gpu->role = GPU_ARM_ONLY;
        else if (!best || !toolkit_has_cubin_for(toolkit_newest_version(), best->capability))
            best = gpu;
        has_required |= gpu->role == GPU_REQUIRED;
    }
    if (best && !has_required)
        best->role = GPU_REQUIRED;
}

static void write_gpus(const struct proposing *job, enum gpu_role role, const char *heading,
                       struct buffer *text) {
    for (size_t i = 0; i < job->gpus.count; i++) {
        const struct found_gpu *gpu = &job->gpus.items[i];
        const char *products = capability_products(gpu->capability);
        if (gpu->role != role)
            continue;
        buffer_format(text, "%s%s - %-4s # %s%sfrom %s", heading, role == GPU_ARM_ONLY ? "#" : " ",
                      capability_name(gpu->capability).text, products, *products ? "; " : "",
                      gpu->place);
        if (gpu->lists > 1)
            buffer_format(text, " and %s", text_counted(job->arena, gpu->lists - 1, "more list"));
        buffer_add(text, "\n");
        heading = "";
    }
}

static const char *proposal_text(const struct proposing *job) {
    struct buffer text = {.arena = job->arena};
    buffer_add(&text,
               "# The GPUs that this project supports. Every archpolicy command reads this.\n");
    if (job->special_place)
        buffer_format(&text,
                      "\n# Each GPU gets a cubin with its special instructions, since %s has an a "
                      "or f target.\npolicy: max-perf\n",
                      job->special_place);
    else
        buffer_add(
            &text,
            "\n# The fewest cubins that serve the GPUs, so 8.6 and 8.9 may share that of 8.0.\n"
            "policy: portable\n"
            "# If the code tests __CUDA_ARCH__, name its folders, to get the cubins it needs.\n"
            "# sources: [src]\n");
    if (job->is_for_arm)
        buffer_add(&text, "platform: aarch64\n");
    if (!job->gpus.count)
        buffer_add(&text, "\n# With no GPUs named, each toolkit builds for all that it knows.\n"
                          "# gpus: [t4, a100, h100]\n# optional_gpus: [v100, rtx5090]\n");
    write_gpus(job, GPU_REQUIRED, "\n# These must work with every toolkit.\ngpus:\n", &text);
    write_gpus(job, GPU_OPTIONAL,
               "\n# These must work wherever the toolkit can build for them.\noptional_gpus:\n",
               &text);
    write_gpus(job, GPU_ARM_ONLY,
               "\n# Left out, since they come only with Arm CPUs. Named above, they are built for "
               "every CPU.\n",
               &text);
    return buffer_text(&text);
}

static bool are_on_one_line(const struct lint_list *a, const struct lint_list *b) {
    return a->position.line == b->position.line && !strcmp(a->path, b->path);
}

/* The best that a GPU gets from the lists of one line. A list for a single GPU is meant that way,
 * and a part may be completed elsewhere, so neither counts. */
static enum status best_status(const struct proposing *job, size_t first, size_t end,
                               int capability) {
    enum status best = STATUS_UNKNOWN;
    for (size_t i = first; i < end; i++) {
        const struct lint_list *found = job->lists.items[i];
        struct list list = images_of_list(found);
        struct intent intent = intent_of(&list);
        enum status status = coverage_of(&list.images, capability, true).status;
        int toolkit = toolkit_of_list(found);
        if (found->is_whole && !intent.one_gpu && (!intent.only_jetson || job->is_for_arm) &&
            toolkit_has_cubin_for(toolkit, capability) && (toolkit || status != STATUS_JIT) &&
            (best == STATUS_UNKNOWN || status > best))
            best = status;
    }
    return best;
}

static void find_gaps(const struct proposing *job, size_t first, size_t end, struct strings *gaps) {
    struct fleet lacking[STATUS_JIT + 1] = {{0}};
    for (size_t i = 0; i < job->gpus.count; i++) {
        const struct found_gpu *gpu = &job->gpus.items[i];
        enum status status = best_status(job, first, end, gpu->capability);
        if (status <= STATUS_JIT && gpu->role != GPU_ARM_ONLY)
            fleet_add(&lacking[status], (struct gpu){gpu->capability, NULL});
    }
    struct buffer text = {.arena = job->arena};
    for (size_t status = 0; status < COUNT_OF(lacking); status++)
        if (lacking[status].count)
            buffer_join(&text, "; ",
                        text_format(job->arena, "%s for %s",
                                    status == STATUS_JIT ? "only PTX" : "no code",
                                    fleet_describe(job->arena, &lacking[status])));
    if (text.length)
        *PUSH(job->arena, gaps) =
            text_format(job->arena, "%s: %s", place_of_list(job->arena, job->lists.items[first]),
                        buffer_text(&text));
}

struct proposal proposal_make(struct arena *arena, const struct lint_report *report) {
    struct proposing job = {.arena = arena};
    size_t for_torch = 0;
    for (size_t i = 0; i < report->lists.count; i++) {
        const struct lint_list *list = &report->lists.items[i];
        if (list->image_count)
            *PUSH(arena, &job.lists) = list;
        for_torch += list->image_count && list->dialect == DIALECT_TORCH;
    }
    struct fleet known = fleet_of_all();
    for (size_t i = 0; i < known.count; i++)
        find_gpu(&job, known.items[i].capability);
    settle_roles(&job);
    struct proposal proposal = {.text = proposal_text(&job),
                                .lists = job.lists.count,
                                .is_torch = for_torch * 2 > job.lists.count};
    for (size_t first = 0, end = 0; first < job.lists.count; first = end) {
        while (end < job.lists.count &&
               are_on_one_line(job.lists.items[first], job.lists.items[end]))
            end++;
        find_gaps(&job, first, end, &proposal.gaps);
    }
    return proposal;
}
