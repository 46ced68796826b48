#include "model/hardware/toolkit.h"

#include <stdio.h>

/* The drivers of 13.1 and of 13.3 and later are unconfirmed. */
static const struct release {
    int version, ptx_isa /* major * 10 + minor */, driver;
} releases[] = {
    {1002, 65, 440}, {1100, 70, 450}, {1101, 71, 455}, {1102, 72, 460}, {1103, 73, 465},
    {1104, 74, 470}, {1105, 75, 495}, {1106, 76, 510}, {1107, 77, 515}, {1108, 78, 520},
    {1200, 80, 525}, {1201, 81, 530}, {1202, 82, 535}, {1203, 83, 545}, {1204, 84, 550},
    {1205, 85, 555}, {1206, 85, 560}, {1208, 87, 570}, {1209, 88, 575}, {1300, 90, 580},
    {1301, 91, 590}, {1302, 92, 595}, {1303, 93, 610}, {1304, 94, 615}, {1305, 95, 620},
};

static const struct target_row {
    int number;
    int first[3]; /* by enum variant: 0 if it never existed, 1 if older than `releases` */
    int last;
} target_rows[] = {
    {20, {1}, 800},
    {21, {1}, 800},
    {30, {1}, 1002},
    {32, {1}, 1002},
    {35, {1}, 1108},
    {37, {1}, 1108},
    {50, {1}, 1209},
    {52, {1}, 1209},
    {53, {1}, 1209},
    {60, {1}, 1209},
    {61, {1}, 1209},
    {62, {1}, 1209},
    {70, {1}, 1209},
    {72, {1}, 1209},
    {75, {1000}, 0},
    {80, {1100}, 0},
    {86, {1101}, 0},
    {87, {1104}, 0},
    {88, {1300}, 0},
    {89, {1108}, 0},
    {90, {1108, 1200}, 0},
    {100, {1208, 1208, 1209}, 0},
    {101, {1208, 1208, 1209}, 1209},
    {103, {1209, 1209, 1209}, 0},
    {107, {1304, 1304, 1304}, 0},
    {110, {1300, 1300, 1300}, 0},
    {120, {1208, 1208, 1209}, 0},
    {121, {1209, 1209, 1209}, 0},
};

/* nvcc's default, from that version on. */
static const struct { int version, number; } default_targets[] = {{0, 30}, {1100, 52}, {1300, 75}};

struct name version_name(int version) {
    struct name name;
    snprintf(name.text, sizeof name.text, "%d.%d", version / 100, version % 100);
    return name;
}

/* Whether `text` is nothing but further ".N" parts. */
static bool is_version_tail(struct span text) {
    for (int part = 0; span_take_prefix(&text, ".");)
        if (!span_take_number(&text, &part))
            return false;
    return text.length == 0;
}

bool version_parse(struct span text, int *version) {
    int major = 0, minor = 0;
    if (!span_take_number(&text, &major) || !span_take_prefix(&text, ".") ||
        !span_take_number(&text, &minor) || major < 1 || major > 99 || minor > 99)
        return false;
    *version = major * 100 + minor;
    return is_version_tail(text);
}

bool driver_parse(struct span text, int *driver) {
    span_take_prefix_any_case(&text, "r");
    return span_take_number(&text, driver) && *driver >= 100 && *driver <= 9999 &&
           is_version_tail(text);
}

size_t toolkit_count(void) {
    return COUNT_OF(releases);
}

int toolkit_version_at(size_t index) {
    return releases[index].version;
}

int toolkit_newest_version(void) {
    return releases[COUNT_OF(releases) - 1].version;
}

/* The newest release that is not newer than `version`, or else the oldest. */
static const struct release *release_at_or_below(int version) {
    size_t index = COUNT_OF(releases) - 1;
    while (index > 0 && releases[index].version > version)
        index--;
    return &releases[index];
}

bool toolkit_from_table(int version, struct toolkit *toolkit) {
    if (release_at_or_below(version)->version != version)
        return false;
    *toolkit = (struct toolkit){.version = version};
    for (size_t i = 0; i < COUNT_OF(target_rows); i++) {
        const struct target_row *row = &target_rows[i];
        for (size_t variant = 0; variant < COUNT_OF(row->first); variant++)
            if (row->first[variant] && row->first[variant] <= version &&
                (!row->last || version <= row->last))
                image_set_add(&toolkit->targets,
                              image_of(IMAGE_CUBIN, row->number, (enum variant)variant));
    }
    return true;
}

bool toolkit_offers(const struct toolkit *toolkit, struct image image) {
    return image_set_has(&toolkit->targets, image_as(image, IMAGE_CUBIN));
}

int toolkit_number_for(const struct toolkit *toolkit, int capability) {
    for (size_t i = 0; i < toolkit->targets.count; i++)
        if (capability_of_number(toolkit->targets.items[i].number) == capability)
            return toolkit->targets.items[i].number;
    return 0;
}

bool target_lifetime(struct image image, struct lifetime *lifetime) {
    for (size_t i = 0; i < COUNT_OF(target_rows); i++) {
        if (target_rows[i].number == image.number && target_rows[i].first[image.variant]) {
            *lifetime = (struct lifetime){target_rows[i].first[image.variant], target_rows[i].last};
            return true;
        }
    }
    return false;
}

bool lifetime_has(struct lifetime lifetime, int version) {
    return lifetime.first <= version && (!lifetime.last || version <= lifetime.last);
}

bool lifetime_narrow(struct lifetime *all, struct lifetime own) {
    if (own.first > all->first)
        all->first = own.first;
    if (own.last && (!all->last || own.last < all->last))
        all->last = own.last;
    return !all->last || all->first <= all->last;
}

bool gpu_lifetime(int capability, struct lifetime *lifetime) {
    bool known = false;
    for (size_t i = 0; i < COUNT_OF(target_rows); i++) {
        const struct target_row *row = &target_rows[i];
        if (capability_of_number(row->number) != capability)
            continue;
        *lifetime = (struct lifetime){known ? lifetime->first : row->first[0], row->last};
        known = true;
    }
    return known;
}

struct image toolkit_default_target(const struct toolkit *toolkit) {
    size_t index = COUNT_OF(default_targets) - 1;
    while (default_targets[index].version > toolkit->version)
        index--;
    return toolkit->is_clang ? toolkit->clang_default
                             : image_of(IMAGE_CUBIN, default_targets[index].number, VARIANT_PLAIN);
}

bool target_is_a_default(struct image target) {
    for (size_t i = 0; i < COUNT_OF(default_targets); i++)
        if (default_targets[i].number == target.number)
            return true;
    return false;
}

int driver_for_cubins(int version) {
    bool past_the_table = version / 100 > release_at_or_below(version)->version / 100;
    return driver_for_jit(past_the_table ? version : version / 100 * 100);
}

int driver_for_jit(int version) {
    return release_at_or_below(version)->driver;
}

int toolkit_for_ptx_isa(int major, int minor) {
    for (size_t i = 0; i < COUNT_OF(releases); i++) {
        int isa = releases[i].ptx_isa;
        if (isa / 10 > major || (isa / 10 == major && isa % 10 >= minor))
            return releases[i].version;
    }
    return 0;
}
