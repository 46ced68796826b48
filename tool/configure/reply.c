#include "configure/reply.h"

#include "configure/remedy.h"
#include "model/rules/rules.h"
#include "probe/driver.h"

#include <stdlib.h>
#include <string.h>

enum { WARNINGS_SHOWN = 5 };

const char *message_mode_name(enum message_mode mode) {
    static const char *const names[] = {"VERBOSE", "STATUS", "WARNING", "FATAL_ERROR"};
    return names[mode];
}

/* Whether the text is new to this configure. Earlier runs of the tool have left theirs in SAID. */
static bool reply_is_new(struct reply *reply, const char *text) {
    return !strstr(record_get(reply->records->build, "SAID"), text) &&
           table_mark(reply->arena, &reply->said, 0, span_of(text));
}

void reply_say(struct reply *reply, enum message_mode mode, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_format_list(reply->arena, format, arguments);
    va_end(arguments);
    reply->is_refused |= mode == MESSAGE_FATAL_ERROR;
    if (mode != MESSAGE_FATAL_ERROR && !reply_is_new(reply, text))
        return;
    if (mode == MESSAGE_WARNING && ++reply->warnings > WARNINGS_SHOWN)
        mode = MESSAGE_VERBOSE;
    *PUSH(reply->arena, &reply->messages) = (struct cmake_message){mode, text};
}

void reply_finish(struct reply *reply) {
    if (reply->warnings <= WARNINGS_SHOWN)
        return;
    size_t more = reply->warnings - WARNINGS_SHOWN;
    reply->warnings = 0;
    reply_say(reply, MESSAGE_WARNING,
              "ArchPolicy has %zu more to say; --log-level=VERBOSE shows it all.", more);
}

/* CMake does not wrap a line that is indented. */
static void add_finding_lines(struct reply *reply, const struct judged *judged,
                              const struct finding *finding, struct buffer *text) {
    struct arena *arena = reply->arena;
    const char *place =
        finding->line ? text_format(arena, "%s:%zu: ", finding->path, finding->line) : "";
    const char *line = text_printable(
        arena, span_of(text_format(arena, "%s%s: %s [%s]", place, severity_name(finding->severity),
                                   finding->message, rule_name(finding->rule))));
    /* Do not repeat a warning about a source line, or about a list that was validated earlier. */
    if (!finding_refuses(judged->criteria, finding) &&
        (finding->line ? !reply_is_new(reply, line)
                       : !judged->fix_remark &&
                             strstr(record_get(reply->records->build, "SAID"), line) != NULL))
        return;
    buffer_format(text, "  %s\n", line);
    if (finding->fix)
        buffer_format(text, "    fix: %s%s\n", finding->fix,
                      judged->fix_remark ? judged->fix_remark : "");
    if (finding->advice)
        buffer_format(text, "    %s\n", text_printable(arena, span_of(finding->advice)));
}

void reply_findings(struct reply *reply, const struct judged *judged) {
    struct buffer text = {.arena = reply->arena}, notes = {.arena = reply->arena};
    bool refuses = false, cannot_compile = false;
    for (size_t i = 0; i < judged->findings->count; i++) {
        const struct finding *finding = &judged->findings->items[i];
        add_finding_lines(reply, judged, finding,
                          finding->severity == SEVERITY_NOTE ? &notes : &text);
        refuses |= finding_refuses(judged->criteria, finding);
        cannot_compile |= finding->rule == RULE_REQUIRED_FEATURE && !judged->fix_remark;
    }
    if (strstr(buffer_text(&notes), "[unread-"))
        reply_say(
            reply, MESSAGE_STATUS,
            "ArchPolicy: some guards or headers were not read; --log-level=VERBOSE names them");
    if (notes.length)
        reply_say(reply, MESSAGE_VERBOSE, "ArchPolicy, about %s:\n%s", judged->subject,
                  buffer_text(&notes));
    if (text.length && judged->advice)
        buffer_add(&text, judged->advice);
    if (refuses && (!judged->is_dependency || cannot_compile ||
                    record_is_true(reply->records->build, "STRICT")))
        reply_say(reply, MESSAGE_FATAL_ERROR, "ArchPolicy refuses %s:\n%s%s", judged->subject,
                  buffer_text(&text),
                  remedies_for(reply->arena, judged, record_get(reply->records->build, "ALLOW")));
    else if (text.length)
        reply_say(reply, MESSAGE_WARNING, "ArchPolicy, about %s:\n%s%s", judged->subject,
                  buffer_text(&text),
                  refuses ? "It is a dependency's, so the configure goes on. "
                            "-DARCHPOLICY_STRICT=ON stops it."
                          : "");
}

static struct list_check checked_copy(struct arena *arena, const struct list_check *question,
                                      const struct criteria *criteria) {
    struct list_check check = *question;
    check.criteria = *criteria;
    check.findings = (struct findings){0};
    findings_append(arena, &check.findings, &question->findings);
    list_check_run(arena, &check);
    return check;
}

static bool check_again(struct arena *arena, const void *question, const struct criteria *criteria,
                        struct findings *findings) {
    *findings = checked_copy(arena, question, criteria).findings;
    return true;
}

void reply_check(struct reply *reply, struct list_check *check, struct judged judged) {
    struct list_check question = *check;
    *check = checked_copy(reply->arena, &question, &question.criteria);
    judged.criteria = &check->criteria;
    judged.findings = &check->findings;
    judged.images = check->is_resolved ? &check->list.images : NULL;
    judged.judge_again = check_again;
    judged.question = &question;
    reply_findings(reply, &judged);
}

bool reply_read_list(struct reply *reply, const char *text, enum dialect dialect,
                     enum message_mode mode, struct criteria *criteria, struct list *list) {
    list_parse(reply->arena, span_of(text), dialect, list);
    if (list->keyword != KEYWORD_NATIVE || list->syntax != SYNTAX_VALID)
        return true;
    if (!reply->has_asked_driver) {
        struct driver driver = driver_open(reply->arena);
        for (size_t i = 0; i < driver.devices.count; i++)
            fleet_add(&reply->local, driver.devices.items[i].gpu);
        reply->no_gpu = driver.state == DRIVER_READY ? NULL : driver.message;
        reply->has_asked_driver = true;
    }
    if (!reply->no_gpu)
        list_take_local(&reply->local, criteria, list);
    else if (!criteria->allowed.has[RULE_UNRESOLVED])
        reply_say(reply, mode,
                  "ArchPolicy cannot use the list native:\n  it needs a GPU, but %s\nnvcc would "
                  "quietly build for its default GPU instead. Give a list, or configure with "
                  "-DARCHPOLICY_ALLOW=unresolved to build anyway.",
                  reply->no_gpu);
    return !reply->no_gpu || criteria->allowed.has[RULE_UNRESOLVED];
}

/* CMake knows `all` and `all-major` from 3.23, and `native` from 3.24. It also mishandles
 * 90-real;90-virtual: clang gets no PTX, and from 3.25 to 3.27 nvcc gets a broken flag under
 * link-time optimization. The spelling 90 works in both cases. */
const char *reply_spell_list(struct reply *reply, const char *text, const struct list *list,
                             const struct toolkit *toolkit, bool optimizes_at_link) {
    const char *version = record_get(reply->records->build, "CMAKE_VERSION");
    char *minor;
    long cmake = strtol(version, &minor, 10) * 100;
    cmake += *minor ? strtol(minor + 1, NULL, 10) : 0;
    long needed = span_is_among(span_of(text), "all all-major") ? 323
                  : !strcmp(text, "native")                     ? 324
                                                                : 0;
    if (cmake >= needed && !(toolkit && toolkit->is_clang) &&
        !(optimizes_at_link && cmake >= 325 && cmake < 328))
        return text;
    struct list expanded = *list;
    rules_expand_keyword(toolkit, &expanded);
    if (expanded.syntax <= SYNTAX_DISPUTED && expanded.keyword == KEYWORD_NONE)
        return list_spell(reply->arena, &expanded.images, DIALECT_CMAKE, &expanded.images);
    if (cmake < needed)
        reply_say(reply, MESSAGE_FATAL_ERROR,
                  "ArchPolicy cannot expand the list '%s', and CMake takes it only from 3.%ld; "
                  "this is %s. Give a list of numbers.",
                  text, needed % 100, version);
    return text;
}
