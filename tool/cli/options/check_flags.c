#include "cli/options/check_flags.h"

#include "base/words.h"
#include "cli/output/report.h"
#include "commands/command_line.h"
#include "model/list/flags.h"
#include "model/rules/expect.h"
#include "model/rules/rules.h"

const struct option option_flags = {"--flags", "TEXT",
                                    "compiler flags on top of LIST, which may then be OFF"};

/* The flags may be a command line, a CMake list of options, or both. */
static void split_flags(struct arena *arena, struct span text, struct spans *words,
                        struct spans *written) {
    struct span word;
    for (const char *start; start = text.data, word_take(arena, &text, QUOTING_OPTIONS, &word);) {
        struct span whole = {start, (size_t)(text.data - start)};
        span_take_prefix(&word, "SHELL:");
        *PUSH(arena, words) = word;
        *PUSH(arena, written) = span_trim(whole, WHITESPACE ";");
    }
}

/* The arguments with those of their response files; NULL in `unread` if all could be read. */
static struct spans expand_flags(struct arena *arena, const struct span *words, size_t count,
                                 const char **unread) {
    struct spans line = {0};
    struct compiler_command command;
    *PUSH(arena, &line) = span_of("nvcc");
    for (size_t i = 0; i < count; i++)
        *PUSH(arena, &line) = words[i];
    compiler_command_of(arena, &line, "", &command);
    *unread = command.unread;
    return command.arguments;
}

static void collect_target_flags(struct arena *arena, const struct spans *words,
                                 const struct spans *written, struct strings *found) {
    for (size_t i = 0, count; i < words->count; i += count) {
        const struct flag *flag = flag_find(words->items[i], false);
        count = flag && flag->takes_value && !span_contains(words->items[i], "=") &&
                        i + 1 < words->count
                    ? 2
                    : 1;
        struct span text = written->items[i], last = written->items[i + count - 1];
        text.length = (size_t)(last.data - text.data) + last.length;
        bool counts = flag && flag->kind <= FLAG_CLANG_NO_PTX;
        if ((flag && flag->kind == FLAG_OPTIONS_FILE) ||
            span_equals(span_slice(words->items[i], 0, 1), "@")) {
            const char *unread;
            struct spans inner = expand_flags(arena, &words->items[i], count, &unread);
            struct compilation compilation;
            compilation_read(arena, &inner, NULL, false, &compilation);
            counts = compilation.names_targets || unread;
        }
        if (counts)
            *PUSH(arena, found) = span_copy(arena, text);
    }
}

void given_flags_apply(struct invocation *invocation, const struct criteria *criteria,
                       struct list *list, struct given_flags *flags, struct findings *findings) {
    struct arena *arena = invocation->arena;
    const struct toolkit *toolkit = criteria->toolkit;
    struct strings values = option_values(invocation, &option_flags);
    struct buffer text = {.arena = arena};
    struct spans words = {0}, written = {0};
    for (size_t i = 0; i < values.count; i++)
        buffer_join(&text, " ", values.items[i]);
    split_flags(arena, span_of(buffer_text(&text)), &words, &written);
    collect_target_flags(arena, &words, &written, &flags->target_flags);
    const char *unread;
    words = expand_flags(arena, words.items, words.count, &unread);
    if (unread)
        finding_add(arena, findings, RULE_UNREAD_FILE, SEVERITY_WARNING,
                    "the flags may name more architectures: %s", unread);
    compilation_read(arena, &words, toolkit, toolkit && toolkit->is_clang, &flags->compilation);

    struct list *own = &flags->compilation.list;
    rules_expand_keyword(toolkit, own);
    if (list->keyword == KEYWORD_OFF) {
        compilation_note_default(arena, &flags->compilation, toolkit, findings);
        if (flags->compilation.names_targets || toolkit)
            *list = *own;
    } else if (flags->compilation.names_targets && list->syntax <= SYNTAX_DISPUTED) {
        rules_expand_keyword(toolkit, list);
        if (list->keyword == KEYWORD_NONE)
            flags_expect(arena, &list->images, &own->images, findings);
        image_set_add_all(&list->images, &own->images);
        list->sources = own->sources;
        list->lowered = own->lowered;
        list->repeated_arch = own->repeated_arch;
        list->keyword = own->keyword ? own->keyword : list->keyword;
        if (own->syntax > list->syntax) {
            list->syntax = SYNTAX_UNREADABLE; /* a fix for the list would not mend the flags */
            list->problem = own->problem;
        }
    }
}

void given_flags_json(struct emitter *json, const struct given_flags *flags) {
    const struct compilation *compilation = &flags->compilation;
    const struct image_set none = {0};
    emit_object(json, "flags");
    emit_boolean(json, "architectures", compilation->names_targets || flags->target_flags.count);
    report_images_json(json, "images",
                       compilation->names_targets ? &compilation->list.images : &none);
    report_strings_json(json, "words", &flags->target_flags);
    emit_boolean(json, "relocatable", compilation->is_relocatable);
    emit_boolean(json, "lto", compilation->is_lto);
    emit_object_end(json);
}
