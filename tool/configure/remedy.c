#include "configure/remedy.h"

bool finding_refuses(const struct criteria *criteria, const struct finding *finding) {
    return finding->severity == SEVERITY_ERROR ||
           (finding->severity == SEVERITY_WARNING && criteria->is_strict);
}

static bool passes_under(struct arena *arena, const struct judged *judged,
                         const struct criteria *criteria, struct findings *findings) {
    return judged->judge_again(arena, judged->question, criteria, findings) &&
           grade_findings(arena, criteria, findings) == GRADE_PASS;
}

/* "v100,8.9": each GPU as a word that --gpus reads back as the same GPU. */
static const char *fleet_words(struct arena *arena, const struct fleet *fleet,
                               enum platform platform, const char *separator) {
    struct buffer words = {.arena = arena};
    for (size_t i = 0; i < fleet->count; i++) {
        struct buffer word = {.arena = arena};
        for (const char *at = fleet->items[i].name; at && *at; at++)
            if (is_letter(*at) || is_digit(*at))
                buffer_format(&word, "%c", to_lower(*at));
        struct fleet again = {0};
        bool is_name = word.length &&
                       fleet_add_named(arena, &again, span_of(buffer_text(&word)), platform,
                                       &(struct error){""}) &&
                       again.count == 1 && fleet_has(&again, fleet->items[i].capability);
        buffer_join(&words, separator,
                    is_name ? buffer_text(&word)
                            : capability_name(fleet->items[i].capability).text);
    }
    return buffer_text(&words);
}

/* For a named GPU that the toolkit cannot build for, such as the V100 under CUDA 13. */
static bool offer_optional(struct arena *arena, const struct judged *judged, struct buffer *text) {
    struct criteria tried = *judged->criteria;
    struct fleet lacking = {0};
    for (size_t i = 0; tried.toolkit && i < tried.named.count; i++) {
        struct gpu gpu = tried.named.items[i];
        if (coverage_of(&tried.toolkit->targets, gpu.capability, false).status != STATUS_CUBIN) {
            fleet_add(&lacking, gpu);
            fleet_add(&tried.optional, gpu);
        }
    }
    criteria_drop_optional(&tried);
    if (!lacking.count || !passes_under(arena, judged, &tried, &(struct findings){0}))
        return false;
    buffer_format(text,
                  "To serve %s only where the toolkit can, add OPTIONAL_GPUS %s to the call, or "
                  "configure with\n  -DARCHPOLICY_OPTIONAL_GPUS=%s\n",
                  fleet_describe(arena, &lacking),
                  fleet_words(arena, &tried.optional, tried.platform, " "),
                  fleet_words(arena, &tried.optional, tried.platform, ","));
    return true;
}

/* For a list that is meant for its own GPUs alone. */
static bool offer_closed(struct arena *arena, const struct judged *judged, struct buffer *text) {
    struct criteria tried = *judged->criteria;
    tried.closed = true;
    if (passes_under(arena, judged, &tried, &(struct findings){0})) {
        buffer_add(text, "If no other GPU matters, configure with\n  -DARCHPOLICY_CLOSED=ON\n");
        return true;
    }
    if (!judged->images || !tried.named.count)
        return false;
    struct fleet known = fleet_of_all();
    tried.named.count = tried.optional.count = 0;
    for (size_t i = 0; i < judged->images->count; i++) {
        int capability = capability_of_number(judged->images->items[i].number);
        if (fleet_has(&known, capability))
            fleet_add(&tried.named, (struct gpu){capability, NULL});
    }
    if (!tried.named.count || !passes_under(arena, judged, &tried, &(struct findings){0}))
        return false;
    buffer_format(text,
                  "For a local build, which is for %s alone, configure with\n"
                  "  -DARCHPOLICY_GPUS=%s -DARCHPOLICY_CLOSED=ON\n",
                  fleet_describe(arena, &tried.named),
                  fleet_words(arena, &tried.named, tried.platform, ","));
    return true;
}

/* Silencing one rule may uncover another. Nothing is offered if the build would fail anyway. */
static void offer_allow(struct arena *arena, const struct judged *judged, const char *allowed,
                        struct buffer *text) {
    struct criteria tried = *judged->criteria;
    struct findings findings = *judged->findings;
    struct buffer rules = {.arena = arena};
    for (struct span rest = span_of(allowed), word; span_take_word(&rest, ",; ", &word);)
        buffer_join(&rules, ",", span_copy(arena, word));
    do {
        size_t before = rules.length;
        for (size_t i = 0; i < findings.count; i++) {
            enum rule rule = findings.items[i].rule;
            if (!finding_refuses(&tried, &findings.items[i]) || tried.allowed.has[rule])
                continue;
            if (rule == RULE_UNSUPPORTED_ARCH || rule == RULE_CONFLICT ||
                rule == RULE_REQUIRED_FEATURE)
                return;
            tried.allowed.has[rule] = true;
            buffer_join(&rules, ",", rule_name(rule));
        }
        if (rules.length == before)
            return;
        findings = (struct findings){0};
    } while (!passes_under(arena, judged, &tried, &findings));
    buffer_format(text, "To build it anyway, configure with\n  -DARCHPOLICY_ALLOW=%s\n",
                  buffer_text(&rules));
}

const char *remedies_for(struct arena *arena, const struct judged *judged, const char *allowed) {
    struct buffer text = {.arena = arena};
    if (!judged->judge_again || offer_optional(arena, judged, &text))
        return buffer_text(&text);
    bool is_uncovered = false;
    for (size_t i = 0; i < judged->findings->count; i++)
        is_uncovered |= judged->findings->items[i].rule == RULE_UNCOVERED_GPU;
    /* Silencing uncovered-gpu ends the check of every GPU, so it is the last resort. */
    if (!offer_closed(arena, judged, &text) || !is_uncovered)
        offer_allow(arena, judged, allowed, &text);
    return buffer_text(&text);
}
