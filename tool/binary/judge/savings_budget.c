#include "binary/judge/savings_budget.h"

#include "base/view.h"
#include "model/rules/wording.h"

#include <string.h>

static const char *effect_in_words(struct arena *arena, struct effect effect, bool several) {
    const char *s = several ? "" : "s";
    if (effect.status == STATUS_NONE)
        return text_format(arena, "get%s no code", s);
    if (effect.status == STATUS_PARTIAL)
        return text_format(arena, "lose%s some kernels", s);
    return text_format(arena, effect.status == STATUS_JIT ? "need%s JIT of %s" : "run%s %s", s,
                       image_name(effect.image).text);
}

const char *effects_in_words(struct arena *arena, const struct size_analysis *analysis,
                             const struct image_set *dropped) {
    struct effects effects = size_analysis_effects(arena, analysis, dropped);
    struct buffer text = {.arena = arena};
    for (size_t first = 0, end; first < effects.count; first = end) {
        const char *words = effect_in_words(arena, effects.items[first], false);
        struct strings gpus = {0};
        for (end = first; end < effects.count &&
                          !strcmp(words, effect_in_words(arena, effects.items[end], false));
             end++) {
            struct gpu gpu = effects.items[end].gpu;
            *PUSH(arena, &gpus) =
                gpu.capability == CAPABILITY_FUTURE ? "later GPUs"
                : gpu.name                          ? gpu.name
                           : text_format(arena, "%s", capability_name(gpu.capability).text);
        }
        buffer_join(&text, "; ", text_enumerate(arena, &gpus, "and"));
        buffer_format(&text, " %s",
                      effect_in_words(arena, effects.items[first],
                                      gpus.count > 1 || effects.items[first].gpu.capability ==
                                                            CAPABILITY_FUTURE));
    }
    return text.length                       ? buffer_text(&text)
           : analysis->criteria->named.count ? "no named GPU uses that"
                                             : "no GPU uses that";
}

void budget_check(struct arena *arena, const struct size_analysis *analysis, struct budget *budget,
                  struct findings *findings) {
    const struct tallies *targets = &analysis->targets;
    struct image_set kept = {0};
    budget->fits =
        budget->total <= budget->limit || size_analysis_fit(analysis, budget->total - budget->limit,
                                                            budget->is_packed, &budget->dropped);
    budget->predicted = budget->total;
    for (size_t i = 0; i < targets->count; i++) {
        if (image_set_has(&budget->dropped, targets->items[i].image))
            budget->predicted -=
                offset_min(budget->predicted, budget->is_packed ? targets->items[i].packed_bytes
                                                                : targets->items[i].bytes);
        else
            image_set_add(&kept, targets->items[i].image);
    }
    dialect_complete(DIALECT_CMAKE, &kept);
    budget->list = budget->fits ? list_spell(arena, &kept, DIALECT_CMAKE, NULL) : NULL;
    if (budget->total <= budget->limit)
        return;
    const char *start =
        text_format(arena, "%s is over the budget of %s", wording_bytes(arena, budget->total),
                    wording_bytes(arena, budget->limit));
    if (budget->fits)
        finding_add(arena, findings, RULE_OVER_BUDGET, SEVERITY_WARNING,
                    "%s; without %s it is about %s, and %s", start,
                    image_set_names(arena, &budget->dropped, " "),
                    wording_bytes(arena, budget->predicted),
                    effects_in_words(arena, analysis, &budget->dropped))
            ->fix = budget->list;
    else
        finding_add(arena, findings, RULE_OVER_BUDGET, SEVERITY_ERROR,
                    "%s, and no list fits that still serves %s", start,
                    analysis->criteria->named.count
                        ? fleet_describe(arena, &analysis->criteria->named)
                        : "any GPU");
}
