/* This process and its surroundings: environment, terminal, child processes, shared libraries. */
#ifndef ARCHPOLICY_BASE_SYSTEM_H
#define ARCHPOLICY_BASE_SYSTEM_H

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

#ifdef _WIN32
#define PATH_LIST_SEPARATOR ";"
#define EXECUTABLE_SUFFIX ".exe"
#else
#define PATH_LIST_SEPARATOR ":"
#define EXECUTABLE_SUFFIX ""
#endif

/* Prepares the standard streams, and returns the arguments in UTF-8. */
struct strings system_start(struct arena *arena, int count, char **arguments);
/* The running program's file, or NULL. */
const char *system_executable(struct arena *arena);
/* Whether a person is watching `stream` on a terminal that takes ANSI sequences. */
bool system_is_terminal(FILE *stream);
/* Milliseconds on a clock that never goes back. */
uint64_t system_milliseconds(void);

/* NULL when the variable is unset or empty. */
const char *environment_get(struct arena *arena, const char *name);
/* A NULL value removes the variable. */
void environment_set(const char *name, const char *value);

/* The program `name` on PATH, or `name` itself if it has a directory part; NULL if neither runs. */
const char *program_find(struct arena *arena, const char *name);

struct process_result {
    int exit_code;
    struct span output, errors; /* each followed by a NUL */
};

/* Runs arguments[0], a path, with no shell and no input; `arguments` ends with NULL. Fails if the
 * program cannot start, crashes, runs past `seconds` or prints more than PROCESS_OUTPUT_LIMIT. */
bool process_run(struct arena *arena, const char *const *arguments, int seconds,
                 struct process_result *result, struct error *error);
enum { PROCESS_OUTPUT_LIMIT = 128 * 1024 * 1024 };

typedef void (*library_function)(void);
/* A library stays loaded until the process ends. */
void *library_open(const char *name, struct error *error);
library_function library_find(void *library, const char *name);

#endif
