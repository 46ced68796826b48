#include "binary/format/section.h"

#include <string.h>

void section_set_name(struct section *section, struct span name) {
    name = span_slice(name, 0, sizeof section->name - 1);
    if (name.length)
        memcpy(section->name, name.data, name.length);
    section->name[name.length] = '\0';
}

const struct section *sections_find(const struct sections *sections, const char *name) {
    for (size_t i = 0; i < sections->count; i++)
        if (strcmp(sections->items[i].name, name) == 0)
            return &sections->items[i];
    return NULL;
}

struct region section_region(struct region file, const struct section *section) {
    if (!section || !region_is_near(file, section->offset, section->size))
        return region_slice(file, 0, 0);
    return region_slice(file, section->offset, section->size);
}

struct view section_view(struct region file, const struct section *section) {
    struct region bytes = section_region(file, section);
    return region_view(bytes, 0, bytes.size);
}
