#include "model/rules/finding.h"

static const struct {
    const char *name, *summary;
    bool means_no_check;
} rule_rows[RULE_COUNT] = {
    [RULE_SYNTAX] = {"syntax", .summary = "The text is not a list of its dialect.",
                     .means_no_check = true},
    [RULE_UNSUPPORTED_ARCH] = {"unsupported-arch", .summary = "The toolkit cannot build a target."},
    [RULE_CONFLICT] = {"conflict", .summary = "nvcc refuses two of the targets together."},
    [RULE_SPECIFIC_PTX_TAIL] = {"specific-ptx-tail",
                                .summary = "The highest PTX does not run on later GPUs."},
    [RULE_UNCOVERED_GPU] = {"uncovered-gpu", .summary = "A GPU of the fleet gets no code."},
    [RULE_OLD_DRIVER] = {"old-driver", .summary = "The driver is too old for the toolkit's code."},
    [RULE_NO_PTX] = {"no-ptx", .summary = "There is no PTX, so later GPUs get no code."},
    [RULE_GAP] = {"gap",
                  .summary = "A GPU between the lowest and the highest target gets no code."},
    [RULE_NEWER_GPU] = {"newer-gpu", .summary = "A GPU of the fleet is newer than the toolkit."},
    [RULE_JIT_ONLY] = {"jit-only",
                       .summary = "A GPU of the fleet runs only through the driver's JIT."},
    [RULE_UNRESOLVED] = {"unresolved", .summary = "A keyword hides which images are built."},
    [RULE_MISSING_FEATURE] = {"missing-feature",
                              .summary = "A GPU that has a feature gets code without it."},
    [RULE_RETIRED_GPU] = {"retired-gpu",
                          .summary = "The driver no longer supports a GPU of the fleet."},
    [RULE_DEFAULT_ARCH] = {"default-arch",
                           .summary = "No flag names a target, so the compiler picks one."},
    [RULE_SPARE_PTX] = {"spare-ptx", .summary = "The list builds PTX that no GPU would use."},
    [RULE_REQUIRED_FEATURE] = {"required-feature",
                               .summary = "An image lacks a feature that the code needs."},
    [RULE_MISSED_CODE_PATH] = {"missed-code-path",
                               .summary = "A GPU's image leaves out code that is for it."},
    [RULE_UNREAD_GUARD] = {"unread-guard",
                           .summary = "An architecture guard in a source could not be read."},
    [RULE_REPEATED_ARCH] = {"repeated-arch",
                            .summary = "Of several -arch flags, nvcc uses the last."},
    [RULE_STALE_EXPORT] = {"stale-export",
                           .summary = "An exported file no longer fits the declaration."},
    [RULE_UNCHECKED_LIST] = {"unchecked-list",
                             .summary = "A list was not checked, or only in part."},
    [RULE_IGNORED_LIST] = {"ignored-list",
                           .summary = "A list never reaches the compiler, or is missing."},
    [RULE_UNREAD_FILE] = {"unread-file",
                          .summary = "A file, folder or link was not read, or only in part.",
                          .means_no_check = true},
    [RULE_WRONG_PLATFORM] = {"wrong-platform",
                             .summary = "A GPU of the fleet never comes with the file's CPU."},
    [RULE_LINK_MISMATCH] = {"link-mismatch",
                            .summary = "A device link ran for other targets than its objects'."},
    [RULE_UNQUOTED_LIST] = {"unquoted-list", .summary = "An unquoted ';' cuts the list short."},
    [RULE_SET_AFTER_PROJECT] =
        {"set-after-project",
         .summary = "A default comes after CMake has set its own, and is not used."},
    [RULE_NATIVE_IN_CI] = {"native-in-ci",
                           .summary = "'native' is used on a machine that has no GPU."},
    [RULE_MISSING_IMAGE] = {"missing-image",
                            .summary = "A built file lacks an image that its list promised."},
    [RULE_EXTRA_IMAGE] = {"extra-image",
                          .summary = "A built file has an image that its list does not name."},
    [RULE_PARTIAL_COVERAGE] = {"partial-coverage",
                               .summary = "Only some kernels have an image for a GPU."},
    [RULE_UNKNOWN_COVERAGE] = {"unknown-coverage",
                               .summary = "It cannot be told whether a GPU gets code."},
    [RULE_LOST_GPU] = {"lost-gpu", .summary = "A GPU had code before and loses it."},
    [RULE_LOST_CUBIN] = {"lost-cubin", .summary = "A GPU drops from a cubin to the driver's JIT."},
    [RULE_STUB_KERNEL] = {"stub-kernel",
                          .summary = "A kernel that a GPU may need is compiled out."},
    [RULE_OLD_COMPILER] = {"old-compiler",
                           .summary = "A compiler that is used at run time does not know a GPU."},
    [RULE_LINK_LIMIT] = {"link-limit",
                         .summary = "The GPU code of a file nears the linker's limit of 2 GiB."},
    [RULE_MISSING_LINK] = {"missing-link",
                           .summary = "A linked file has -rdc code that no device link took."},
    [RULE_ABSENT_KERNEL] = {"absent-kernel",
                            .summary = "A GPU's image lacks a kernel that others have."},
    [RULE_BAD_PTX] = {"bad-ptx", .summary = "The PTX that a GPU would compile is refused there."},
    [RULE_SMALLER_BLOCK] = {"smaller-block",
                            .summary = "A kernel takes fewer threads in a block than it did."},
    [RULE_LOST_FEATURES] = {"lost-features",
                            .summary = "A GPU goes from an a or f image to a plain one."},
    [RULE_LOST_KERNEL] = {"lost-kernel", .summary = "A GPU's kernel was real, and becomes a stub."},
    [RULE_NEWER_DRIVER] = {"newer-driver", .summary = "A GPU needs a newer driver than before."},
    [RULE_OVER_BUDGET] = {"over-budget", .summary = "The files are larger than the budget."},
    [RULE_LOAD_FAILED] = {"load-failed",
                          .summary = "The driver could not load or run a fatbin on a GPU."},
    [RULE_WRONG_RESULT] = {"wrong-result", .summary = "The test kernel computed a wrong result."},
    [RULE_NOTHING_TESTED] = {"nothing-tested", .summary = "No fatbin could be tried on a GPU.",
                             .means_no_check = true},
    [RULE_MODEL_MISMATCH] = {"model-mismatch",
                             .summary = "The driver ran an image that was ruled out."},
};

const char *rule_name(enum rule rule) {
    return rule_rows[rule].name;
}

const char *rule_summary(enum rule rule) {
    return rule_rows[rule].summary;
}

bool rule_means_no_check(enum rule rule) {
    return rule_rows[rule].means_no_check;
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
        [CAUSE_NO_LINK] = "no-device-link",
        [CAUSE_DROPPED] = "dropped-by-link",
        [CAUSE_BAD_PTX] = "bad-ptx",
        [CAUSE_PLATFORM] = "platform",
        [CAUSE_UNKNOWN_ENTRY] = "unknown-entry",
        [CAUSE_UNRESOLVED] = "unresolved",
        [CAUSE_LINK_DECIDES] = "device-link",
        [CAUSE_EMBEDDED_FITS] = "self-loaded",
        [CAUSE_EMBEDDED_ONLY] = "self-loaded",
        [CAUSE_SIDE_LIBRARY] = "side-library",
        [CAUSE_FOR_OTHERS] = "other-generations",
        [CAUSE_RESTRICTED_ONLY] = "restricted",
        [CAUSE_MISLABELLED] = "mislabelled-ptx",
        [CAUSE_COMPILER] = "compiler",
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
