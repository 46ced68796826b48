#include "binary/judge/holdings.h"

#include "binary/format/symbol_names.h"
#include "binary/judge/alternatives.h"
#include "binary/judge/package_verdict.h"

#include <stdlib.h>
#include <string.h>

void serving_add(struct serving *sum, struct serving more, int64_t times) {
    sum->missing += times * more.missing;
    sum->by_jit += times * more.by_jit;
    sum->by_cubin += times * more.by_cubin;
    sum->special += times * more.special;
}

static struct serving serving_of(struct verdict verdict, const struct group *group,
                                 bool has_kernels) {
    bool is_served = verdict.status == STATUS_JIT || verdict.status == STATUS_CUBIN;
    /* No kernel waits for the JIT of variables. */
    bool is_slow = verdict.status == STATUS_JIT && !(has_kernels && group->content == CONTENT_DATA);
    return (struct serving){.missing = verdict.status == STATUS_NONE,
                            .by_jit = is_slow,
                            .by_cubin = is_served && !is_slow,
                            .special = is_served && verdict.image.variant != VARIANT_PLAIN};
}

static void add_kernels(struct arena *arena, struct holdings *holdings,
                        const struct artifact *artifact, const struct group *group,
                        const struct fleet *fleet, int driver) {
    size_t used[FLEET_LIMIT];
    for (size_t i = 0; i < fleet->count && group->kernels.count; i++)
        used[i] = group_image_for(artifact, group, fleet->items[i].capability, driver);
    for (size_t i = 0; i < group->kernels.count; i++) {
        struct held_kernel held = {.kernel = &group->kernels.items[i]};
        for (size_t j = 0; j < fleet->count; j++) {
            enum kernel_state state = used[j] == SIZE_MAX
                                          ? KERNEL_UNKNOWN
                                          : (enum kernel_state)held.kernel->states[used[j]];
            held.real |= (uint64_t)(state == KERNEL_REAL) << j;
            held.gone |= (uint64_t)(state != KERNEL_REAL && state != KERNEL_UNKNOWN) << j;
            held.state = state != KERNEL_REAL && state != KERNEL_UNKNOWN ? state : held.state;
            if (state != KERNEL_REAL || !held.kernel->blocks)
                continue;
            held.full |= (uint64_t)(held.kernel->blocks[used[j]].state == BLOCK_FULL) << j;
            held.small |= (uint64_t)(held.kernel->blocks[used[j]].state == BLOCK_SMALL) << j;
            held.shrunk |= (uint64_t)(kernel_larger_block(held.kernel, &group->shape->images,
                                                          used[j]) != SIZE_MAX)
                           << j;
        }
        *PUSH(arena, &holdings->kernels) = held;
    }
}

static void add_group(struct arena *arena, struct holdings *holdings,
                      const struct artifact *artifact, const struct group *group,
                      const struct fleet *fleet, int driver) {
    bool has_kernels = false;
    for (size_t i = 0; i < artifact->groups.count; i++)
        has_kernels |= artifact->groups.items[i].content >= CONTENT_UNREAD;
    struct serving *each = arena_allocate(arena, fleet->count, sizeof *each);
    int64_t files = 0;
    for (size_t i = 0; i < group->names.count; i++) {
        *PUSH(arena, &holdings->sources) = (struct held_source){group->names.items[i], each};
        files += name_is_of_file(group->names.items[i]);
    }
    if (group->role == ROLE_ORDINARY && group->content >= CONTENT_UNREAD &&
        group->names.count < group->count)
        holdings->nameless += group->count - group->names.count;
    holdings->has_unnamed |= (uint64_t)files < group->count && group->role == ROLE_ORDINARY;
    for (size_t i = 0; i < fleet->count; i++) {
        each[i] = serving_of(group_verdict(artifact, group, fleet->items[i].capability, driver),
                             group, has_kernels);
        serving_add(&holdings->gpus[i].all, each[i], (int64_t)group->count);
        serving_add(&holdings->gpus[i].of_files, each[i], files);
    }
}

static int compare_held_sources(const void *a, const void *b) {
    return strcmp(((const struct held_source *)a)->name, ((const struct held_source *)b)->name);
}

static int compare_held_kernels(const void *a, const void *b) {
    uint64_t left = ((const struct held_kernel *)a)->kernel->key,
             right = ((const struct held_kernel *)b)->kernel->key;
    return left < right ? -1 : left > right;
}

static void merge_namesakes(struct arena *arena, struct holdings *holdings, size_t gpus) {
    size_t kept = 0;
    if (holdings->sources.count)
        qsort(holdings->sources.items, holdings->sources.count, sizeof *holdings->sources.items,
              compare_held_sources);
    for (size_t first = 0, end; first < holdings->sources.count; first = end) {
        struct held_source source = holdings->sources.items[first];
        for (end = first + 1; end < holdings->sources.count &&
                              !compare_held_sources(&source, &holdings->sources.items[end]);)
            end++;
        if (end - first > 1)
            source.gpus = arena_allocate(arena, gpus, sizeof *source.gpus);
        for (size_t i = first; end - first > 1 && i < end; i++)
            for (size_t j = 0; j < gpus; j++)
                serving_add(&source.gpus[j], holdings->sources.items[i].gpus[j], 1);
        holdings->sources.items[kept++] = source;
    }
    holdings->sources.count = kept;
    if (holdings->kernels.count)
        qsort(holdings->kernels.items, holdings->kernels.count, sizeof *holdings->kernels.items,
              compare_held_kernels);
}

struct holdings holdings_of(struct arena *arena, const struct artifacts *artifacts,
                            const struct fleet *fleet, int driver) {
    struct holdings holdings = {.gpus =
                                    arena_allocate(arena, fleet->count + 1, sizeof *holdings.gpus)};
    struct package package = {.artifacts = *artifacts,
                              .next_alternative = alternatives_link(arena, artifacts)};
    for (size_t i = 0; i < fleet->count; i++) {
        int capability = fleet->items[i].capability;
        holdings.gpus[i].status =
            packages_status(&(struct packages){&package, 1, 1}, capability, driver);
        struct package_verdict verdict = package_verdict(&package, capability, 0);
        bool is_rough = false;
        for (size_t j = 0; j < artifacts->count; j++)
            is_rough |= artifacts->items[j].guesses_toolkit;
        holdings.gpus[i].driver =
            verdict.status == STATUS_NONE || (is_rough && verdict.status != STATUS_JIT)
                ? 0
                : verdict.driver;
    }
    for (size_t i = 0; i < artifacts->count; i++) {
        const struct artifact *artifact = &artifacts->items[i];
        holdings.is_list = !artifact->path;
        for (size_t j = 0; j < artifact->groups.count; j++) {
            const struct group *group = &artifact->groups.items[j];
            add_kernels(arena, &holdings, artifact, group, fleet, driver);
            if (group_counts(artifact, group))
                add_group(arena, &holdings, artifact, group, fleet, driver);
        }
    }
    merge_namesakes(arena, &holdings, fleet->count);
    return holdings;
}

const struct held_source *holdings_source(const struct holdings *holdings, const char *name) {
    if (!holdings->sources.count)
        return NULL;
    return bsearch(&(struct held_source){.name = name}, holdings->sources.items,
                   holdings->sources.count, sizeof *holdings->sources.items, compare_held_sources);
}

struct held_kernel holdings_kernel(const struct holdings *holdings, uint64_t key) {
    size_t low = 0, high = holdings->kernels.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (holdings->kernels.items[middle].kernel->key < key)
            low = middle + 1;
        else
            high = middle;
    }
    struct held_kernel sum = {0};
    for (; low < holdings->kernels.count && holdings->kernels.items[low].kernel->key == key;
         low++) {
        sum.real |= holdings->kernels.items[low].real;
        sum.full |= holdings->kernels.items[low].full;
        sum.small |= holdings->kernels.items[low].small;
        sum.kernel = holdings->kernels.items[low].kernel;
        sum.gone |= holdings->kernels.items[low].gone;
    }
    return sum;
}
