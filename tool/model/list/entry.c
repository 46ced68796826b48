#include "model/list/entry.h"

#include <stdio.h>

bool entry_parse(struct span word, struct entry *entry) {
    *entry = (struct entry){0};
    if (span_take_prefix_any_case(&word, "sm"))
        entry->prefix = PREFIX_SM;
    else if (span_take_prefix_any_case(&word, "compute"))
        entry->prefix = PREFIX_COMPUTE;
    else if (span_take_prefix_any_case(&word, "lto"))
        entry->prefix = PREFIX_LTO;
    if (entry->prefix != PREFIX_NONE)
        span_take_prefix(&word, "_");

    int number = 0, minor = 0;
    if (!span_take_number(&word, &number) || number > TARGET_NUMBER_LIMIT)
        return false;
    entry->dotted = span_take_prefix(&word, ".");
    if (entry->dotted) {
        if (!span_take_number(&word, &minor) || minor > 9)
            return false;
        number = number * 10 + minor;
    }
    enum variant variant = span_take_prefix_any_case(&word, "a")   ? VARIANT_SPECIFIC
                           : span_take_prefix_any_case(&word, "f") ? VARIANT_FAMILY
                                                                   : VARIANT_PLAIN;
    entry->target = image_of(IMAGE_CUBIN, number, variant);

    bool plus = span_take_prefix(&word, "+");
    bool joined = plus || span_take_prefix(&word, "-") || span_take_prefix(&word, "_");
    if (span_equals_any_case(word, "real"))
        entry->ending = ENTRY_ENDING_REAL;
    else if (span_equals_any_case(word, "virtual"))
        entry->ending = ENTRY_ENDING_VIRTUAL;
    else if (span_equals_any_case(word, "ptx"))
        entry->ending = ENTRY_ENDING_PTX;
    else if (word.length || joined)
        return false;
    return number <= TARGET_NUMBER_LIMIT;
}

struct name entry_spelling(struct entry entry) {
    static const char *const prefixes[] = {"", "sm_", "compute_", "lto_"};
    static const char *const endings[] = {"", "-real", "-virtual", "+PTX"};
    struct name name;
    unsigned number = entry.target.number % (TARGET_NUMBER_LIMIT + 1u);
    snprintf(name.text, sizeof name.text, "%s%.0u%s%u%s%s", prefixes[entry.prefix], number / 10,
             !entry.dotted ? ""
             : number < 10 ? "0."
                           : ".",
             number % 10, variant_suffix(entry.target.variant), endings[entry.ending]);
    return name;
}

bool entry_parse_exact(struct span word, struct entry *entry) {
    return entry_parse(word, entry) && span_equals(word, entry_spelling(*entry).text);
}

bool image_parse(struct span name, struct image *image) {
    static const enum image_kind kinds[] = {
        [PREFIX_SM] = IMAGE_CUBIN, [PREFIX_COMPUTE] = IMAGE_PTX, [PREFIX_LTO] = IMAGE_LTO};
    struct entry entry;
    if (!entry_parse_exact(name, &entry) || entry.prefix == PREFIX_NONE || entry.dotted ||
        entry.ending != ENTRY_ENDING_NONE)
        return false;
    *image = image_as(entry.target, kinds[entry.prefix]);
    return true;
}
