#include "binary/judge/answer.h"

#include "base/view.h"

static enum outcome outcome_of(struct package_verdict verdict) {
    if (verdict.fails || verdict.status == STATUS_NONE)
        return OUTCOME_FAILS;
    if (verdict.status == STATUS_PARTIAL)
        return OUTCOME_IN_PART;
    if (verdict.may_fail ||
        (verdict.status == STATUS_UNKNOWN && verdict.fault_verdict.cause == CAUSE_EMBEDDED_ONLY))
        return OUTCOME_MAY_FAIL;
    return verdict.status == STATUS_UNKNOWN ? OUTCOME_UNKNOWN : OUTCOME_RUNS;
}

struct answer answer_for_gpu(struct arena *arena, const struct inspection *inspection,
                             int capability) {
    struct answer answer = {0};
    uint64_t counted = 0; /* of the PTX of this distribution's releases */
    for (size_t i = 0; i < inspection->packages.count; i++) {
        const struct package *package = &inspection->packages.items[i];
        struct package_verdict verdict =
            package_verdict(package, capability, inspection->criteria.driver);
        enum outcome outcome = outcome_of(verdict);
        *PUSH(arena, &answer.packages[outcome]) = package_label(arena, package);
        /* A package that fails because the driver is too old still says which driver it needs. */
        answer.driver = verdict.driver > answer.driver ? verdict.driver : answer.driver;
        /* Releases of one distribution stand together, and a user installs only one of them. */
        if (i && !packages_have_same_name(package - 1, package))
            counted = 0;
        if (outcome != OUTCOME_FAILS && verdict.ptx_bytes > counted) {
            answer.ptx_bytes = offset_add(answer.ptx_bytes, verdict.ptx_bytes - counted);
            counted = verdict.ptx_bytes;
        }
    }
    return answer;
}
