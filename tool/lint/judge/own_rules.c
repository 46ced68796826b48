#include "lint/judge/own_rules.h"

#include "model/hardware/toolkit.h"

static void add_finding(struct arena *arena, struct placed_findings *found,
                        const struct sighting *sighting, uint32_t offset, struct finding finding) {
    *PUSH(arena, found) =
        (struct placed_finding){finding, offset, sighting, .statement = sighting->site};
}

void judge_quoting(struct arena *arena, const struct sighting *sighting,
                   const struct reading *reading, struct placed_findings *found) {
    struct traced text = sighting->list.text;
    size_t at = traced_until(text, 0, BARE_SEMICOLON);
    if (at == text.length || has_doubt(sighting, DOUBT_USE))
        return;
    /* If the `;` came in through ${{ matrix.archs }}, the quotes are missing at that expression. */
    bool is_pasted = at == 0 || text.origins[at].offset != text.origins[at - 1].offset + 1;
    struct finding finding = {
        RULE_UNQUOTED_LIST, SEVERITY_ERROR,
        .message = text_format(
            arena,
            "the shell ends the command at the ';', so the build gets only '%s'; put %s in quotes",
            text_excerpt(arena, span_slice(traced_span(text), 0, at)),
            is_pasted ? "the expression" : "the list")};
    if (!is_pasted && !has_doubt(sighting, DOUBT_PART) && !sighting->list.is_request)
        finding.fix = text_format(arena, "\"%s\"", reading->text);
    add_finding(arena, found, sighting, traced_offset(text, is_pasted ? at : 0), finding);
}

static void judge_native(struct arena *arena, const struct program *program,
                         const struct sighting *sighting, const struct reading *reading,
                         struct placed_findings *found) {
    if (sighting->gpu == GPU_POSSIBLE || has_doubt(sighting, DOUBT_USE))
        return;
    /* A default may be overridden, and what an image keeps may be for builds at run time. */
    const struct statement *writer = writer_of(program, sighting->list.text, 0);
    bool may_not_run = writer->traits & TRAIT_DEFAULT ||
                       has_doubt(sighting, DOUBT_DIALECT | ANY_CONDITION_DOUBT | DOUBT_CALL) ||
                       (!sighting->in_command && sighting->gpu != GPU_HOSTED_RUNNER);
    /* A job with no sign of a toolkit may run the file for a build without CUDA. */
    if (may_not_run && sighting->depth && sighting->gpu == GPU_HOSTED_RUNNER &&
        !sighting->has_toolkit && !sighting->has_unknown_toolkit)
        return;
    const char *message = text_format(
        arena,
        "'native' asks for the machine's GPUs, and %s has none, so the build fails or gets the "
        "compiler's default alone; name the targets, or use $(archpolicy --suggest)",
        sighting->gpu == GPU_IMAGE_BUILD ? "an image build" : "a hosted runner");
    add_finding(arena, found, sighting, reading->offset,
                (struct finding){RULE_NATIVE_IN_CI, SEVERITY_ERROR, message,
                                 .guess = may_not_run ? "the build may not use this value" : NULL});
}

static void judge_numbers(struct arena *arena, const struct program *program,
                          const struct sighting *sighting, struct placed_findings *found) {
    struct traced text = sighting->list.text;
    for (size_t at = 0; at < text.length; at++) {
        const struct statement *writer = writer_of(program, text, at);
        struct span number = traced_span(writer->value);
        if (!(writer->traits & TRAIT_NUMBER) || text.data[at] != '.' ||
            !span_equals(span_slice(number, number.length - 2, SIZE_MAX), ".0"))
            continue;
        const char *written = text_excerpt(arena, number);
        const char *message = text_format(
            arena, "GitHub passes the number %s as %s, which torch refuses; put it in quotes",
            written, text_excerpt(arena, span_slice(number, 0, number.length - 2)));
        add_finding(arena, found, sighting, traced_offset(writer->value, 0),
                    (struct finding){RULE_SYNTAX, SEVERITY_ERROR, message,
                                     .fix = text_format(arena, "\"%s\"", written)});
    }
}

void judge_delivery(struct arena *arena, const struct program *program,
                    const struct sighting *sighting, const struct reading *reading,
                    struct placed_findings *found) {
    const struct list *list = &reading->list;
    if (list->keyword == KEYWORD_NATIVE && list->syntax == SYNTAX_VALID)
        judge_native(arena, program, sighting, reading, found);
    if (list->dialect != DIALECT_TORCH || has_doubt(sighting, DOUBT_DIALECT))
        return;
    judge_numbers(arena, program, sighting, found);
    /* PyTorch's own CMake build takes it, so this is no error. */
    struct image thor = image_of(IMAGE_CUBIN, OLD_THOR_NUMBER, VARIANT_PLAIN);
    if (sighting->torch >= 209 &&
        (image_set_has(&list->images, thor) ||
         image_set_has(&list->images, image_of(IMAGE_CUBIN, OLD_THOR_NUMBER, VARIANT_SPECIFIC))))
        add_finding(arena, found, sighting, reading->offset,
                    (struct finding){RULE_SYNTAX, SEVERITY_WARNING,
                                     .message = text_format(
                                         arena, "this build has torch %s, and 10.1 %s",
                                         version_name(sighting->torch).text, torch_refusal(thor))});
}

static struct finding unquoted_property(struct arena *arena, const struct units *units,
                                        struct hazard hazard) {
    const struct statement *statement = hazard.statement;
    struct buffer quoted = {.arena = arena};
    struct span rest = source_slice(&units_at(units, statement->offset)->source, statement->offset,
                                    statement->end);
    for (struct span word; span_take_word(&rest, WHITESPACE "\"", &word);)
        buffer_join(&quoted, ";", span_copy(arena, word));
    return (struct finding){RULE_UNQUOTED_LIST, SEVERITY_ERROR,
                            "set_target_properties takes pairs, so the target gets only the first "
                            "entry, or the configure fails; put the list in quotes",
                            .fix = text_format(arena, "\"%s\"", buffer_text(&quoted))};
}

struct placed_finding judge_hazard(struct arena *arena, const struct units *units,
                                   struct hazard hazard) {
    struct finding finding = {RULE_IGNORED_LIST, SEVERITY_WARNING, .message = NULL};
    const char *name = text_excerpt(arena, hazard.name);
    switch (hazard.kind) {
    case HAZARD_UNQUOTED:
        finding = unquoted_property(arena, units, hazard);
        break;
    case HAZARD_TOO_LATE:
        finding.rule = RULE_SET_AFTER_PROJECT;
        finding.message =
            "this default never applies: enabling CUDA has already set "
            "CMAKE_CUDA_ARCHITECTURES to the compiler's one old target; move it before "
            "project() or enable_language(CUDA)";
        break;
    case HAZARD_HIDDEN_ARGUMENT:
        finding.message =
            text_format(arena,
                        "the list is empty in the build: a stage sees an ARG from before FROM only "
                        "if it declares it again; add 'ARG %s' to the stage",
                        name);
        break;
    case HAZARD_UNDECLARED_ARGUMENT:
        finding.message =
            text_format(arena, "%s has no 'ARG %s', so this list never reaches the build",
                        units_at(units, hazard.related)->file->path, name);
        break;
    case HAZARD_UNEXPANDED:
        finding.message = text_format(arena,
                                      "RUN [...] expands no variable, so %s gets the variable's "
                                      "name and not the list; write the command without brackets",
                                      name);
        break;
    case HAZARD_FLAG_OVERRIDES:
        finding.message = text_format(arena,
                                      "any nvcc flag with 'arch' in it makes torch ignore the "
                                      "TORCH_CUDA_ARCH_LIST of %s; remove one of the two",
                                      units_place(arena, units, hazard.related));
        break;
    case HAZARD_NO_LIST:
        finding = (struct finding){
            RULE_NATIVE_IN_CI, SEVERITY_ERROR,
            .message = text_format(arena,
                                   "with no TORCH_CUDA_ARCH_LIST, the CUDAExtension of %s asks for "
                                   "the machine's GPUs, and this build has none; set the list",
                                   units_place(arena, units, hazard.related))};
        break;
    }
    finding.guess = hazard.guess;
    return (struct placed_finding){finding, hazard.offset, .statement = hazard.statement};
}
