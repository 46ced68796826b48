/* Writes indented JSON. `key` is NULL at the top and inside an array. */
#ifndef ARCHPOLICY_BASE_EMITTER_H
#define ARCHPOLICY_BASE_EMITTER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Starts as {.out = stream}. */
struct emitter {
    FILE *out;
    int depth;
    bool has_items; /* the open object or array is not empty */
};

void emit_object(struct emitter *json, const char *key);
void emit_object_end(struct emitter *json);
void emit_array(struct emitter *json, const char *key);
void emit_array_end(struct emitter *json);
/* NULL is written as null, and a byte that is not UTF-8 as U+FFFD. */
void emit_string(struct emitter *json, const char *key, const char *value);
void emit_number(struct emitter *json, const char *key, uint64_t value);
void emit_boolean(struct emitter *json, const char *key, bool value);

#endif
