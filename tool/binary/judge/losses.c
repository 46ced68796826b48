#include "binary/judge/losses.h"

#include "binary/format/symbol_names.h"

#include <string.h>

enum { LOSS_NAMES_SHOWN = 3 };

static int64_t served(struct fatbin_counts counts) {
    return counts.by_cubin + counts.by_jit;
}

/* How many fatbins moved from one state to another, given how many fewer are in the first and how
 * many more in the second. */
static int64_t moved(int64_t fewer, int64_t more) {
    int64_t least = fewer < more ? fewer : more;
    return least > 0 ? least : 0;
}

/* If the old side is a list, it stands for every fatbin of the new side, however many there are. */
static void count_changes(struct fatbin_counts before, struct fatbin_counts after, bool is_list,
                          int64_t counts[LOSS_COUNT]) {
    int64_t more_missing = after.missing - before.missing, more_jit = after.by_jit - before.by_jit;
    int64_t more_plain = served(after) - after.special - (served(before) - before.special);
    counts[LOSS_PART] = moved(
        is_list ? served(before) * after.missing : served(before) - served(after), more_missing);
    counts[LOSS_CUBIN] = moved(
        before.by_cubin && !before.by_jit ? more_jit : before.by_cubin - after.by_cubin, more_jit);
    counts[LOSS_FEATURES] = moved(
        is_list ? before.special * !after.special : before.special - after.special, more_plain);
    counts[LOSS_NEW_GAP] = moved(more_missing - counts[LOSS_PART], INT64_MAX);
}

static void add_changes(struct arena *arena, struct loss losses[LOSS_COUNT],
                        const int64_t counts[LOSS_COUNT], const char *name) {
    for (int kind = 0; kind < LOSS_COUNT; kind++) {
        losses[kind].count += (uint64_t)counts[kind];
        if (counts[kind] && name)
            *PUSH(arena, &losses[kind].names) = name;
    }
}

/* Compares each source file with the one of the same name. A file that only one side has was added
 * or deleted, which is no loss. But if the other side has fatbins of unknown source, it may be one
 * of those, so the remaining fatbins are compared by count. */
static void find_source_losses(struct arena *arena, const struct inventory *before,
                               const struct inventory *after, size_t gpu,
                               struct loss losses[LOSS_COUNT]) {
    struct fatbin_counts old_rest = before->gpus[gpu].all, new_rest = after->gpus[gpu].all;
    struct fatbin_counts deleted = before->gpus[gpu].of_files;
    /* A stripped file names a fatbin by one of its kernels. Such names are trusted if most of them
     * occur on both sides. */
    size_t found = 0;
    for (size_t i = 0; i < after->sources.count; i++)
        found += inventory_find_source(before, after->sources.items[i].name) != NULL;
    bool names_agree =
        before->nameless * 10 < before->sources.count && found * 2 > after->sources.count;
    for (size_t i = 0; i < after->sources.count; i++) {
        const struct source_entry *now = &after->sources.items[i],
                                  *then = inventory_find_source(before, now->name);
        bool is_file = name_is_of_file(now->name);
        if (!then && !names_agree && (!is_file || before->has_unnamed))
            continue;
        int64_t counts[LOSS_COUNT] = {0};
        count_changes(then ? then->gpus[gpu] : (struct fatbin_counts){0}, now->gpus[gpu], false,
                      counts);
        add_changes(arena, losses, counts, now->name);
        fatbin_counts_add(&new_rest, now->gpus[gpu], -1);
        if (then)
            fatbin_counts_add(&old_rest, then->gpus[gpu], -1);
        if (then && is_file)
            fatbin_counts_add(&deleted, then->gpus[gpu], -1);
    }
    if (!after->has_unnamed)
        fatbin_counts_add(&old_rest, deleted, -1);
    int64_t counts[LOSS_COUNT] = {0};
    count_changes(old_rest, new_rest, before->is_list, counts);
    add_changes(arena, losses, counts, NULL);
}

void losses_between(struct arena *arena, const struct inventory *before,
                    const struct inventory *after, size_t gpu, struct loss losses[LOSS_COUNT]) {
    struct gpu_inventory then = before->gpus[gpu], now = after->gpus[gpu];
    memset(losses, 0, LOSS_COUNT * sizeof *losses);
    if (then.status == STATUS_NONE)
        return;
    if (then.status == STATUS_UNKNOWN || now.status == STATUS_UNKNOWN) {
        losses[LOSS_PERHAPS].count = then.status != STATUS_UNKNOWN || now.status == STATUS_NONE;
        return;
    }
    if (now.status == STATUS_NONE || (served(then.all) && !served(now.all))) {
        losses[LOSS_ALL].count = served(then.all) ? (uint64_t)served(then.all) : 1;
        return;
    }
    find_source_losses(arena, before, after, gpu, losses);
    if (now.status == STATUS_CUBIN) /* any gap is in an alternative that it does not use */
        losses[LOSS_PART].count = losses[LOSS_NEW_GAP].count = losses[LOSS_CUBIN].count = 0;
    if (losses[LOSS_PART].count)
        losses[LOSS_NEW_GAP].count = 0;
    /* The finding for a drop to JIT already names the newer driver. */
    losses[LOSS_DRIVER].count =
        then.driver && now.driver > then.driver && !losses[LOSS_CUBIN].count;
    losses[LOSS_DRIVER].old_driver = then.driver;
    losses[LOSS_DRIVER].new_driver = losses[LOSS_CUBIN].new_driver = now.driver;
}

static void loss_add_kernel(struct arena *arena, struct loss *loss,
                            const struct kernel_entry *entry) {
    const struct kernel *kernel = entry->kernel;
    loss->count++;
    loss->state = entry->state;
    const char *name = kernel->name ? name_of_kernel(arena, span_of(kernel->name)) : NULL;
    if (name)
        *PUSH(arena, &loss->names) =
            kernel->source ? text_format(arena, "%s of %s", name, kernel->source) : name;
}

void losses_of_kernels(struct arena *arena, const struct inventory *before,
                       const struct inventory *after, size_t gpu, struct loss losses[LOSS_COUNT]) {
    uint64_t bit = (uint64_t)1 << gpu, last_key = 0;
    for (size_t i = 0; i < after->kernels.count; i++) {
        const struct kernel_entry *entry = &after->kernels.items[i];
        uint64_t key = entry->kernel->key;
        if (!((entry->gone | entry->small) & bit) || key == last_key)
            continue;
        /* Several sources may have the same instance of a template, real in some and a stub in
         * others. If both sides have it both ways, nothing was lost. */
        struct kernel_entry then = inventory_find_kernel(before, key);
        bool is_lost = entry->gone & then.real & bit &&
                       !(then.gone & inventory_find_kernel(after, key).real & bit);
        /* A GPU that gets its first cubin is compared with the older GPUs. */
        bool is_smaller = entry->small & ~then.small & (then.full | entry->shrunk) & bit &&
                          then.kernel && then.kernel->blocks;
        if (is_lost || is_smaller) {
            last_key = key;
            loss_add_kernel(arena, &losses[is_lost ? LOSS_KERNELS : LOSS_BLOCKS], entry);
        }
    }
}

/* " (a.cu, b.cu, ...)", or "". */
static const char *loss_names(struct arena *arena, struct loss *loss, bool all) {
    struct buffer names = {.arena = arena};
    size_t shown = 0;
    if (!loss->names.count)
        return "";
    strings_sort(&loss->names);
    for (size_t i = 0; i < loss->names.count && (all || shown <= LOSS_NAMES_SHOWN); i++)
        if (i == 0 || strcmp(loss->names.items[i - 1], loss->names.items[i]) != 0)
            buffer_join(&names, ", ",
                        ++shown > LOSS_NAMES_SHOWN && !all
                            ? "..."
                            : text_excerpt(arena, span_of(loss->names.items[i])));
    return text_format(arena, " (%s)", buffer_text(&names));
}

const char *loss_in_words(struct arena *arena, enum loss_kind kind, struct loss *loss, bool several,
                          bool all_names) {
    const char *s = several ? "" : "s", *its = several ? "their" : "its";
    const char *names = loss_names(arena, loss, all_names);
    uint64_t count = loss->count;
    const char *fatbins = text_format(arena, "%s%s", text_counted(arena, count, "fatbin"), names);
    const char *state_words = kernel_stub_behaviour(loss->state, count > 1);
    switch (kind) {
    case LOSS_ALL:
        return text_format(arena, "lose%s %s code", s, its);
    case LOSS_PART:
        return text_format(arena, "lose%s a part of %s code: %s", s, its, fatbins);
    case LOSS_KERNELS:
        return text_format(arena, "lose%s %s%s, which now %s", s,
                           text_counted(arena, count, "real kernel"), names,
                           state_words ? state_words
                           : count > 1 ? "are absent"
                                       : "is absent");
    case LOSS_BLOCKS:
        return text_format(
            arena,
            "cannot launch 1,024 threads in a block of %s%s, as the old build or an older GPU can",
            text_counted(arena, count, "kernel"), names);
    case LOSS_CUBIN:
        return text_format(arena, "drop%s from a cubin to JIT%s%s", s, names,
                           loss->new_driver
                               ? text_format(arena, ", which needs driver %d", loss->new_driver)
                               : "");
    case LOSS_FEATURES:
        return text_format(arena,
                           "go%s from an a or f image to a plain one%s, so kernels that need those "
                           "may be compiled out; --kernels checks that",
                           several ? "" : "es", names);
    case LOSS_DRIVER:
        return text_format(arena, "now need%s driver %d, and needed %d", s, loss->new_driver,
                           loss->old_driver);
    case LOSS_NEW_GAP:
        return text_format(arena, "%s no image in %s that %s added", several ? "have" : "has",
                           fatbins, count == 1 ? "was" : "were");
    default:
        return text_format(arena, "may lose %s code: what one side has for it is unknown", its);
    }
}
