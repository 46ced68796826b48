#include "cli/options/options.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/system.h"
#include "cli/output/report.h"
#include "model/rules/list_check.h"
#include "probe/clang.h"
#include "probe/driver.h"

#include <string.h>

const struct option option_nvcc = {"--nvcc", "PATH", "ask this compiler for its targets"};
const struct option option_clang = {"--clang", "PATH",
                                    "the CUDA compiler is this clang, with the toolkit of --cuda"};
const struct option option_builder = {
    "--builder", NULL, "a list for one GPU is for your own use, so specific-ptx-tail only warns"};
const struct option option_cuda = {"--cuda", "VERSION", "use this toolkit of the built-in table"};
const struct option option_gpus = {"--gpus", "A,B",
                                   "the fleet, or GPUs that must work: h100, 8.9, ampere, local"};
const struct option option_optional_gpus = {"--optional-gpus", "A,B",
                                            "more GPUs, wherever the toolkit can build for them"};
const struct option option_closed = {"--closed", NULL,
                                     "only the fleet matters, so later GPUs need no PTX"};
const struct option option_min = {"--min", "CC", "without --gpus, the oldest GPU that must work"};
const struct option option_platform = {"--platform", "CPU", "x86_64 or aarch64"};
const struct option option_driver = {"--driver", "VERSION",
                                     "the oldest driver in use, such as 570"};
const struct option option_dialect = {"--dialect", "NAME",
                                      "cmake, torch, nvcc, images, bazel or spack"};
const struct option option_feature = {"--feature", "NAME",
                                      "some kernels use this feature; see archpolicy features"};
const struct option option_format = {"--format", "NAME", "text, json or markdown"};
const struct option option_flags = {"--flags", "TEXT",
                                    "compiler flags on top of LIST, which may then be OFF"};
const struct option option_json = {"--json", NULL, "print JSON"};
const struct option option_strict = {"--strict", NULL, "warnings fail too"};
const struct option option_allow = {"--allow", "RULE", "silence a rule; may be repeated"};

bool options_refuse(struct invocation *invocation, const struct option *option, struct span value,
                    const char *expected) {
    return FAIL(&invocation->error, "%s takes %s, not '%s'", option->name, expected,
                text_excerpt(invocation->arena, value));
}

bool options_table_toolkit(struct invocation *invocation, struct span version,
                           const struct toolkit **toolkit) {
    struct toolkit *found = arena_allocate(invocation->arena, 1, sizeof *found);
    int number = 0;
    if (!version_parse(version, &number))
        return options_refuse(invocation, &option_cuda, version, "a version such as 12.8");
    *toolkit = found;
    return toolkit_from_table(number, found) ||
           FAIL(&invocation->error,
                "the table has no CUDA %s (it goes from %s to %s); --nvcc asks a real compiler",
                version_name(number).text, version_name(toolkit_version_at(0)).text,
                version_name(toolkit_newest_version()).text);
}

static bool options_ask_nvcc(struct invocation *invocation, const char *path,
                             enum nvcc_question question, const struct toolkit **toolkit) {
    struct nvcc *nvcc = arena_allocate(invocation->arena, 1, sizeof *nvcc);
    *toolkit = &nvcc->toolkit;
    return nvcc_ask(invocation->arena, path, question, nvcc, &invocation->error);
}

bool options_default_toolkit(struct invocation *invocation, enum nvcc_question question,
                             const struct toolkit **toolkit) {
    if (*toolkit)
        return true;
    const char *nvcc = nvcc_find(invocation->arena);
    if (nvcc)
        return options_ask_nvcc(invocation, nvcc, question, toolkit);
    struct name newest = version_name(toolkit_newest_version());
    report_note(invocation->arena,
                "no nvcc found; using CUDA %s, the newest known (--cuda names another)",
                newest.text);
    return options_table_toolkit(invocation, span_of(newest.text), toolkit);
}

bool options_add_local(struct invocation *invocation, const char *asker, struct fleet *fleet) {
    struct driver driver = driver_open(invocation->arena);
    for (size_t i = 0; i < driver.devices.count; i++)
        if (!fleet_add(fleet, driver.devices.items[i].gpu))
            return FAIL(&invocation->error, "a fleet has at most %d capabilities", FLEET_LIMIT);
    return driver.state == DRIVER_READY ||
           FAIL(&invocation->error, "%s needs a GPU, but %s", asker, driver.message);
}

/* Leaves `fleet` as it is unless the option is given. */
static bool read_gpus(struct invocation *invocation, const struct option *option,
                      enum platform platform, struct fleet *fleet) {
    struct strings values = option_values(invocation, option);
    const char *asker = text_format(invocation->arena, "%s local", option->name);
    if (values.count)
        fleet->count = 0;
    for (size_t i = 0; i < values.count; i++) {
        struct span rest = span_of(values.items[i]), name;
        if (span_trim(rest, ",;" WHITESPACE).length == 0)
            return FAIL(&invocation->error, "the fleet is empty: %s names no GPU", option->name);
        while (span_take_word(&rest, ",;\r\n", &name)) {
            name = span_trim(name, WHITESPACE);
            /* nvidia-smi -L lists a GPU's MIG slices below it. */
            bool is_slice = fleet->count && span_contains(name, "(UUID: MIG-");
            if (name.length && !is_slice &&
                !(span_equals_any_case(name, "local")
                      ? options_add_local(invocation, asker, fleet)
                      : fleet_add_named(invocation->arena, fleet, name, platform,
                                        &invocation->error)))
                return false;
        }
    }
    return true;
}

static bool read_named_gpus(struct invocation *invocation, struct criteria *criteria) {
    struct fleet optional = {0};
    if (option_given(invocation, &option_gpus))
        criteria->optional.count = 0;
    if (!read_gpus(invocation, &option_gpus, criteria->platform, &criteria->named) ||
        !read_gpus(invocation, &option_optional_gpus, criteria->platform, &optional))
        return false;
    if (optional.count && !criteria->named.count)
        return FAIL(&invocation->error,
                    "--optional-gpus adds to --gpus, so name those too; the default fleet follows "
                    "the toolkit already");
    for (size_t i = 0; i < optional.count; i++)
        if (!criteria_add_optional(criteria, optional.items[i]))
            return FAIL(&invocation->error, "a fleet has at most %d capabilities", FLEET_LIMIT);
    return true;
}

static bool refuse_rule(struct invocation *invocation, struct span name) {
    struct nearest_name nearest = {.typed = name};
    for (int rule = 0; rule < RULE_COUNT; rule++)
        nearest_offer(&nearest, rule_name((enum rule)rule));
    return FAIL(&invocation->error, "unknown rule '%s'; the nearest is '%s'",
                text_excerpt(invocation->arena, name), nearest.name);
}

static bool read_allowed(struct invocation *invocation, struct rule_set *allowed) {
    struct strings values = option_values(invocation, &option_allow);
    for (size_t i = 0; i < values.count; i++) {
        struct span rest = span_of(values.items[i]), name;
        while (span_take_word(&rest, ",; ", &name)) {
            enum rule rule;
            if (!rule_parse(name, &rule))
                return refuse_rule(invocation, name);
            allowed->has[rule] = true;
        }
    }
    return true;
}

/* --min takes a capability, a product or a generation. Of a generation, its oldest GPU counts. */
static bool read_minimum(struct invocation *invocation, struct span text,
                         struct criteria *criteria) {
    struct fleet named = {0};
    if (fleet_add_named(invocation->arena, &named, text, criteria->platform, &(struct error){""}))
        criteria->minimum = named.items[0].capability;
    else if (!capability_parse(text, &criteria->minimum))
        return options_refuse(invocation, &option_min, text, "a capability such as 7.5");
    return criteria_fleet(criteria).count > 0 ||
           FAIL(&invocation->error, "the fleet is empty: no known %s GPU is %s or newer",
                platform_name(criteria->platform), capability_name(criteria->minimum).text);
}

/* Under --gpus local, the driver is this machine's, unless --driver names one. */
static void options_take_local_driver(struct invocation *invocation, struct criteria *criteria) {
    struct strings values = option_values(invocation, &option_gpus);
    for (size_t i = 0; i < values.count; i++) {
        for (struct span rest = span_of(values.items[i]), name;
             span_take_word(&rest, ",;" WHITESPACE, &name);) {
            if (criteria->driver || !span_equals_any_case(name, "local"))
                continue;
            struct driver driver = driver_open(invocation->arena);
            criteria->driver = driver_branch(&driver);
        }
    }
}

bool options_read_fleet(struct invocation *invocation, struct criteria *criteria) {
    const char *platform = option_value(invocation, &option_platform);
    const char *minimum = option_value(invocation, &option_min);
    const char *driver = option_value(invocation, &option_driver);
    if (platform && !platform_parse(span_of(platform), &criteria->platform))
        return options_refuse(invocation, &option_platform, span_of(platform), "x86_64 or aarch64");
    if (driver && !driver_parse(span_of(driver), &criteria->driver))
        return options_refuse(invocation, &option_driver, span_of(driver),
                              "a driver's version such as 570 or 570.86.10");
    criteria->is_strict = option_given(invocation, &option_strict);
    criteria->closed |= option_given(invocation, &option_closed);
    criteria->context.is_builders |= option_given(invocation, &option_builder);
    options_take_local_driver(invocation, criteria);
    return read_named_gpus(invocation, criteria) &&
           (!minimum || read_minimum(invocation, span_of(minimum), criteria)) &&
           read_allowed(invocation, &criteria->allowed);
}

static bool options_ask_clang(struct invocation *invocation, const char *path,
                              const struct toolkit **toolkit) {
    /* A build with clang has clang in $CUDACXX, so nvcc must be looked for elsewhere. */
    const char *chosen = environment_get(invocation->arena, "CUDACXX");
    if (chosen && !strstr(chosen, "nvcc"))
        environment_set("CUDACXX", NULL);
    if (!options_default_toolkit(invocation, NVCC_TARGETS_AND_VERSION, toolkit))
        return false;
    struct toolkit *narrowed = arena_allocate(invocation->arena, 1, sizeof *narrowed);
    *narrowed = **toolkit;
    *toolkit = narrowed;
    return clang_ask(invocation->arena, path, narrowed, &invocation->error);
}

bool options_read_criteria(struct invocation *invocation, struct criteria *criteria) {
    const char *nvcc = option_value(invocation, &option_nvcc);
    const char *cuda = option_value(invocation, &option_cuda);
    const char *clang = option_value(invocation, &option_clang);
    if (nvcc && cuda)
        return FAIL(&invocation->error, "--nvcc and --cuda both name the toolkit; give one");
    if (!options_read_fleet(invocation, criteria) ||
        (nvcc &&
         !options_ask_nvcc(invocation, nvcc, NVCC_TARGETS_AND_VERSION, &criteria->toolkit)) ||
        (cuda && !options_table_toolkit(invocation, span_of(cuda), &criteria->toolkit)) ||
        (clang && !options_ask_clang(invocation, clang, &criteria->toolkit)))
        return false;
    /* A command that reads files decides this later, by their own toolkit and CPU. */
    if (!invocation->command->takes_paths)
        criteria_drop_optional(criteria);
    return true;
}

static bool resolve_native(struct invocation *invocation, struct criteria *criteria,
                           struct list *list) {
    struct fleet local = {0};
    if (options_add_local(invocation, "the list 'native'", &local))
        list_take_local(&local, criteria, list);
    else if (criteria->allowed.has[RULE_UNRESOLVED])
        invocation->error.message[0] = '\0';
    else
        return false;
    return true;
}

const char *options_joined_operands(const struct invocation *invocation) {
    struct buffer text = {.arena = invocation->arena};
    for (size_t i = 0; i < invocation->operands.count; i++)
        buffer_join(&text, " ", invocation->operands.items[i]);
    return buffer_text(&text);
}

bool options_read_list(struct invocation *invocation, const char *operand,
                       struct criteria *criteria, struct list *list) {
    enum { LARGEST_LIST = 16 * 1024 * 1024 };
    struct span text = span_of(operand);
    if (!strcmp(operand, "-")) {
        if (!file_read_input(invocation->arena, LARGEST_LIST, &text, &invocation->error))
            return false;
        text = encoding_to_utf8(invocation->arena, text);
        while (span_take_suffix(&text, "\n") || span_take_suffix(&text, "\r"))
            continue;
    }
    const char *name = option_value(invocation, &option_dialect);
    enum dialect dialect = dialect_detect(text);
    if (name && !dialect_parse(span_of(name), &dialect))
        return options_refuse(invocation, &option_dialect, span_of(name), option_dialect.help);
    list_parse(invocation->arena, text, dialect, list);
    return list->keyword != KEYWORD_NATIVE || list->syntax != SYNTAX_VALID ||
           resolve_native(invocation, criteria, list);
}

bool options_read_format(struct invocation *invocation, unsigned others, enum format *format) {
    static const char *const names[] = {"text", "json", "markdown", "sarif", "github"};
    const char *name = option_value(invocation, &option_format);
    bool json = option_given(invocation, &option_json);
    *format = json ? FORMAT_JSON : FORMAT_TEXT;
    if (!name)
        return true;
    struct strings offered = {0};
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        if (i > FORMAT_JSON && !(others & 1u << i))
            continue;
        *PUSH(invocation->arena, &offered) = names[i];
        if (span_equals_any_case(span_of(name), names[i])) {
            *format = (enum format)i;
            return !json || *format == FORMAT_JSON ||
                   FAIL(&invocation->error, "--json and --format %s disagree; give one", names[i]);
        }
    }
    return options_refuse(invocation, &option_format, span_of(name),
                          text_enumerate(invocation->arena, &offered, "or"));
}
