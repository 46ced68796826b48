#include "sources/formula.h"

#include "base/table.h"
#include "sources/target_macro.h"

enum formula_operator {
    /* with two operands, in the order of binary_operators */
    OP_COMMA,
    OP_OR,
    OP_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_BIT_AND,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_GREATER,
    OP_AT_MOST,
    OP_AT_LEAST,
    OP_LEFT,
    OP_RIGHT,
    OP_PLUS,
    OP_MINUS,
    OP_TIMES,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_CALL, /* of an unknown name */
    OP_CHOICE,
    OP_TERM,
    OP_TARGET,
    OP_TARGET_DEFINED,
};

enum { RANK_CHOICE = 2, RANK_UNARY = 13, DEEPEST_FORMULA = 64 };

static const struct {
    const char *text, *word;
    int rank;
} binary_operators[] = {
    {",", "", 1},  {"||", "or", 3}, {"&&", "and", 4},    {"|", "", 5},   {"^", "", 6},
    {"&", "", 7},  {"==", "", 8},   {"!=", "not_eq", 8}, {"<", "", 9},   {">", "", 9},
    {"<=", "", 9}, {">=", "", 9},   {"<<", "", 10},      {">>", "", 10}, {"+", "", 11},
    {"-", "", 11}, {"*", "", 12},   {"/", "", 12},       {"%", "", 12},
};

/* How well a value is known. An operation's result has the last kind that any operand has. */
enum term_kind {
    TERM_CERTAIN,
    TERM_DEFAULT, /* from a macro: fine to compare the target with, but unknown as a truth */
    TERM_TARGET,  /* computed from the target's number */
    TERM_UNKNOWN, /* `value` is a hash */
};

struct formula_term {
    enum term_kind kind;
    uint64_t value;
    struct span name; /* of the first unknown in it */
};

struct formula_step {
    enum formula_operator op;
    struct formula_term term;
    struct target_macro macro;
};

struct formula_parser {
    struct arena *arena;
    const struct lexemes *input;
    size_t at, depth;
    struct formula *formula;
};

uint64_t truth_combine(uint64_t a, uint64_t b) {
    uint64_t mixed = ((a + 0x9e3779b97f4a7c15u) * 0xff51afd7ed558ccdu ^ b) * 0xc4ceb9fe1a85ec53u;
    return (mixed ^ mixed >> 29) | 4;
}

static struct formula_term certain_term(uint64_t value) {
    return (struct formula_term){TERM_CERTAIN, value, {0}};
}

static bool formula_add(struct formula_parser *parser, enum formula_operator op) {
    PUSH(parser->arena, parser->formula)->op = op;
    return true;
}

static bool formula_add_term(struct formula_parser *parser, struct formula_term term) {
    *PUSH(parser->arena, parser->formula) = (struct formula_step){OP_TERM, .term = term};
    return true;
}

static bool formula_takes(struct formula_parser *parser, const char *op) {
    bool matches = lexeme_is(parser->input, parser->at, op);
    parser->at += matches;
    return matches;
}

static bool integer_literal_parse(struct span text, uint64_t *value) {
    unsigned base = span_take_prefix_any_case(&text, "0x")   ? 16
                    : span_take_prefix_any_case(&text, "0b") ? 2
                    : text.data[0] == '0'                    ? 8
                                                             : 10;
    text = span_trim(text, "uUlL");
    *value = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = to_lower(text.data[i]);
        unsigned digit = is_digit(c)    ? (unsigned)(c - '0')
                         : is_letter(c) ? (unsigned)(c - 'a' + 10)
                                        : base;
        if (c == '\'')
            continue;
        if (digit >= base)
            return false;
        *value = *value * base + digit;
    }
    return text.length > 0;
}

static bool formula_add_name(struct formula_parser *parser, struct lexeme lexeme) {
    /* nvcc's pass over device code is the only one that counts here. */
    static const struct {
        const char *name;
        bool value;
    } settled[] = {
        {"true", true}, {"false", false}, {"__CUDACC__", true}, {"__HIP_PLATFORM_AMD__", false}};
    struct formula_step step = {lexeme.kind == LEXEME_DEFINED ? OP_TARGET_DEFINED : OP_TARGET,
                                .term = {TERM_UNKNOWN,
                                         truth_combine(lexeme.kind, table_hash(0, lexeme.text)),
                                         lexeme.text}};
    for (size_t i = 0; i < COUNT_OF(settled); i++)
        if (span_equals(lexeme.text, settled[i].name))
            return formula_add_term(parser, certain_term(settled[i].value));
    if (!target_macro_parse(lexeme.text, &step.macro))
        step.op = OP_TERM;
    *PUSH(parser->arena, parser->formula) = step;
    return true;
}

static bool formula_parse_from(struct formula_parser *parser, int rank);

/* `!x` is `0 == x`, and so on. */
static bool formula_parse_unary(struct formula_parser *parser, uint64_t left,
                                enum formula_operator op) {
    return formula_add_term(parser, certain_term(left)) && formula_parse_from(parser, RANK_UNARY) &&
           formula_add(parser, op);
}

static bool formula_parse_operand(struct formula_parser *parser) {
    if (formula_takes(parser, "("))
        return formula_parse_from(parser, 0) && formula_takes(parser, ")");
    if (formula_takes(parser, "!") || formula_takes(parser, "not"))
        return formula_parse_unary(parser, 0, OP_EQUAL);
    if (formula_takes(parser, "-"))
        return formula_parse_unary(parser, 0, OP_MINUS);
    if (formula_takes(parser, "+"))
        return formula_parse_unary(parser, 0, OP_PLUS);
    if (formula_takes(parser, "~"))
        return formula_parse_unary(parser, UINT64_MAX, OP_BIT_XOR);
    if (parser->at == parser->input->count)
        return false;
    struct lexeme lexeme = parser->input->items[parser->at++];
    struct formula_term number = {
        lexeme.kind == LEXEME_DEFAULT ? TERM_DEFAULT : TERM_CERTAIN, 0, {0}};
    if (lexeme.kind == LEXEME_NUMBER || lexeme.kind == LEXEME_DEFAULT)
        return integer_literal_parse(lexeme.text, &number.value) &&
               formula_add_term(parser, number);
    if (lexeme.kind != LEXEME_NAME && lexeme.kind != LEXEME_DEFINED)
        return false;
    formula_add_name(parser, lexeme);
    return !formula_takes(parser, "(") ||
           (formula_parse_from(parser, 0) && formula_takes(parser, ")") &&
            formula_add(parser, OP_CALL));
}

/* An operand, and every operator after it that binds at least as tightly as `rank`. */
static bool formula_parse_from(struct formula_parser *parser, int rank) {
    if (parser->depth == DEEPEST_FORMULA)
        return false;
    parser->depth++;
    bool ok = formula_parse_operand(parser);
    while (ok && parser->at < parser->input->count) {
        size_t op = 0;
        while (op < COUNT_OF(binary_operators) &&
               (binary_operators[op].rank < rank ||
                !(formula_takes(parser, binary_operators[op].text) ||
                  formula_takes(parser, binary_operators[op].word))))
            op++;
        if (op < COUNT_OF(binary_operators))
            ok = formula_parse_from(parser, binary_operators[op].rank + 1) &&
                 formula_add(parser, (enum formula_operator)op);
        else if (rank <= RANK_CHOICE && formula_takes(parser, "?"))
            ok = formula_parse_from(parser, 0) && formula_takes(parser, ":") &&
                 formula_parse_from(parser, RANK_CHOICE) && formula_add(parser, OP_CHOICE);
        else
            break;
    }
    parser->depth--;
    return ok;
}

bool formula_parse(struct arena *arena, const struct lexemes *lexemes, struct formula *formula) {
    struct formula_parser parser = {arena, lexemes, .formula = formula};
    *formula = (struct formula){0};
    if (!formula_parse_from(&parser, 0) || parser.at < lexemes->count)
        return false;
    formula->stack = arena_allocate(arena, formula->count, sizeof *formula->stack);
    return true;
}

static uint64_t truth_of_term(struct formula_term term) {
    if (term.kind == TERM_UNKNOWN)
        return term.value;
    return term.kind == TERM_DEFAULT ? truth_combine(TERM_DEFAULT, term.value) : term.value != 0;
}

static uint64_t formula_calculate(enum formula_operator op, uint64_t a, uint64_t b) {
    int64_t left = (int64_t)a, right = (int64_t)b;
    bool divides = right != 0 && !(left == INT64_MIN && right == -1);
    switch (op) {
    case OP_BIT_OR:
        return a | b;
    case OP_BIT_XOR:
        return a ^ b;
    case OP_BIT_AND:
        return a & b;
    case OP_EQUAL:
        return a == b;
    case OP_UNEQUAL:
        return a != b;
    case OP_LESS:
        return left < right;
    case OP_GREATER:
        return left > right;
    case OP_AT_MOST:
        return left <= right;
    case OP_AT_LEAST:
        return left >= right;
    case OP_LEFT:
        return a << (b & 63);
    case OP_RIGHT:
        return a >> (b & 63);
    case OP_PLUS:
        return a + b;
    case OP_MINUS:
        return a - b;
    case OP_TIMES:
        return a * b;
    case OP_DIVIDE:
        return divides ? (uint64_t)(left / right) : 0;
    default:
        return divides ? (uint64_t)(left % right) : 0;
    }
}

/* The result when an operand is unknown. If the other is the target, as in __CUDA_ARCH__ >=
 * MIN_ARCH, nothing shows which targets differ, and `result` says so. */
static struct formula_term unknown_term(enum formula_operator op, struct formula_term a,
                                        struct formula_term b, struct formula_result *result) {
    struct span name = a.name.length ? a.name : b.name;
    if (a.kind == TERM_TARGET || b.kind == TERM_TARGET)
        result->unknown = name.length ? name : span_of("a function's result");
    uint64_t code =
        truth_combine(a.kind == TERM_TARGET ? 0 : a.value, b.kind == TERM_TARGET ? 0 : b.value);
    return (struct formula_term){TERM_UNKNOWN, truth_combine(op, code), name};
}

static struct formula_term formula_apply(enum formula_operator op, struct formula_term a,
                                         struct formula_term b, struct formula_result *result) {
    if (op == OP_AND || op == OP_OR) {
        uint64_t left = truth_of_term(a), right = truth_of_term(b), decisive = op == OP_OR;
        uint64_t truth = left == decisive || right == decisive ? decisive
                         : left <= TRUTH_YES                   ? right
                         : right <= TRUTH_YES                  ? left
                                              : truth_combine(op, truth_combine(left, right));
        return truth <= TRUTH_YES
                   ? certain_term(truth)
                   : (struct formula_term){TERM_UNKNOWN, truth, a.name.length ? a.name : b.name};
    }
    enum term_kind kind = a.kind > b.kind ? a.kind : b.kind;
    if (kind == TERM_UNKNOWN || op == OP_CALL || op == OP_COMMA)
        return unknown_term(op, a, b, result);
    if (kind == TERM_TARGET && op >= OP_EQUAL && op <= OP_AT_LEAST)
        kind = TERM_CERTAIN;
    return (struct formula_term){kind, formula_calculate(op, a.value, b.value), {0}};
}

static struct formula_term formula_choose(const struct formula_term *operands,
                                          struct formula_result *result) {
    uint64_t truth = truth_of_term(operands[0]);
    if (truth <= TRUTH_YES)
        return operands[truth ? 1 : 2];
    struct formula_term term = {TERM_UNKNOWN, truth, operands[0].name};
    return unknown_term(OP_CHOICE, unknown_term(OP_CHOICE, term, operands[1], result), operands[2],
                        result);
}

static struct formula_term term_of_target(const struct formula_step *step, struct image target,
                                          int toolkit, struct formula_result *result) {
    /* These are defined for every target alike, if their header is included. */
    bool is_from_header = step->macro.kind >= TARGET_MACRO_AT_LEAST;
    if (step->op == OP_TARGET_DEFINED && is_from_header)
        return step->term;
    if (step->macro.kind == TARGET_MACRO_OTHER) {
        result->unknown = step->term.name;
        return step->term;
    }
    result->tests_family |= step->macro.kind == TARGET_MACRO_FAMILY;
    uint64_t value = (uint64_t)target_macro_value(step->macro, target, toolkit);
    if (step->op == OP_TARGET_DEFINED || step->macro.kind >= TARGET_MACRO_FEATURE)
        return certain_term(value != 0);
    return (struct formula_term){TERM_TARGET, value, {0}};
}

struct formula_result formula_evaluate(const struct formula *formula, struct image target,
                                       int toolkit) {
    struct formula_result result = {0};
    struct formula_term *stack = formula->stack;
    size_t height = 0;
    for (size_t i = 0; i < formula->count; i++) {
        const struct formula_step *step = &formula->items[i];
        if (step->op == OP_TERM) {
            stack[height++] = step->term;
        } else if (step->op > OP_TERM) {
            stack[height++] = term_of_target(step, target, toolkit, &result);
        } else if (step->op == OP_CHOICE) {
            height -= 2;
            stack[height - 1] = formula_choose(&stack[height - 1], &result);
        } else {
            height--;
            stack[height - 1] = formula_apply(step->op, stack[height - 1], stack[height], &result);
        }
    }
    result.truth = truth_of_term(stack[0]);
    result.is_number = stack[0].kind == TERM_TARGET;
    return result;
}
