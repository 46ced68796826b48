#include "model/list/export_table.h"

#include "model/rules/suggestion.h"

#include <string.h>

/* Named GPUs one by one; those of the default fleet as runs of capabilities. */
static void describe_gpus(struct arena *arena, const struct suggestion *suggestion,
                          enum status status, struct strings *names) {
    const struct criteria *criteria = &suggestion->criteria;
    struct fleet fleet = criteria_fleet(criteria);
    bool jit = criteria_allow_jit(criteria);
    for (size_t first = 0, end; first < fleet.count; first = end + (end == first)) {
        for (end = first; end < fleet.count && (end == first || !criteria->named.count); end++)
            if (coverage_of(&suggestion->images, fleet.items[end].capability, jit).status != status)
                break;
        if (end == first)
            continue;
        struct gpu gpu = fleet.items[first];
        struct name from = capability_name(gpu.capability);
        struct name to = capability_name(fleet.items[end - 1].capability);
        *PUSH(arena, names) =
            gpu.name ? gpu.name
                     : text_format(arena, end - first > 1 ? "%s to %s" : "%s", from.text, to.text);
    }
    if (coverage_of(&suggestion->images, CAPABILITY_FUTURE, jit).status == status)
        *PUSH(arena, names) = "later GPUs";
}

static const char *describe_served(struct arena *arena, const struct suggestion *suggestion) {
    struct buffer text = {.arena = arena};
    struct strings by_cubin = {0}, by_jit = {0};
    describe_gpus(arena, suggestion, STATUS_CUBIN, &by_cubin);
    describe_gpus(arena, suggestion, STATUS_JIT, &by_jit);
    for (size_t i = 0; i < by_cubin.count; i++)
        buffer_join(&text, ", ", by_cubin.items[i]);
    if (by_jit.count)
        buffer_join(&text, ", ",
                    text_format(arena, "by JIT %s", text_enumerate(arena, &by_jit, "and")));
    return buffer_text(&text);
}

/* Why a toolkit gets no list. It does not name the version, so that equal rows can be merged. */
static const char *describe_refusal(struct arena *arena, const struct suggestion *suggestion,
                                    const struct finding *finding) {
    const struct toolkit *toolkit = suggestion->criteria.toolkit;
    const struct needs *needs = &suggestion->needs;
    if (finding->rule == RULE_UNCOVERED_GPU && finding->gpus)
        return text_format(arena, "it cannot build for %s", fleet_describe(arena, finding->gpus));
    if (finding->rule == RULE_OLD_DRIVER && finding->cause != CAUSE_GPU_DRIVER)
        return text_format(arena, "driver %d cannot load its code", suggestion->criteria.driver);
    for (size_t i = 0; i < needs->requirement.count; i++)
        if (toolkit->version < needs->requirement.items[i]->first_toolkit)
            return text_format(arena, "it lacks %s", needs->requirement.items[i]->name);
    for (size_t i = 0; i < needs->also.images.count; i++)
        if (!toolkit_offers(toolkit, needs->also.images.items[i]))
            return text_format(arena, "it has no target %s",
                               target_name(needs->also.images.items[i]).text);
    return finding->message;
}

static struct export_row make_row(struct arena *arena, const struct declaration *declaration,
                                  struct list_format format, enum platform platform, int version) {
    struct export_row row = {platform, version, NULL, "it can build for none of the GPUs"};
    struct toolkit toolkit;
    toolkit_from_table(version, &toolkit);
    struct suggestion made = {.policy = declaration->policy,
                              .format = format,
                              .criteria = declaration->criteria[platform],
                              .needs = declaration->needs};
    made.criteria.toolkit = &toolkit;
    if (suggestion_make(arena, &made, &(struct error){""}) && made.text) {
        /* With clang, and under link-time optimization, CMake needs 90 for 90-real;90-virtual. */
        row.list = list_spell(arena, &made.images, DIALECT_CMAKE, &made.images);
        row.gpus = describe_served(arena, &made);
    }
    for (size_t i = made.findings.count; i-- > 0;)
        if (made.findings.items[i].severity == SEVERITY_ERROR)
            row.gpus = describe_refusal(arena, &made, &made.findings.items[i]);
    return row;
}

static bool rows_agree(const struct export_row *a, const struct export_row *b) {
    return !strcmp(a->list ? a->list : "", b->list ? b->list : "") && !strcmp(a->gpus, b->gpus);
}

/* The last row that fits, as the exported file finds it. */
static const struct export_row *row_in_force(const struct export_table *table, int version) {
    for (size_t i = table->count; i-- > 0;)
        if (table->items[i].version <= version)
            return &table->items[i];
    return NULL;
}

bool export_table_make(struct arena *arena, const struct declaration *declaration,
                       struct list_format format, struct export_table *table, struct error *error) {
    const struct finding *unread = findings_first_unread(&declaration->needs.unread);
    if (declaration->policy == POLICY_NATIVE)
        return FAIL(error, "the native policy depends on the machine, so it cannot be exported; "
                           "choose portable or max-perf");
    if (declaration->sources.count && !declaration->needs.sources)
        return FAIL(error, "the declaration's sources were not read");
    if (unread)
        return FAIL(error, "%s%s%s", unread->path ? unread->path : "", unread->path ? ": " : "",
                    unread->message);
    bool has_list = false;
    for (int platform = PLATFORM_X86_64; platform <= PLATFORM_AARCH64; platform++) {
        for (size_t i = 0; i < toolkit_count(); i++) {
            struct export_row row = make_row(arena, declaration, format, (enum platform)platform,
                                             toolkit_version_at(i));
            const struct export_row *before = row_in_force(table, row.version);
            if (!before || !rows_agree(before, &row))
                *PUSH(arena, table) = row;
            has_list |= row.list != NULL;
        }
    }
    struct buffer causes = {.arena = arena};
    for (size_t i = 0; !has_list && i < table->count && !table->items[i].platform; i++)
        buffer_format(&causes, "; from CUDA %s, %s", version_name(table->items[i].version).text,
                      table->items[i].gpus);
    return has_list || FAIL(error, "no toolkit can serve these GPUs%s", buffer_text(&causes));
}
