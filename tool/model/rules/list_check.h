/* All that is asked of one list: the rules, the features and the needs of the code. */
#ifndef ARCHPOLICY_MODEL_RULES_LIST_CHECK_H
#define ARCHPOLICY_MODEL_RULES_LIST_CHECK_H

#include "model/rules/grade.h"
#include "model/rules/needs.h"

struct list_check {
    struct criteria criteria;
    struct list list;
    struct needs needs;
    struct requirement features; /* that a GPU should get if it has them */
    bool advises_on_size;        /* look for spare-ptx */
    /* The result. `findings` may hold some already. */
    bool is_resolved; /* list.images are what gets built */
    struct findings findings;
    enum grade grade;
};

/* Makes the list `native` the cubins of `local`, and closes `criteria`. */
void list_take_local(const struct fleet *local, struct criteria *criteria, struct list *list);
/* Adds the entries of needs.also to the list. Fails if its images are not known. */
bool list_check_add_also(struct list_check *check, struct error *error);
/* Applies every rule, and grades the findings. */
void list_check_run(struct arena *arena, struct list_check *check);

#endif
