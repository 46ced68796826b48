/* Short phrases that many messages use: toolkits, sizes and groups of fatbins. */
#include "model/rules/wording.h"

#include <string.h>

const char *wording_toolkits(struct arena *arena, struct lifetime lifetime, int version) {
    if (lifetime.last && version > lifetime.last && lifetime.first <= toolkit_version_at(0))
        return text_format(arena, "CUDA %s or earlier", version_name(lifetime.last).text);
    if (lifetime.last)
        return text_format(arena, "CUDA %s to %s", version_name(lifetime.first).text,
                           version_name(lifetime.last).text);
    return text_format(arena, "CUDA %s or later", version_name(lifetime.first).text);
}

const char *wording_toolkit_needed(struct arena *arena, struct lifetime lifetime, int version) {
    if (lifetime.last && version > lifetime.last)
        lifetime.first = 0;
    return text_format(arena, "needs %s", wording_toolkits(arena, lifetime, version));
}

const char *wording_compiler_needed(struct arena *arena, struct lifetime lifetime,
                                    const struct toolkit *toolkit) {
    return toolkit->is_clang && lifetime_has(lifetime, toolkit->version)
               ? "needs a newer clang"
               : wording_toolkit_needed(arena, lifetime, toolkit->version);
}

const char *wording_bytes(struct arena *arena, uint64_t bytes) {
    bool large = bytes >= 1000000;
    return text_format(arena, "%.1f %s", (double)bytes / (large ? 1e6 : 1e3), large ? "MB" : "kB");
}

const char *wording_jit_cost(struct arena *arena, uint64_t ptx_bytes) {
    enum { MOST_SECONDS = 90 };
    uint64_t seconds = driver_jit_seconds(ptx_bytes);
    return text_format(arena, "%s of PTX, up to %s", wording_bytes(arena, ptx_bytes),
                       seconds <= MOST_SECONDS
                           ? text_counted(arena, seconds, "second")
                           : text_counted(arena, (seconds + 59) / 60, "minute"));
}

const char *group_describe(struct arena *arena, const struct group *group, size_t most) {
    struct buffer names = {.arena = arena};
    size_t shown = 0;
    for (size_t i = 0; i < group->names.count && shown < most; i++) {
        if (i && !strcmp(group->names.items[i], group->names.items[i - 1]))
            continue;
        buffer_join(&names, ", ",
                    (most == SIZE_MAX ? text_printable
                                      : text_excerpt)(arena, span_of(group->names.items[i])));
        shown++;
    }
    const char *count = text_counted(arena, group->count, group->is_planned ? "source" : "fatbin");
    if (!shown)
        return count;
    return text_format(arena, "%s (%s%s)", count, buffer_text(&names),
                       shown < group->count ? ", ..." : "");
}
