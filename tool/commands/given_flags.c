#include "commands/given_flags.h"

#include "commands/command_line.h"
#include "model/list/flags.h"
#include "model/rules/expect.h"
#include "model/rules/rules.h"

void given_flags_add_text(struct arena *arena, struct given_flags *flags, struct span text) {
    struct span word;
    for (const char *start; start = text.data, word_take(arena, &text, QUOTING_OPTIONS, &word);) {
        struct span whole = {start, (size_t)(text.data - start)};
        span_take_prefix(&word, "SHELL:");
        *PUSH(arena, &flags->words) = word;
        *PUSH(arena, &flags->written) = span_trim(whole, WHITESPACE ";");
    }
}

void given_flags_add_word(struct arena *arena, struct given_flags *flags, struct span word) {
    *PUSH(arena, &flags->words) = word;
    *PUSH(arena, &flags->written) = word;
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
        struct buffer text = {.arena = arena};
        for (size_t j = i; j < i + count; j++)
            buffer_join(&text, " ", span_copy(arena, written->items[j]));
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
            *PUSH(arena, found) = buffer_text(&text);
    }
}

void given_flags_read(struct arena *arena, struct given_flags *flags,
                      const struct toolkit *toolkit) {
    flags->target_flags = (struct strings){0};
    collect_target_flags(arena, &flags->words, &flags->written, &flags->target_flags);
    struct spans words =
        expand_flags(arena, flags->words.items, flags->words.count, &flags->unread);
    compilation_read(arena, &words, toolkit, toolkit && toolkit->is_clang, &flags->compilation);
    rules_expand_keyword(toolkit, &flags->compilation.list);
}

void given_flags_apply(struct arena *arena, const struct given_flags *flags,
                       const struct toolkit *toolkit, struct list *list,
                       struct findings *findings) {
    const struct list *own = &flags->compilation.list;
    if (flags->unread)
        finding_add(arena, findings, RULE_UNREAD_FILE, SEVERITY_WARNING,
                    "the flags may name more architectures: %s", flags->unread);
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
        list->cross_built = own->cross_built;
        list->repeated_arch = own->repeated_arch;
        list->keyword = own->keyword ? own->keyword : list->keyword;
        if (own->syntax > list->syntax) {
            list->syntax = SYNTAX_UNREADABLE; /* a fix for the list would not mend the flags */
            list->problem = own->problem;
        }
    }
}
