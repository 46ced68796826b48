#include "commands/device_links.h"

#include "model/rules/wording.h"

#include <stdlib.h>
#include <string.h>

static int compare_outputs(const void *a, const void *b) {
    return strcmp(((const struct link_step *)a)->output, ((const struct link_step *)b)->output);
}

static struct image_set targets_of_step(const struct link_step *step) {
    struct image_set built = image_set_without_kind(step->images, IMAGE_PTX), targets = {0};
    for (size_t i = 0; i < built.count; i++)
        image_set_add(&targets, image_as(built.items[i], IMAGE_CUBIN));
    return targets;
}

void plan_check_links(struct plan *plan) {
    struct link_steps *objects = &plan->relocatables;
    SORT(objects, compare_outputs);
    for (size_t i = 0; i < plan->links.count; i++) {
        const struct link_step *link = &plan->links.items[i];
        struct link_targets targets = {.of_link = targets_of_step(link)};
        for (size_t j = 0; j < link->inputs.count; j++) {
            const struct link_step *object =
                bsearch(&(struct link_step){.output = link->inputs.items[j]}, objects->items,
                        objects->count, sizeof *objects->items, compare_outputs);
            if (object) {
                struct image_set own = targets_of_step(object);
                link_targets_add_object(&targets, &own);
            }
        }
        if (link_targets_differ(&targets))
            finding_add(plan->arena, &plan->findings, RULE_LINK_MISMATCH, SEVERITY_ERROR, "%s",
                        wording_link(plan->arena, &targets))
                ->path = link->output;
    }
}
