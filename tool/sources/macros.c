#include "sources/macros.h"

#include "sources/target_macro.h"

static bool definitions_match(struct span a, struct span b) {
    if ((a.length && a.data[0] == '(') != (b.length && b.data[0] == '('))
        return false;
    for (struct lexeme left, right;;) {
        bool has_left = lexeme_take(&a, &left), has_right = lexeme_take(&b, &right);
        if (!has_left || !has_right)
            return has_left == has_right;
        if (!span_same(left.text, right.text))
            return false;
    }
}

static void add_definition(struct arena *arena, struct macro_table *table, struct span text,
                           bool is_given, const struct branch *branch) {
    struct lexeme name;
    struct target_macro builtin;
    /* Projects define __CUDA_ARCH__ themselves for HIP, or for an editor, but never for nvcc. */
    if (!lexeme_take(&text, &name) || name.kind != LEXEME_NAME ||
        target_macro_parse(name.text, &builtin))
        return;
    struct macro *macro = table_find(&table->by_name, 0, name.text);
    if (!macro) {
        macro = arena_allocate(arena, 1, sizeof *macro);
        *macro = (struct macro){.name = name.text, .is_given = is_given};
        *table_place(arena, &table->by_name, 0, name.text) = macro;
        *PUSH(arena, &table->all) = macro;
    }
    if (macro->is_given && !is_given)
        return;
    struct macro_site *site = arena_allocate(arena, 1, sizeof *site);
    *site = (struct macro_site){text, branch, macro->sites};
    macro->sites = site;
    for (size_t i = 0; i < macro->definitions.count && i < MACRO_CHOICE_LIMIT; i++)
        if (definitions_match(macro->definitions.items[i], text))
            return;
    *PUSH(arena, &macro->definitions) = text;
}

void macros_define(struct arena *arena, struct macro_table *table, struct span text,
                   bool is_given) {
    add_definition(arena, table, text, is_given, NULL);
}

void macros_learn(struct arena *arena, struct macro_table *table,
                  const struct directive *definition) {
    add_definition(arena, table, definition->text, false, definition->branch);
}

bool macros_name_target(const struct macro_table *table, struct span name) {
    struct target_macro builtin;
    const struct macro *macro = table_find(&table->by_name, 0, name);
    return macro ? macro->is_alias : target_macro_parse(name, &builtin);
}

bool macros_mention_target(const struct macro_table *table, struct span text) {
    for (struct lexeme lexeme; lexeme_take(&text, &lexeme);)
        if (lexeme.kind == LEXEME_NAME && macros_name_target(table, lexeme.text))
            return true;
    return false;
}

bool macros_take_parameters(struct span *definition, struct span *parameters) {
    if (!span_take_prefix(definition, "("))
        return false;
    *parameters = span_slice(*definition, 0, span_find(*definition, ")"));
    *definition = span_slice(*definition, parameters->length + 1, SIZE_MAX);
    return true;
}

/* Whether the definition could stand in an #if. Any other is code, and its guards are read at the
 * #define. */
static bool definition_is_expression(struct span definition) {
    struct span parameters;
    macros_take_parameters(&definition, &parameters);
    bool after_operand = false;
    for (struct lexeme lexeme; lexeme_take(&definition, &lexeme);) {
        bool is_operand = lexeme.kind != LEXEME_PUNCTUATION && !span_equals(lexeme.text, "defined");
        if (lexeme.kind == LEXEME_STRING || is_one_of(lexeme.text.data[0], ",;{}[]#.") ||
            span_equals(lexeme.text, "=") || (is_operand && after_operand))
            return false;
        after_operand = is_operand || span_equals(lexeme.text, ")");
    }
    return true;
}

bool macros_defines_alias(const struct macro_table *table, struct span text) {
    struct lexeme name;
    struct target_macro builtin;
    if (!lexeme_take(&text, &name))
        return false;
    const struct macro *macro = table_find(&table->by_name, 0, name.text);
    return macro ? macro->is_given || (macro->is_alias && definition_is_expression(text))
                 : target_macro_parse(name.text, &builtin);
}

/* Records that a definition of `user` mentions another macro. */
struct macro_use {
    struct macro *user;
    struct macro_use *next;
};

struct alias_search {
    struct arena *arena;
    const struct macro_table *table;
    struct table uses; /* the first macro_use of each macro */
    struct {
        struct macro **items;
        size_t count, capacity;
    } aliases;
};

static void mark_alias(struct alias_search *search, struct macro *macro) {
    if (!macro->is_alias)
        *PUSH(search->arena, &search->aliases) = macro;
    macro->is_alias = true;
}

static void record_uses(struct alias_search *search, struct macro *user, struct span definition) {
    struct target_macro builtin;
    for (struct lexeme lexeme; lexeme_take(&definition, &lexeme);) {
        if (lexeme.kind != LEXEME_NAME)
            continue;
        if (target_macro_parse(lexeme.text, &builtin))
            mark_alias(search, user);
        if (!table_find(&search->table->by_name, 0, lexeme.text))
            continue;
        struct macro_use *use = arena_allocate(search->arena, 1, sizeof *use);
        struct macro_use *first = table_find(&search->uses, 0, lexeme.text);
        *use = (struct macro_use){user, first ? first->next : NULL};
        if (first)
            first->next = use;
        else
            *table_place(search->arena, &search->uses, 0, lexeme.text) = use;
    }
}

void macros_find_aliases(struct arena *arena, struct macro_table *table) {
    struct alias_search search = {.arena = arena, .table = table};
    for (size_t i = 0; i < table->all.count; i++) {
        struct macro *macro = table->all.items[i];
        for (size_t j = 0; j < macro->definitions.count; j++)
            if (definition_is_expression(macro->definitions.items[j]))
                record_uses(&search, macro, macro->definitions.items[j]);
    }
    for (size_t i = 0; i < search.aliases.count; i++) {
        struct macro_use *use = table_find(&search.uses, 0, search.aliases.items[i]->name);
        for (; use; use = use->next)
            mark_alias(&search, use->user);
    }
}
