#include "configure/record.h"

#include "base/path.h"

#include <string.h>

#define RECORD_SEPARATOR "\x1e"
#define FIELD_SEPARATOR "\x1f"

static const char *const record_kind_names[] = {"build",     "directory", "request", "torch",
                                                "validated", "option",    "target",  "source",
                                                "findcuda",  "library"};

/* A source has other properties in each directory, and its path may be spelled in several ways. */
static uint64_t source_key(struct arena *arena, const struct record *directory, struct span *path) {
    *path = path_follow(arena, NO_NAME, *path);
    return COUNT_OF(record_kind_names) + (directory ? directory->index : 0);
}

static struct record *records_place(struct arena *arena, struct records *records,
                                    enum record_kind kind, struct span name,
                                    const struct record *directory) {
    struct span key = name;
    uint64_t number = kind == RECORD_SOURCE ? source_key(arena, directory, &key) : kind;
    void **place = table_place(arena, &records->by_name, number, key);
    if (!*place) {
        struct record *record = arena_allocate(arena, 1, sizeof *record);
        *record = (struct record){kind, span_copy(arena, name), {0}, directory, records->count};
        *place = *PUSH(arena, records) = record;
    }
    return *place;
}

bool records_parse(struct arena *arena, struct span text, struct records *records) {
    const struct record *directory = NULL;
    for (struct span rest, field; span_take_word(&text, RECORD_SEPARATOR, &rest);) {
        size_t kind = 0;
        if (!span_take_word(&rest, FIELD_SEPARATOR, &field))
            continue;
        while (kind < COUNT_OF(record_kind_names) && !span_equals(field, record_kind_names[kind]))
            kind++;
        if (kind == COUNT_OF(record_kind_names) || !span_take_word(&rest, FIELD_SEPARATOR, &field))
            return false;
        struct record *record =
            records_place(arena, records, (enum record_kind)kind, field, directory);
        /* get_target_property(value ...) gives value-NOTFOUND for a property that is unset. */
        while (span_take_word(&rest, FIELD_SEPARATOR, &field))
            if (!span_take_suffix(&field, "=NOTFOUND") &&
                !span_take_suffix(&field, "=value-NOTFOUND"))
                *PUSH(arena, &record->fields) = span_copy(arena, field);
        if (kind == RECORD_BUILD)
            records->build = record;
        if (kind == RECORD_DIRECTORY) {
            const struct record *parent =
                records_find(records, RECORD_DIRECTORY, record_get(record, "PARENT_DIRECTORY"));
            record->directory = parent && parent->index < record->index ? parent : NULL;
            directory = record;
        }
    }
    return records->build != NULL;
}

const struct record *records_find(const struct records *records, enum record_kind kind,
                                  const char *name) {
    return table_find(&records->by_name, kind, span_of(name));
}

const struct record *records_find_library(const struct records *records, struct span name) {
    const struct record *library = table_find(&records->by_name, RECORD_LIBRARY, name);
    const char *aliased = record_get(library, "ALIASED_TARGET");
    const struct record *target =
        table_find(&records->by_name, RECORD_TARGET, *aliased ? span_of(aliased) : name);
    return target ? target : library;
}

const struct record *records_find_source(struct arena *arena, const struct records *records,
                                         const struct record *directory, const char *path) {
    struct span key = span_of(path);
    uint64_t number = source_key(arena, directory, &key);
    return table_find(&records->by_name, number, key);
}

const struct record *records_nearest(const struct records *records, enum record_kind kind,
                                     const struct record *directory) {
    const struct record *found = NULL;
    for (; directory && !found; directory = directory->directory)
        found = records_find(records, kind, directory->name);
    return found;
}

const char *record_get(const struct record *record, const char *key) {
    size_t length = strlen(key);
    for (size_t i = 0; record && i < record->fields.count; i++)
        if (!strncmp(record->fields.items[i], key, length) &&
            record->fields.items[i][length] == '=')
            return record->fields.items[i] + length + 1;
    return "";
}

bool record_is(const struct record *record, const char *key, const char *value) {
    return !strcmp(record_get(record, key), value);
}

bool record_is_true(const struct record *record, const char *key) {
    return cmake_is_true(span_of(record_get(record, key)));
}

bool record_is_builders(const struct record *record) {
    return span_is_among(span_of(record_get(record, "CHOOSER")),
                         "builder toolchain environment unknown option");
}

struct strings record_items(struct arena *arena, const struct record *record, const char *key) {
    return cmake_items(arena, record_get(record, key));
}

bool cmake_is_true(struct span value) {
    return value.length && !span_is_among(value, "0 off no false n ignore notfound") &&
           !span_take_suffix(&value, "-NOTFOUND");
}

struct strings cmake_items(struct arena *arena, const char *list) {
    struct strings items = {0};
    for (struct span rest = span_of(list), item; span_take_word(&rest, ";", &item);)
        *PUSH(arena, &items) = span_copy(arena, item);
    return items;
}
