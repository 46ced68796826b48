#include "binary/judge/package_verdict.h"

#include "base/path.h"
#include "base/view.h"
#include "binary/judge/compilers.h"
#include "binary/judge/guesses.h"
#include "model/rules/diagnosis.h"

enum { MAIN_LIBRARIES_KEPT = 16 };

/* Higher is better. Code that looks meant for other generations does not count as a gap here. */
static int verdict_rank(struct verdict verdict) {
    static const int ranks[] = {[STATUS_NONE] = 0,
                                [STATUS_UNKNOWN] = 1,
                                [STATUS_PARTIAL] = 2,
                                [STATUS_JIT] = 3,
                                [STATUS_CUBIN] = 4};
    return ranks[verdict_in_practice(verdict)];
}

/* Whether `a` is at least as good as `b`. For equal statuses, the one that an older driver can run
 * is better. */
static bool verdict_is_better(struct verdict a, struct verdict b) {
    if (verdict_rank(a) != verdict_rank(b))
        return verdict_rank(a) > verdict_rank(b);
    if (a.status == STATUS_NONE && (a.driver != 0) != (b.driver != 0))
        return a.driver != 0;
    return a.driver <= b.driver;
}

static void mark_alternatives(const struct package *package, struct file_use *uses) {
    for (size_t i = 0; i < package->artifacts.count; i++) {
        size_t best = i;
        /* Start only at the first of a ring of alternatives. The others follow with rising
         * indexes. */
        if (uses[i].kind != USE_ESSENTIAL || package->next_alternative[i] <= i)
            continue;
        for (size_t j = package->next_alternative[i]; j > i; j = package->next_alternative[j]) {
            if (uses[j].kind != USE_ESSENTIAL)
                continue;
            bool is_better = verdict_is_better(uses[j].verdict, uses[best].verdict);
            uses[is_better ? best : j].kind = USE_PASSED_OVER;
            best = is_better ? j : best;
        }
    }
}

/* Whether `side` belongs with `other`. Without package metadata, that is known only if `other` is
 * in the same folder or one above. */
static bool is_beside(const struct package *package, const struct artifact *other,
                      const struct artifact *side) {
    struct span path = span_of(side->member ? side->member : "");
    return package->is_distribution || !other->member ||
           path_take_folder(&path, path_folder(span_of(other->member)));
}

/* The largest libraries that cover the GPU. Returns how many there are. */
static size_t find_main_libraries(const struct package *package, const struct file_use *uses,
                                  int capability,
                                  const struct artifact *mains[MAIN_LIBRARIES_KEPT + 1]) {
    size_t count = 0;
    for (size_t i = 0; i < package->artifacts.count; i++) {
        const struct artifact *artifact = &package->artifacts.items[i];
        enum status status = uses[i].verdict.status;
        if (uses[i].kind > USE_BUNDLED || status == STATUS_NONE || status == STATUS_UNKNOWN ||
            (status == STATUS_PARTIAL && !code_balance_of(artifact, capability).has_most))
            continue;
        size_t at = count;
        for (; at > 0 && artifact_weight(mains[at - 1]) < artifact_weight(artifact); at--)
            mains[at] = mains[at - 1];
        mains[at] = artifact;
        count += count < MAIN_LIBRARIES_KEPT;
    }
    return count;
}

/* Marks the libraries that lack the GPU but look like additions to a main library, such as one with
 * only sm_90a kernels. */
static void mark_additions(const struct package *package, int capability, struct file_use *uses) {
    const struct artifact *mains[MAIN_LIBRARIES_KEPT + 1];
    size_t count = SIZE_MAX;
    for (size_t i = 0; i < package->artifacts.count; i++) {
        const struct artifact *side = &package->artifacts.items[i];
        struct verdict verdict = uses[i].verdict;
        if (uses[i].kind == USE_PASSED_OVER || uses[i].kind == USE_PROFILER ||
            verdict.status != STATUS_NONE ||
            (verdict.cause && verdict.cause != CAUSE_EMBEDDED_ONLY) || side->is_object)
            continue;
        count = count == SIZE_MAX ? find_main_libraries(package, uses, capability, mains) : count;
        bool is_bundled = uses[i].kind == USE_BUNDLED;
        for (size_t j = 0; j < count; j++)
            if ((is_bundled || uses[mains[j] - package->artifacts.items].kind == USE_ESSENTIAL) &&
                is_beside(package, mains[j], side) &&
                artifact_is_addition(side, mains[j], capability))
                uses[i].kind = USE_FOR_OTHERS;
    }
}

/* Marks NVIDIA's libraries as bundled. If the package has no others, it is NVIDIA's own package,
 * and they stay essential. */
static void mark_bundled(const struct package *package, struct file_use *uses) {
    const struct artifacts *artifacts = &package->artifacts;
    bool has_own = false;
    for (size_t i = 0; i < artifacts->count && !has_own; i++)
        has_own = guess_maker(&artifacts->items[i]) == MAKER_OWN;
    for (size_t i = 0; i < artifacts->count; i++) {
        enum maker maker =
            uses[i].kind == USE_ESSENTIAL ? guess_maker(&artifacts->items[i]) : MAKER_OWN;
        if (maker == MAKER_PROFILER && (has_own || package->compilers.count))
            uses[i].kind = USE_PROFILER;
        else if (maker == MAKER_NVIDIA && has_own)
            uses[i].kind = USE_BUNDLED;
    }
}

struct file_use *package_file_uses(struct arena *arena, const struct package *package,
                                   int capability, int driver) {
    const struct artifacts *artifacts = &package->artifacts;
    struct file_use *uses = arena_allocate(arena, artifacts->count + 1, sizeof *uses);
    for (size_t i = 0; i < artifacts->count; i++) {
        const struct artifact *artifact = &artifacts->items[i];
        uses[i].verdict = i && artifacts_are_twins(artifact - 1, artifact)
                              ? uses[i - 1].verdict
                              : artifact_verdict(artifact, capability, driver);
    }
    mark_alternatives(package, uses);
    mark_bundled(package, uses);
    bool has_general = package->compilers.count > 0;
    for (size_t i = 0; i < artifacts->count; i++)
        has_general |=
            uses[i].kind == USE_ESSENTIAL && artifact_has_general_code(&artifacts->items[i]);
    for (size_t i = 0; i < artifacts->count; i++)
        if (has_general && uses[i].kind != USE_PASSED_OVER && uses[i].kind != USE_PROFILER &&
            !artifact_has_general_code(&artifacts->items[i]))
            uses[i].kind = USE_SELF_LOADED;
    mark_additions(package, capability, uses);
    return uses;
}

static enum status status_of_all(const bool seen[STATUS_UNKNOWN + 1]) {
    if (seen[STATUS_PARTIAL] || (seen[STATUS_NONE] && (seen[STATUS_JIT] || seen[STATUS_CUBIN])))
        return STATUS_PARTIAL;
    if (seen[STATUS_UNKNOWN])
        return STATUS_UNKNOWN;
    return seen[STATUS_NONE]    ? STATUS_NONE
           : seen[STATUS_JIT]   ? STATUS_JIT
           : seen[STATUS_CUBIN] ? STATUS_CUBIN
                                : STATUS_NONE;
}

/* The verdicts of a package's files, added up. */
struct verdict_sum {
    struct package_verdict result;
    bool seen[STATUS_UNKNOWN + 1];
    int worst; /* the lowest verdict_rank so far */
};

static void verdict_sum_add(struct verdict_sum *sum, const struct artifact *file,
                            struct verdict verdict, bool decides) {
    sum->seen[verdict_in_practice(verdict)] |= decides;
    sum->result.fails |= verdict.status == STATUS_NONE;
    if (verdict.driver > sum->result.driver)
        sum->result.driver = verdict.driver;
    if (decides && verdict_rank(verdict) < sum->worst) {
        sum->worst = verdict_rank(verdict);
        sum->result.at_fault = file;
        sum->result.fault_verdict = verdict;
    }
}

/* If the package has kernels too, a compiler changes its status only if it is sure to fail. */
static bool compiler_decides(struct verdict verdict, bool has_kernels) {
    return verdict.status == STATUS_NONE || (!has_kernels && verdict.status != STATUS_CUBIN);
}

static bool has_essential(const struct package *package, const struct file_use *uses) {
    for (size_t i = 0; i < package->artifacts.count; i++)
        if (uses[i].kind == USE_ESSENTIAL)
            return true;
    return false;
}

struct package_verdict package_verdict(const struct package *package, int capability, int driver) {
    struct arena scratch = {0};
    const struct file_use *uses = package_file_uses(&scratch, package, capability, driver);
    struct verdict_sum sum = {.worst = verdict_rank((struct verdict){.status = STATUS_CUBIN})};
    struct package_verdict *result = &sum.result;
    for (size_t i = 0; i < package->artifacts.count; i++) {
        const struct artifact *file = &package->artifacts.items[i];
        struct verdict verdict = uses[i].verdict;
        if (uses[i].kind == USE_FOR_OTHERS)
            result->for_others += offset_max(verdict.fatbins, 1);
        result->may_fail |= uses[i].kind == USE_SELF_LOADED && verdict.status == STATUS_NONE;
        if (uses[i].kind > USE_BUNDLED)
            continue;
        verdict_sum_add(&sum, file, verdict,
                        uses[i].kind == USE_ESSENTIAL ||
                            verdict_in_practice(verdict) < STATUS_CUBIN);
        result->for_others += verdict.for_others;
        result->fails |= verdict.status == STATUS_PARTIAL &&
                         gpu_lacks_main_code(file, verdict, capability, driver);
        if (verdict.by_jit)
            result->ptx_bytes =
                offset_add(result->ptx_bytes, artifact_ptx_bytes(file, capability, driver));
    }
    bool has_kernels = has_essential(package, uses);
    for (size_t i = 0; i < package->compilers.count; i++) {
        struct verdict verdict = compiler_verdict(package, i, capability, driver);
        verdict_sum_add(&sum, &package->compilers.items[i], verdict,
                        compiler_decides(verdict, has_kernels));
        result->may_fail |= verdict.status == STATUS_UNKNOWN;
    }
    result->status = status_of_all(sum.seen);
    arena_free(&scratch);
    return *result;
}

enum status packages_status(const struct packages *packages, int capability, int driver) {
    enum { OF_KERNELS, OF_COMPILERS, OF_THE_REST, KIND_COUNT };
    bool seen[KIND_COUNT][STATUS_UNKNOWN + 1] = {{false}}, has[KIND_COUNT] = {false};
    for (size_t i = 0; i < packages->count; i++) {
        const struct package *package = &packages->items[i];
        struct arena scratch = {0};
        const struct file_use *uses = package_file_uses(&scratch, package, capability, driver);
        for (size_t j = 0; j < package->artifacts.count; j++) {
            enum status status = uses[j].verdict.status;
            if (uses[j].kind == USE_PASSED_OVER || uses[j].kind == USE_PROFILER ||
                (uses[j].kind == USE_BUNDLED && status >= STATUS_CUBIN))
                continue;
            int kind =
                artifact_has_general_code(&package->artifacts.items[j]) ? OF_KERNELS : OF_THE_REST;
            has[kind] = seen[kind][status] = true;
        }
        for (size_t j = 0; j < package->compilers.count; j++) {
            enum status status = compiler_verdict(package, j, capability, driver).status;
            has[OF_COMPILERS] = seen[OF_COMPILERS][status] = true;
            seen[OF_KERNELS][STATUS_NONE] |= status == STATUS_NONE;
        }
        arena_free(&scratch);
    }
    seen[OF_COMPILERS][STATUS_CUBIN] = false;
    return status_of_all(seen[has[OF_KERNELS]     ? OF_KERNELS
                              : has[OF_COMPILERS] ? OF_COMPILERS
                                                  : OF_THE_REST]);
}
