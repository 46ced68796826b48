#include "settings/config.h"

#include "base/file.h"
#include "base/path.h"
#include "base/upward.h"
#include "base/wildcard.h"
#include "document/source.h"
#include "document/tree.h"

enum { CONFIG_VALUE_LIMIT = 100000 };

struct loading {
    struct arena *arena;
    struct config *config;
    struct error *error;
    uint32_t offset; /* of what is being read, for the error */
    size_t values;
    struct criteria *criteria; /* of the whole file, or of `setting` */
    struct list_setting *setting;
    struct declaration *declaration;
    struct span folder; /* of the file */
};

struct key {
    const char *name;
    bool (*read)(struct loading *loading, const struct node *node);
    const char *separators; /* of its words, if other commands take them too; or NULL */
};

static bool refuse(struct loading *loading, struct span value, const char *expected) {
    if (!value.length)
        return FAIL(loading->error, "expected %s here", expected);
    return FAIL(loading->error, "'%s' is not %s", text_excerpt(loading->arena, value), expected);
}

/* A scalar, or each item of a sequence. */
static bool read_words(struct loading *loading, const struct node *node, const char *separators,
                       struct strings *words) {
    for (size_t i = 0; i < node_item_count(node); i++) {
        const struct node *item = node_item(node, i);
        loading->offset = item->offset;
        if (item->kind != NODE_SCALAR)
            return FAIL(loading->error, "expected a word or a list of words");
        for (struct span rest = node_text(item), word; span_take_word(&rest, separators, &word);) {
            if ((loading->values += 1 + word.length / 64) > CONFIG_VALUE_LIMIT)
                return FAIL(loading->error, "there are too many values");
            *PUSH(loading->arena, words) = span_copy(loading->arena, span_trim(word, WHITESPACE));
        }
    }
    return true;
}

/* The same for words that `take` judges, so that an error names the line of its item. */
static bool read_each(struct loading *loading, const struct node *node, const char *separators,
                      bool (*take)(struct loading *loading, struct span word)) {
    for (size_t i = 0; i < node_item_count(node); i++) {
        const struct node *item = node_item(node, i);
        struct strings words = {0};
        loading->offset = item->offset;
        if (item->kind != NODE_SCALAR)
            return FAIL(loading->error, "expected a word or a list of words");
        if (!read_words(loading, item, separators, &words))
            return false;
        loading->offset = node->count > 1 ? item->offset : node->offset;
        for (size_t j = 0; j < words.count; j++)
            if (!take(loading, span_of(words.items[j])))
                return false;
    }
    return true;
}

static bool take_gpu(struct loading *loading, struct span name) {
    return fleet_add_named(loading->arena, &loading->criteria->named, name,
                           loading->criteria->platform, loading->error);
}

static bool read_gpus(struct loading *loading, const struct node *node) {
    return read_each(loading, node, ",", take_gpu);
}

static bool read_rules(struct loading *loading, const struct node *node, struct rule_set *rules) {
    struct strings names = {0};
    if (!read_words(loading, node, ", ", &names))
        return false;
    loading->offset = node->offset;
    for (size_t i = 0; i < names.count; i++) {
        enum rule rule;
        if (!rule_parse(span_of(names.items[i]), &rule))
            return refuse(loading, span_of(names.items[i]), "the name of a rule");
        rules->has[rule] = true;
    }
    return true;
}

static bool read_allowed(struct loading *loading, const struct node *node) {
    for (size_t i = 0; i < node_item_count(node); i++) {
        const struct node *item = node_item(node, i);
        const struct node *paths = node_get(item, "paths"), *rules = node_get(item, "rules");
        loading->offset = item->offset;
        if (item->kind != NODE_MAPPING) {
            if (!read_rules(loading, item, &loading->config->criteria.allowed))
                return false;
            continue;
        }
        if (!paths || !rules || item->count != 2)
            return FAIL(loading->error, "expected the name of a rule, or 'paths' and 'rules'");
        struct exemption *exemption = PUSH(loading->arena, &loading->config->exemptions);
        if (!read_words(loading, paths, "\n", &exemption->paths) ||
            !read_rules(loading, rules, &exemption->rules))
            return false;
    }
    return true;
}

static bool read_excluded(struct loading *loading, const struct node *node) {
    return read_words(loading, node, "\n", &loading->config->excluded);
}

static bool read_closed(struct loading *loading, const struct node *node) {
    loading->criteria->closed = span_is_among(node_text(node), "true yes on");
    return loading->criteria->closed || span_is_among(node_text(node), "false no off") ||
           refuse(loading, node_text(node), "true or false");
}

static bool read_platform(struct loading *loading, const struct node *node) {
    return platform_parse(node_text(node), &loading->criteria->platform) ||
           refuse(loading, node_text(node), "x86_64 or aarch64");
}

static bool read_minimum(struct loading *loading, const struct node *node) {
    return capability_parse(node_text(node), &loading->criteria->minimum) ||
           refuse(loading, node_text(node), "a capability such as 7.5");
}

static bool read_driver(struct loading *loading, const struct node *node) {
    return driver_parse(node_text(node), &loading->criteria->driver) ||
           refuse(loading, node_text(node), "a driver's version such as 570");
}

static bool read_cuda(struct loading *loading, const struct node *node) {
    struct toolkit *toolkit = arena_allocate(loading->arena, 1, sizeof *toolkit);
    int version;
    loading->config->criteria.toolkit = toolkit;
    return (version_parse(node_text(node), &version) && toolkit_from_table(version, toolkit)) ||
           refuse(loading, node_text(node), "a known CUDA version, such as 12.8");
}

static bool check_keys(struct loading *loading, const struct node *mapping,
                       const struct key *keys) {
    unsigned seen = 0;
    for (size_t i = 0; i < node_count(mapping); i++) {
        struct span name = node_text(mapping->items[i].key);
        struct strings known = {0};
        size_t key = 0;
        for (; keys[key].name && !span_equals(name, keys[key].name); key++)
            *PUSH(loading->arena, &known) = keys[key].name;
        loading->offset = mapping->items[i].key->offset;
        if (!keys[key].name)
            return FAIL(loading->error, "unknown key '%s'; the keys are %s",
                        text_excerpt(loading->arena, name),
                        text_enumerate(loading->arena, &known, "and"));
        if (seen & 1u << key)
            return FAIL(loading->error, "'%s' is given twice", keys[key].name);
        seen |= 1u << key;
    }
    return true;
}

/* In the order of `keys`: what a generation's name means depends on the platform. */
static bool read_keys(struct loading *loading, const struct node *mapping, const struct key *keys) {
    if (!check_keys(loading, mapping, keys))
        return false;
    for (; keys->name; keys++) {
        const struct node *value = node_get(mapping, keys->name);
        loading->offset = value ? value->offset : 0;
        if (value && !keys->read(loading, value))
            return false;
    }
    return true;
}

static bool read_paths(struct loading *loading, const struct node *node) {
    return read_words(loading, node, "\n", &loading->setting->paths);
}

static bool read_variables(struct loading *loading, const struct node *node) {
    return read_words(loading, node, ", ", &loading->setting->variables);
}

static bool read_toolkits(struct loading *loading, const struct node *node) {
    struct strings words = {0};
    if (!read_words(loading, node, ", ", &words))
        return false;
    for (size_t i = 0; i < words.count; i++) {
        struct toolkit toolkit;
        int *version = PUSH(loading->arena, &loading->setting->toolkits);
        if (!version_parse(span_of(words.items[i]), version) ||
            !toolkit_from_table(*version, &toolkit))
            return refuse(loading, span_of(words.items[i]), "a known CUDA version, such as 12.8");
    }
    return true;
}

static bool read_dialect(struct loading *loading, const struct node *node) {
    return dialect_parse(node_text(node), &loading->setting->dialect) ||
           refuse(loading, node_text(node), "a dialect, such as cmake, torch or nvcc");
}

static bool read_lists(struct loading *loading, const struct node *node) {
    enum { MOST_ITEMS = 1000 };
    static const struct key keys[] = {
        {"paths", read_paths, NULL},       {"variables", read_variables, NULL},
        {"cuda", read_toolkits, NULL},     {"dialect", read_dialect, NULL},
        {"platform", read_platform, NULL}, {"gpus", read_gpus, NULL},
        {"closed", read_closed, NULL},     {"min", read_minimum, NULL},
        {"driver", read_driver, NULL},     {NULL, NULL, NULL}};
    if (node->kind == NODE_MAPPING || node->text.length || node->count > MOST_ITEMS)
        return FAIL(loading->error, "expected up to %d items that each start with '-'", MOST_ITEMS);
    for (size_t i = 0; i < node->count; i++) {
        const struct node *item = node->items[i].value;
        struct list_setting *setting = loading->setting =
            PUSH(loading->arena, &loading->config->lists);
        *setting = (struct list_setting){.dialect = DIALECT_COUNT,
                                         .fleet.platform = loading->config->criteria.platform,
                                         .has_platform = node_get(item, "platform"),
                                         .has_gpus = node_get(item, "gpus"),
                                         .has_closed = node_get(item, "closed"),
                                         .has_minimum = node_get(item, "min"),
                                         .has_driver = node_get(item, "driver")};
        loading->criteria = &setting->fleet;
        if (item->kind == NODE_MAPPING && !read_keys(loading, item, keys))
            return false;
        loading->offset = item->offset;
        if (!setting->paths.count && !setting->variables.count)
            return FAIL(loading->error,
                        "expected 'paths' or 'variables', to say which lists are meant");
    }
    return true;
}

static bool read_policy(struct loading *loading, const struct node *node) {
    loading->config->declaration = loading->declaration;
    return policy_parse(node_text(node), &loading->declaration->policy) ||
           refuse(loading, node_text(node), "portable, max-perf or native");
}

static bool read_declared(struct loading *loading, const struct node *node, const char *separators,
                          bool (*take)(struct loading *loading, struct span word)) {
    return loading->config->declaration
               ? read_each(loading, node, separators, take)
               : FAIL(loading->error, "this key is for a declaration; add 'policy: portable'");
}

static bool take_optional(struct loading *loading, struct span name) {
    struct criteria *criteria = loading->criteria;
    struct fleet gpus = {0};
    if (!criteria->named.count)
        return FAIL(loading->error, "'optional_gpus' adds to 'gpus', so name those too; the "
                                    "default fleet follows the toolkit already");
    if (!fleet_add_named(loading->arena, &gpus, name, criteria->platform, loading->error))
        return false;
    for (size_t i = 0; i < gpus.count; i++)
        if (!criteria_add_optional(criteria, gpus.items[i]))
            return FAIL(loading->error, "a fleet has at most %d capabilities", FLEET_LIMIT);
    return true;
}

static bool read_optional(struct loading *loading, const struct node *node) {
    return read_declared(loading, node, ",", take_optional);
}

static bool parse_entries(struct loading *loading, struct span text, struct list *list) {
    list_parse(loading->arena, text, dialect_detect(text), list);
    return (list->syntax <= SYNTAX_DISPUTED && list->images.count && !list->cross_built.count &&
            !image_set_has_kind(&list->images, IMAGE_LTO)) ||
           refuse(loading, text, "a list such as 89-real;90a-real");
}

static bool take_also(struct loading *loading, struct span text) {
    struct list list, *also = &loading->declaration->needs.also;
    if (!parse_entries(loading, text, &list))
        return false;
    image_set_add_all(&also->images, &list.images);
    image_set_add_all(&also->bare, &list.bare);
    return true;
}

static bool read_also(struct loading *loading, const struct node *node) {
    return read_declared(loading, node, ",", take_also);
}

static bool take_restricted(struct loading *loading, struct span text) {
    return parse_entries(loading, text, &(struct list){0});
}

static bool read_restricted(struct loading *loading, const struct node *node) {
    return read_declared(loading, node, "\n", take_restricted);
}

static bool take_required(struct loading *loading, struct span name) {
    return requirement_add(loading->arena, &loading->declaration->needs.requirement, name,
                           loading->error);
}

static bool read_required(struct loading *loading, const struct node *node) {
    return read_declared(loading, node, ", ", take_required);
}

static bool take_source(struct loading *loading, struct span path) {
    *PUSH(loading->arena, &loading->declaration->sources) =
        text_format(loading->arena, "%s%s",
                    path_is_absolute(path) ? "" : span_copy(loading->arena, loading->folder),
                    span_copy(loading->arena, path));
    return true;
}

static bool read_sources(struct loading *loading, const struct node *node) {
    return read_declared(loading, node, "\n", take_source);
}

static const struct key top_keys[] = {
    {"policy", read_policy, " "},    {"platform", read_platform, " "},
    {"gpus", read_gpus, ","},        {"optional_gpus", read_optional, ","},
    {"closed", read_closed, " "},    {"min", read_minimum, " "},
    {"driver", read_driver, " "},    {"cuda", read_cuda, " "},
    {"also", read_also, ","},        {"requires", read_required, ", "},
    {"sources", read_sources, "\n"}, {"restricted", read_restricted, "\n"},
    {"allow", read_allowed, ", "},   {"exclude", read_excluded, NULL},
    {"lists", read_lists, NULL},     {NULL, NULL, NULL}};

/* Keeps the declaration's words as written, for the commands that take them as options. Then reads
 * the keys again for Arm, where a generation's name may mean other GPUs. */
static bool finish_declaration(struct loading *loading, const struct node *top) {
    struct declaration *declaration = loading->declaration;
    for (const struct key *key = top_keys; key->name; key++) {
        const struct node *node = key->separators ? node_get(top, key->name) : NULL;
        for (size_t i = 0; i < node_item_count(node); i++) {
            struct span rest = node_text(node_item(node, i));
            for (struct span word; span_take_word(&rest, key->separators, &word);)
                *PUSH(loading->arena, &declaration->words) = (struct declared_word){
                    key->name, span_copy(loading->arena, span_trim(word, WHITESPACE))};
        }
    }
    struct config arm = {.criteria.platform = PLATFORM_AARCH64};
    struct loading again = {loading->arena,
                            &arm,
                            loading->error,
                            .criteria = &arm.criteria,
                            .declaration = &(struct declaration){0},
                            .folder = loading->folder};
    if (!read_keys(&again, top, top_keys))
        return false;
    bool is_special = requirement_is_special(&declaration->needs.requirement);
    arm.criteria.closed = loading->config->criteria.closed |= is_special;
    declaration->criteria[PLATFORM_X86_64] = loading->config->criteria;
    declaration->criteria[PLATFORM_AARCH64] = arm.criteria;
    return true;
}

static bool read_top(struct loading *loading, struct traced text) {
    struct tree_problem problem;
    const struct node *documents = tree_parse(loading->arena, text, false, &problem);
    loading->offset = documents ? 0 : problem.offset;
    if (!documents)
        return FAIL(loading->error, "not YAML: %s", problem.message);
    if (problem.is_cut_short)
        return FAIL(loading->error, "there are too many values");
    const struct node *top = documents->count ? documents->items[0].value : NULL;
    if (documents->count > 1 ||
        (top && top->kind != NODE_MAPPING && (top->count || top->text.length)))
        return FAIL(loading->error, "expected one mapping, with keys such as 'gpus' and 'exclude'");
    return read_keys(loading, top, top_keys) &&
           (!loading->config->declaration || finish_declaration(loading, top));
}

static struct span folder_with_slash(struct span path) {
    return span_slice(path, 0, path.length - path_base_name(path).length);
}

bool config_parse(struct arena *arena, const char *path, struct span bytes, struct config *config,
                  struct error *error) {
    struct source_text source;
    if (!source_decode(arena, bytes, &source))
        return FAIL(error, "%s: not a text file", path);
    struct loading loading = {arena,
                              config,
                              error,
                              .criteria = &config->criteria,
                              .declaration = arena_allocate(arena, 1, sizeof(struct declaration)),
                              .folder = folder_with_slash(span_of(path))};
    loading.declaration->path = path;
    if (read_top(&loading, source_traced(arena, &source)))
        return true;
    struct position position = source_position(&source, loading.offset);
    return FAIL(error, "%s:%zu:%zu: %s", path, position.line, position.column, error->message);
}

bool config_read(struct arena *arena, const char *path, struct config *config,
                 struct error *error) {
    struct span bytes;
    if (!file_read(arena, path, CONFIG_SIZE_LIMIT, &bytes, error))
        return false;
    const char *folder = span_copy(arena, folder_with_slash(span_of(path)));
    *config = (struct config){.root = file_real_path(arena, *folder ? folder : "."),
                              .name = path_base_name(span_of(path)).data};
    return config_parse(arena, path, bytes, config, error);
}

static bool find_among(struct arena *arena, const char *folder, const char *const *names,
                       struct config *config, struct error *error) {
    *config = (struct config){.root = file_real_path(arena, folder), .is_ignored = !*names};
    if (!config->root)
        return FAIL(error, "%s: no such file or directory", folder);
    const char *path = file_find_upward(arena, &config->root, names);
    if (!path)
        return true;
    const char *here = file_real_path(arena, ".");
    struct span below = span_of(path);
    return config_read(arena, here && path_take_folder(&below, span_of(here)) ? below.data : path,
                       config, error);
}

bool config_find(struct arena *arena, const char *folder, struct config *config,
                 struct error *error) {
    return find_among(arena, folder, CONFIG_NAMES, config, error);
}

bool config_ignore(struct arena *arena, const char *folder, struct config *config,
                   struct error *error) {
    return find_among(arena, folder, (const char *const[]){NULL}, config, error);
}

bool config_is_settings_file(const struct config *config, struct span path) {
    for (const char *const *name = CONFIG_NAMES; *name; name++)
        if (span_equals(path_base_name(path), *name))
            return true;
    return config->name && span_equals(path, config->name);
}

static bool any_matches(const struct strings *patterns, struct span path) {
    bool matches = false;
    for (size_t i = 0; i < patterns->count; i++) {
        struct span pattern = span_of(patterns->items[i]);
        bool negated = span_take_prefix(&pattern, "!");
        if (pattern.length && wildcard_matches_path(pattern, path, false))
            matches = !negated;
    }
    return matches;
}

bool config_excludes(const struct config *config, struct span path) {
    return any_matches(&config->excluded, path);
}

void config_add_allowed(const struct config *config, struct span path, struct rule_set *allowed) {
    for (size_t i = 0; i < config->exemptions.count; i++) {
        const struct exemption *exemption = &config->exemptions.items[i];
        bool applies = any_matches(&exemption->paths, path);
        for (size_t rule = 0; applies && rule < RULE_COUNT; rule++)
            allowed->has[rule] |= exemption->rules.has[rule];
    }
}

bool config_lists_path(const struct config *config, struct span path) {
    bool is_listed = false;
    for (size_t i = 0; i < config->lists.count; i++)
        is_listed |= any_matches(&config->lists.items[i].paths, path);
    return is_listed;
}

bool setting_covers_path(const struct list_setting *setting, struct span path) {
    return !setting->paths.count || any_matches(&setting->paths, path);
}

bool setting_names_variable(const struct list_setting *setting, struct span name) {
    for (size_t i = 0; i < setting->variables.count; i++) {
        struct span before = name;
        if (span_take_suffix(&before, setting->variables.items[i]) &&
            (!before.length || span_take_suffix(&before, ".")))
            return true;
    }
    return false;
}

bool config_names_list_in(const struct config *config, struct span path, struct span text) {
    for (size_t i = 0; i < config->lists.count; i++) {
        const struct list_setting *setting = &config->lists.items[i];
        if (!setting_covers_path(setting, path))
            continue;
        if (!setting->variables.count && setting->dialect != DIALECT_COUNT)
            return true;
        for (size_t j = 0; j < setting->variables.count; j++)
            if (span_contains(text, setting->variables.items[j]))
                return true;
    }
    return false;
}

void setting_apply_fleet(const struct list_setting *setting, struct criteria *criteria) {
    const struct criteria *own = &setting->fleet;
    if (setting->has_platform)
        criteria->platform = own->platform;
    if (setting->has_gpus) {
        criteria->named = own->named;
        criteria->optional.count = 0;
    }
    if (setting->has_closed)
        criteria->closed = own->closed;
    if (setting->has_minimum)
        criteria->minimum = own->minimum;
    if (setting->has_driver)
        criteria->driver = own->driver;
}
