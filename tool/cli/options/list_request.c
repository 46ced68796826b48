#include "cli/options/list_request.h"

#include "cli/options/options.h"
#include "cli/output/report.h"
#include "model/list/entry.h"

const struct option option_list_format = {"--format", "DIALECT",
                                          "cmake (the default), torch, nvcc, images or numbers"};
const struct option option_fallback = {"--fallback", "POLICY",
                                       "the policy to use in place of native if there is no GPU"};
const struct option option_targets = {"--targets", "LIST",
                                      "choose only among these targets, such as 8.0,9.0a"};

static bool read_policy(struct invocation *invocation, struct suggestion *suggestion) {
    const struct strings *operands = &invocation->operands;
    struct span name = span_of(operands->count ? operands->items[0] : "portable");
    if (operands->count > 1)
        return FAIL(&invocation->error, "suggest takes one POLICY, but '%s' follows it",
                    text_excerpt(invocation->arena, span_of(operands->items[1])));
    if (!policy_parse(name, &suggestion->policy))
        return FAIL(&invocation->error, "unknown policy '%s'; choose portable, max-perf or native",
                    text_excerpt(invocation->arena, name));
    const char *fallback = option_value(invocation, &option_fallback);
    enum policy instead = POLICY_NATIVE;
    if (fallback && (!policy_parse(span_of(fallback), &instead) || instead == POLICY_NATIVE))
        return options_refuse(invocation, &option_fallback, span_of(fallback),
                              "portable or max-perf");
    if (suggestion->policy != POLICY_NATIVE)
        return true;

    struct criteria *criteria = &suggestion->criteria;
    struct fleet local = {0};
    if (criteria->platform != OWN_PLATFORM) {
        error_set(&invocation->error, "the native policy cannot see the GPUs of another platform");
    } else if (options_add_local(invocation, "the native policy", &local)) {
        /* This machine's GPUs must work, even those that the project has made optional. */
        struct fleet optional = criteria->optional;
        criteria->optional.count = 0;
        for (size_t i = 0; i < optional.count; i++)
            if (!fleet_has(&local, optional.items[i].capability))
                fleet_add(&criteria->optional, optional.items[i]);
        for (size_t i = 0; i < local.count; i++)
            fleet_add(&criteria->named, local.items[i]);
        criteria->closed = true;
        return true;
    }
    if (!fallback)
        return FAIL(&invocation->error,
                    "%s. Name the GPUs under max-perf, or give a fallback policy",
                    invocation->error.message);
    report_note(invocation->arena, "%s; using %s", invocation->error.message, policy_name(instead));
    invocation->error.message[0] = '\0';
    suggestion->policy = instead;
    return true;
}

static bool read_list_format(struct invocation *invocation, struct list_format *format) {
    const char *name = option_value(invocation, &option_list_format);
    return !name || list_format_parse(span_of(name), format) ||
           options_refuse(invocation, &option_list_format, span_of(name), LIST_FORMAT_NAMES);
}

static bool read_feature(struct invocation *invocation, const struct feature **feature) {
    struct strings names = option_values(invocation, &option_feature);
    if (names.count > 1)
        return FAIL(&invocation->error, "suggest prints one list, so it takes one --feature");
    return names.count == 0 ||
           feature_find(invocation->arena, span_of(names.items[0]), feature, &invocation->error);
}

static bool read_accepted(struct invocation *invocation, struct image_set *accepted) {
    const char *value = option_value(invocation, &option_targets);
    struct span rest = span_of(value ? value : ""), word;
    while (span_take_word(&rest, ",; ", &word)) {
        struct entry entry;
        if (!entry_parse(word, &entry))
            return options_refuse(invocation, &option_targets, word, "targets such as 8.0,9.0a");
        image_set_add(accepted, image_as(entry.target, IMAGE_CUBIN));
    }
    return !value || accepted->count ||
           options_refuse(invocation, &option_targets, span_of(value), "targets such as 8.0,9.0a");
}

bool list_request_read(struct invocation *invocation, struct suggestion *suggestion) {
    return read_list_format(invocation, &suggestion->format) &&
           read_feature(invocation, &suggestion->feature) &&
           read_accepted(invocation, &suggestion->accepted) &&
           read_policy(invocation, suggestion) &&
           list_needs_read(invocation, &suggestion->criteria, &suggestion->needs);
}
