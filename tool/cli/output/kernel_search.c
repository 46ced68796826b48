#include "cli/output/kernel_search.h"

#include "base/wildcard.h"
#include "cli/output/report.h"
#include "probe/demangle.h"

#include <string.h>

enum { MATCHES_SHOWN = 12, NAME_WIDTH = 200 };

const struct option option_kernel = {"--kernel", "PATTERN",
                                     "show real, stub or absent for the kernels of this name"};

static const char *without_spaces(struct arena *arena, struct span text) {
    struct buffer packed = {.arena = arena};
    for (struct span word; span_take_word(&text, WHITESPACE, &word);)
        buffer_append(&packed, word);
    return buffer_text(&packed);
}

/* The qualified name of a pasted signature, as a mangled name has it: "*5flash*7forward". Tools
 * differ in how they print arguments, and the runtime gives up on very long names. */
static const char *mangled_pattern(struct arena *arena, struct span pasted) {
    struct buffer pattern = {.arena = arena};
    span_take_prefix(&pasted, "void ");
    for (struct span word; pasted.length && !is_one_of(pasted.data[0], "<");) {
        if (span_take_prefix(&pasted, "(anonymous namespace)") || span_take_prefix(&pasted, "::"))
            continue;
        size_t length = 0;
        while (length < pasted.length &&
               (is_letter(pasted.data[length]) || is_digit(pasted.data[length]) ||
                pasted.data[length] == '_'))
            length++;
        if (!length)
            break;
        word = span_slice(pasted, 0, length);
        buffer_format(&pattern, "*%zu%s", length, span_copy(arena, word));
        pasted = span_slice(pasted, length, SIZE_MAX);
    }
    return pattern.length ? buffer_text(&pattern) : NULL;
}

static void collect_matches(struct arena *arena, const struct artifact *artifact,
                            struct demangler demangler, const char *pattern, bool only_mangled,
                            struct kernel_matches *matches) {
    /* The '*' of a pointer does no harm as a wildcard. */
    struct span anywhere = span_of(text_format(arena, "*%s*", pattern));
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        for (size_t j = 0; j < group->kernels.count; j++) {
            const struct kernel *kernel = &group->kernels.items[j];
            struct arena scratch = {0};
            const char *plain = demangler_name(&scratch, demangler, kernel->name);
            if (wildcard_matches(WILDCARDS_STAR, anywhere, span_of(kernel->name)) ||
                (plain && !only_mangled &&
                 wildcard_matches(WILDCARDS_STAR, anywhere,
                                  span_of(without_spaces(&scratch, span_of(plain))))))
                *PUSH(arena, matches) =
                    (struct kernel_match){artifact, group, kernel,
                                          plain ? span_copy(arena, span_of(plain)) : kernel->name};
            arena_free(&scratch);
        }
    }
}

bool kernels_search(struct invocation *invocation, const struct artifacts *files,
                    struct kernel_matches *matches) {
    struct arena *arena = invocation->arena;
    struct demangler demangler = demangler_open();
    struct strings patterns = option_values(invocation, &option_kernel);
    for (size_t i = 0; i < patterns.count; i++) {
        struct span pasted = span_trim(span_of(patterns.items[i]), WHITESPACE "\"'`");
        span_take_suffix(&pasted, "..."); /* where a tool has cut it short */
        size_t before = matches->count;
        for (size_t j = 0; j < files->count; j++)
            collect_matches(arena, &files->items[j], demangler, without_spaces(arena, pasted),
                            false, matches);
        const char *loose = matches->count == before ? mangled_pattern(arena, pasted) : NULL;
        for (size_t j = 0; loose && j < files->count; j++)
            collect_matches(arena, &files->items[j], demangler, loose, true, matches);
        if (matches->count == before)
            return FAIL(&invocation->error, "no kernel that could be read has a name like '%s'",
                        text_excerpt(arena, pasted));
        if (loose && span_contains(pasted, "<"))
            report_note(arena, "no kernel has exactly that signature; showing all with that name");
    }
    return true;
}

/* What one GPU has of one kernel. */
struct kernel_place {
    enum kernel_state state;
    const char *image; /* or NULL */
    struct kernel_block block;
};

static struct kernel_place place_of(struct arena *arena, const struct kernel_match *match,
                                    int capability, int driver) {
    size_t used = group_image_for(match->artifact, match->group, capability, driver);
    if (used != SIZE_MAX)
        return (struct kernel_place){
            (enum kernel_state)match->kernel->states[used],
            text_format(arena, "%s", image_name(match->group->shape->images.items[used]).text),
            match->kernel->blocks[used]};
    bool is_open =
        group_verdict(match->artifact, match->group, capability, driver).status == STATUS_UNKNOWN;
    return (struct kernel_place){.state = is_open ? KERNEL_UNKNOWN : KERNEL_ABSENT};
}

static bool is_linked_twin(const struct kernel_match *a, const struct kernel_match *b) {
    return a->artifact == b->artifact && a->kernel->key == b->kernel->key &&
           (a->group->role == ROLE_LINK_INPUT) != (b->group->role == ROLE_LINK_INPUT);
}

/* A device link has each kernel twice: linked, and in its input, which serves the other GPUs. */
static const struct kernel_match *twin_of(const struct kernel_matches *matches, size_t index) {
    const struct kernel_match *match = &matches->items[index];
    for (size_t i = 0; artifact_has_role(match->artifact, ROLE_LINK_INPUT) && i < matches->count;
         i++)
        if (is_linked_twin(match, &matches->items[i]))
            return &matches->items[i];
    return NULL;
}

/* The kernel's state on each GPU. NULL for a device link's input: the linked copy is shown. */
static struct kernel_place *places_of(struct arena *arena, const struct kernel_matches *matches,
                                      size_t index, const struct fleet *fleet, int driver) {
    const struct kernel_match *match = &matches->items[index], *twin = twin_of(matches, index);
    if (twin && match->group->role == ROLE_LINK_INPUT)
        return NULL;
    struct kernel_place *places = arena_allocate(arena, fleet->count, sizeof *places);
    for (size_t i = 0; i < fleet->count; i++) {
        places[i] = place_of(arena, match, fleet->items[i].capability, driver);
        if (!places[i].image && twin)
            places[i] = place_of(arena, twin, fleet->items[i].capability, driver);
    }
    return places;
}

void kernel_matches_json(struct arena *arena, struct emitter *json,
                         const struct kernel_matches *matches, const struct artifact *artifact,
                         const struct criteria *criteria) {
    struct fleet fleet = criteria_rows(criteria);
    emit_array(json, "kernels");
    for (size_t i = 0; i < matches->count; i++) {
        const struct kernel_match *match = &matches->items[i];
        const struct kernel_place *places =
            match->artifact == artifact ? places_of(arena, matches, i, &fleet, criteria->driver)
                                        : NULL;
        if (!places)
            continue;
        emit_object(json, NULL);
        emit_string(json, "name", match->name);
        emit_string(json, "symbol", match->kernel->name);
        if (match->kernel->source)
            emit_string(json, "source", match->kernel->source);
        emit_array(json, "gpus");
        for (size_t j = 0; j < fleet.count; j++) {
            emit_object(json, NULL);
            emit_string(json, "cc", capability_name(fleet.items[j].capability).text);
            emit_string(json, "state", kernel_state_name(places[j].state));
            if (places[j].image)
                emit_string(json, "image", places[j].image);
            if (places[j].block.max_threads) {
                emit_number(json, "registers", places[j].block.registers);
                emit_number(json, "max_threads", places[j].block.max_threads);
            }
            emit_object_end(json);
        }
        emit_array_end(json);
        emit_object_end(json);
    }
    emit_array_end(json);
}

static const char *place_in_words(struct arena *arena, struct kernel_place place) {
    const char *behaviour = kernel_stub_behaviour(place.state, false);
    const char *more =
        behaviour ? text_format(arena, ", where it %s", behaviour)
        : place.block.max_threads
            ? text_format(arena, ", up to %d threads in a block", place.block.max_threads)
            : "";
    return text_format(arena, "%-7s %s%s", kernel_state_name(place.state),
                       place.image ? place.image : "", more);
}

/* A line for each range of GPUs with the same result. */
static const char *places_in_words(struct arena *arena, const struct kernel_place *places,
                                   const struct fleet *fleet, const struct criteria *criteria) {
    bool are_named = criteria->named.count > 0;
    struct buffer text = {.arena = arena};
    for (size_t first = 0, last; first < fleet->count; first = last + 1) {
        const char *words = place_in_words(arena, places[first]);
        for (last = first; !are_named && report_range_goes_on(fleet, last, criteria->platform) &&
                           !strcmp(words, place_in_words(arena, places[last + 1]));)
            last++;
        const char *gpus = are_named ? gpu_describe(arena, fleet->items[first])
                                     : report_gpu_range(arena, fleet, first, last);
        buffer_format(&text, "  %-18s %s\n", gpus,
                      span_copy(arena, span_trim(span_of(words), " ")));
    }
    return buffer_text(&text);
}

void kernel_matches_text(struct arena *arena, const struct kernel_matches *matches,
                         const struct criteria *criteria) {
    struct fleet fleet = criteria_rows(criteria);
    const char **tables = arena_allocate(arena, matches->count, sizeof *tables);
    for (size_t i = 0; i < matches->count; i++) {
        const struct kernel_place *places = places_of(arena, matches, i, &fleet, criteria->driver);
        tables[i] = places ? places_in_words(arena, places, &fleet, criteria) : NULL;
    }
    /* A template has hundreds of instances. Those with the same results are shown once. */
    size_t shown = 0, hidden = 0;
    for (size_t i = 0; i < matches->count; i++) {
        const struct kernel_match *match = &matches->items[i];
        size_t alike = 0;
        for (size_t j = i + 1; tables[i] && !criteria->wants_details && j < matches->count; j++) {
            if (tables[j] && matches->items[j].artifact == match->artifact &&
                !strcmp(tables[i], tables[j])) {
                tables[j] = NULL;
                alike++;
            }
        }
        if (!tables[i])
            continue;
        if (++shown > MATCHES_SHOWN && !criteria->wants_details) {
            hidden += alike + 1;
            continue;
        }
        struct span name =
            span_slice(span_of(match->name), 0, criteria->wants_details ? SIZE_MAX : NAME_WIDTH);
        const char *source =
            match->kernel->source ? text_format(arena, " (%s)", match->kernel->source) : "";
        printf("%s%s: %s%s%s\n%s", text_printable(arena, span_of(match->artifact->path)),
               text_printable(arena, span_of(source)),
               report_paint(arena, stdout, COLOUR_BOLD, text_printable(arena, name)),
               name.length < strlen(match->name) ? "..." : "",
               alike ? text_format(arena, ", and %zu more with the same results", alike) : "",
               tables[i]);
    }
    if (hidden)
        printf("%zu more kernels match; --details shows them all\n", hidden);
}
