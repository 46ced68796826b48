/* Seeded properties of the model: each policy's promise, printing and parsing, and each fix's
 * promise. The promises are stated here by brute force, not by the model's own steps. */
#include "model/hardware/feature.h"
#include "model/list/policy.h"
#include "model/rules/fix_advice.h"
#include "model/rules/requirement.h"
#include "model/rules/rules.h"

#include <stdio.h>
#include <stdlib.h>

struct trial {
    struct arena arena;
    uint64_t seed;
    const char *subject; /* printed when a property fails */
    size_t fixes;
};

#define REQUIRE(trial, condition) require((trial), (condition), #condition, __LINE__)

static void require(const struct trial *trial, bool holds, const char *property, int line) {
    if (holds)
        return;
    fprintf(stderr, "line %d: %s\nfails for %s\n", line, property, trial->subject);
    exit(1);
}

static size_t pick(struct trial *trial, size_t count) {
    trial->seed = trial->seed * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(trial->seed >> 33) % count;
}

static struct criteria random_criteria(struct trial *trial, const struct toolkit *toolkit) {
    struct criteria criteria = {.toolkit = toolkit, .closed = pick(trial, 3) == 0};
    struct fleet all = fleet_of_all();
    criteria.platform = (enum platform)pick(trial, 2);
    for (size_t count = pick(trial, 3) ? pick(trial, 6) : 0; count > 0; count--)
        fleet_add(&criteria.named, all.items[pick(trial, all.count)]);
    if (pick(trial, 4) == 0)
        criteria.minimum = all.items[pick(trial, all.count - 1)].capability;
    return criteria;
}

static void describe(struct trial *trial, const char *what, const struct criteria *criteria) {
    trial->subject = text_format(
        &trial->arena, "%s --cuda %s --gpus '%s' --min %d --platform %s --driver %d%s", what,
        criteria->toolkit ? version_name(criteria->toolkit->version).text : "none",
        fleet_describe(&trial->arena, &criteria->named), criteria->minimum,
        platform_name(criteria->platform), criteria->driver, criteria->closed ? " --closed" : "");
}

static enum status status_of(const struct image_set *images, int capability) {
    return coverage_of(images, capability, true).status;
}

/* Everything that the toolkit can build, or its plain cubins only. */
static struct image_set everything(const struct toolkit *toolkit, bool with_ptx) {
    struct image_set all = {0};
    for (size_t i = 0; i < toolkit->targets.count; i++) {
        struct image target = toolkit->targets.items[i];
        if (target.variant == VARIANT_PLAIN)
            image_set_add(&all, target);
        if (with_ptx && target.variant == VARIANT_PLAIN)
            image_set_add(&all, image_as(target, IMAGE_PTX));
    }
    return all;
}

static bool gives_every_cubin(const struct image_set *images, const struct image_set *possible,
                              const struct fleet *fleet) {
    for (size_t i = 0; i < fleet->count; i++)
        if (status_of(possible, fleet->items[i].capability) == STATUS_CUBIN &&
            status_of(images, fleet->items[i].capability) != STATUS_CUBIN)
            return false;
    return true;
}

/* No cubin can go, no two can become one, and none can be a higher one. */
static void check_portable(struct trial *trial, const struct image_set *images,
                           const struct image_set *possible, const struct fleet *fleet) {
    for (size_t i = 0; i < images->count; i++) {
        struct image image = images->items[i];
        REQUIRE(trial, image.variant == VARIANT_PLAIN);
        if (image.kind != IMAGE_CUBIN)
            continue;
        struct image_set without = *images;
        image_set_remove(&without, image);
        REQUIRE(trial, !gives_every_cubin(&without, possible, fleet));
        for (size_t j = 0; j < possible->count; j++) {
            struct image_set swapped = without;
            image_set_add(&swapped, possible->items[j]);
            if (possible->items[j].number > image.number)
                REQUIRE(trial, !gives_every_cubin(&swapped, possible, fleet));
            if (i + 1 < images->count && images->items[i + 1].kind == IMAGE_CUBIN) {
                swapped = without;
                image_set_remove(&swapped, images->items[i + 1]);
                image_set_add(&swapped, possible->items[j]);
                REQUIRE(trial, !gives_every_cubin(&swapped, possible, fleet));
            }
        }
    }
}

static void check_max_perf(struct trial *trial, const struct image_set *images,
                           const struct image_set *portable, const struct criteria *criteria) {
    struct fleet fleet = criteria_fleet(criteria);
    for (size_t i = 0; i < fleet.count; i++) {
        int number = toolkit_number_for(criteria->toolkit, fleet.items[i].capability);
        struct image own = image_of(IMAGE_CUBIN, number, VARIANT_SPECIFIC);
        if (!toolkit_offers(criteria->toolkit, own))
            own.variant = VARIANT_PLAIN;
        REQUIRE(trial, !number || image_set_has(images, own));
    }
    for (int later = 100; later < 130 && !criteria->closed; later++)
        if (later % 10 >= 8 && status_of(portable, later) == STATUS_CUBIN)
            REQUIRE(trial, status_of(images, later) == STATUS_CUBIN);
    for (size_t i = 0; i < portable->count; i++) {
        struct image ptx = portable->items[i], cubin = image_as(ptx, IMAGE_CUBIN);
        if (ptx.kind == IMAGE_PTX)
            REQUIRE(trial, image_set_has(images, ptx) &&
                               (!image_set_has(portable, cubin) || image_set_has(images, cubin)));
    }
}

static void check_round_trip(struct trial *trial, const struct image_set *images) {
    for (int dialect = 0; dialect < DIALECT_COUNT && images->count; dialect++) {
        const char *text = NULL;
        struct error error;
        struct list again;
        if (!list_print(&trial->arena, images, (enum dialect)dialect, NULL, &text, &error)) {
            REQUIRE(trial, dialect == DIALECT_TORCH || dialect > DIALECT_IMAGES);
            continue;
        }
        list_parse(&trial->arena, span_of(text), (enum dialect)dialect, &again);
        bool has_every_target = true;
        for (size_t i = 0; i < images->count; i++)
            has_every_target &= dialect_has_target(again.dialect, images->items[i]);
        REQUIRE(trial, (again.syntax == SYNTAX_VALID || !has_every_target) &&
                           image_set_equals(&again.images, images));
        REQUIRE(trial, dialect > DIALECT_IMAGES || (int)dialect_detect(span_of(text)) == dialect);
    }
}

static void check_features(struct trial *trial, const struct image_set *images,
                           const struct criteria *criteria) {
    struct fleet fleet = criteria_fleet(criteria);
    for (const struct feature *feature = feature_table; feature->name; feature++) {
        struct image_set targets = feature_targets(feature, criteria->toolkit);
        struct list own = {.images =
                               feature_select(&trial->arena, feature, images, criteria).images};
        for (size_t i = 0; i < own.images.count; i++)
            REQUIRE(trial, image_set_has(&targets, image_as(own.images.items[i], IMAGE_CUBIN)));
        for (size_t i = 0; i < fleet.count; i++)
            if (status_of(&targets, fleet.items[i].capability) == STATUS_CUBIN)
                REQUIRE(trial, status_of(&own.images, fleet.items[i].capability) == STATUS_CUBIN);
        struct findings findings = {0};
        struct criteria buildable = {.toolkit = criteria->toolkit, .closed = true};
        rules_check_list(&trial->arena, &own, &buildable, &findings);
        REQUIRE(trial, findings.count == 0);
    }
}

static void check_policy(struct trial *trial, enum policy policy, const struct criteria *criteria) {
    describe(trial, policy_name(policy), criteria);
    struct fleet fleet = criteria_fleet(criteria);
    struct image_set cubins = everything(criteria->toolkit, false);
    struct image_set all = everything(criteria->toolkit, true);
    struct image_set portable = policy_images(POLICY_PORTABLE, criteria);
    struct list list = {.images = policy_images(policy, criteria)};
    REQUIRE(trial, gives_every_cubin(&list.images, &cubins, &fleet));
    if (policy == POLICY_PORTABLE)
        check_portable(trial, &list.images, &cubins, &fleet);
    else
        check_max_perf(trial, &list.images, &portable, criteria);

    size_t dropped = 0, by_jit = 0, ptx = 0;
    for (size_t i = 0; i < fleet.count; i++) {
        enum status best = status_of(&all, fleet.items[i].capability);
        REQUIRE(trial, status_of(&list.images, fleet.items[i].capability) == best);
        dropped += best == STATUS_NONE;
        by_jit += best == STATUS_JIT;
    }
    for (size_t i = 0; i < list.images.count; i++)
        ptx += list.images.items[i].kind == IMAGE_PTX;
    REQUIRE(trial, ptx == (by_jit || (!criteria->closed && dropped < fleet.count)));
    REQUIRE(trial, !ptx || status_of(&list.images, CAPABILITY_FUTURE) == STATUS_JIT);

    /* The only error is a named GPU that the toolkit has dropped. */
    struct findings findings = {0};
    rules_check_list(&trial->arena, &list, criteria, &findings);
    REQUIRE(trial,
            findings_count(&findings, SEVERITY_ERROR) == (criteria->named.count ? dropped : 0));
    check_round_trip(trial, &list.images);
    check_features(trial, &list.images, criteria);
}

static bool has_finding(const struct findings *findings, enum rule rule, enum severity severity) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].rule == rule && findings->items[i].severity == severity)
            return true;
    return false;
}

static void check_fix(struct trial *trial, const struct list *list, const struct criteria *criteria,
                      const struct findings *before, const struct finding *finding) {
    struct list fixed;
    struct findings after = {0};
    trial->fixes++;
    list_parse(&trial->arena, span_of(finding->fix), list->dialect, &fixed);
    REQUIRE(trial, rules_check_list(&trial->arena, &fixed, criteria, &after));
    for (size_t i = 0; i < after.count; i++)
        REQUIRE(trial, after.items[i].severity == SEVERITY_WARNING &&
                           after.items[i].rule != finding->rule &&
                           has_finding(before, after.items[i].rule, SEVERITY_WARNING));

    bool clash = !criteria->toolkit && has_finding(before, RULE_UNSUPPORTED_ARCH, SEVERITY_ERROR);
    struct fleet gpus = fleet_of_all();
    fleet_add(&gpus, (struct gpu){CAPABILITY_FUTURE, NULL});
    struct image_set possible =
        criteria->toolkit ? everything(criteria->toolkit, true) : list->images;
    for (size_t i = 0; i < gpus.count && !clash; i++) {
        int capability = gpus.items[i].capability;
        if (status_of(&list->images, capability) && status_of(&possible, capability))
            REQUIRE(trial, status_of(&fixed.images, capability) != STATUS_NONE);
    }
}

/* Under a requirement, every fix has the feature in each image, and no error. */
static void check_required_fixes(struct trial *trial, const struct list *list,
                                 const struct criteria *given, struct findings findings) {
    const struct feature *feature = &feature_table[pick(trial, 8)];
    struct requirement requirement = {&feature, 1, 1};
    struct criteria criteria = *given;
    criteria.closed |= requirement_is_special(&requirement);
    requirement_check_list(&trial->arena, &requirement, list, &criteria, &findings);
    for (size_t i = 0; i < findings.count; i++) {
        struct list fixed;
        struct findings after = {0};
        if (!findings.items[i].fix)
            continue;
        list_parse(&trial->arena, span_of(findings.items[i].fix), list->dialect, &fixed);
        REQUIRE(trial, rules_check_list(&trial->arena, &fixed, &criteria, &after));
        REQUIRE(trial, findings_count(&after, SEVERITY_ERROR) == 0);
        for (size_t j = 0; j < fixed.images.count; j++)
            REQUIRE(trial, feature_in_target(feature, fixed.images.items[j]));
    }
}

static void check_random_list(struct trial *trial, const struct toolkit *toolkit) {
    struct toolkit source;
    REQUIRE(trial, toolkit_from_table(toolkit_version_at(pick(trial, toolkit_count())), &source));
    struct image_set images = {0}, bare = {0};
    for (size_t count = 1 + pick(trial, 6); count > 0; count--) {
        const struct image_set *from = pick(trial, 6) ? &toolkit->targets : &source.targets;
        struct image target = from->items[pick(trial, from->count)];
        size_t form = pick(trial, 3);
        image_set_add(&images, image_as(target, form == 0 ? IMAGE_PTX : IMAGE_CUBIN));
        if (form == 2 && image_set_add(&bare, target))
            image_set_add(&images, image_as(target, IMAGE_PTX));
    }
    enum dialect dialect = (enum dialect)pick(trial, DIALECT_COUNT);
    for (size_t i = 0; dialect == DIALECT_BAZEL && i < images.count; i++)
        if (!dialect_has_target(dialect, images.items[i]))
            dialect = DIALECT_CMAKE;
    const char *text = list_spell(&trial->arena, &images, dialect, &bare);
    struct criteria criteria = random_criteria(trial, pick(trial, 2) ? toolkit : NULL);
    criteria.driver = pick(trial, 5) ? 0 : 520 + 10 * (int)pick(trial, 8);
    describe(trial, text_format(&trial->arena, "'%s' as %s", text, dialect_name(dialect)),
             &criteria);
    check_round_trip(trial, &images);

    struct list list;
    struct findings findings = {0};
    list_parse(&trial->arena, span_of(text), dialect, &list);
    REQUIRE(trial, rules_check_list(&trial->arena, &list, &criteria, &findings));
    feature_check(&trial->arena, &feature_table[pick(trial, 8)], &list, &criteria, &findings);
    for (size_t i = 0; i < findings.count; i++) {
        struct finding *finding = &findings.items[i];
        fix_advice_add(&trial->arena, &list, &criteria, false, finding);
        if (finding->fix)
            check_fix(trial, &list, &criteria, &findings, finding);
        if (finding->other_fix)
            check_fix(trial, &list, &criteria, &findings,
                      &(struct finding){finding->rule, .fix = finding->other_fix});
        /* With no GPU, driver or toolkit to stand in the way, these can always be mended. */
        if (!criteria.named.count && !criteria.minimum && !criteria.toolkit &&
            finding->rule >= RULE_CONFLICT && finding->rule <= RULE_GAP)
            REQUIRE(trial, finding->fix != NULL);
    }
    check_required_fixes(trial, &list, &criteria, findings);
}

int main(void) {
    enum { FLEETS = 60, LISTS = 300 };
    struct trial trial = {.seed = 20261225, .subject = "the table"};
    for (size_t i = 0; i < toolkit_count(); i++) {
        struct toolkit toolkit;
        REQUIRE(&trial, toolkit_from_table(toolkit_version_at(i), &toolkit));
        for (size_t round = 0; round < FLEETS; round++) {
            struct criteria criteria = random_criteria(&trial, &toolkit);
            if (round < 2)
                criteria = (struct criteria){.toolkit = &toolkit, .platform = (enum platform)round};
            check_policy(&trial, POLICY_PORTABLE, &criteria);
            check_policy(&trial, POLICY_MAX_PERF, &criteria);
            criteria.closed = true;
            check_policy(&trial, POLICY_NATIVE, &criteria);
        }
        for (size_t round = 0; round < LISTS; round++)
            check_random_list(&trial, &toolkit);
        trial.subject = "the table";
        arena_free(&trial.arena);
    }
    REQUIRE(&trial, trial.fixes > LISTS);
    printf("%zu policy lists and %zu fixes keep their promises\n", toolkit_count() * FLEETS * 3,
           trial.fixes);
    return 0;
}
