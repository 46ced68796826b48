#include "model/finding.h"

static const struct {
    const char *name, *summary;
} rule_rows[RULE_COUNT] = {
    [RULE_SYNTAX] = {"syntax", "The text is not a list of its dialect."},
    [RULE_UNSUPPORTED_ARCH] = {"unsupported-arch", "The toolkit cannot build a target."},
    [RULE_CONFLICT] = {"conflict", "nvcc refuses two of the targets together."},
    [RULE_SPECIFIC_PTX_TAIL] = {"specific-ptx-tail", "The highest PTX does not run on later GPUs."},
    [RULE_UNCOVERED_GPU] = {"uncovered-gpu", "A GPU of the fleet gets no code."},
    [RULE_OLD_DRIVER] = {"old-driver", "The driver is too old for the toolkit's code."},
    [RULE_NO_PTX] = {"no-ptx", "There is no PTX, so later GPUs get no code."},
    [RULE_GAP] = {"gap", "A GPU between the lowest and the highest target gets no code."},
    [RULE_NEWER_GPU] = {"newer-gpu", "A GPU of the fleet is newer than the toolkit."},
    [RULE_JIT_ONLY] = {"jit-only", "A GPU of the fleet runs only through the driver's JIT."},
    [RULE_UNRESOLVED] = {"unresolved", "A keyword hides which images are built."},
    [RULE_MISSING_FEATURE] = {"missing-feature", "A GPU that has a feature gets code without it."},
    [RULE_UNQUOTED_LIST] = {"unquoted-list", "An unquoted ';' cuts the list short."},
    [RULE_SET_AFTER_PROJECT] = {"set-after-project",
                                "A default comes after CMake has set its own, and is not used."},
    [RULE_NATIVE_IN_CI] = {"native-in-ci", "'native' is used on a machine that has no GPU."},
    [RULE_MISSING_IMAGE] = {"missing-image", "A built file lacks an image that its list promised."},
    [RULE_EXTRA_IMAGE] = {"extra-image", "A built file has an image that its list does not name."},
    [RULE_PARTIAL_COVERAGE] = {"partial-coverage", "Only some kernels have an image for a GPU."},
    [RULE_UNKNOWN_COVERAGE] = {"unknown-coverage", "It cannot be told whether a GPU gets code."},
    [RULE_LOST_GPU] = {"lost-gpu", "A GPU had code before and loses it."},
    [RULE_LOST_CUBIN] = {"lost-cubin", "A GPU drops from a cubin to the driver's JIT."},
    [RULE_LOAD_FAILED] = {"load-failed", "The driver could not load or run a fatbin on a GPU."},
    [RULE_WRONG_RESULT] = {"wrong-result", "The test kernel computed a wrong result."},
    [RULE_NOTHING_TESTED] = {"nothing-tested", "No fatbin could be tried on a GPU."},
    [RULE_MODEL_MISMATCH] = {"model-mismatch", "The driver ran an image that was ruled out."},
};

const char *rule_name(enum rule rule) {
    return rule_rows[rule].name;
}

const char *rule_summary(enum rule rule) {
    return rule_rows[rule].summary;
}

bool rule_parse(struct span name, enum rule *rule) {
    for (int i = 0; i < RULE_COUNT; i++) {
        if (span_equals(name, rule_rows[i].name)) {
            *rule = (enum rule)i;
            return true;
        }
    }
    return false;
}

const char *severity_name(enum severity severity) {
    return severity == SEVERITY_ERROR ? "error" : "warning";
}

struct finding *finding_add(struct arena *arena, struct findings *findings, enum rule rule,
                            enum severity severity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(arena, format, arguments);
    va_end(arguments);
    struct finding *finding = PUSH(arena, findings);
    *finding = (struct finding){.rule = rule, .severity = severity, .message = message};
    return finding;
}

void findings_remove(struct findings *findings, const struct rule_set *rules) {
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++)
        if (!rules->has[findings->items[i].rule])
            findings->items[kept++] = findings->items[i];
    findings->count = kept;
}

size_t findings_count(const struct findings *findings, enum severity severity) {
    size_t count = 0;
    for (size_t i = 0; i < findings->count; i++)
        count += findings->items[i].severity == severity;
    return count;
}
