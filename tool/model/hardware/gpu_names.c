/* Turns what people call a GPU into capabilities. */
#include "model/hardware/gpu_key.h"
#include "model/hardware/gpu_table.h"

#include <string.h>

enum { LONGEST_GPU_NAME = 200, MOST_GPU_TYPOS = 2 };

/* "3090" for "rtx3090". A name that would leave a bare brand, "quadrortx", keeps its own. */
static struct span without_brand(struct span model) {
    static const char *const brands[] = {"rtx", "gtx", "gt", "quadro", "grid", "jetson", "drive"};
    struct span rest = model;
    for (size_t i = 0; i < COUNT_OF(brands); i++)
        if (span_take_prefix(&rest, brands[i]))
            break;
    return span_equals(rest, "rtx") ? model : rest;
}

/* Whether `typed` looks like a typo for `known`: "RXT 3090", but not "RTX 3095", since another
 * number may be another GPU. */
static bool is_typo_for(struct span typed, struct span known) {
    enum { SHORTEST_WORD = 4, SHORTEST_MODEL = 3 };
    struct span model = without_brand(known);
    if (!span_has_digit(known))
        return !span_has_digit(typed) && typed.length >= SHORTEST_WORD &&
               (text_distance(typed, known) <= MOST_GPU_TYPOS || text_distance(typed, model) <= 1);
    /* A key that was held too long: H1000. */
    if (typed.length == known.length + 1 && known.length > SHORTEST_MODEL &&
        span_same(span_slice(typed, 0, known.length), known) &&
        typed.data[known.length] == known.data[known.length - 1])
        return true;
    if (model.length == known.length || model.length < SHORTEST_MODEL ||
        typed.length < model.length + SHORTEST_MODEL)
        return false;
    size_t brand = typed.length - model.length;
    return span_same(span_slice(typed, brand, SIZE_MAX), model) &&
           !span_has_digit(span_slice(typed, 0, brand)) &&
           text_distance(typed, known) <= MOST_GPU_TYPOS;
}

struct product_search {
    struct fleet matches, near;
};

static struct product_search search_products(struct arena *arena, struct gpu_key key) {
    struct product_search search = {0};
    for (const struct gpu_kind *kind = gpu_table; kind->capability && key.model.length; kind++) {
        struct span rest = span_of(kind->products), product;
        if (key.generation && strcmp(key.generation, kind->generation) != 0)
            continue;
        while (span_take_word(&rest, ",", &product)) {
            struct span known = gpu_key_of(arena, product).model;
            if (span_same(key.model, known) || span_same(key.model, without_brand(known)))
                fleet_add(&search.matches,
                          (struct gpu){kind->capability, span_copy(arena, product)});
            else if (is_typo_for(key.model, known))
                fleet_add(&search.near, (struct gpu){kind->capability, span_copy(arena, product)});
        }
    }
    return search;
}

/* Tries the ways in which a name may differ from the table's, the most exact first. */
static struct product_search search_spellings(struct arena *arena, struct gpu_key key) {
    struct gpu_key other = key;
    struct product_search search;
    /* A laptop's GTX 960 is the GTX 960M, which is another chip. */
    other.model = span_of(text_format(arena, "%sm", span_copy(arena, key.model)));
    if (key.is_mobile && (search = search_products(arena, other)).matches.count)
        return search;
    search = search_products(arena, key);
    /* The CPU is a part of the GH200's and the GB200's full names. */
    other.model = key.model;
    if (!search.matches.count && span_take_suffix(&other.model, "grace"))
        return search_products(arena, other);
    if (!search.matches.count && span_take_suffix(&other.model, "pro") &&
        span_take_prefix(&other.model, "rtx")) {
        other.model = span_of(text_format(arena, "rtxpro%s", span_copy(arena, other.model)));
        return search_products(arena, other);
    }
    /* People write "Quadro RTX A6000" for the RTX A6000, and a virtual A100 is "GRID A100". */
    other.model = key.model;
    if (!search.matches.count &&
        (span_take_prefix(&other.model, "quadrortx") || span_take_prefix(&other.model, "grid")))
        search.matches = search_products(arena, other).matches;
    return search;
}

static struct fleet generation_members(const char *generation, enum platform platform) {
    struct fleet members = {0};
    for (const struct gpu_kind *kind = gpu_table; kind->capability; kind++)
        if (!strcmp(generation, kind->generation) && (kind->platforms & (1 << platform)))
            fleet_add(&members, (struct gpu){kind->capability, NULL});
    return members;
}

/* A capability may be newer than the table, but an old one that never existed is a typo. */
static bool is_plausible_capability(int capability) {
    struct fleet known = fleet_of_all();
    return fleet_has(&known, capability) || (capability > 100 && capability < 300);
}

static bool refuse_unknown_gpu(struct arena *arena, struct span name, const struct fleet *near,
                               struct error *error) {
    struct nearest_name generation = {.typed = name};
    for (const struct gpu_kind *kind = gpu_table; kind->capability; kind++)
        nearest_offer(&generation, kind->generation);
    const char *hint = "";
    if (generation.distance <= MOST_GPU_TYPOS && name.length > 2 * generation.distance &&
        !span_has_digit(name))
        hint = text_format(arena, "; the nearest name is '%s'", generation.name);
    else if (near->count == 1)
        hint = text_format(arena, "; the nearest name is '%s' (%s)", near->items[0].name,
                           capability_name(near->items[0].capability).text);
    return FAIL(error,
                "unknown GPU '%s'%s. Give a whole name in quotes, or the capability that "
                "nvidia-smi --query-gpu=compute_cap --format=csv prints",
                text_excerpt(arena, name), hint);
}

static bool find_named(struct arena *arena, struct span text, enum platform platform,
                       struct fleet *found, struct error *error) {
    struct span name = gpu_name_unwrap(text);
    int capability = 0;
    *found = (struct fleet){0};
    if (capability_parse(name, &capability) && is_plausible_capability(capability))
        return fleet_add(found, (struct gpu){capability, NULL});
    struct gpu_key key =
        name.length <= LONGEST_GPU_NAME ? gpu_key_of(arena, name) : (struct gpu_key){0};
    if (key.generation && key.model.length == 0) {
        *found = generation_members(key.generation, platform);
        return true;
    }
    struct product_search search = search_spellings(arena, key);
    *found = search.matches;
    if (found->count == 0)
        return refuse_unknown_gpu(arena, text, &search.near, error);
    struct strings choices = {0};
    for (size_t i = 0; i < found->count; i++)
        *PUSH(arena, &choices) =
            span_copy(arena, span_of(capability_name(found->items[i].capability).text));
    return found->count == 1 ||
           FAIL(error, "'%s' is ambiguous: give its full name, or its capability (%s)",
                text_excerpt(arena, text), text_enumerate(arena, &choices, "or"));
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
