/* What a reader makes of a file, whatever its format: assignments and uses, under conditions and
 * in scopes. Readers write a program through a builder; the resolver runs it. */
#ifndef ARCHPOLICY_LINT_PROGRAM_PROGRAM_H
#define ARCHPOLICY_LINT_PROGRAM_PROGRAM_H

#include "document/traced.h"
#include "lint/program/clues.h"
#include "lint/program/limits.h"
#include "model/rules/finding.h"

/* Stands for the top of the project in a path. */
#define TOP_FOLDER "/<top>"
/* Names for a `struct part`: the default goal of Make, and the CMake tables of pyproject.toml. */
#define DEFAULT_PART "<default>"
#define PACKAGE_PART "<package>"
/* Before the name of a variable: the value of --build-arg, and that of an ARG before any FROM. */
#define BUILD_ARGUMENT "<given>."
#define GLOBAL_ARGUMENT "<global>."

enum operation {
    /* values */
    OPERATION_UNKNOWN,  /* computed by something that is not followed; `text` is what it reads */
    OPERATION_TEXT,     /* `text` */
    OPERATION_VARIABLE, /* `source` is its name */
    OPERATION_FALLBACK, /* `left`, or the value of `fallback` if that is unset or empty */
    OPERATION_REPLACE,  /* `left` with each `source` replaced by `text` */
    OPERATION_LIST,     /* the list `left` after `edit`, whose operand is `right` */
    OPERATION_MAJOR,    /* the major of the version `left` */
    OPERATION_PASTE,    /* `left`, put unquoted into a script before the shell reads it */
    OPERATION_CHOICE,   /* `right` if `left` holds, or else `text` */
                        /* tests; a value as a test asks whether it is true */
    OPERATION_NOT,
    OPERATION_AND, /* as values, these two give the operand that decides */
    OPERATION_OR,
    OPERATION_FILLED, /* `left` is set and not empty */
    OPERATION_EQUAL,
    OPERATION_LESS,
    OPERATION_GREATER,
    OPERATION_MATCHES, /* `right` is a glob */
};

/* What is done to the entries of a list. */
enum list_edit {
    EDIT_REMOVE,    /* the entries of `right` */
    EDIT_REMOVE_AT, /* `index` */
    EDIT_GET,       /* `index` */
    EDIT_INSERT,    /* `right` at `index` */
    EDIT_PREFIX,    /* each with `right` */
    EDIT_SUFFIX,
    EDIT_JOIN,  /* with `right` between them */
    EDIT_SPLIT, /* a text into an array, at `right`, or at white space if that is empty */
    EDIT_UNIQUE,
    EDIT_REVERSE,
    EDIT_SORT, /* as text, or by number if `index` is 1 */
};

/* How a test orders its operands. */
enum comparing {
    COMPARING_VERSIONS, /* part by part; other texts are only equal or not, in any case */
    COMPARING_TEXTS,
    COMPARING_TEXTS_ANY_CASE,  /* GitHub compares as numbers where either operand is one */
    COMPARING_INTEGERS,        /* a shell's -ge */
    COMPARING_NUMBERS,         /* GitHub's: 12.10 is 12.1, and 13.0.0 is no number */
    COMPARING_LEADING_NUMBERS, /* CMake's LESS: 13.0.0 is 13 */
};

struct expression {
    enum operation operation;
    const struct expression *left, *right;
    struct traced text;
    struct span source; /* for a test or an unknown, the words that the file has for it */
    const struct statement *fallback; /* the assignment of the default */
    size_t height;                    /* of the tree of its operands */
    enum comparing comparing;
    bool is_negated; /* it stands under OPERATION_NOT, as `<` does for `>=` */
    enum list_edit edit;
    int index; /* from the end if it is negative */
};

/* What a reader knows about a statement, beyond its kind. */
enum trait {
    TRAIT_DEFAULT = 1 << 0,    /* whoever runs the file may give another value */
    TRAIT_LASTING = 1 << 1,    /* stays after its step, or after its shell function */
    TRAIT_DECLARED = 1 << 2,   /* set by data, not by a command: what it replaces was never used */
    TRAIT_NO_TOOLKIT = 1 << 3, /* names no toolkit by itself, only where it is read */
    TRAIT_CODE = 1 << 4,       /* in CMake or Python, where a list may be a table to pick from */
    TRAIT_CMAKE = 1 << 5,      /* a variable that CMake sees */
    TRAIT_ANY_CASE = 1 << 6,   /* names ignore case */
    TRAIT_MENTION = 1 << 7,    /* what becomes of the value is not known */
    TRAIT_COMMAND = 1 << 8,    /* a command line */
    TRAIT_IMAGE = 1 << 9,      /* a container image */
    TRAIT_RUNNER = 1 << 10,    /* the label of the machine that runs the job */
    TRAIT_MATRIX = 1 << 11,    /* a value of a matrix cell */
    TRAIT_OVERRIDE = 1 << 12,  /* Make's `override`, or a value on its command line */
    TRAIT_TARGET = 1 << 13,    /* the property of one CMake target */
    TRAIT_UNQUOTED = 1 << 14,  /* CMake takes only the first entry of the value */
    TRAIT_TOO_LATE = 1 << 15,  /* a default for what CMake has already set */
    TRAIT_EXPORTED = 1 << 16,  /* in the environment of whatever runs after it */
    TRAIT_PERSISTS = 1 << 17,  /* stays after its script too, as through $GITHUB_ENV */
    TRAIT_GIVEN = 1 << 18,     /* from a caller, so it beats the defaults of the called file */
    TRAIT_ARGUMENT = 1 << 19,  /* a Dockerfile's ARG, which --build-arg sets */
    TRAIT_COPY = 1 << 20,      /* only passes on what another statement says */
    TRAIT_ISOLATED = 1 << 21,  /* a job that inherits no variable and no toolkit */
    TRAIT_NUMBER = 1 << 22,    /* a number to GitHub, which hands 9.0 on as 9 */
    TRAIT_FINDCUDA = 1 << 23,  /* the arguments of cuda_select_nvcc_arch_flags */
    TRAIT_TORCH_FLAGS = 1 << 24, /* all of nvcc's flags for a torch extension */
    TRAIT_TORCH_BUILD = 1 << 25, /* a torch extension that names no target */
    TRAIT_APPEND = 1 << 26,      /* adds to something that may not be followed */
    TRAIT_HIDDEN = 1 << 27,      /* reads an ARG that its stage does not declare */
    TRAIT_UNEXPANDED = 1 << 28,  /* names a variable where nothing expands it */
};

enum statement_kind {
    STATEMENT_ASSIGN,
    STATEMENT_USE,  /* the value is handed on, under `name` if it has one */
    STATEMENT_IF,   /* `condition`, `body`, `otherwise` */
    STATEMENT_STEP, /* a scope whose variables end with it; a toolkit that it installs stays */
    STATEMENT_JOB,  /* a scope that leaves nothing behind; runs once for each cell of `matrices` */
    STATEMENT_STOP, /* exit, a fatal error */
    STATEMENT_RETURN, /* ends a function; `value` goes to the variable that its step names */
    STATEMENT_LOOP,   /* runs `body` with `name` set to each entry of `value` */
    STATEMENT_STAGES, /* a Dockerfile; `body` has a job for each stage, after its base */
    STATEMENT_CALL,   /* runs the file `value` as `call` says, with the assignments of `body` */
    STATEMENT_MOVE,   /* changes into the folder `value`; "-" goes back */
    STATEMENT_COPY,   /* a Dockerfile's; `value` has the sources and then the destination */
};

enum call_kind {
    CALL_SCRIPT,
    CALL_SOURCE, /* or an include: the file runs as if it stood there */
    CALL_SUBDIRECTORY,
    CALL_MAKE,
    CALL_CMAKE,
    CALL_PACKAGE, /* pip and its like */
    CALL_DOCKER,
    CALL_WORKFLOW,
    CALL_ACTION,
    CALL_TEMPLATE,
    CALL_RECIPE, /* the scripts of a conda recipe that match a pattern */
};

/* A part of a file that a caller can ask for by name: a stage, a rule or a preset. */
struct part {
    struct span names; /* with spaces between; empty if it runs whatever is asked for */
    struct span needs; /* the parts that it needs; with a `$` if any other may be among them */
    size_t level;      /* how many stages it is built on */
};

struct block {
    const struct statement **items;
    size_t count, capacity;
};

/* Blocks of assignments, each a choice of values. */
struct rows {
    struct block *items;
    size_t count, capacity;
};

struct matrix {
    struct {
        struct rows *items;
        size_t count, capacity;
    } axes;
    struct rows include, exclude;
    bool absent_is_empty; /* a key that only other cells have reads as "" */
    struct matrix *next;  /* a further matrix of the same job, as GitLab allows */
};

struct statement {
    enum statement_kind kind;
    unsigned traits;
    uint32_t index;       /* in the program's table */
    uint32_t offset, end; /* where it starts; with TRAIT_UNQUOTED, the extent of the value */
    struct span name;
    struct traced value; /* may hold MARK_REFERENCE */
    const struct expression *condition;
    struct block body, otherwise;
    struct matrix *matrices;
    bool is_skipped; /* it has no bearing on any list */
    enum call_kind call;
    const struct part *part; /* of a job, or NULL */
};

/* An unread-file finding at an offset. */
struct note {
    uint32_t offset;
    const char *message;
    enum severity severity;
};

struct notes {
    struct note *items;
    size_t count, capacity;
};

/* The statements of all the files that have been read. */
struct program {
    const struct prefilter *prefilter;
    struct block statements; /* every one, reachable or not, by index */
    struct {
        const struct expression **items;
        size_t count, capacity;
    } references;
};

/* The statement that wrote a character of a resolved value. */
const struct statement *writer_of(const struct program *program, struct traced value, size_t at);
/* The expression that a MARK_REFERENCE of an unresolved text stands for. */
const struct expression *reference_at(const struct program *program, struct traced text, size_t at);

/* What a reader may ask about the files around its own. */
struct surroundings {
    struct span path;  /* of its own, from the top of the project */
    bool is_described; /* the settings say that it holds a list */
                       /* The YAML or JSON file at a path from there; NULL if there is none. */
    const struct node *(*tree)(void *context, struct span path);
    void *context;
};

/* Starts as builder_start leaves it. */
struct builder {
    struct arena *arena;
    struct program *program;
    struct surroundings surroundings;
    struct block top;
    struct notes notes; /* what could not be read as it was meant */
    bool incomplete;    /* a limit was reached, and the readers stop */
    size_t first_statement, first_reference;
    unsigned traits; /* given to every new statement */
    struct open_block {
        struct statement *owner;
        struct block *block;
        bool chained; /* an else-if, which ends with the `if` before it */
    } open[NESTING_LIMIT];
    size_t depth;
    size_t floor;   /* a nested reader may not close the blocks up to this depth */
    size_t skipped; /* blocks past NESTING_LIMIT */
    size_t calls;   /* how deep the readers have recursed */
};

/* What build_leave restores. */
struct bookmark {
    size_t depth, floor, skipped;
    unsigned traits;
};

void builder_start(struct builder *builder, struct arena *arena, struct program *program);

/* A statement that is in no block yet. build_place adds it to the open one. */
struct statement *build_detached(struct builder *builder, enum statement_kind kind, uint32_t offset,
                                 struct span name, struct traced value, unsigned traits);
void build_place(struct builder *builder, const struct statement *statement);
struct statement *build_assign(struct builder *builder, struct traced name, struct traced value,
                               unsigned traits);
/* Assigns the variable's own value, `separator` unless that is NUL, and `value`. */
struct statement *build_append(struct builder *builder, struct traced name, char separator,
                               struct traced value);
void build_expression(struct builder *builder, struct traced name, const struct expression *value);
/* Assigns the value only if the variable has none, as Make's `?=` does. */
void build_default(struct builder *builder, struct traced name, struct traced value,
                   unsigned traits);
/* Copies the variable's value to another name, and records nothing else about it. */
void build_save(struct builder *builder, struct traced name, struct span other);
/* Gives the variable an unknown value. */
void build_forget(struct builder *builder, struct traced name);
struct statement *build_use(struct builder *builder, struct span name, struct traced value,
                            unsigned traits);
void build_stop(struct builder *builder);
/* A statement of any other kind that has only a value. */
struct statement *build_action(struct builder *builder, enum statement_kind kind,
                               struct traced value);
/* Opens a STATEMENT_LOOP. */
void build_loop(struct builder *builder, struct traced name, struct traced entries);
/* A break or a continue. It makes the entries of the loop around it unknown. */
void build_jump(struct builder *builder);
/* Runs the file at `path`, which is relative to this one's folder or else to the top. */
struct statement *build_call(struct builder *builder, enum call_kind kind, struct traced path);
/* The name of a preset as that of a part, which has no spaces. */
struct span preset_part(struct arena *arena, struct span name);
struct part *part_of(struct builder *builder, struct span names, struct span needs);

/* An unbalanced else or end is ignored. */
void build_if(struct builder *builder, const struct expression *condition);
void build_else_if(struct builder *builder, const struct expression *condition);
bool build_else(struct builder *builder);
/* Opens a STATEMENT_STEP or a STATEMENT_JOB. */
struct statement *build_scope(struct builder *builder, enum statement_kind kind);
/* Sends what follows into the body of a statement that build_detached made. */
void build_into(struct builder *builder, struct statement *scope);
void build_end(struct builder *builder);

/* Protects the open blocks from build_end, and adds `traits` to new statements. build_leave undoes
 * both, and closes the blocks that were opened since. */
struct bookmark build_enter(struct builder *builder, unsigned traits);
void build_leave(struct builder *builder, struct bookmark bookmark);
/* Limits a reader's recursion. If true, the reader calls build_ascend when it is done. */
bool build_descend(struct builder *builder);
void build_ascend(struct builder *builder);

/* An operand that is nested too deeply becomes unknown. */
struct expression *expression_of(struct builder *builder, enum operation operation,
                                 const struct expression *left, const struct expression *right);
const struct expression *expression_text(struct builder *builder, struct traced text);
const struct expression *expression_variable(struct builder *builder, struct span name);
struct expression *expression_unknown(struct builder *builder, struct span source);
struct expression *expression_edit(struct builder *builder, enum list_edit edit,
                                   const struct expression *list, struct traced operand, int index);
const struct expression *expression_replace(struct builder *builder, const struct expression *value,
                                            struct span old, struct traced replacement);
/* A condition that is not followed and may well depend on the toolkit. */
const struct expression *expression_any_toolkit(struct builder *builder);
const struct expression *expression_fallback(struct builder *builder, struct traced name,
                                             struct traced value);
void draft_refer(struct builder *builder, struct draft *draft, const struct expression *expression,
                 uint32_t offset);
/* A traced text that is one reference. */
struct traced traced_referring(struct builder *builder, const struct expression *expression,
                               uint32_t offset);
struct traced traced_variable(struct builder *builder, struct span name, uint32_t offset);

void note_add(struct arena *arena, struct notes *notes, enum severity severity, uint32_t offset,
              const char *format, ...) PRINTF_LIKE(5);

#endif
