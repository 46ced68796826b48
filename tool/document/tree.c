#include "document/tree.h"

#include "base/table.h"

#include <yaml.h>

struct loader {
    struct arena *arena;
    struct traced text;
    size_t characters, bytes; /* one position in both units: libyaml counts characters */
    struct table anchors;
    size_t depth;
    struct open_node {
        struct node *node;
        const struct node *key; /* that waits for its value */
        const char *anchor;
    } open[TREE_DEPTH_LIMIT];
};

static bool is_continuation_byte(char c) {
    return ((unsigned char)c & 0xC0) == 0x80;
}

static size_t position_of(struct loader *loader, yaml_mark_t mark) {
    for (; loader->characters < mark.index; loader->characters++)
        while (is_continuation_byte(traced_at(loader->text, ++loader->bytes)))
            continue;
    for (; loader->characters > mark.index; loader->characters--)
        while (is_continuation_byte(traced_at(loader->text, --loader->bytes)))
            continue;
    return loader->bytes;
}

/* libyaml gives a scalar's value and its extent. Each character of the value is found again in the
 * file, in order; white space and escapes may be the parser's own. */
static struct traced place_scalar(struct loader *loader, const yaml_event_t *event) {
    size_t start = position_of(loader, event->start_mark);
    struct traced raw = traced_slice(loader->text, start, position_of(loader, event->end_mark));
    struct span value = {(const char *)event->data.scalar.value, event->data.scalar.length};
    if (span_same(traced_span(raw), value))
        return raw;
    size_t at = 0;
    while (is_one_of(traced_at(raw, at), "&!"))
        at = traced_skip(raw, traced_until(raw, at, WHITESPACE), WHITESPACE);
    at = is_one_of(traced_at(raw, at), "|>") ? traced_until(raw, at, "\n")
                                             : at + is_one_of(traced_at(raw, at), "\"'");
    bool has_escapes = event->data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    struct draft placed = {.arena = loader->arena};
    for (size_t i = 0; i < value.length; i++) {
        char c = value.data[i];
        if ((unsigned char)c < ' ' && !is_one_of(c, "\n\t"))
            c = ' ';
        if (!is_one_of(c, WHITESPACE) && !(has_escapes && (unsigned char)c >= 0x80))
            while (at < raw.length && raw.data[at] != c)
                at++;
        draft_put(&placed, c, (struct origin){traced_offset(raw, at), 0});
        at += traced_at(raw, at) == c;
    }
    return draft_traced(&placed);
}

static const char *copy_anchor(struct loader *loader, const yaml_char_t *anchor) {
    return anchor ? span_copy(loader->arena, span_of((const char *)anchor)) : NULL;
}

/* An anchor counts once its node is complete, which rules out cycles. */
static void attach(struct loader *loader, const struct node *node, const char *name) {
    if (name)
        *table_place(loader->arena, &loader->anchors, 0, span_of(name)) = (void *)node;
    struct open_node *parent = &loader->open[loader->depth];
    if (parent->node->kind == NODE_MAPPING && !parent->key) {
        parent->key = node;
        return;
    }
    *PUSH(loader->arena, parent->node) = (struct member){parent->key, node};
    parent->key = NULL;
}

static struct node *new_node(struct loader *loader, enum node_kind kind, yaml_mark_t mark) {
    struct node *node = arena_allocate(loader->arena, 1, sizeof *node);
    node->kind = kind;
    node->offset = traced_offset(loader->text, position_of(loader, mark));
    return node;
}

static const char *follow_alias(struct loader *loader, struct span name) {
    const struct node *node = table_find(&loader->anchors, 0, name);
    if (node)
        attach(loader, node, NULL);
    return node ? NULL : "an alias has no anchor before it";
}

/* Returns what is wrong, or NULL. */
static const char *load_event(struct loader *loader, const yaml_event_t *event) {
    bool is_mapping = event->type == YAML_MAPPING_START_EVENT;
    if (event->type == YAML_ALIAS_EVENT)
        return follow_alias(loader, span_of((const char *)event->data.alias.anchor));
    if (event->type == YAML_SCALAR_EVENT) {
        struct node *node = new_node(loader, NODE_SCALAR, event->start_mark);
        node->text = place_scalar(loader, event);
        node->is_plain = event->data.scalar.plain_implicit;
        attach(loader, node, copy_anchor(loader, event->data.scalar.anchor));
    } else if (is_mapping || event->type == YAML_SEQUENCE_START_EVENT) {
        if (loader->depth + 1 == TREE_DEPTH_LIMIT)
            return "it is nested too deeply";
        loader->open[++loader->depth] = (struct open_node){
            new_node(loader, is_mapping ? NODE_MAPPING : NODE_SEQUENCE, event->start_mark), NULL,
            copy_anchor(loader, is_mapping ? event->data.mapping_start.anchor
                                           : event->data.sequence_start.anchor)};
    } else if (loader->depth &&
               (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT)) {
        struct open_node closed = loader->open[loader->depth--];
        attach(loader, closed.node, closed.anchor);
    }
    return NULL;
}

static const struct node *load(struct arena *arena, struct traced text,
                               struct tree_problem *problem) {
    struct loader loader = {.arena = arena, .text = text};
    struct node *documents = new_node(&loader, NODE_SEQUENCE, (yaml_mark_t){0});
    loader.open[0].node = documents;
    *problem = (struct tree_problem){0};
    size_t events = 0;
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        problem->message = "out of memory";
        return NULL;
    }
    yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser, (const unsigned char *)(text.length ? text.data : ""),
                                 text.length);
    for (bool ended = false; !ended && !problem->message && !problem->is_cut_short;) {
        problem->is_cut_short = ++events > TREE_EVENT_LIMIT || arena->size > TREE_MEMORY_LIMIT;
        yaml_event_t event;
        yaml_mark_t mark;
        if (yaml_parser_parse(&parser, &event)) {
            problem->message = load_event(&loader, &event);
            ended = event.type == YAML_STREAM_END_EVENT;
            mark = event.start_mark;
            yaml_event_delete(&event);
        } else {
            problem->message = parser.problem ? parser.problem : "it does not parse";
            mark = parser.problem_mark;
        }
        if (problem->message)
            problem->offset = traced_offset(text, position_of(&loader, mark));
    }
    yaml_parser_delete(&parser);
    while (problem->is_cut_short && loader.depth)
        load_event(&loader, &(yaml_event_t){.type = YAML_MAPPING_END_EVENT});
    return problem->message ? NULL : documents;
}

/* YAML allows neither tabs as indentation nor bytes that are not UTF-8, but editors write both. */
static struct traced made_acceptable(struct arena *arena, struct traced text, size_t tab_width) {
    struct draft clean = {.arena = arena};
    bool in_indentation = true;
    for (size_t at = 0; at < text.length;) {
        unsigned c = 0;
        size_t length = utf8_decode(span_slice(traced_span(text), at, SIZE_MAX), &c);
        bool is_printable = length && (c < 0x7F || c > 0x9F);
        for (size_t i = 0; c == '\t' && i < (in_indentation ? tab_width : 1); i++)
            draft_put(&clean, ' ', text.origins[at]);
        if (!is_printable)
            draft_put(&clean, '?', text.origins[at]);
        else if (c != '\t')
            draft_add(&clean, traced_slice(text, at, at + length));
        in_indentation = c == '\n' || (in_indentation && (c == ' ' || c == '\t'));
        at += length ? length : 1;
    }
    return draft_traced(&clean);
}

/* libyaml reads JSON, except for a line break before a colon, and for some characters and surrogate
 * escapes in strings. This blanks those out, and the comments that many tools allow. */
static struct traced json_as_yaml(struct arena *arena, struct traced text) {
    struct draft yaml = {.arena = arena};
    draft_add(&yaml, text);
    bool in_string = false;
    for (size_t at = 0, end; at < text.length; at = end) {
        char c = text.data[at];
        end = at + 1;
        if (in_string && c == '\\') {
            bool is_half = traced_at(text, at + 1) == 'u' &&
                           to_lower(traced_at(text, at + 2)) == 'd' &&
                           traced_at(text, at + 3) >= '8';
            yaml.data[at] = (char)(is_half ? '?' : c);
            end++;
        } else if (in_string && (unsigned char)c >= 0x7F) {
            yaml.data[at] = '?';
        } else if (!in_string && (is_one_of(c, "\t\n#") || traced_has_at(text, at, "//") ||
                                  traced_has_at(text, at, "/*"))) {
            end = traced_has_at(text, at, "/*") ? traced_find(text, at, "*/") + 2
                  : is_one_of(c, "#/")          ? traced_until(text, at, "\n")
                                                : end;
            for (; at < end && at < text.length; at++)
                yaml.data[at] = ' ';
        }
        in_string ^= c == '"';
    }
    return draft_traced(&yaml);
}

/* Text that was copied from a web page may have U+00A0 after a colon or in its indentation. It
 * looks like a space, and libyaml blames a later line. */
static void blame_no_break_space(struct traced text, struct tree_problem *problem) {
    for (size_t at = 0; (at = traced_find(text, at, "\xC2\xA0")) < text.length; at++) {
        if (text.origins[at].offset <= problem->offset &&
            (at == 0 || is_one_of(text.data[at - 1], ":-\n"))) {
            problem->message = "this is a no-break space (U+00A0); type a plain space";
            problem->offset = text.origins[at].offset;
            return;
        }
    }
}

const struct node *tree_parse(struct arena *arena, struct traced text, bool is_json,
                              struct tree_problem *problem) {
    if (is_json)
        return load(arena, json_as_yaml(arena, text), problem);
    struct tree_problem again;
    const struct node *documents = load(arena, text, problem);
    /* Tries 2, 4 and 8 spaces for a tab. The first try is wider than any indentation that is made
     * of spaces, since an editor would have written that as a tab. */
    size_t width = 2, most = traced_has_mark(text, '\t') ? 8 : 2;
    for (size_t at = 0; !documents && at < text.length; at = traced_until(text, at, "\n") + 1) {
        size_t spaces = traced_skip(text, at, " ") - at;
        while (width <= spaces && width < most)
            width *= 2;
    }
    for (size_t tried = 2; !documents && tried <= most; tried *= 2) {
        documents = load(arena, made_acceptable(arena, text, width), &again);
        problem->is_cut_short = again.is_cut_short;
        width = width == 8 ? 2 : width * 2;
    }
    if (!documents)
        blame_no_break_space(text, problem);
    return documents;
}

const struct node *node_get(const struct node *mapping, const char *key) {
    for (size_t i = node_count(mapping); i-- > 0;)
        if (span_equals(node_text(mapping->items[i].key), key))
            return mapping->items[i].value;
    return NULL;
}

struct span node_text(const struct node *node) {
    return node ? traced_span(node->text) : span_of("");
}

bool node_holds_only_scalars(const struct node *node) {
    for (size_t i = 0; i < node->count; i++)
        if (node->items[i].value->kind != NODE_SCALAR)
            return false;
    return node->kind != NODE_MAPPING;
}
