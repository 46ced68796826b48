#include "model/verdict/kernel.h"

#include <string.h>

bool kernel_state_is_stub(enum kernel_state state) {
    return kernel_stub_behaviour(state, false) != NULL;
}

const char *kernel_state_name(enum kernel_state state) {
    return kernel_state_is_stub(state) ? "stub"
           : state == KERNEL_REAL      ? "real"
           : state == KERNEL_ABSENT    ? "absent"
                                       : "unknown";
}

const char *kernel_stub_behaviour(enum kernel_state state, bool several) {
    switch (state) {
    case KERNEL_EMPTY:
        return several ? "are empty" : "is empty";
    case KERNEL_PRINTS:
        return several ? "only print" : "only prints";
    case KERNEL_ASSERTS:
        return several ? "only assert" : "only asserts";
    case KERNEL_TRAPS:
        return several ? "only trap" : "only traps";
    case KERNEL_PRINTS_AND_TRAPS:
        return several ? "only print and trap" : "only prints and traps";
    default:
        return NULL;
    }
}

bool kernel_is_always(const struct kernel *kernel, enum kernel_state state) {
    return !kernel->states[strspn(kernel->states, (const char[]){(char)state, '\0'})];
}

size_t kernel_larger_block(const struct kernel *kernel, const struct image_set *images,
                           size_t used) {
    if (!kernel->blocks || kernel->blocks[used].state != BLOCK_SMALL)
        return SIZE_MAX;
    for (size_t i = used; i-- > 0;)
        if (kernel->blocks[i].state == BLOCK_FULL && kernel->states[i] == KERNEL_REAL &&
            images->items[i].number < images->items[used].number)
            return i;
    return SIZE_MAX;
}

static uint64_t hash_more(uint64_t hash, struct span text) {
    for (size_t i = 0; i < text.length; i++) /* FNV-1a */
        hash = (hash ^ (unsigned char)text.data[i]) * 0x100000001B3;
    return hash;
}

/* Where the part of a name ends that has the marker at `at`, and where its length begins. */
static size_t private_part_end(struct span name, size_t at, size_t marker_length, size_t *start) {
    int length = 0;
    for (*start = at; *start && at - *start < 3 && is_digit(name.data[*start - 1]);)
        --*start;
    struct span before = span_slice(name, *start, at);
    struct span after = span_slice(name, at + marker_length, SIZE_MAX);
    if (span_take_number(&before, &length) && (size_t)length > marker_length)
        return at + (size_t)length;
    span_take_number(&after, &length);
    return name.length - after.length + (size_t)length;
}

/* A name of internal linkage has a part such as 40_GLOBAL__N__758183f4_8_Sleep_cu_088d913f, or
 * under -rdc __nv_static_30__758183f4_..., which changes with the build's folder. It is left out.
 */
uint64_t kernel_key(struct span name) {
    static const char *const markers[] = {"__nv_static_", "_INTERNAL_", "_GLOBAL__N__"};
    uint64_t hash = 0xCBF29CE484222325;
    for (;;) {
        size_t at = SIZE_MAX, marker_length = 0, start;
        for (size_t i = 0; i < COUNT_OF(markers); i++) {
            size_t found = span_find(name, markers[i]);
            marker_length = found < at ? strlen(markers[i]) : marker_length;
            at = found < at ? found : at;
        }
        if (at == SIZE_MAX)
            return hash_more(hash, name);
        size_t end = private_part_end(name, at, marker_length, &start);
        hash = hash_more(hash, span_slice(name, 0, start));
        name = span_slice(name, end, SIZE_MAX);
    }
}

/* Such a part of a name differs from source to source. */
static bool is_private_part(struct span word) {
    return span_take_prefix(&word, "_GLOBAL__N") || span_take_prefix(&word, "_INTERNAL_");
}

/* As in Sm90, MainloopSm100Tma or SM90_TMA_LOAD. */
static bool names_architecture(struct span word) {
    for (size_t i = 0; i + 2 < word.length; i++)
        if (to_lower(word.data[i]) == 's' && to_lower(word.data[i + 1]) == 'm' &&
            is_digit(word.data[i + 2]))
            return true;
    return false;
}

/* A mangled name has each identifier after its length. Other digits are values, as in Li64E, or
 * references, as in S1_. */
uint64_t kernel_family(struct span name) {
    uint64_t hash = 0xCBF29CE484222325;
    bool is_template = false;
    char last = 0;
    if (!span_skip_past(&name, "_Z"))
        return 0;
    while (name.length) {
        int length;
        if (!is_digit(name.data[0]) || !span_take_number(&name, &length)) {
            last = name.data[0];
            is_template |= last == 'I';
            name = (struct span){name.data + 1, name.length - 1};
            continue;
        }
        struct span word = span_slice(name, 0, (size_t)length);
        bool is_value = name.length > 1 && name.data[0] == 'E' && name.data[1] < 'a';
        if (is_value || last == 'S' || last == 'T')
            continue;
        name = span_slice(name, word.length, SIZE_MAX);
        last = 0;
        if (is_template ? names_architecture(word) : !is_private_part(word))
            hash = hash_more(hash, word);
    }
    return is_template ? hash : 0;
}
