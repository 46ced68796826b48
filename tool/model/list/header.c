#include "model/list/header.h"

#include "model/hardware/version_set.h"

const char *header_identifier(struct arena *arena, const char *name, bool upper) {
    char *identifier = span_copy(arena, span_of(name));
    for (char *c = identifier; *c; c++) {
        if (is_letter(*c))
            *c = (char)(to_lower(*c) - (upper ? 'a' - 'A' : 0));
        else if (!is_digit(*c))
            *c = '_';
    }
    return identifier;
}

static bool images_serve(const struct image_set *images, int number) {
    return coverage_of(images, capability_of_number(number), true).status != STATUS_NONE;
}

/* Writes NAME_runs_on. It asks coverage_of about every capability, so the two always agree. */
static void write_function(struct buffer *text, const char *name, const struct image_set *images) {
    enum { PAST_EVERY_TARGET = TARGET_NUMBER_LIMIT + 1 };
    struct buffer ranges = {.arena = text->arena};
    for (int first = 0; first <= PAST_EVERY_TARGET; first++) {
        if (!images_serve(images, first))
            continue;
        int last = first;
        while (last < PAST_EVERY_TARGET && images_serve(images, last + 1))
            last++;
        buffer_join(&ranges, " ||\n           ", "");
        if (last == PAST_EVERY_TARGET)
            buffer_format(&ranges, "cc >= %d", first);
        else if (last == first)
            buffer_format(&ranges, "cc == %d", first);
        else
            buffer_format(&ranges, "(cc >= %d && cc <= %d)", first, last);
        first = last;
    }
    buffer_format(text, "static inline int %s_runs_on(int major, int minor) {\n", name);
    if (ranges.length)
        buffer_format(
            text, "    const int cc = major * 10 + (minor < 9 ? minor : 9);\n    return %s;\n}\n",
            buffer_text(&ranges));
    else
        buffer_add(text, "    (void)major;\n    (void)minor;\n    return 0;\n}\n");
}

/* The toolkits that build `images` and a cubin for the GPU, under the newest number that it has. */
static version_set toolkits_adding(const struct image_set *images, int capability, int *number) {
    version_set versions = 0;
    struct toolkit toolkit;
    for (size_t row = toolkit_count(); row-- > 0;) {
        toolkit_from_table(toolkit_version_at(row), &toolkit);
        int own = toolkit_number_for(&toolkit, capability);
        if (!own || !toolkit_builds(&toolkit, images) || (versions && own != *number))
            continue;
        *number = own;
        versions |= row + 1 < toolkit_count() ? versions_of_row(row)
                                              : versions_between(toolkit.version, INT_MAX);
    }
    return versions;
}

/* Writes the toolkits and the list to rebuild with for one GPU. The list keeps the present images,
 * unless no toolkit builds them together with the GPU's. */
static void write_remedy(struct buffer *text, const struct image_set *images, int capability) {
    struct image_set list = *images, none = {0};
    int number = 0;
    version_set versions = toolkits_adding(&list, capability, &number);
    if (!versions) {
        list = none;
        versions = toolkits_adding(&list, capability, &number);
    }
    if (!list.count || number > list.items[list.count - 1].number)
        image_set_add(&list, image_of(IMAGE_PTX, number, VARIANT_PLAIN));
    image_set_add(&list, image_of(IMAGE_CUBIN, number, VARIANT_PLAIN));
    buffer_format(text, "    case %d: cuda = \"CUDA %s\"; list = \"%s\"; break;\n", capability,
                  versions_describe(text->arena, versions),
                  list_spell(text->arena, &list, DIALECT_CMAKE, &list));
}

static void write_explanation(struct buffer *text, const char *prefix,
                              const struct image_set *images) {
    const char *name = header_identifier(text->arena, prefix, false);
    buffer_format(text,
                  "#ifndef __CUDACC_RTC__\n#include <stdio.h>\n"
                  "static inline const char *%s_why_not(\n"
                  "    const char *gpu, int major, int minor, char *message, size_t size) {\n"
                  "    char own[16];\n"
                  "    const char *cuda = \"a CUDA that knows this GPU\", *list = own;\n"
                  "    if (%s_runs_on(major, minor))\n"
                  "        return NULL;\n"
                  "    snprintf(own, sizeof own, \"%%d\", major * 10 + minor);\n"
                  "    switch (major * 10 + minor) {\n",
                  name, name);
    struct fleet known = fleet_of_all();
    for (size_t i = 0; i < known.count; i++)
        if (!images_serve(images, known.items[i].capability))
            write_remedy(text, images, known.items[i].capability);
    buffer_format(
        text,
        "    default: break;\n"
        "    }\n"
        "    snprintf(message, size,\n"
        "             \"%s has no code for %%s (compute capability %%d.%%d). It was built for %%s. "
        "\"\n"
        "             \"Rebuild it with %%s and -DCMAKE_CUDA_ARCHITECTURES=\\\"%%s\\\"\",\n"
        "             gpu ? gpu : \"this GPU\", major, minor, %s_IMAGES, cuda, list);\n"
        "    return message;\n}\n#endif\n",
        prefix, header_identifier(text->arena, prefix, true));
}

/* Up to CUDA 12.8 an a target is marked by __CUDA_ARCH_FEAT_SM<N>_ALL alone. From 12.9 both a and f
 * define __CUDA_ARCH_FAMILY_SPECIFIC__, and f defines nothing else. */
static void add_condition(struct buffer *conditions, struct image target) {
    const char *const either = " || \\\n    ";
    if (target.variant == VARIANT_PLAIN) {
        buffer_join(conditions, either, "");
        buffer_format(conditions, "__CUDA_ARCH__ >= %d0", target.number);
        return;
    }
    for (int first = 0; first <= TARGET_NUMBER_LIMIT; first++) {
        if (!image_runs_on(target, capability_of_number(first)))
            continue;
        int last = first;
        while (image_runs_on(target, capability_of_number(last + 1)))
            last++;
        buffer_join(conditions, either, "");
        buffer_format(conditions,
                      "(defined(__CUDA_ARCH_%sSPECIFIC__) && __CUDA_ARCH__ >= %d0 && "
                      "__CUDA_ARCH__ <= %d0)%sdefined(__CUDA_ARCH_FEAT_SM%d_ALL)",
                      target.variant == VARIANT_FAMILY ? "FAMILY_" : "", first, last, either,
                      first);
        first = last;
    }
}

static const char *device_condition(struct arena *arena, const struct header_group *group) {
    struct buffer conditions = {.arena = arena};
    const struct image_set *images = &group->selection.images;
    for (size_t i = 0; group->feature && group->feature->roots[i].number; i++)
        add_condition(&conditions, group->feature->roots[i]);
    for (size_t i = 0; !group->feature && i < images->count; i++)
        if (images->items[i].kind == IMAGE_CUBIN ||
            !image_set_has(images, image_as(images->items[i], IMAGE_CUBIN)))
            add_condition(&conditions, images->items[i]);
    return conditions.length ? buffer_text(&conditions) : "0";
}

static void write_group(struct buffer *text, const char *prefix, const struct header_group *group) {
    struct arena *arena = text->arena;
    const struct image_set *images = &group->selection.images;
    const char *upper = header_identifier(arena, prefix, true);
    const char *name = header_identifier(arena, group->name, true);
    buffer_format(text, "\n/* %s: %s */\n#define %s_HAS_%s %d\n", group->name,
                  images->count ? image_set_names(arena, images, " ") : "not built", upper, name,
                  images->count > 0);
    buffer_format(text,
                  "#if defined(__CUDA_ARCH__) && ( \\\n    %s)\n"
                  "#define %s_DEVICE_HAS_%s 1\n#else\n#define %s_DEVICE_HAS_%s 0\n#endif\n",
                  device_condition(arena, group), upper, name, upper, name);
    const char *function = text_format(arena, "%s_%s", prefix, group->name);
    write_function(text, header_identifier(arena, function, false), images);
}

const char *header_text(struct arena *arena, const char *prefix, const struct image_set *images,
                        const struct header_groups *groups) {
    struct buffer text = {.arena = arena};
    const char *upper = header_identifier(arena, prefix, true);
    buffer_format(
        &text,
        "/* Generated by ArchPolicy for C, C++ and CUDA; do not edit.\n"
        " *\n"
        " * _HAS_X         1 if the sources for X were built\n"
        " * _DEVICE_HAS_X  1 in a device pass whose target may use X\n"
        " * _runs_on       whether there is an image for a compute capability\n"
        " * _why_not       NULL if there is; or else `message`, filled in for the user */\n"
        "#ifndef %s_ARCHPOLICY_H\n#define %s_ARCHPOLICY_H\n\n#define %s_IMAGES \"%s\"\n",
        upper, upper, upper, image_set_names(arena, images, " "));
    write_function(&text, header_identifier(arena, prefix, false), images);
    write_explanation(&text, prefix, images);
    for (size_t i = 0; i < groups->count; i++)
        write_group(&text, prefix, &groups->items[i]);
    for (const struct feature *feature = feature_table; feature->name; feature++) {
        bool given = false;
        for (size_t i = 0; i < groups->count; i++)
            given |= groups->items[i].feature == feature;
        if (!given)
            write_group(&text, prefix,
                        &(struct header_group){.name = feature->name, .feature = feature});
    }
    buffer_add(&text, "\n#endif\n");
    return buffer_text(&text);
}
