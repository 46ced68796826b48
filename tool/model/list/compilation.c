#include "model/list/compilation.h"

#include "model/list/entry.h"
#include "model/list/flags.h"

enum ptx_choice { PTX_BY_DEFAULT, PTX_FOR_ALL, PTX_FOR_NONE };

/* What the flags say, before the defaults of a compiler are filled in. */
struct flag_reading {
    struct arena *arena;
    struct compilation *result;
    struct buffer nvcc_targets; /* the flags that name them */
    bool names_code;
    struct image_set clang_targets, with_ptx, without_ptx;
    enum ptx_choice clang_ptx, clang_driver;
    struct span clang_bad_target; /* a value that is no target */
    bool is_native, is_hip;
    struct span compress_mode;   /* nvcc's own */
    struct spans fatbin_options; /* from -Xfatbin, split at commas and '=' */
    bool is_uncompressed, is_debug;
    enum flag_kind only; /* FLAG_ONLY_CUBIN, FLAG_ONLY_PTX or FLAG_OTHER */
};

static void read_clang_target(struct flag_reading *reading, enum flag_kind kind, struct span word) {
    struct image image;
    if (span_equals(word, "all") && kind == FLAG_CLANG_NO_ARCH) {
        reading->clang_targets.count = 0;
    } else if (span_equals(word, "all") && kind != FLAG_CLANG_ARCH) {
        reading->clang_ptx = kind == FLAG_CLANG_PTX ? PTX_FOR_ALL : PTX_FOR_NONE;
        reading->with_ptx.count = reading->without_ptx.count = 0;
    } else if (span_equals(word, "native")) {
        reading->is_native = true;
    } else if (span_equals(span_slice(word, 0, 3), "gfx")) {
        reading->is_hip = true;
    } else if (!image_parse(word, &image) || image.kind != IMAGE_CUBIN) {
        reading->clang_bad_target = word;
    } else if (kind == FLAG_CLANG_ARCH) {
        image_set_add(&reading->clang_targets, image);
    } else if (kind == FLAG_CLANG_NO_ARCH) {
        image_set_remove(&reading->clang_targets, image);
    } else {
        image_set_add(kind == FLAG_CLANG_PTX ? &reading->with_ptx : &reading->without_ptx, image);
        image_set_remove(kind == FLAG_CLANG_PTX ? &reading->without_ptx : &reading->with_ptx,
                         image);
    }
}

static void enter_phase(struct compilation *result, enum phase phase) {
    result->phase = phase > result->phase ? phase : result->phase;
}

static void read_flag(struct flag_reading *reading, const struct flag *flag, struct span value) {
    struct compilation *result = reading->result;
    struct span word;
    switch (flag->kind) {
    case FLAG_GENCODE:
    case FLAG_ARCH:
    case FLAG_CODE:
        buffer_join(&reading->nvcc_targets, " ", flag->name);
        buffer_add(&reading->nvcc_targets, "=");
        buffer_append(&reading->nvcc_targets, value);
        reading->names_code |= flag->kind != FLAG_ARCH;
        break;
    case FLAG_CLANG_ARCH:
    case FLAG_CLANG_NO_ARCH:
    case FLAG_CLANG_PTX:
    case FLAG_CLANG_NO_PTX:
        result->is_clang = true;
        while (span_take_word(&value, ",", &word))
            read_clang_target(reading, flag->kind, word);
        break;
    case FLAG_CLANG_NEW_DRIVER:
    case FLAG_CLANG_OLD_DRIVER:
        reading->clang_driver = flag->kind == FLAG_CLANG_OLD_DRIVER ? PTX_FOR_ALL : PTX_FOR_NONE;
        break;
    case FLAG_RDC:
        result->is_relocatable = !span_equals(value, "false");
        break;
    case FLAG_DEVICE_COMPILE:
        result->is_relocatable = true;
        enter_phase(result, PHASE_COMPILE);
        break;
    case FLAG_LTO:
        result->is_lto = true;
        break;
    case FLAG_COMPRESS_MODE:
        reading->compress_mode = value;
        break;
    case FLAG_NO_COMPRESS:
        reading->is_uncompressed = true;
        break;
    case FLAG_DEVICE_DEBUG:
        reading->is_debug = true;
        break;
    case FLAG_FATBIN_OPTIONS:
        while (span_take_word(&value, ",= ", &word))
            *PUSH(reading->arena, &reading->fatbin_options) = span_trim(word, "-");
        break;
    case FLAG_ONLY_CUBIN:
    case FLAG_ONLY_PTX:
        reading->only = flag->kind;
        result->is_bare = true;
        enter_phase(result, PHASE_COMPILE);
        break;
    case FLAG_COMPILE:
        enter_phase(result, PHASE_COMPILE);
        break;
    case FLAG_DEVICE_LINK:
        enter_phase(result, PHASE_DEVICE_LINK);
        break;
    case FLAG_NO_CODE:
        enter_phase(result, PHASE_NO_CODE);
        break;
    case FLAG_OUTPUT:
        result->output = value;
        break;
    case FLAG_LANGUAGE:
        result->language = value;
        break;
    default:
        break;
    }
}

static void finish_clang(struct flag_reading *reading, const struct toolkit *toolkit) {
    struct list *list = &reading->result->list;
    enum ptx_choice all = reading->clang_ptx ? reading->clang_ptx : reading->clang_driver;
    bool by_default = all ? all == PTX_FOR_ALL : toolkit && toolkit->clang_adds_ptx;
    for (size_t i = 0; i < reading->clang_targets.count; i++) {
        struct image target = reading->clang_targets.items[i];
        image_set_add(&list->images, target);
        bool is_refused = image_set_has(&reading->without_ptx, target);
        if (image_set_has(&reading->with_ptx, target) || (by_default && !is_refused))
            image_set_add(&list->images, image_as(target, IMAGE_PTX));
        else if (!is_refused)
            reading->result->may_have_ptx = !all && !(toolkit && toolkit->is_clang);
    }
    if (reading->is_native)
        list->keyword = KEYWORD_NATIVE;
    if (reading->clang_bad_target.length) {
        list->syntax = SYNTAX_UNREADABLE;
        list->problem = text_format(reading->arena, "'%s' is not a target of clang, such as sm_86",
                                    text_excerpt(reading->arena, reading->clang_bad_target));
    }
}

/* The modes size and balance use zstd, but balance leaves most cubins as they are. CUDA 13 uses it
 * by default, which adds nothing to the driver that CUDA 13 needs anyway. */
static bool cubins_use_zstd(const struct flag_reading *reading) {
    const struct spans *options = &reading->fatbin_options;
    struct span mode = reading->compress_mode; /* nvcc passes it last, so it wins */
    bool is_on = !reading->is_uncompressed;
    bool is_for_all = reading->is_debug || reading->result->is_relocatable;
    for (size_t i = 0; i < options->count; i++) {
        struct span value = i + 1 < options->count ? options->items[i + 1] : span_of("");
        is_for_all |= span_equals(options->items[i], "compress-all");
        is_on &= !span_equals(options->items[i], "compress") || !span_equals(value, "false");
        if (span_equals(options->items[i], "compress-mode") && !reading->compress_mode.length)
            mode = value;
    }
    return is_on && (span_equals(mode, "size") || (span_equals(mode, "balance") && is_for_all));
}

/* -dlto turns the cubin of a lone -arch into LTO IR; -cubin and -ptx keep one kind. */
static void finish_nvcc(const struct flag_reading *reading) {
    struct compilation *result = reading->result;
    struct image_set given = result->list.images;
    result->uses_zstd = cubins_use_zstd(reading);
    for (size_t i = 0; i < given.count; i++) {
        struct image image = given.items[i];
        bool becomes_ir = result->is_lto && !reading->names_code && result->phase == PHASE_COMPILE;
        if ((becomes_ir && image.kind == IMAGE_CUBIN) ||
            (reading->only == FLAG_ONLY_CUBIN && image.kind != IMAGE_CUBIN) ||
            (reading->only == FLAG_ONLY_PTX && image.kind != IMAGE_PTX))
            image_set_remove(&result->list.images, image);
        if (becomes_ir && (image.kind == IMAGE_CUBIN || !image_set_has_kind(&given, IMAGE_CUBIN)))
            image_set_add(&result->list.images, image_as(image, IMAGE_LTO));
    }
    result->is_lto |= image_set_has_kind(&result->list.images, IMAGE_LTO);
}

void compilation_read(struct arena *arena, const struct spans *words, const struct toolkit *toolkit,
                      bool is_clang, struct compilation *result) {
    *result = (struct compilation){.list.dialect = DIALECT_NVCC, .is_clang = is_clang};
    struct flag_reading reading = {
        .arena = arena, .result = result, .nvcc_targets.arena = arena, .only = FLAG_OTHER};
    for (size_t i = 0; i < words->count; i++) {
        struct span word = words->items[i], value = {0};
        const struct flag *flag = flag_find(word, false);
        if (!flag && word.length && word.data[0] != '-')
            *PUSH(arena, &result->inputs) = word;
        if (!flag && span_take_prefix(&word, "-x") && !span_contains(word, "="))
            result->language = word;
        /* On macOS, clang's own -arch names a CPU. */
        if (!flag || (is_clang && flag_names_targets(flag)))
            continue;
        size_t equals = span_find(word, "=");
        if (equals != SIZE_MAX)
            value = span_slice(word, equals + 1, SIZE_MAX);
        else if (flag->takes_value && i + 1 < words->count)
            value = words->items[++i];
        read_flag(&reading, flag, value);
    }
    result->is_hip = reading.is_hip || span_equals(result->language, "hip");
    result->names_targets = reading.nvcc_targets.length || reading.clang_targets.count ||
                            reading.is_native || reading.clang_bad_target.length;
    if (!result->names_targets && toolkit) {
        struct image target = toolkit_default_target(toolkit);
        if (result->is_clang)
            image_set_add(&reading.clang_targets, target);
        else
            buffer_format(&reading.nvcc_targets, "-arch=%s", image_name(target).text);
    }
    if (reading.nvcc_targets.length)
        list_parse(arena, span_of(buffer_text(&reading.nvcc_targets)), DIALECT_NVCC, &result->list);
    if (result->is_clang)
        finish_clang(&reading, toolkit);
    finish_nvcc(&reading);
}

void compilation_note_default(struct arena *arena, const struct compilation *compilation,
                              const struct toolkit *toolkit, struct findings *findings) {
    if (compilation->names_targets)
        return;
    const char *compiler = compilation->is_clang ? "clang" : "nvcc";
    if (!toolkit)
        finding_add(arena, findings, RULE_DEFAULT_ARCH, SEVERITY_WARNING,
                    "no flag names an architecture, so %s builds for its default alone; name the "
                    "toolkit with --cuda or --nvcc to see which that is",
                    compiler);
    else
        finding_add(arena, findings, RULE_DEFAULT_ARCH, SEVERITY_WARNING,
                    "no flag names an architecture, so %s builds only its default, %s (CUDA %s)",
                    compiler, image_set_names(arena, &compilation->list.images, " "),
                    version_name(toolkit->version).text);
}
