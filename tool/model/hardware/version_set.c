#include "model/hardware/version_set.h"

version_set versions_of_row(size_t row) {
    return (version_set)2 << row;
}

version_set versions_between(int low, int high) {
    size_t rows = toolkit_count();
    version_set versions = low < toolkit_version_at(0) && low <= high ? VERSIONS_OLDER : 0;
    for (size_t row = 0; row < rows; row++)
        if (toolkit_version_at(row) >= low && toolkit_version_at(row) <= high)
            versions |= versions_of_row(row);
    if (high > toolkit_version_at(rows - 1) && low <= high)
        versions |= ~(versions_of_row(rows) - 1);
    return versions;
}

static bool take_separated_number(struct span *text, char separator, int *number) {
    struct span rest = span_slice(*text, 1, SIZE_MAX);
    if (!text->length || text->data[0] != separator || !span_take_number(&rest, number))
        return false;
    *text = rest;
    return true;
}

bool version_range_take(struct span *text, struct version_range *range) {
    struct span rest = *text;
    int major, minor = -1, patch;
    if (!span_take_prefix_any_case(&rest, "cuda") && !span_take_prefix_any_case(&rest, "cu"))
        span_take_prefix_any_case(&rest, "v");
    if (!span_take_number(&rest, &major))
        return false;
    char separator = (char)(rest.length && is_one_of(rest.data[0], "-_") ? rest.data[0] : '.');
    if (major >= 1000) { /* 12080, or 1208 */
        minor = major >= 5000 ? major % 1000 / 10 : major % 100;
        major /= major >= 5000 ? 1000 : 100;
    } else if (major >= 50) {
        minor = major % 10;
        major /= 10;
    } else if (take_separated_number(&rest, separator, &minor)) {
        take_separated_number(&rest, separator, &patch);
    }
    if (major < 5 || major > 30 || minor > 99)
        return false;
    *range = minor < 0 ? (struct version_range){major * 100, major * 100 + 99}
                       : (struct version_range){major * 100 + minor, major * 100 + minor};
    *text = rest;
    return true;
}

bool version_range_parse(struct span text, struct version_range *range) {
    return version_range_take(&text, range) && text.length == 0;
}

const char *versions_describe(struct arena *arena, version_set versions) {
    size_t rows = toolkit_count();
    struct strings runs = {0};
    for (size_t first = 0, last; first < rows; first = last + 1) {
        for (last = first; versions & versions_of_row(first) && last + 1 < rows &&
                           versions & versions_of_row(last + 1);)
            last++;
        if (!(versions & versions_of_row(first)))
            continue;
        struct name low = version_name(toolkit_version_at(first));
        struct name high = version_name(toolkit_version_at(last));
        *PUSH(arena, &runs) = last + 1 == rows && versions & versions_of_row(rows)
                                  ? text_format(arena, "%s or later", low.text)
                              : first == 0 && versions & VERSIONS_OLDER
                                  ? text_format(arena, "%s or earlier", high.text)
                              : first == last ? text_format(arena, "%s", low.text)
                                              : text_format(arena, "%s to %s", low.text, high.text);
    }
    if (runs.count)
        return text_enumerate(arena, &runs, "and");
    return text_format(
        arena, "%s %s", versions == VERSIONS_OLDER ? "before" : "after",
        version_name(toolkit_version_at(versions == VERSIONS_OLDER ? 0 : rows - 1)).text);
}

size_t toolkit_lacks(const struct toolkit *toolkit, const struct image_set *images) {
    size_t count = 0;
    for (size_t i = 0; i < images->count; i++)
        count += !toolkit_offers(toolkit, images->items[i]);
    return count;
}

bool toolkit_builds(const struct toolkit *toolkit, const struct image_set *images) {
    return toolkit_lacks(toolkit, images) == 0;
}

bool may_predate_table(const struct image_set *images) {
    struct toolkit oldest;
    toolkit_from_table(toolkit_version_at(0), &oldest);
    for (size_t i = 0; i < images->count; i++)
        if (!toolkit_offers(&oldest, images->items[i]) &&
            images->items[i].number >= oldest.targets.items[0].number)
            return false;
    return true;
}

bool some_toolkit_builds(version_set versions, const struct image_set *images) {
    struct toolkit toolkit;
    for (size_t row = 0; row < toolkit_count(); row++)
        if (versions & versions_of_row(row) &&
            toolkit_from_table(toolkit_version_at(row), &toolkit) &&
            toolkit_builds(&toolkit, images))
            return true;
    return versions & VERSIONS_OLDER && may_predate_table(images);
}

bool versions_are_historic(version_set versions) {
    return !(versions & versions_between(toolkit_version_at(1), INT_MAX));
}

bool number_may_be_version(int number) {
    int major = number >= 5000   ? number / 1000
                : number >= 1000 ? number / 100
                : number >= 100  ? number / 10
                                 : number;
    return major >= toolkit_version_at(0) / 100 - 1 && major <= toolkit_newest_version() / 100 + 1;
}
