#include "model/rules/finding.h"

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
    [RULE_RETIRED_GPU] = {"retired-gpu", "The driver no longer supports a GPU of the fleet."},
    [RULE_DEFAULT_ARCH] = {"default-arch", "No flag names a target, so the compiler picks one."},
    [RULE_SPARE_PTX] = {"spare-ptx", "The list builds PTX that no GPU would use."},
    [RULE_REQUIRED_FEATURE] = {"required-feature", "An image lacks a feature that the code needs."},
    [RULE_MISSED_CODE_PATH] = {"missed-code-path", "A GPU's image leaves out code that is for it."},
    [RULE_UNREAD_GUARD] = {"unread-guard", "An architecture guard in a source could not be read."},
    [RULE_UNCHECKED_LIST] = {"unchecked-list", "A list was not checked, or only in part."},
    [RULE_IGNORED_LIST] = {"ignored-list", "A list never reaches the compiler, or is missing."},
    [RULE_UNREAD_FILE] = {"unread-file", "A file, folder or link was not read, or only in part."},
    [RULE_WRONG_PLATFORM] = {"wrong-platform",
                             "A GPU of the fleet never comes with the file's CPU."},
    [RULE_LINK_MISMATCH] = {"link-mismatch",
                            "A device link ran for other targets than its objects'."},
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
    [RULE_STUB_KERNEL] = {"stub-kernel", "A kernel that a GPU may need is compiled out."},
    [RULE_LOST_FEATURES] = {"lost-features", "A GPU goes from an a or f image to a plain one."},
    [RULE_LOST_KERNEL] = {"lost-kernel", "A GPU's kernel was real, and becomes a stub."},
    [RULE_NEWER_DRIVER] = {"newer-driver", "A GPU needs a newer driver than before."},
    [RULE_OVER_BUDGET] = {"over-budget", "The files are larger than the budget."},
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
    static const char *const names[] = {
        [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error", [SEVERITY_NOTE] = "note"};
    return names[severity];
}

const char *cause_name(enum cause cause) {
    static const char *const names[CAUSE_COUNT] = {
        [CAUSE_NONE] = "",
        [CAUSE_TOOLKIT_DRIVER] = "toolkit",
        [CAUSE_ZSTD_DRIVER] = "zstd",
        [CAUSE_PTX_DRIVER] = "ptx",
        [CAUSE_GPU_DRIVER] = "first-driver",
        [CAUSE_RETIRED] = "last-driver",
        [CAUSE_NO_DRIVER] = "no-driver",
        [CAUSE_JETPACK] = "jetpack",
        [CAUSE_JETPACK_UNKNOWN] = "jetpack",
        [CAUSE_PLATFORM] = "platform",
        [CAUSE_UNKNOWN_ENTRY] = "unknown-entry",
        [CAUSE_UNRESOLVED] = "unresolved",
        [CAUSE_LINK_DECIDES] = "device-link",
        [CAUSE_EMBEDDED_FITS] = "self-loaded",
        [CAUSE_EMBEDDED_ONLY] = "self-loaded",
        [CAUSE_SIDE_LIBRARY] = "side-library",
        [CAUSE_FOR_OTHERS] = "other-generations",
        [CAUSE_RESTRICTED_ONLY] = "restricted",
    };
    return names[cause];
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

const struct finding *findings_first_unread(const struct findings *findings) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].rule == RULE_UNREAD_FILE &&
            findings->items[i].severity == SEVERITY_ERROR)
            return &findings->items[i];
    return NULL;
}

void findings_append(struct arena *arena, struct findings *findings, const struct findings *more) {
    for (size_t i = 0; i < more->count; i++)
        *PUSH(arena, findings) = more->items[i];
}
