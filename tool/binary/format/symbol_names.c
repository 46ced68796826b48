#include "binary/format/symbol_names.h"

#include <stdint.h>

enum { NAME_LONGEST = 200 };

const char *name_of_host_source(struct arena *arena, struct span file_symbol) {
    struct span stem = file_symbol;
    if (!span_take_suffix(&stem, ".cudafe1.cpp"))
        return stem.length ? span_copy(arena, span_slice(stem, 0, NAME_LONGEST)) : NULL;
    int step;
    if (span_take_prefix(&stem, "tmpxft_")) {
        if (!span_skip_past(&stem, "-") || !span_take_number(&stem, &step) ||
            !span_take_prefix(&stem, "_"))
            return NULL;
    }
    stem = span_slice(span_slice(stem, 0, span_find(stem, ".compute_")), 0, NAME_LONGEST);
    return text_format(arena, "%s.cu", span_copy(arena, stem));
}

/* Takes a length, `separator`, and that many characters. */
static bool take_counted(struct span *rest, const char *separator, struct span *word) {
    int length;
    if (!span_take_number(rest, &length) || !span_take_prefix(rest, separator) || length == 0 ||
        (size_t)length > rest->length || length > NAME_LONGEST)
        return false;
    *word = span_slice(*rest, 0, (size_t)length);
    *rest = span_slice(*rest, (size_t)length, SIZE_MAX);
    return true;
}

const char *name_of_device_source(struct arena *arena, struct span text) {
    static const char *const markers[] = {"_INTERNAL_", "_GLOBAL__N__"};
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        struct span rest = text, name;
        if (!span_skip_past(&rest, markers[i]))
            continue;
        rest = span_slice(rest, sizeof "1a2b3c4d_" - 1, SIZE_MAX);
        if (take_counted(&rest, "_", &name) && span_take_suffix(&name, "_cu"))
            return text_format(arena, "%s.cu", span_copy(arena, name));
    }
    return NULL;
}

const char *name_of_kernel(struct arena *arena, struct span symbol) {
    struct buffer name = {.arena = arena};
    struct span rest = symbol, part;
    /* Under -rdc, a static kernel has a prefix: __nv_static_32__b4148644_10_name_cu_fdf47990__Z...
     */
    if (span_take_prefix(&rest, "__nv_static_"))
        rest = span_slice(rest, span_find(rest, "__Z") + 1, SIZE_MAX);
    if (span_take_prefix(&rest, "_Z")) {
        bool nested = span_take_prefix(&rest, "N");
        span_take_prefix(&rest, "L");
        while ((nested || !name.length) && take_counted(&rest, "", &part))
            if (!span_contains(part, "_GLOBAL__N_") && !span_contains(part, "_INTERNAL_"))
                buffer_join(&name, "::", span_copy(arena, part));
    }
    if (!name.length)
        buffer_append(&name, span_slice(symbol, 0, NAME_LONGEST));
    return name.length ? buffer_text(&name) : NULL;
}

bool name_is_of_file(const char *name) {
    return span_contains(span_of(name), ".");
}
