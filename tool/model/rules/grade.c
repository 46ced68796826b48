#include "model/rules/grade.h"

static bool is_silenced(const struct criteria *criteria, const struct finding *finding) {
    return (finding->is_silenced || criteria->allowed.has[finding->rule]) &&
           (finding->severity != SEVERITY_ERROR || !rule_means_no_check(finding->rule));
}

static void lower_for_guess(struct arena *arena, struct finding *finding) {
    if (!finding->guess || finding->is_lowered || finding->severity == SEVERITY_NOTE)
        return;
    finding->severity = finding->severity == SEVERITY_ERROR ? SEVERITY_WARNING : SEVERITY_NOTE;
    finding->message = text_format(arena, "%s (only a %s: %s)", finding->message,
                                   severity_name(finding->severity), finding->guess);
    finding->is_lowered = true;
}

enum grade grade_findings(struct arena *arena, const struct criteria *criteria,
                          struct findings *findings) {
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        lower_for_guess(arena, &findings->items[i]);
        if (!is_silenced(criteria, &findings->items[i]))
            findings->items[kept++] = findings->items[i];
    }
    findings->count = kept;
    if (findings_first_unread(findings))
        return GRADE_UNREAD;
    bool fails = findings_count(findings, SEVERITY_ERROR) ||
                 (criteria->is_strict && findings_count(findings, SEVERITY_WARNING));
    return fails ? GRADE_FAIL : GRADE_PASS;
}
