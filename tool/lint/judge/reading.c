#include "lint/judge/reading.h"

#include "model/list/list_variants.h"

#include <string.h>

uint32_t literal_offset(struct traced text, size_t at) {
    size_t start = at;
    for (size_t i = at; i-- > 0;) {
        if (is_one_of(text.data[i], ENTRY_SEPARATORS "\1"))
            continue;
        if (text.origins[i].link != text.origins[at].link)
            break;
        start = i;
    }
    return traced_offset(text, start);
}

uint32_t list_offset(struct traced text) {
    size_t last = text.length - 1;
    while (last && !is_digit(text.data[last]))
        last--;
    return literal_offset(text, last);
}

/* Without the entries that hold a placeholder, and with one kind of separator where the file has
 * an array. */
static const char *known_text(struct arena *arena, const struct candidate *list) {
    struct buffer text = {.arena = arena};
    struct span rest = traced_span(list->text), word;
    if (!(list->doubts & (DOUBT_PART | DOUBT_DIALECT)) &&
        !traced_has_mark(list->text, MARK_BREAK)) {
        char *exact = span_copy(arena, rest);
        for (char *mark = exact; (mark = strchr(mark, MARK_BARE_SEMICOLON));)
            *mark = ';';
        return exact;
    }
    if (list->dialect == DIALECT_NVCC)
        return span_copy(arena, rest);
    const char *separator = list->dialect == DIALECT_BAZEL    ? ","
                            : list->dialect == DIALECT_IMAGES ? " "
                                                              : ";";
    while (span_take_word(&rest, ENTRY_SEPARATORS, &word))
        if (is_entry(word))
            buffer_join(&text, separator, span_copy(arena, word));
    return buffer_text(&text);
}

/* Without the variables that have no value. */
static const char *request_text(struct arena *arena, struct traced request) {
    struct buffer text = {.arena = arena};
    const char *variable = NULL;
    for (struct span rest = traced_span(request), word;
         span_take_word(&rest, ";\1" BREAK BARE_SEMICOLON, &word);) {
        bool is_keyword = request_keyword_of(word) != REQUEST_NONE;
        if (variable && !is_keyword)
            buffer_join(&text, " ", variable);
        variable = is_keyword && span_contains(word, "ARCHPOLICY") ? span_copy(arena, word) : NULL;
        if (!variable)
            buffer_join(&text, " ", span_copy(arena, word));
    }
    return buffer_text(&text);
}

void reading_of(struct arena *arena, const struct project *project, const struct sighting *sighting,
                struct reading *reading) {
    const struct candidate *list = &sighting->list;
    *reading = (struct reading){.offset = list_offset(list->text),
                                .is_whole = !has_doubt(sighting, DOUBT_PART | DOUBT_USE)};
    if (list->is_request) {
        reading->text = request_text(arena, list->text);
        reading->is_list = traced_skip(list->text, 0, "\1") < list->text.length;
        return;
    }
    reading->text = known_text(arena, list);
    list_parse(arena, span_of(reading->text), list->dialect, &reading->list);
    /* Many projects carry their own copy, which knows newer GPUs. */
    reading->is_for_findcuda = sighting->site->traits & TRAIT_FINDCUDA &&
                               !project_has_name(project, span_of("select_compute_arch.cmake"));
    if (list->has_ptx_list)
        list_read_opencv_ptx(
            arena, span_of(known_text(arena, &(struct candidate){list->ptx, .doubts = DOUBT_PART})),
            &reading->list);
    if (reading->is_for_findcuda)
        reading->is_whole &= list_read_for_findcuda(arena, span_of(reading->text), &reading->list);
    /* RAPIDS, NATIVE, Common and Auto mean something to a project's own code. */
    reading->is_list =
        span_has_digit(span_of(reading->text)) || reading->list.syntax == SYNTAX_VALID;
}
