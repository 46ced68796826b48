#include "binary/judge/inventory.h"

#include "binary/format/symbol_names.h"
#include "binary/judge/alternatives.h"
#include "binary/judge/package_verdict.h"

#include <stdlib.h>
#include <string.h>

void fatbin_counts_add(struct fatbin_counts *sum, struct fatbin_counts more, int64_t times) {
    sum->missing += times * more.missing;
    sum->by_jit += times * more.by_jit;
    sum->by_cubin += times * more.by_cubin;
    sum->special += times * more.special;
}

static struct fatbin_counts fatbin_counts_of(struct verdict verdict, const struct group *group,
                                             bool has_kernels) {
    bool is_served = verdict.status == STATUS_JIT || verdict.status == STATUS_CUBIN;
    /* If a file has kernels, JIT of a fatbin with only variables does not count as JIT. */
    bool is_slow = verdict.status == STATUS_JIT && !(has_kernels && group->content == CONTENT_DATA);
    return (struct fatbin_counts){.missing = verdict.status == STATUS_NONE,
                                  .by_jit = is_slow,
                                  .by_cubin = is_served && !is_slow,
                                  .special = is_served && verdict.image.variant != VARIANT_PLAIN};
}

static void add_kernels(struct arena *arena, struct inventory *inventory,
                        const struct artifact *artifact, const struct group *group,
                        const struct fleet *fleet, int driver) {
    size_t used[FLEET_LIMIT];
    for (size_t i = 0; i < fleet->count && group->kernels.count; i++)
        used[i] = group_image_for(artifact, group, fleet->items[i].capability, driver);
    for (size_t i = 0; i < group->kernels.count; i++) {
        struct kernel_entry entry = {.kernel = &group->kernels.items[i]};
        for (size_t j = 0; j < fleet->count; j++) {
            enum kernel_state state = used[j] == SIZE_MAX
                                          ? KERNEL_UNKNOWN
                                          : (enum kernel_state)entry.kernel->states[used[j]];
            entry.real |= (uint64_t)(state == KERNEL_REAL) << j;
            entry.gone |= (uint64_t)(state != KERNEL_REAL && state != KERNEL_UNKNOWN) << j;
            entry.state = state != KERNEL_REAL && state != KERNEL_UNKNOWN ? state : entry.state;
            if (state != KERNEL_REAL || !entry.kernel->blocks)
                continue;
            entry.full |= (uint64_t)(entry.kernel->blocks[used[j]].state == BLOCK_FULL) << j;
            entry.small |= (uint64_t)(entry.kernel->blocks[used[j]].state == BLOCK_SMALL) << j;
            entry.shrunk |= (uint64_t)(kernel_larger_block(entry.kernel, &group->shape->images,
                                                           used[j]) != SIZE_MAX)
                            << j;
        }
        *PUSH(arena, &inventory->kernels) = entry;
    }
}

static void add_group(struct arena *arena, struct inventory *inventory,
                      const struct artifact *artifact, const struct group *group,
                      const struct fleet *fleet, int driver) {
    bool has_kernels = false;
    for (size_t i = 0; i < artifact->groups.count; i++)
        has_kernels |= artifact->groups.items[i].content >= CONTENT_UNREAD;
    struct fatbin_counts *each = arena_allocate(arena, fleet->count, sizeof *each);
    int64_t files = 0;
    for (size_t i = 0; i < group->names.count; i++) {
        *PUSH(arena, &inventory->sources) = (struct source_entry){group->names.items[i], each};
        files += name_is_of_file(group->names.items[i]);
    }
    if (group->role == ROLE_ORDINARY && group->content >= CONTENT_UNREAD &&
        group->names.count < group->count)
        inventory->nameless += group->count - group->names.count;
    inventory->has_unnamed |= (uint64_t)files < group->count && group->role == ROLE_ORDINARY;
    for (size_t i = 0; i < fleet->count; i++) {
        each[i] = fatbin_counts_of(
            group_verdict(artifact, group, fleet->items[i].capability, driver), group, has_kernels);
        fatbin_counts_add(&inventory->gpus[i].all, each[i], (int64_t)group->count);
        fatbin_counts_add(&inventory->gpus[i].of_files, each[i], files);
    }
}

static int compare_source_entries(const void *a, const void *b) {
    return strcmp(((const struct source_entry *)a)->name, ((const struct source_entry *)b)->name);
}

static int compare_kernel_entries(const void *a, const void *b) {
    uint64_t left = ((const struct kernel_entry *)a)->kernel->key,
             right = ((const struct kernel_entry *)b)->kernel->key;
    return left < right ? -1 : left > right;
}

static void sort_and_merge_names(struct arena *arena, struct inventory *inventory, size_t gpus) {
    size_t kept = 0;
    SORT(&inventory->sources, compare_source_entries);
    for (size_t first = 0, end; first < inventory->sources.count; first = end) {
        struct source_entry source = inventory->sources.items[first];
        for (end = first + 1; end < inventory->sources.count &&
                              !compare_source_entries(&source, &inventory->sources.items[end]);)
            end++;
        if (end - first > 1)
            source.gpus = arena_allocate(arena, gpus, sizeof *source.gpus);
        for (size_t i = first; end - first > 1 && i < end; i++)
            for (size_t j = 0; j < gpus; j++)
                fatbin_counts_add(&source.gpus[j], inventory->sources.items[i].gpus[j], 1);
        inventory->sources.items[kept++] = source;
    }
    inventory->sources.count = kept;
    SORT(&inventory->kernels, compare_kernel_entries);
}

struct inventory inventory_of(struct arena *arena, const struct artifacts *artifacts,
                              const struct fleet *fleet, int driver) {
    struct inventory inventory = {
        .gpus = arena_allocate(arena, fleet->count + 1, sizeof *inventory.gpus)};
    struct package package = {.artifacts = *artifacts,
                              .next_alternative = alternatives_link(arena, artifacts)};
    for (size_t i = 0; i < fleet->count; i++) {
        int capability = fleet->items[i].capability;
        inventory.gpus[i].status =
            packages_status(&(struct packages){&package, 1, 1}, capability, driver);
        struct package_verdict verdict = package_verdict(&package, capability, 0);
        bool toolkit_is_guessed = false;
        for (size_t j = 0; j < artifacts->count; j++)
            toolkit_is_guessed |= artifacts->items[j].guesses_toolkit;
        inventory.gpus[i].driver =
            verdict.status == STATUS_NONE || (toolkit_is_guessed && verdict.status != STATUS_JIT)
                ? 0
                : verdict.driver;
    }
    for (size_t i = 0; i < artifacts->count; i++) {
        const struct artifact *artifact = &artifacts->items[i];
        inventory.is_list = !artifact->path;
        for (size_t j = 0; j < artifact->groups.count; j++) {
            const struct group *group = &artifact->groups.items[j];
            add_kernels(arena, &inventory, artifact, group, fleet, driver);
            if (group_counts(artifact, group))
                add_group(arena, &inventory, artifact, group, fleet, driver);
        }
    }
    sort_and_merge_names(arena, &inventory, fleet->count);
    return inventory;
}

const struct source_entry *inventory_find_source(const struct inventory *inventory,
                                                 const char *name) {
    if (!inventory->sources.count)
        return NULL;
    return bsearch(&(struct source_entry){.name = name}, inventory->sources.items,
                   inventory->sources.count, sizeof *inventory->sources.items,
                   compare_source_entries);
}

struct kernel_entry inventory_find_kernel(const struct inventory *inventory, uint64_t key) {
    size_t low = 0, high = inventory->kernels.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (inventory->kernels.items[middle].kernel->key < key)
            low = middle + 1;
        else
            high = middle;
    }
    struct kernel_entry sum = {0};
    for (; low < inventory->kernels.count && inventory->kernels.items[low].kernel->key == key;
         low++) {
        sum.real |= inventory->kernels.items[low].real;
        sum.full |= inventory->kernels.items[low].full;
        sum.small |= inventory->kernels.items[low].small;
        sum.kernel = inventory->kernels.items[low].kernel;
        sum.gone |= inventory->kernels.items[low].gone;
    }
    return sum;
}
