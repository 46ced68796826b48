/* Finds mistakes in how a list is handed on, such as a default that comes too late. */
#include "lint/resolve/state.h"

#define TORCH_LIST "TORCH_CUDA_ARCH_LIST"

void add_hazard(struct resolver *resolver, struct hazard hazard) {
    struct arena *lasting = resolver->units->arena;
    hazard.offset = hazard.offset ? hazard.offset : hazard.statement->offset;
    hazard.name = span_of(span_copy(lasting, hazard.name));
    if (spend(resolver, sizeof hazard))
        *PUSH(lasting, &resolver->result->hazards) = hazard;
}

static void check_unquoted(struct resolver *resolver, const struct statement *statement,
                           const struct values *values) {
    bool several = false, open = false;
    for (size_t i = 0; i < values->count; i++) {
        struct traced text = traced_trim(values->items[i].text, ";");
        several |= traced_has_mark(text, ';');
        open |= traced_has_mark(text, MARK_UNKNOWN) ||
                (text.length && writer_of(resolver->program, text, 0)->traits & TRAIT_DEFAULT);
    }
    if (several || open)
        add_hazard(resolver,
                   (struct hazard){HAZARD_UNQUOTED, statement,
                                   .guess = several ? NULL : "the list may have only one entry"});
}

/* torch.utils.cpp_extension adds the list's flags only if no flag of the extension has "arch". */
static void check_torch_flags(struct resolver *resolver, const struct statement *statement,
                              const struct values *values) {
    const struct binding *binding = binding_named(resolver, span_of(TORCH_LIST));
    struct traced list = binding ? binding->values.items[0].text : (struct traced){0};
    const struct unit *unit = resolver->frame->unit;
    if (!span_has_digit(traced_span(list)) ||
        units_at(resolver->units, traced_offset(list, 0)) == unit ||
        code_has_word(unit->source.text, WORDS(TORCH_LIST)))
        return;
    uint32_t offset = 0;
    for (size_t i = 0; i < values->count; i++) {
        struct traced flags = values->items[i].text;
        size_t at = traced_find(flags, 0, "arch");
        if (at == flags.length)
            return;
        while (at && !is_one_of(flags.data[at - 1], BREAK " "))
            at--;
        offset = traced_offset(flags, at);
    }
    add_hazard(resolver, (struct hazard){HAZARD_FLAG_OVERRIDES, statement, offset,
                                         .related = traced_offset(list, 0)});
}

/* With no list, torch asks the machine for its GPUs. */
static void check_torch_build(struct resolver *resolver, const struct statement *statement) {
    const struct machine *machine = &resolver->machine;
    const struct frame *frame = resolver->frame;
    if (!frame->call || frame->doubts || !machine->sets_no_list ||
        !(machine->in_image || machine->is_hosted) || binding_named(resolver, span_of(TORCH_LIST)))
        return;
    /* Without FORCE_CUDA, a setup.py that looks for a GPU first builds no extension. */
    bool is_forced = binding_named(resolver, span_of("FORCE_CUDA"));
    bool is_plain = constraint_is_plain(&resolver->path);
    bool is_direct =
        frame->depth == 1 + (size_t)(resolver->root->file->format != BUILD_FORMAT_DOCKER);
    const char *guess = is_plain && machine->in_image && is_direct
                            ? NULL
                            : "something that lint cannot follow may set it, or skip the extension";
    if (is_plain || is_forced)
        add_hazard(resolver, (struct hazard){HAZARD_NO_LIST, frame->call,
                                             .related = statement->offset, .guess = guess});
}

void find_hazards(struct resolver *resolver, const struct statement *statement,
                  const struct values *values) {
    unsigned traits = statement->traits;
    enum hazard_kind kind = traits & TRAIT_TOO_LATE ? HAZARD_TOO_LATE
                            : traits & TRAIT_HIDDEN ? HAZARD_HIDDEN_ARGUMENT
                                                    : HAZARD_UNEXPANDED;
    if (traits & (TRAIT_TOO_LATE | TRAIT_HIDDEN | TRAIT_UNEXPANDED))
        add_hazard(resolver, (struct hazard){kind, statement, .name = statement->name});
    if (traits & TRAIT_UNQUOTED)
        check_unquoted(resolver, statement, values);
    if (traits & TRAIT_TORCH_FLAGS)
        check_torch_flags(resolver, statement, values);
    if (traits & TRAIT_TORCH_BUILD)
        check_torch_build(resolver, statement);
}
