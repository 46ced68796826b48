#include "model/hardware/instruction.h"

#include <string.h>

/* The first row that fits counts. tests/feature_probe.py checks each one against ptxas. */
const struct instruction instruction_table[] = {
    {"tcgen05.", "", "tcgen05"},
    {"wgmma.", "", "wgmma"},
    {"mma.", ".block_scale", "block-scaled-mma"},
    {"mma.", ".e4m3", "fp8-mma"},
    {"mma.", ".e5m2", "fp8-mma"},
    {"mma.", ".bf16", "bf16-mma"},
    {"cp.async.bulk.", "", "tma"},
    {"cp.reduce.async.bulk.", "", "tma"},
    {"cp.async.", "", "cp-async"},
    {"barrier.cluster.", "", "clusters"},
    {"mapa.", "", "clusters"},
    {"getctarank.", "", "clusters"},
    {0},
};

static const struct instruction *instruction_of_name(struct span name) {
    for (const struct instruction *row = instruction_table; row->start; row++) {
        struct span rest = name;
        if (row->start[0] == name.data[0] && span_take_prefix(&rest, row->start) &&
            span_contains(name, row->qualifier))
            return row;
    }
    return NULL;
}

static bool is_between_statements(char c) {
    return (unsigned char)c <= ' ' || c == ';' || c == '{' || c == '}';
}

const struct instruction *instruction_take(struct span *ptx) {
    while (ptx->length) {
        size_t start = 0;
        while (start < ptx->length && is_between_statements(ptx->data[start]))
            start++;
        size_t end = start;
        while (end < ptx->length && !is_between_statements(ptx->data[end]))
            end++;
        struct span word = {ptx->data + start, end - start};
        if (word.length > 1 && word.data[0] == '/') {
            *ptx = span_slice(*ptx, start + 2, SIZE_MAX);
            span_skip_past(ptx, word.data[1] == '*' ? "*/" : "\n");
            continue;
        }
        *ptx = (struct span){ptx->data + end, ptx->length - end};
        /* A predicate or a label may come before the name. */
        if (!word.length || word.data[0] == '@' || word.data[word.length - 1] == ':')
            continue;
        /* Operands end at a ';', and those of a directive such as .loc with the line. */
        size_t operands = 0;
        while (operands < ptx->length && ptx->data[operands] != ';' && ptx->data[operands] != '\n')
            operands++;
        *ptx = (struct span){ptx->data + operands, ptx->length - operands};
        const struct instruction *row = instruction_of_name(word);
        if (row)
            return row;
    }
    return NULL;
}

const struct feature *instruction_feature(const struct instruction *instruction) {
    const struct feature *feature = feature_table;
    while (strcmp(feature->name, instruction->feature) != 0)
        feature++;
    return feature;
}

const char *instruction_describe(struct arena *arena, const struct instruction *instruction) {
    return text_format(arena, "%.*s%s%s", (int)strlen(instruction->start) - 1, instruction->start,
                       *instruction->qualifier ? " with " : "", instruction->qualifier);
}
