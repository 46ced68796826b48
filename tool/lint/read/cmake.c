/* The CMake language. */
#include "lint/read/readers.h"

#include "base/path.h"
#include "lint/program/names.h"

#define LIST_VARIABLE "CMAKE_CUDA_ARCHITECTURES"

struct argument {
    struct traced value;
    bool quoted;
    uint32_t start, end;
};

struct call {
    struct span name;
    uint32_t offset;
    struct traced inside; /* the arguments as they are written */
    struct argument *items;
    size_t count, capacity;
};

struct listfile {
    struct builder *builder;
    /* Enabling CUDA caches a default list, unless policy CMP0104 is OLD. */
    bool cuda_enabled, old_policy, list_is_set;
    size_t enabled_depth;   /* of the block that enabled CUDA */
    size_t dead_depth;      /* of the arm that runs only while no list is set, or 0 */
    size_t dead_else_depth; /* of an `if` whose else is such an arm, or 0 */
};

/* The end of the [[bracket]] or [=[bracket]=] at `at`; `at` if there is none. */
static size_t bracket_end(struct traced text, size_t at) {
    size_t open = traced_skip(text, at + 1, "=");
    if (traced_at(text, at) != '[' || traced_at(text, open) != '[')
        return at;
    for (size_t close = open; (close = traced_until(text, close, "]")) < text.length; close++) {
        size_t last = traced_skip(text, close + 1, "=");
        if (last - close == open - at && traced_at(text, last) == ']')
            return last + 1;
    }
    return text.length;
}

static size_t skip_space(struct traced text, size_t at) {
    while (traced_at(text, at = traced_skip(text, at, WHITESPACE)) == '#') {
        size_t end = bracket_end(text, at + 1);
        at = end > at + 1 ? end : traced_until(text, at, "\n");
    }
    return at;
}

static struct argument read_argument(struct builder *builder, struct traced text, size_t *at) {
    struct draft value = {.arena = builder->arena};
    struct argument argument = {.quoted = text.data[*at] == '"', .start = traced_offset(text, *at)};
    bool in_quotes = argument.quoted;
    for (*at += in_quotes; *at < text.length;) {
        char c = text.data[*at];
        if (!in_quotes && is_one_of(c, WHITESPACE "()#"))
            break;
        if (c == '"') {
            in_quotes = !in_quotes;
            if (argument.quoted && ++*at)
                break;
        }
        if (traced_has_at(text, *at, "\\\n")) {
            *at += 2;
        } else if (!reference_read(builder, LANGUAGE_CMAKE, text, at, &value)) {
            *at += c == '\\';
            if (c == '\\' && is_one_of(traced_at(text, *at), "nrt"))
                draft_put(&value, ' ', text.origins[(*at)++]);
            else
                draft_copy(&value, text, (*at)++);
        }
    }
    argument.value = draft_traced(&value);
    argument.end = traced_offset(text, *at - 1) + 1;
    return argument;
}

static struct argument read_bracket(struct traced text, size_t *at) {
    size_t start = *at, width = traced_skip(text, start + 1, "=") + 1 - start;
    *at = bracket_end(text, start);
    size_t first = start + width + (traced_at(text, start + width) == '\n');
    return (struct argument){traced_slice(text, first, *at - width), true,
                             traced_offset(text, start), traced_offset(text, *at - 1) + 1};
}

/* From the `(` of a call to past its `)`. */
static void read_arguments(struct builder *builder, struct traced text, size_t *at,
                           struct call *call) {
    size_t start = ++*at;
    for (size_t depth = 1;
         (*at = skip_space(text, *at)) < text.length && has_room_to_parse(builder->arena);) {
        char c = text.data[*at];
        if (c == '(' || c == ')') {
            depth = c == '(' ? depth + 1 : depth - 1;
            if (depth == 0)
                break;
            ++*at;
        } else if (bracket_end(text, *at) > *at) {
            *PUSH(builder->arena, call) = read_bracket(text, at);
        } else {
            *PUSH(builder->arena, call) = read_argument(builder, text, at);
        }
    }
    if (*at >= text.length)
        note_add(builder->arena, &builder->notes, SEVERITY_WARNING, traced_offset(text, start - 1),
                 "does not parse (this '(' is not closed), so the rest is not checked");
    call->inside = traced_slice(text, start, (*at)++);
}

static struct traced argument_at(const struct call *call, size_t index) {
    return index < call->count ? call->items[index].value : (struct traced){0};
}

static bool argument_is(const struct call *call, size_t index, const char *words) {
    return index < call->count && span_is_among(traced_span(call->items[index].value), words);
}

static size_t find_argument(const struct call *call, size_t first, const char *words) {
    while (first < call->count && !argument_is(call, first, words))
        first++;
    return first;
}

static struct traced join(struct builder *builder, const struct call *call, size_t first,
                          size_t end, char separator) {
    struct command_line words = {0};
    for (size_t i = first; i < end && i < call->count; i++)
        *PUSH(builder->arena, &words) = call->items[i].value;
    return command_join(builder->arena, &words, 0, separator);
}

static struct traced variable_name(const struct call *call, size_t index) {
    struct traced name = argument_at(call, index);
    return traced_has_at(name, 0, "ENV{") ? traced_slice(name, 4, name.length - 1) : name;
}

static void read_set(struct listfile *file, const struct call *call) {
    struct builder *builder = file->builder;
    struct traced name = variable_name(call, 0);
    size_t end = find_argument(call, 1, "CACHE PARENT_SCOPE");
    struct traced value = join(builder, call, 1, end, ';');
    if (traced_has_mark(name, MARK_REFERENCE)) { /* which variable it sets is not known */
        build_use(builder, span_of(""), value, TRAIT_MENTION | TRAIT_APPEND);
        return;
    }
    bool is_default = argument_is(call, end, "CACHE") && !argument_is(call, end + 1, "INTERNAL") &&
                      !argument_is(call, call->count - 1, "FORCE");
    bool is_list = span_equals(traced_span(name), LIST_VARIABLE);
    unsigned traits = is_default ? TRAIT_DEFAULT : 0;
    if (is_list && file->cuda_enabled && !file->old_policy && !file->list_is_set &&
        (is_default || file->dead_depth))
        traits |= TRAIT_TOO_LATE;
    file->list_is_set |= is_list && (!file->cuda_enabled || traits & TRAIT_TOO_LATE);
    /* set(X ${X} CACHE ...) only stores what is there. */
    if (traced_has_mark(value, MARK_REFERENCE))
        traits &= ~(unsigned)TRAIT_DEFAULT;
    build_assign(builder, name, value, traits);
}

static void read_unset(struct listfile *file, const struct call *call) {
    file->list_is_set |= argument_is(call, 0, LIST_VARIABLE);
    build_assign(file->builder, variable_name(call, 0), (struct traced){0}, TRAIT_DECLARED);
}

/* A command that is not followed reads its arguments, and may set any variable that it names. */
static void read_other(struct listfile *file, const struct call *call) {
    struct builder *builder = file->builder;
    bool passes_on = clue_in(CLUE_RUNS_COMMAND, call->name) &&
                     find_argument(call, 0, "LIST_SEPARATOR") == call->count;
    build_use(builder, span_of(""), join(builder, call, 0, SIZE_MAX, MARK_BREAK),
              passes_on                               ? 0
              : clue_in(CLUE_TAKES_FLAGS, call->name) ? TRAIT_MENTION | TRAIT_APPEND
                                                      : TRAIT_MENTION);
    for (size_t i = 0; i < call->count; i++) {
        struct traced name = call->items[i].value;
        if (traced_name_end(name, 0) == name.length && name_has_targets(traced_span(name)))
            build_forget(builder, name);
    }
}

static bool index_at(const struct call *call, size_t position, int *index) {
    struct span text = traced_span(argument_at(call, position));
    bool from_end = span_take_prefix(&text, "-");
    if (!span_take_number(&text, index) || text.length)
        return false;
    *index = from_end ? -*index : *index;
    return true;
}

static const struct expression *transformed(struct builder *builder, const struct call *call,
                                            const struct expression *list, size_t end) {
    if (end == 4 && argument_is(call, 2, "APPEND PREPEND"))
        return expression_edit(builder, argument_is(call, 2, "APPEND") ? EDIT_SUFFIX : EDIT_PREFIX,
                               list, argument_at(call, 3), 0);
    return argument_is(call, 2, "STRIP") ? list : NULL;
}

/* The value that a list() command gives its last variable; NULL if that is not followed. */
static const struct expression *list_result(struct builder *builder, const struct call *call,
                                            const struct expression *list) {
    static const struct {
        const char *name;
        enum list_edit edit;
    } plain[] = {{"REMOVE_ITEM", EDIT_REMOVE},
                 {"REMOVE_DUPLICATES", EDIT_UNIQUE},
                 {"REVERSE", EDIT_REVERSE},
                 {"PREPEND", EDIT_INSERT}};
    struct traced nothing = {0};
    int index;
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (argument_is(call, 0, plain[i].name))
            return expression_edit(builder, plain[i].edit, list,
                                   join(builder, call, 2, SIZE_MAX, ';'), 0);
    if (argument_is(call, 0, "SORT")) {
        list = expression_edit(builder, EDIT_SORT, list, nothing,
                               find_argument(call, 2, "NATURAL") < call->count);
        return find_argument(call, 2, "DESCENDING") < call->count
                   ? expression_edit(builder, EDIT_REVERSE, list, nothing, 0)
                   : list;
    }
    if (argument_is(call, 0, "JOIN"))
        return expression_edit(builder, EDIT_JOIN, list, argument_at(call, 2), 0);
    if (argument_is(call, 0, "TRANSFORM"))
        return transformed(builder, call, list, find_argument(call, 2, "OUTPUT_VARIABLE"));
    if (!index_at(call, 2, &index))
        return NULL;
    if (argument_is(call, 0, "INSERT"))
        return expression_edit(builder, EDIT_INSERT, list, join(builder, call, 3, SIZE_MAX, ';'),
                               index);
    if (argument_is(call, 0, "GET") && call->count == 4)
        return expression_edit(builder, EDIT_GET, list, nothing, index);
    return argument_is(call, 0, "REMOVE_AT") && call->count == 3
               ? expression_edit(builder, EDIT_REMOVE_AT, list, nothing, index)
               : NULL;
}

static void read_list(struct listfile *file, const struct call *call) {
    struct builder *builder = file->builder;
    struct traced name = argument_at(call, 1), nothing = {0};
    const struct expression *list = expression_variable(builder, traced_span(name));
    if (traced_has_mark(name, MARK_REFERENCE)) {
        build_use(builder, span_of(""), join(builder, call, 2, SIZE_MAX, ';'),
                  TRAIT_MENTION | TRAIT_APPEND);
    } else if (argument_is(call, 0, "APPEND")) {
        build_append(builder, name, ';', join(builder, call, 2, SIZE_MAX, ';'));
    } else if (argument_is(call, 0, "POP_BACK POP_FRONT")) {
        int index = argument_is(call, 0, "POP_BACK") ? -1 : 0;
        for (size_t i = 2; i == 2 || i < call->count; i++) {
            if (i < call->count)
                build_expression(builder, argument_at(call, i),
                                 expression_edit(builder, EDIT_GET, list, nothing, index));
            build_expression(builder, name,
                             expression_edit(builder, EDIT_REMOVE_AT, list, nothing, index));
        }
    } else if (call->count >= 2) {
        const struct expression *result = list_result(builder, call, list);
        bool has_output = argument_is(call, 0, "GET JOIN SUBLIST LENGTH FIND") ||
                          argument_is(call, call->count - 2, "OUTPUT_VARIABLE");
        if (argument_is(call, 0, "PREPEND INSERT"))
            build_use(builder, traced_span(name),
                      join(builder, call, 2 + argument_is(call, 0, "INSERT"), SIZE_MAX, ';'),
                      TRAIT_MENTION);
        build_expression(builder, has_output ? argument_at(call, call->count - 1) : name,
                         result ? result : expression_of(builder, OPERATION_UNKNOWN, list, NULL));
    }
}

static void read_string(struct listfile *file, const struct call *call) {
    struct builder *builder = file->builder;
    if (argument_is(call, 0, "APPEND")) {
        build_append(builder, argument_at(call, 1), '\0', join(builder, call, 2, SIZE_MAX, '\0'));
        return;
    }
    if (argument_is(call, 0, "CONCAT") || (argument_is(call, 0, "STRIP") && call->count == 3)) {
        bool strips = argument_is(call, 0, "STRIP");
        build_assign(builder, argument_at(call, 1 + strips),
                     strips ? argument_at(call, 1) : join(builder, call, 2, SIZE_MAX, '\0'), 0);
        return;
    }
    if (argument_is(call, 0, "JOIN")) {
        build_expression(
            builder, argument_at(call, 2),
            expression_edit(builder, EDIT_JOIN,
                            expression_text(builder, join(builder, call, 3, SIZE_MAX, ';')),
                            argument_at(call, 1), 0));
        return;
    }
    bool replaces = argument_is(call, 0, "REPLACE") && call->count > 4 &&
                    !traced_has_mark(join(builder, call, 1, 3, ' '), MARK_REFERENCE);
    size_t output = argument_is(call, 0, "REPLACE") ? 3
                    : argument_is(call, 0, "REGEX") ? 3 + (size_t)argument_is(call, 1, "REPLACE")
                                                    : call->count - 1;
    const struct expression *input =
        expression_text(builder, join(builder, call, replaces ? 4 : 1, SIZE_MAX, ';'));
    /* CMake joins the inputs with nothing between them, also the entries of an unquoted list. */
    if (replaces && call->count == 5 && !call->items[4].quoted)
        input = expression_edit(builder, EDIT_JOIN, input, (struct traced){0}, 0);
    build_expression(builder, argument_at(call, output),
                     replaces
                         ? expression_replace(builder, input, traced_span(argument_at(call, 1)),
                                              argument_at(call, 2))
                         : expression_of(builder, OPERATION_UNKNOWN, input, NULL));
}

static void read_properties(struct listfile *file, const struct call *call) {
    struct builder *builder = file->builder;
    size_t key = find_argument(call, 1, "CUDA_ARCHITECTURES");
    if (key + 1 >= call->count) {
        build_use(builder, span_of(""), join(builder, call, 0, SIZE_MAX, MARK_BREAK),
                  TRAIT_MENTION | TRAIT_APPEND);
        return;
    }
    /* set_target_properties takes pairs, so the entries of a list become names and values. */
    bool takes_pairs = span_is_among(call->name, "set_target_properties");
    size_t end = takes_pairs ? key + 2 : call->count;
    while (takes_pairs && is_digit(traced_at(argument_at(call, end), 0)))
        end++;
    struct draft value = {.arena = builder->arena};
    if (find_argument(call, 0, "APPEND") < key) {
        draft_mark(&value, MARK_UNKNOWN);
        draft_mark(&value, ';');
    }
    draft_add(&value, join(builder, call, key + 1, end, ';'));
    bool is_split = takes_pairs && (!call->items[key + 1].quoted || end > key + 2);
    struct statement *use = build_use(builder, span_of("CUDA_ARCHITECTURES"), draft_traced(&value),
                                      TRAIT_TARGET | (is_split ? TRAIT_UNQUOTED : 0));
    use->offset = call->items[key + 1].start;
    use->end = call->items[end - 1].end;
}

/* Whether the condition can be `outcome` only while no list is set. */
static bool needs_no_list(const struct expression *test, bool outcome) {
    switch (test->operation) {
    case OPERATION_NOT:
        return needs_no_list(test->left, !outcome);
    case OPERATION_FILLED:
        return needs_no_list(test->left, outcome);
    case OPERATION_VARIABLE:
        return !outcome && span_equals(test->source, LIST_VARIABLE);
    case OPERATION_EQUAL:
        return test->right->operation == OPERATION_TEXT && !test->right->text.length &&
               needs_no_list(test->left, !outcome);
    case OPERATION_AND:
    case OPERATION_OR:
        if ((test->operation == OPERATION_AND) == outcome)
            return needs_no_list(test->left, outcome) || needs_no_list(test->right, outcome);
        return needs_no_list(test->left, outcome) && needs_no_list(test->right, outcome);
    default:
        return false;
    }
}

static void read_branch(struct listfile *file, const struct call *call) {
    struct builder *builder = file->builder;
    bool opens = span_is_among(call->name, "if");
    size_t depth = builder->depth;
    if (!opens && file->dead_depth == depth)
        file->dead_depth = 0;
    if (!opens && file->dead_else_depth == depth && !file->dead_depth)
        file->dead_depth = depth;
    file->cuda_enabled &= opens || file->enabled_depth != depth; /* only in the other arm */
    if (span_is_among(call->name, "else")) {
        file->dead_else_depth = file->dead_else_depth == depth ? 0 : file->dead_else_depth;
        build_else(builder);
        return;
    }
    const struct expression *test = condition_read(builder, LANGUAGE_CMAKE, call->inside);
    (opens ? build_if : build_else_if)(builder, test);
    if (file->cuda_enabled && !file->dead_depth && needs_no_list(test, true))
        file->dead_depth = builder->depth;
    if (file->cuda_enabled && opens && needs_no_list(test, false))
        file->dead_else_depth = builder->depth;
}

static void read_end(struct listfile *file, const struct call *call) {
    build_end(file->builder);
    size_t depth = file->builder->depth;
    if (file->enabled_depth > depth) {
        file->enabled_depth = 0;
        file->cuda_enabled &= !span_is_among(call->name, "endfunction endmacro");
    }
    file->dead_depth = file->dead_depth > depth ? 0 : file->dead_depth;
    file->dead_else_depth = file->dead_else_depth > depth ? 0 : file->dead_else_depth;
}

static void read_loop(struct listfile *file, const struct call *call) {
    struct builder *builder = file->builder;
    struct command_line entries = {0};
    bool has_keywords = argument_is(call, 1, "IN"), are_names = false;
    build_use(builder, traced_span(argument_at(call, 0)),
              join(builder, call, 1 + 2 * (size_t)has_keywords, SIZE_MAX, ';'), TRAIT_MENTION);
    for (size_t i = 1 + has_keywords; i < call->count; i++) {
        struct traced item = call->items[i].value;
        if (has_keywords && argument_is(call, i, "LISTS ITEMS"))
            are_names = argument_is(call, i, "LISTS");
        else
            *PUSH(builder->arena, &entries) =
                !are_names ? item
                           : traced_variable(builder, traced_span(item), call->items[i].start);
    }
    build_loop(builder, argument_at(call, 0), command_join(builder->arena, &entries, 0, ';'));
}

static void read_while(struct listfile *file, const struct call *call) {
    struct traced unknown = traced_unknown(file->builder->arena, call->offset);
    if (span_is_among(call->name, "while"))
        build_loop(file->builder, unknown, unknown);
    else
        build_jump(file->builder);
}

/* An option keeps the value that the variable already has. */
static void read_option(struct listfile *file, const struct call *call) {
    struct builder *builder = file->builder;
    struct traced name = argument_at(call, 0);
    if (!call->count || traced_has_mark(name, MARK_REFERENCE))
        return;
    struct traced off = traced_invent(builder->arena, "OFF", call->items[0].start);
    build_default(builder, name, call->count > 2 ? argument_at(call, 2) : off, TRAIT_DECLARED);
}

static void read_include(struct listfile *file, const struct call *call) {
    struct arena *arena = file->builder->arena;
    struct traced path = argument_at(call, 0);
    bool is_file = span_is_among(call->name, "include");
    if (is_file && !traced_has_mark(path, '.'))
        path = traced_join(arena, path, traced_invent(arena, ".cmake", call->offset));
    if (call->count)
        build_call(file->builder, is_file ? CALL_SOURCE : CALL_SUBDIRECTORY, path);
}

static void read_findcuda(struct listfile *file, const struct call *call) {
    struct builder *builder = file->builder;
    build_use(builder, call->name, join(builder, call, 1, SIZE_MAX, ';'), TRAIT_FINDCUDA);
    build_forget(builder, argument_at(call, 0));
}

/* Puts the arguments under their keywords. Any others, such as ${more}, go under REQUEST_NONE. */
static void sort_request(struct arena *arena, const struct call *call,
                         struct command_line *groups) {
    enum request_keyword row = REQUEST_NONE;
    for (size_t i = 0, values = 0; i < call->count; i++) {
        struct traced word = call->items[i].value;
        enum request_keyword named = request_keyword_of(traced_span(word));
        if (named != REQUEST_NONE && span_equals(traced_span(word), request_rows[named].keyword)) {
            row = named;
            values = 0;
        } else if (row != REQUEST_NONE && ++values > request_rows[row].most_values) {
            row = REQUEST_NONE;
        }
        struct span text = traced_span(word), folder = path_base_name(path_folder(text));
        bool is_below_variable = folder.length == 1 && folder.data[0] == MARK_REFERENCE;
        *PUSH(arena, &groups[row]) = row == REQUEST_CONFIG && is_below_variable
                                         ? traced_of_part(word, path_base_name(text))
                                         : word;
    }
}

/* `GPUS t4` becomes `ARCHPOLICY_GPUS ${ARCHPOLICY_GPUS:-GPUS t4}`, so that the judge sees whether
 * the values are the call's or the variable's. An exported file reads only its declaration. */
static void read_request(struct listfile *file, const struct call *call) {
    struct builder *builder = file->builder;
    struct arena *arena = builder->arena;
    struct command_line groups[REQUEST_NONE + 1] = {{0}}, *words = &groups[REQUEST_NONE];
    bool is_module = span_is_among(call->name, REQUEST_NAME);
    if (is_module)
        sort_request(arena, call, groups);
    else
        *PUSH(arena, words) = traced_invent(arena, "CONFIG", call->offset);
    *PUSH(arena, words) = command_join(arena, &groups[REQUEST_CONFIG], 0, ';');
    *PUSH(arena, words) = command_join(arena, &groups[REQUEST_ALLOW], 0, ';');
    groups[REQUEST_ALLOW].count = 0; /* its variable adds to it */
    for (size_t row = 0; is_module && row < REQUEST_CONFIG; row++) {
        struct traced name = *PUSH(arena, words) =
            traced_invent(arena, request_rows[row].variable, call->offset);
        *PUSH(arena, words) = traced_referring(
            builder, expression_fallback(builder, name, command_join(arena, &groups[row], 0, ';')),
            call->offset);
    }
    build_use(builder, span_of(REQUEST_NAME), command_join(arena, words, 0, ';'), 0)->offset =
        call->offset;
}

static void read_function(struct listfile *file, const struct call *call) {
    build_scope(file->builder, STATEMENT_STEP);
    for (size_t i = 1; i < call->count; i++)
        build_forget(file->builder, call->items[i].value);
}

static void read_project(struct listfile *file, const struct call *call) {
    if (file->cuda_enabled ||
        find_argument(call, span_is_among(call->name, "project"), "CUDA") == call->count)
        return;
    file->cuda_enabled = true;
    file->enabled_depth = file->builder->depth;
}

static void read_policy(struct listfile *file, const struct call *call) {
    struct span version = traced_span(argument_at(call, 1));
    size_t dots = span_find(version, "...");
    int major, minor;
    version = span_slice(version, dots == SIZE_MAX ? 0 : dots + 3, SIZE_MAX);
    if (argument_is(call, 1, "CMP0104") && argument_is(call, 0, "SET"))
        file->old_policy = argument_is(call, 2, "OLD");
    else if (argument_is(call, 0, "VERSION") && span_take_number(&version, &major) &&
             span_take_prefix(&version, ".") && span_take_number(&version, &minor))
        file->old_policy = major < 3 || (major == 3 && minor < 18);
}

static void read_message(struct listfile *file, const struct call *call) {
    if (span_is_among(call->name, "return") || argument_is(call, 0, "FATAL_ERROR"))
        build_stop(file->builder);
}

static const struct {
    const char *names;
    void (*read)(struct listfile *file, const struct call *call);
} commands[] = {
    {"set", read_set},
    {"if elseif else", read_branch},
    {"endif endfunction endmacro endforeach endwhile", read_end},
    {"message return mark_as_advanced", read_message},
    {"while break continue", read_while},
    {"option", read_option},
    {"include add_subdirectory", read_include},
    {"cuda_select_nvcc_arch_flags", read_findcuda},
    {REQUEST_NAME " archpolicy_apply", read_request},
    {"list", read_list},
    {"string", read_string},
    {"unset", read_unset},
    {"foreach", read_loop},
    {"function macro", read_function},
    {"set_target_properties set_property", read_properties},
    {"project enable_language", read_project},
    {"cmake_minimum_required cmake_policy", read_policy},
};

void read_cmake(struct builder *builder, struct traced text) {
    struct listfile file = {.builder = builder};
    struct bookmark bookmark = build_enter(builder, TRAIT_CODE | TRAIT_CMAKE);
    for (size_t at = 0; (at = skip_space(text, at)) < text.length && !builder->incomplete;) {
        size_t end = traced_name_end(text, at);
        struct call call = {span_slice(traced_span(text), at, end),
                            .offset = traced_offset(text, at)};
        at = traced_skip(text, end, BLANKS);
        if (traced_at(text, at) != '(' || !call.name.length) {
            at += !call.name.length;
            continue;
        }
        read_arguments(builder, text, &at, &call);
        size_t i = 0;
        while (i < COUNT_OF(commands) && !span_is_among(call.name, commands[i].names))
            i++;
        (i < COUNT_OF(commands) ? commands[i].read : read_other)(&file, &call);
    }
    build_leave(builder, bookmark);
}
