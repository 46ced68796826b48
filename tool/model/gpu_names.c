/* Turns what people call a GPU into capabilities. */
#include "model/gpu_table.h"

#include <string.h>

/* Words of a product's full name, as nvidia-smi prints it, that do not tell the capability. */
static bool is_noise_word(struct span word) {
    static const char *const noise[] = {
        "nvidia", "geforce", "tesla",  "jetson",     "agx",         "laptop", "gpu",
        "mobile", "with",    "max",    "q",          "design",      "pcie",   "nvl",
        "sff",    "server",  "active", "generation", "workstation", "ac",     "edition",
        "dgxs",   "nvgpu",   "ti",     "super",      "blackwell"};
    for (size_t i = 0; i < COUNT_OF(noise); i++)
        if (span_equals_any_case(word, noise[i]))
            return true;
    int size = 0;
    if (span_take_prefix_any_case(&word, "sxm") || span_take_prefix_any_case(&word, "hbm"))
        return true;
    return span_take_number(&word, &size) &&
           (span_equals_any_case(word, "gb") || span_equals_any_case(word, "g"));
}

/* "NVIDIA GeForce RTX 3090 Ti" and "rtx3090ti" both become "rtx3090". */
static struct span product_key(struct arena *arena, struct span name) {
    struct buffer key = {.arena = arena};
    struct span word;
    while (span_take_word(&name, " \t-_()", &word) && !span_equals_any_case(word, "mig")) {
        for (size_t i = 0; i < word.length && !is_noise_word(word); i++)
            buffer_append(&key, (struct span){&(char){to_lower(word.data[i])}, 1});
    }
    struct span result = span_of(buffer_text(&key));
    span_take_prefix(&result, "jetson");
    span_take_prefix(&result, "agx");
    span_take_suffix(&result, "super");
    span_take_suffix(&result, "ti");
    return result;
}

/* Of equally near names, one with the right first letter is the likelier. */
static size_t name_distance(struct span a, struct span b) {
    return 2 * text_distance(a, b) + text_distance(span_slice(a, 0, 1), span_slice(b, 0, 1));
}

struct product_search {
    struct fleet matches;
    const char *nearest;
    size_t distance;
};

static void compare_product(struct arena *arena, struct span key, struct span product,
                            int capability, struct product_search *search) {
    struct span known = product_key(arena, product), brandless = known;
    if (!span_take_prefix(&brandless, "rtx") && !span_take_prefix(&brandless, "gtx"))
        span_take_prefix(&brandless, "quadro");
    size_t distance = name_distance(key, known);
    if (distance == 0 || (key.length && text_distance(key, brandless) == 0))
        fleet_add(&search->matches, (struct gpu){capability, span_copy(arena, product)});
    if (distance < search->distance) {
        search->distance = distance;
        search->nearest = span_copy(arena, product);
    }
}

static struct product_search search_products(struct arena *arena, struct span name) {
    struct product_search search = {.distance = SIZE_MAX};
    struct span key = product_key(arena, name);
    for (const struct gpu_kind *kind = gpu_table; kind->capability; kind++) {
        struct span rest = span_of(kind->products), product;
        while (span_take_word(&rest, ",", &product))
            compare_product(arena, key, product, kind->capability, &search);
    }
    for (const struct gpu_kind *kind = gpu_table; kind->capability; kind++) {
        size_t distance = name_distance(name, span_of(kind->generation));
        if (distance < search.distance) {
            search.distance = distance;
            search.nearest = kind->generation;
        }
    }
    return search;
}

static struct fleet generation_members(struct span name, enum platform platform) {
    struct fleet members = {0};
    for (const struct gpu_kind *kind = gpu_table; kind->capability; kind++)
        if (span_equals_any_case(name, kind->generation) && (kind->platforms & (1 << platform)))
            fleet_add(&members, (struct gpu){kind->capability, NULL});
    return members;
}

/* A capability may be newer than the table, but an old one that never existed is a typing slip. */
static bool is_plausible_capability(int capability) {
    struct fleet known = fleet_of_all();
    return fleet_has(&known, capability) || (capability > 100 && capability < 300);
}

static bool find_named(struct arena *arena, struct span name, enum platform platform,
                       struct fleet *found, struct error *error) {
    int capability = 0;
    *found = generation_members(name, platform);
    if (found->count)
        return true;
    if (capability_parse(name, &capability) && is_plausible_capability(capability))
        return fleet_add(found, (struct gpu){capability, NULL});
    struct product_search search = search_products(arena, span_slice(name, 0, 200));
    *found = search.matches;
    if (found->count == 0)
        return FAIL(error,
                    "unknown GPU '%s'; the nearest name is '%s'. A capability such as 8.9 "
                    "works too",
                    text_excerpt(arena, name), search.nearest);
    struct strings choices = {0};
    for (size_t i = 0; i < found->count; i++)
        *PUSH(arena, &choices) =
            span_copy(arena, span_of(capability_name(found->items[i].capability).text));
    return found->count == 1 ||
           FAIL(error, "'%s' is ambiguous: give its full name, or its capability (%s)",
                text_excerpt(arena, name), text_enumerate(arena, &choices, "or"));
}

bool fleet_add_named(struct arena *arena, struct fleet *fleet, struct span name,
                     enum platform platform, struct error *error) {
    struct fleet found;
    if (!find_named(arena, span_trim(name, WHITESPACE "\"'"), platform, &found, error))
        return false;
    for (size_t i = 0; i < found.count; i++)
        if (!fleet_add(fleet, found.items[i]))
            return FAIL(error, "a fleet has at most %d capabilities", FLEET_LIMIT);
    return true;
}
