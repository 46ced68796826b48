#include "model/hardware/gpu_key.h"

#include "model/hardware/gpu_table.h"

#include <stdint.h>

#define MOBILE_WORDS "laptop mobile notebook"

/* 80GB; the count in 8x; the 24Q of a virtual GPU. */
static bool is_amount_word(struct span word) {
    int number = 0;
    return span_take_number(&word, &number) &&
           (span_is_among(word, "gb gib g") || (number <= 192 && span_is_among(word, "x q c a b")));
}

static bool is_noise_word(struct span word) {
    int number = 0;
    struct span rest = word;
    if (span_take_prefix_any_case(&rest, "sxm") || span_take_prefix_any_case(&rest, "hbm") ||
        span_take_prefix_any_case(&rest, "gddr") ||
        (span_take_prefix_any_case(&rest, "nvl") && span_take_number(&rest, &number)))
        return true;
    return is_amount_word(word) ||
           span_is_among(word, MOBILE_WORDS
                         " nvidia corporation r tm geforce tesla agx dgx hgx dgxs gpu nvgpu card"
                         " graphics tensor core superchip ti super lhr oem founders edition fe with"
                         " max q maxq design pcie nvl nvlink fhhl sff ac active passive server"
                         " workstation desktop embedded industrial generation gen lovelace vws mega"
                         " developer dev kit devkit module lite hash rate refresh mac cnx vgpu"
                         " asus msi gigabyte zotac evga pny palit tuf rog strix gaming oc");
}

static const char *generation_named(struct span word) {
    for (const struct gpu_kind *kind = gpu_table; kind->capability; kind++)
        if (span_equals_any_case(word, kind->generation))
            return kind->generation;
    return NULL;
}

/* Every other byte divides words, so that a pasted trademark sign or hard space does no harm. */
static bool take_name_word(struct span *rest, struct span *word) {
    size_t start = 0;
    while (start < rest->length && !is_letter(rest->data[start]) && !is_digit(rest->data[start]))
        start++;
    size_t end = start;
    while (end < rest->length && (is_letter(rest->data[end]) || is_digit(rest->data[end]) ||
                                  (rest->data[end] == '.' && is_digit(rest->data[end - 1]))))
        end++;
    *word = span_slice(*rest, start, end);
    *rest = span_slice(*rest, end, SIZE_MAX);
    return word->length > 0;
}

/* The same noise where it is written without spaces: 8xH100, NvidiaTeslaT4, 4070TiSuper. */
static void strip_joined_noise(struct gpu_key *key) {
    static const char *const prefixes[] = {"nvidia", "geforce", "tesla", "dgx", "agx"};
    static const char *const suffixes[] = {"sxm", "pcie", "nvl", "super", "ti"};
    struct span rest = key->model;
    int count = 0;
    if (span_take_number(&rest, &count) && count <= 16 && span_take_prefix(&rest, "x"))
        key->model = rest;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        span_take_prefix(&key->model, prefixes[i]);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        span_take_suffix(&key->model, suffixes[i]);
    if (!key->generation && span_take_suffix(&key->model, "ada"))
        key->generation = generation_named(span_of("ada"));
}

struct gpu_key gpu_key_of(struct arena *arena, struct span name) {
    struct gpu_key key = {0};
    struct buffer model = {.arena = arena};
    struct span word, next;
    while (take_name_word(&name, &word) && !span_is_among(word, "mig rev")) {
        struct span after = name;
        bool has_unit = is_digit(word.data[0]) && take_name_word(&after, &next) &&
                        span_is_among(next, "gb gib");
        key.is_mobile |= span_is_among(word, MOBILE_WORDS);
        bool is_blackwell_ultra =
            key.generation && model.length && span_equals_any_case(word, "ultra");
        if (has_unit)
            name = after;
        else if (is_blackwell_ultra)
            continue;
        else if (!key.generation && generation_named(word))
            key.generation = generation_named(word);
        else if (!is_noise_word(word))
            buffer_append(&model, word);
    }
    for (size_t i = 0; i < model.length; i++)
        model.data[i] = to_lower(model.data[i]);
    key.model = span_of(buffer_text(&model));
    strip_joined_noise(&key);
    return key;
}

/* "GPU 0: NAME (UUID: ...)", "gpu:NAME:2" and "NAME:8". */
static struct span without_numbering(struct span text) {
    int number = 0;
    text = span_slice(text, 0, span_find(text, "(UUID"));
    struct span rest = text;
    if (span_take_prefix_any_case(&rest, "gpu")) {
        rest = span_trim(rest, " ");
        span_take_number(&rest, &number);
        text = span_take_prefix(&rest, ":") ? rest : text;
    }
    size_t colon = span_find(text, ":");
    rest = span_slice(text, colon, SIZE_MAX);
    if (span_take_prefix(&rest, ":") && span_take_number(&rest, &number) && rest.length == 0)
        text.length = colon;
    return span_trim(text, WHITESPACE);
}

struct span gpu_name_unwrap(struct span text) {
    struct span rest = text, word;
    span_take_prefix(&rest, "ml.");
    for (const struct cloud_machine *machine = cloud_machines; machine->prefix; machine++)
        if (span_take_prefix(&rest, machine->prefix))
            return span_of(machine->product);
    /* Azure: Standard_NC24ads_A100_v4. */
    if (span_take_prefix_any_case(&rest, "Standard_N") && span_take_word(&rest, "_", &word) &&
        span_take_word(&rest, "_", &word) && rest.length)
        return word;
    /* lspci: "... NVIDIA Corporation GA102 [GeForce RTX 3090] (rev a1)". */
    rest = span_slice(text, span_find(text, "NVIDIA Corporation"), SIZE_MAX);
    if (span_skip_past(&rest, "["))
        return span_slice(rest, 0, span_find(rest, "]"));
    return without_numbering(text);
}
