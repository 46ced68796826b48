/* As with machine code, a stub is known by the few instructions that it may have. */
#include "binary/format/kernel_readers.h"
#include "binary/format/ptx.h"

#include <string.h>

enum { PTX_CALLS_FOLLOWED = 8, PTX_LABELS_KEPT = 64 };

struct ptx_code {
    struct span text;
    int calls_left; /* for one kernel */
    /* Finding a function costs a search of the text, so the last one is kept. */
    struct span last_name;
    struct behaviour last_behaviour;
    size_t bytes_left; /* for all such searches */
};

struct ptx_body {
    struct behaviour behaviour;
    struct span labels[PTX_LABELS_KEPT];
    size_t label_count;
};

/* Whether the instruction touches only registers, or nothing. */
static bool is_harmless(struct span name) {
    static const char *const names[] = {"mov", "cvt", "cvta", "add",  "sub", "mul",  "mad",  "fma",
                                        "div", "rem", "neg",  "abs",  "min", "max",  "and",  "or",
                                        "xor", "not", "shl",  "shr",  "shf", "prmt", "setp", "selp",
                                        "bfe", "bfi", "ret",  "exit", "nop"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_equals(name, names[i]))
            return true;
    return false;
}

static struct behaviour ptx_body_behaviour(struct ptx_code *ptx, struct span *rest);

/* Moves past the '{' of the function that begins here. False if it is only declared. */
static bool ptx_enter_body(struct span *rest) {
    for (struct span token; (token = ptx_take_token(rest)).length;) {
        if (span_equals(token, ".pragma"))
            ptx_take_token(rest); /* its ';' */
        else if (token.data[0] == '{' || token.data[0] == ';')
            return token.data[0] == '{';
    }
    return false;
}

/* The name after .func, .entry or call, which a list of results in brackets may precede. */
static struct span ptx_take_name(struct span *rest) {
    struct span token;
    for (size_t depth = 0; (token = ptx_take_token(rest)).length;) {
        depth += token.data[0] == '(';
        if (!depth && token.data[0] != ',' && token.data[0] != '.')
            break;
        depth -= token.data[0] == ')' && depth;
    }
    return token;
}

static struct behaviour ptx_callee_behaviour(struct ptx_code *ptx, struct span name) {
    struct behaviour behaviour = {.is_unclear = true};
    if (behaviour_of_runtime_call(name, &behaviour) || !name.length || name.data[0] == '%')
        return behaviour;
    if (span_same(name, ptx->last_name))
        return ptx->last_behaviour;
    if (ptx->calls_left-- <= 0 || ptx->bytes_left < ptx->text.length)
        return behaviour;
    ptx->bytes_left -= ptx->text.length;
    for (struct span rest = ptx->text; ptx_skip_to_directive(&rest, ".func");) {
        if (span_same(ptx_take_name(&rest), name) && ptx_enter_body(&rest)) {
            behaviour = ptx_body_behaviour(ptx, &rest);
            break;
        }
    }
    if (!behaviour.is_unclear) {
        ptx->last_name = name;
        ptx->last_behaviour = behaviour;
    }
    return behaviour;
}

/* Under -G a function reaches its stack through the generic address in %SP. */
static bool is_own_memory(struct span instruction, struct span operands) {
    return span_contains(instruction, ".param") || span_contains(instruction, ".local") ||
           span_contains(instruction, ".const") || span_contains(operands, "[%SP");
}

static void ptx_judge_statement(struct ptx_code *ptx, struct ptx_body *body,
                                struct span instruction, struct span operands) {
    struct span name = span_slice(instruction, 0, span_find(instruction, "."));
    if (span_equals(name, "ld") || span_equals(name, "st")) {
        body->behaviour.does_work = !is_own_memory(instruction, operands);
    } else if (span_equals(name, "call")) {
        behaviour_add(&body->behaviour, ptx_callee_behaviour(ptx, ptx_take_name(&operands)));
    } else if (span_equals(name, "bra")) {
        struct span label = ptx_take_token(&operands);
        body->behaviour.is_unclear |= body->label_count > PTX_LABELS_KEPT;
        for (size_t i = 0; i < body->label_count && i < PTX_LABELS_KEPT; i++)
            body->behaviour.does_work |= span_same(body->labels[i], label); /* a loop */
    } else if (span_equals(name, "trap") || span_equals(name, "brkpt")) {
        body->behaviour.traps = true;
    } else if (!is_harmless(name)) {
        body->behaviour.does_work = true;
    }
}

/* Reads from just inside the '{' until the body ends or shows work. */
static struct behaviour ptx_body_behaviour(struct ptx_code *ptx, struct span *rest) {
    struct ptx_body body = {0};
    for (size_t depth = 1; depth && !body.behaviour.does_work;) {
        struct span token = ptx_take_token(rest);
        if (!token.length) {
            body.behaviour.is_unclear = true;
            break;
        }
        depth += token.data[0] == '{';
        depth -= token.data[0] == '}';
        if (token.data[0] == '@' && span_equals(ptx_take_token(rest), "!"))
            ptx_take_token(rest);
        if (is_one_of(token.data[0], "{}@;"))
            continue;
        struct span after = *rest;
        bool is_label = span_equals(ptx_take_token(&after), ":") && !span_take_prefix(&after, ":");
        if (is_label) {
            body.labels[body.label_count++ % PTX_LABELS_KEPT] = token;
            *rest = after;
            continue;
        }
        /* A statement ends with ';', except for .loc, which ends with its line. */
        struct span operands =
            span_slice(*rest, 0, span_find(*rest, span_equals(token, ".loc") ? "\n" : ";"));
        *rest = span_slice(*rest, operands.length + 1, SIZE_MAX);
        if (token.data[0] != '.')
            ptx_judge_statement(ptx, &body, token, operands);
    }
    return body.behaviour;
}

bool ptx_list_kernels(struct arena *arena, struct view image, struct kernel_bodies *kernels,
                      struct error *error) {
    struct ptx_code ptx = {.text = view_string(image, 0)};
    ptx.bytes_left = (size_t)offset_min((uint64_t)ptx.text.length * 64, SIZE_MAX);
    const char *end = ptx.text.data + ptx.text.length;
    for (struct span rest = ptx.text; ptx_skip_to_directive(&rest, ".entry");) {
        struct span name = span_slice(ptx_take_name(&rest), 0, LONGEST_KERNEL_NAME);
        if (!ptx_enter_body(&rest))
            continue;
        if (kernels->count)
            kernels->items[kernels->count - 1].size -= (uint64_t)(end - name.data);
        ptx.calls_left = PTX_CALLS_FOLLOWED;
        enum kernel_state state = state_of_behaviour(ptx_body_behaviour(&ptx, &rest));
        *PUSH(arena, kernels) = (struct kernel_body){
            name, state, (uint64_t)(end - name.data), {.state = BLOCK_UNKNOWN}};
    }
    struct span last = kernels->count ? kernels->items[kernels->count - 1].name : span_of("");
    struct examination ignored;
    return !last.length ||
           ptx_examine(arena, (struct span){last.data, (size_t)(end - last.data)}, &ignored) ||
           FAIL(error, "damaged: PTX is cut short or malformed");
}

/* strstr is many times faster than reading each statement, but needs the NUL that a fatbin's PTX
 * ends with. */
static bool ptx_may_hold(struct view image, struct span text, const char *word) {
    return text.length == image.size || strstr(text.data, word);
}

/* The target must have the instruction, and so must the version of the PTX ISA. */
static bool ptx_allows(const struct fatbin_entry *entry, const struct instruction *instruction) {
    const struct feature *feature = instruction_feature(instruction);
    int toolkit = toolkit_for_ptx_isa(entry->version / 100, entry->version % 100);
    return feature_in_target(feature, entry->image) &&
           (!entry->version || !toolkit || toolkit >= feature->first_toolkit);
}

void ptx_find_faults(struct view image, struct fatbin_entry *entry) {
    static const char synchronize[] = "cudaDeviceSynchronize";
    struct span text = view_string(image, 0), rest = text;
    const struct instruction *row = instruction_table;
    while (row->start &&
           (ptx_allows(entry, row) ||
            !ptx_may_hold(image, text, *row->qualifier ? row->qualifier : row->start)))
        row++;
    while (row->start && (entry->refused = instruction_take(&rest)) &&
           ptx_allows(entry, entry->refused))
        continue;
    /* The compiler declares only what is called. */
    rest = ptx_may_hold(image, text, synchronize) ? text : span_of("");
    while (!entry->synchronizes && ptx_skip_to_directive(&rest, ".extern"))
        entry->synchronizes = span_equals(ptx_take_name(&rest), synchronize);
}
