#include "model/hardware/gpu.h"

#include "model/hardware/gpu_table.h"
#include "model/list/entry.h"

#include <stdio.h>
#include <string.h>

/* The table's row, or the empty row that ends it. */
static const struct gpu_kind *gpu_kind_of(int capability) {
    const struct gpu_kind *kind = gpu_table;
    while (kind->capability && kind->capability != capability)
        kind++;
    return kind;
}

int capability_of_number(int number) {
    return number == OLD_THOR_NUMBER ? CAPABILITY_THOR : number;
}

struct name capability_name(int capability) {
    struct name name = {"future"};
    if (capability != CAPABILITY_FUTURE)
        snprintf(name.text, sizeof name.text, "%d.%d", capability / 10, capability % 10);
    return name;
}

bool capability_parse(struct span text, int *capability) {
    struct entry entry;
    if (!entry_parse(text, &entry) || entry.prefix == PREFIX_LTO ||
        entry.ending != ENTRY_ENDING_NONE || entry.target.variant != VARIANT_PLAIN ||
        entry.target.number < 20)
        return false;
    *capability = capability_of_number(entry.target.number);
    return true;
}

const char *capability_products(int capability) {
    return capability == CAPABILITY_FUTURE ? "later GPUs" : gpu_kind_of(capability)->shown;
}

bool capability_is_isolated(int capability) {
    return gpu_kind_of(capability)->is_isolated;
}

bool capability_needs_arm(int capability) {
    const struct gpu_kind *kind = gpu_kind_of(capability);
    return kind->platforms == ON_AARCH64 || (kind->is_isolated && *kind->shown);
}

const char *platform_name(enum platform platform) {
    return platform == PLATFORM_AARCH64 ? "aarch64" : "x86_64";
}

bool platform_parse(struct span text, enum platform *platform) {
    static const struct {
        const char *name;
        enum platform platform;
    } names[] = {{"x86_64", PLATFORM_X86_64},
                 {"amd64", PLATFORM_X86_64},
                 {"x64", PLATFORM_X86_64},
                 {"aarch64", PLATFORM_AARCH64},
                 {"arm64", PLATFORM_AARCH64}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (span_equals_any_case(text, names[i].name)) {
            *platform = names[i].platform;
            return true;
        }
    }
    return false;
}

bool fleet_has(const struct fleet *fleet, int capability) {
    for (size_t i = 0; i < fleet->count; i++)
        if (fleet->items[i].capability == capability)
            return true;
    return false;
}

bool fleet_add(struct fleet *fleet, struct gpu gpu) {
    if (fleet_has(fleet, gpu.capability))
        return true;
    if (fleet->count == FLEET_LIMIT)
        return false;
    size_t at = fleet->count++;
    for (; at > 0 && fleet->items[at - 1].capability > gpu.capability; at--)
        fleet->items[at] = fleet->items[at - 1];
    fleet->items[at] = gpu;
    return true;
}

struct fleet fleet_of_platform(enum platform platform, int minimum) {
    struct fleet fleet = {0};
    for (const struct gpu_kind *kind = gpu_table; kind->capability; kind++)
        if (kind->capability >= minimum && (kind->platforms & (1 << platform)))
            fleet_add(&fleet, (struct gpu){kind->capability, NULL});
    return fleet;
}

struct fleet fleet_of_all(void) {
    struct fleet fleet = {0};
    for (const struct gpu_kind *kind = gpu_table; kind->capability; kind++)
        fleet_add(&fleet, (struct gpu){kind->capability, NULL});
    return fleet;
}

const char *gpu_describe(struct arena *arena, struct gpu gpu) {
    if (gpu.capability == CAPABILITY_FUTURE)
        return "every later GPU";
    const char *products = capability_products(gpu.capability);
    struct span product =
        gpu.name ? span_of(gpu.name) : (struct span){products, strcspn(products, ",")};
    struct name number = capability_name(gpu.capability);
    if (product.length == 0)
        return text_format(arena, "capability %s", number.text);
    return text_format(arena, "%s (%s)", text_excerpt(arena, product), number.text);
}

const char *fleet_describe(struct arena *arena, const struct fleet *fleet) {
    struct strings names = {0};
    for (size_t i = 0; i < fleet->count; i++)
        *PUSH(arena, &names) = gpu_describe(arena, fleet->items[i]);
    return text_enumerate(arena, &names, "and");
}
