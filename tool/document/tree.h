/* YAML, and so JSON, as a tree whose scalars know their place in the file. libyaml parses it. */
#ifndef ARCHPOLICY_DOCUMENT_TREE_H
#define ARCHPOLICY_DOCUMENT_TREE_H

#include "document/traced.h"

enum {
    TREE_DEPTH_LIMIT = 48,
    TREE_EVENT_LIMIT = 500 * 1000, /* each scalar, and each start or end of a collection */
    TREE_MEMORY_LIMIT = 256 << 20, /* bytes in the arena */
};

enum node_kind { NODE_SCALAR, NODE_SEQUENCE, NODE_MAPPING };

struct member {
    const struct node *key; /* NULL in a sequence */
    const struct node *value;
};

/* An alias (*name) is the same node as its anchor (&name), so a node may have many parents. There
 * are no cycles. Scalars stay text: 12.10 is not 12.1. */
struct node {
    enum node_kind kind;
    uint32_t offset;
    struct traced text;
    bool is_plain; /* a scalar without quotes or a tag */
    struct member *items;
    size_t count, capacity;
};

struct tree_problem {
    const char *message;
    uint32_t offset;
    bool is_cut_short; /* at a limit; the tree then has the start of the text */
};

/* A sequence of the text's documents, or NULL. */
const struct node *tree_parse(struct arena *arena, struct traced text, bool is_json,
                              struct tree_problem *problem);

/* These take NULL for a node that is not there. */
const struct node *node_get(const struct node *mapping, const char *key);
/* Empty unless the node is a scalar. */
struct span node_text(const struct node *node);
static inline size_t node_count(const struct node *node) {
    return node ? node->count : 0;
}

/* For a key that takes one item or a sequence of them, as in `a: x` and `a: [x, y]`. */
static inline size_t node_item_count(const struct node *node) {
    return !node ? 0 : node->kind == NODE_SEQUENCE ? node->count : 1;
}
static inline const struct node *node_item(const struct node *node, size_t index) {
    return node->kind == NODE_SEQUENCE ? node->items[index].value : node;
}

/* Whether it is a scalar, or a sequence of them. */
bool node_holds_only_scalars(const struct node *node);

#endif
