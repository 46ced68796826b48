#include "binary/judge/package_verdict.h"

#include "base/path.h"
#include "base/view.h"
#include "binary/judge/compilers.h"
#include "binary/judge/guesses.h"
#include "model/rules/diagnosis.h"

enum { MAIN_LIBRARIES_KEPT = 16 };

/* A GPU is better off with kernels for other generations beside its own than with a gap. */
static int verdict_merit(struct verdict verdict) {
    static const int merits[] = {[STATUS_NONE] = 0,
                                 [STATUS_UNKNOWN] = 1,
                                 [STATUS_PARTIAL] = 2,
                                 [STATUS_JIT] = 3,
                                 [STATUS_CUBIN] = 4};
    return merits[verdict_in_practice(verdict)];
}

/* Of equals, the one that asks least of the driver, and then the last by name. */
static bool verdict_is_better(struct verdict a, struct verdict b) {
    if (verdict_merit(a) != verdict_merit(b))
        return verdict_merit(a) > verdict_merit(b);
    if (a.status == STATUS_NONE && (a.driver != 0) != (b.driver != 0))
        return a.driver != 0;
    return a.driver <= b.driver;
}

static void mark_alternatives(const struct package *package, struct share *shares) {
    for (size_t i = 0; i < package->artifacts.count; i++) {
        size_t best = i;
        /* The first of a family has the lowest index, and the others follow in order. */
        if (shares[i].part != PART_ESSENTIAL || package->next_alternative[i] <= i)
            continue;
        for (size_t j = package->next_alternative[i]; j > i; j = package->next_alternative[j]) {
            if (shares[j].part != PART_ESSENTIAL)
                continue;
            bool is_better = verdict_is_better(shares[j].verdict, shares[best].verdict);
            shares[is_better ? best : j].part = PART_PASSED_OVER;
            best = is_better ? j : best;
        }
    }
}

/* Without metadata, only a library in the same folder or one above is known to belong with it. */
static bool is_beside(const struct package *package, const struct artifact *other,
                      const struct artifact *side) {
    struct span path = span_of(side->member ? side->member : "");
    return package->is_distribution || !other->member ||
           path_take_folder(&path, path_folder(span_of(other->member)));
}

/* The largest libraries that cover the GPU. Returns how many there are. */
static size_t find_main_libraries(const struct package *package, const struct share *shares,
                                  int capability,
                                  const struct artifact *mains[MAIN_LIBRARIES_KEPT + 1]) {
    size_t count = 0;
    for (size_t i = 0; i < package->artifacts.count; i++) {
        const struct artifact *artifact = &package->artifacts.items[i];
        enum status status = shares[i].verdict.status;
        if (shares[i].part > PART_BUNDLED || status == STATUS_NONE || status == STATUS_UNKNOWN ||
            (status == STATUS_PARTIAL && !mix_of(artifact, capability).has_most))
            continue;
        size_t at = count;
        for (; at > 0 && artifact_weight(mains[at - 1]) < artifact_weight(artifact); at--)
            mains[at] = mains[at - 1];
        mains[at] = artifact;
        count += count < MAIN_LIBRARIES_KEPT;
    }
    return count;
}

static void mark_additions(const struct package *package, int capability, struct share *shares) {
    const struct artifact *mains[MAIN_LIBRARIES_KEPT + 1];
    size_t count = SIZE_MAX;
    for (size_t i = 0; i < package->artifacts.count; i++) {
        const struct artifact *side = &package->artifacts.items[i];
        struct verdict verdict = shares[i].verdict;
        if (shares[i].part == PART_PASSED_OVER || shares[i].part == PART_PROFILER ||
            verdict.status != STATUS_NONE ||
            (verdict.cause && verdict.cause != CAUSE_EMBEDDED_ONLY) || side->is_object)
            continue;
        count = count == SIZE_MAX ? find_main_libraries(package, shares, capability, mains) : count;
        bool is_bundled = shares[i].part == PART_BUNDLED;
        for (size_t j = 0; j < count; j++)
            if ((is_bundled ||
                 shares[mains[j] - package->artifacts.items].part == PART_ESSENTIAL) &&
                is_beside(package, mains[j], side) &&
                artifact_is_addition(side, mains[j], capability))
                shares[i].part = PART_FOR_OTHERS;
    }
}

/* A package that has nothing else is NVIDIA's own. */
static void mark_bundled(const struct package *package, struct share *shares) {
    const struct artifacts *artifacts = &package->artifacts;
    bool has_own = false;
    for (size_t i = 0; i < artifacts->count && !has_own; i++)
        has_own = guess_maker(&artifacts->items[i]) == MAKER_OWN;
    for (size_t i = 0; i < artifacts->count; i++) {
        enum maker maker =
            shares[i].part == PART_ESSENTIAL ? guess_maker(&artifacts->items[i]) : MAKER_OWN;
        if (maker == MAKER_PROFILER && (has_own || package->compilers.count))
            shares[i].part = PART_PROFILER;
        else if (maker == MAKER_NVIDIA && has_own)
            shares[i].part = PART_BUNDLED;
    }
}

struct share *package_shares(struct arena *arena, const struct package *package, int capability,
                             int driver) {
    const struct artifacts *artifacts = &package->artifacts;
    struct share *shares = arena_allocate(arena, artifacts->count + 1, sizeof *shares);
    for (size_t i = 0; i < artifacts->count; i++) {
        const struct artifact *artifact = &artifacts->items[i];
        shares[i].verdict = i && artifacts_are_twins(artifact - 1, artifact)
                                ? shares[i - 1].verdict
                                : artifact_verdict(artifact, capability, driver);
    }
    mark_alternatives(package, shares);
    mark_bundled(package, shares);
    bool has_general = package->compilers.count > 0;
    for (size_t i = 0; i < artifacts->count; i++)
        has_general |=
            shares[i].part == PART_ESSENTIAL && artifact_has_general_code(&artifacts->items[i]);
    for (size_t i = 0; i < artifacts->count; i++)
        if (has_general && shares[i].part != PART_PASSED_OVER && shares[i].part != PART_PROFILER &&
            !artifact_has_general_code(&artifacts->items[i]))
            shares[i].part = PART_SELF_LOADED;
    mark_additions(package, capability, shares);
    return shares;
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

/* What the files of a package say together. */
struct package_votes {
    struct package_verdict result;
    bool seen[STATUS_UNKNOWN + 1];
    int worst; /* merit */
};

static void package_votes_add(struct package_votes *votes, const struct artifact *file,
                              struct verdict verdict, bool decides) {
    votes->seen[verdict_in_practice(verdict)] |= decides;
    votes->result.fails |= verdict.status == STATUS_NONE;
    if (verdict.driver > votes->result.driver)
        votes->result.driver = verdict.driver;
    if (decides && verdict_merit(verdict) < votes->worst) {
        votes->worst = verdict_merit(verdict);
        votes->result.at_fault = file;
        votes->result.of_that = verdict;
    }
}

/* Beside kernels, only a compiler that is sure to fail changes the status. */
static bool compiler_decides(struct verdict verdict, bool has_kernels) {
    return verdict.status == STATUS_NONE || (!has_kernels && verdict.status != STATUS_CUBIN);
}

static bool has_essential(const struct package *package, const struct share *shares) {
    for (size_t i = 0; i < package->artifacts.count; i++)
        if (shares[i].part == PART_ESSENTIAL)
            return true;
    return false;
}

struct package_verdict package_verdict(const struct package *package, int capability, int driver) {
    struct arena scratch = {0};
    const struct share *shares = package_shares(&scratch, package, capability, driver);
    struct package_votes votes = {.worst = verdict_merit((struct verdict){.status = STATUS_CUBIN})};
    struct package_verdict *result = &votes.result;
    for (size_t i = 0; i < package->artifacts.count; i++) {
        const struct artifact *file = &package->artifacts.items[i];
        struct verdict verdict = shares[i].verdict;
        if (shares[i].part == PART_FOR_OTHERS)
            result->for_others += offset_max(verdict.fatbins, 1);
        result->may_fail |= shares[i].part == PART_SELF_LOADED && verdict.status == STATUS_NONE;
        if (shares[i].part > PART_BUNDLED)
            continue;
        package_votes_add(&votes, file, verdict,
                          shares[i].part == PART_ESSENTIAL ||
                              verdict_in_practice(verdict) < STATUS_CUBIN);
        result->for_others += verdict.for_others;
        result->fails |=
            verdict.status == STATUS_PARTIAL && gpu_is_stranded(file, verdict, capability, driver);
        if (verdict.by_jit)
            result->ptx_bytes =
                offset_add(result->ptx_bytes, artifact_ptx_bytes(file, capability, driver));
    }
    bool has_kernels = has_essential(package, shares);
    for (size_t i = 0; i < package->compilers.count; i++) {
        struct verdict verdict = compiler_verdict(package, i, capability, driver);
        package_votes_add(&votes, &package->compilers.items[i], verdict,
                          compiler_decides(verdict, has_kernels));
        result->may_fail |= verdict.status == STATUS_UNKNOWN;
    }
    result->status = status_of_all(votes.seen);
    arena_free(&scratch);
    return *result;
}

enum status packages_status(const struct packages *packages, int capability, int driver) {
    enum { OF_KERNELS, OF_COMPILERS, OF_THE_REST, SORT_COUNT };
    bool seen[SORT_COUNT][STATUS_UNKNOWN + 1] = {{false}}, has[SORT_COUNT] = {false};
    for (size_t i = 0; i < packages->count; i++) {
        const struct package *package = &packages->items[i];
        struct arena scratch = {0};
        const struct share *shares = package_shares(&scratch, package, capability, driver);
        for (size_t j = 0; j < package->artifacts.count; j++) {
            enum status status = shares[j].verdict.status;
            if (shares[j].part == PART_PASSED_OVER || shares[j].part == PART_PROFILER ||
                (shares[j].part == PART_BUNDLED && status >= STATUS_CUBIN))
                continue;
            int sort =
                artifact_has_general_code(&package->artifacts.items[j]) ? OF_KERNELS : OF_THE_REST;
            has[sort] = seen[sort][status] = true;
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
