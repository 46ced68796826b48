#include "lint/resolve/matrix.h"

#include "base/table.h"

enum { ROW_KEY_LIMIT = 256, COMPARISON_LIMIT = 50 * 1000 * 1000 };

static const struct statement *find_key(const struct block *row, size_t count, struct span name) {
    for (size_t i = 0; i < count; i++)
        if (span_same(row->items[i]->name, name))
            return row->items[i];
    return NULL;
}

static bool same_value(const struct statement *a, const struct statement *b) {
    return span_same(traced_span(a->value), traced_span(b->value));
}

/* A value that is computed when the workflow runs may match, and then the cell may not exist. */
static bool is_excluded(const struct matrix *matrix, const struct block *cell) {
    for (size_t i = 0; i < matrix->exclude.count; i++) {
        const struct block *row = &matrix->exclude.items[i];
        size_t matched = 0;
        for (; matched < row->count; matched++) {
            const struct statement *wanted = row->items[matched];
            const struct statement *own = find_key(cell, cell->count, wanted->name);
            if (!traced_has_mark(wanted->value, MARK_REFERENCE) &&
                (!own || !same_value(own, wanted)))
                break;
        }
        if (row->count && matched == row->count)
            return true;
    }
    return false;
}

/* GitHub adds a row to each cell in which it changes none of the `original` values. */
static bool extend_cell(struct arena *arena, struct block *cell, size_t original,
                        const struct block *row) {
    for (size_t i = 0; i < row->count; i++) {
        const struct statement *own = find_key(cell, original, row->items[i]->name);
        if (own && !same_value(own, row->items[i]))
            return false;
    }
    for (size_t i = 0; i < row->count; i++) {
        size_t at = 0;
        while (at < cell->count && !span_same(cell->items[at]->name, row->items[i]->name))
            at++;
        if (at == cell->count)
            *PUSH(arena, cell) = row->items[i];
        else if (at >= original)
            cell->items[at] = row->items[i];
    }
    return true;
}

static size_t count_keys(const struct rows *rows) {
    size_t keys = 0;
    for (size_t i = 0; i < rows->count; i++)
        keys += rows->items[i].count + 1;
    return keys;
}

/* The number of combinations, or more than the limit. */
static size_t count_combinations(const struct matrix *matrix) {
    size_t combinations = matrix->axes.count > 0, width = 0;
    for (size_t i = 0; i < matrix->axes.count && combinations <= MATRIX_CELL_LIMIT; i++) {
        const struct rows *axis = &matrix->axes.items[i];
        combinations *= axis->count;
        width += axis->count ? count_keys(axis) / axis->count : 0;
    }
    uint64_t keys = count_keys(&matrix->include) + count_keys(&matrix->exclude);
    if (width > ROW_KEY_LIMIT || combinations * keys * (width + keys) > COMPARISON_LIMIT)
        return MATRIX_CELL_LIMIT + 1;
    return combinations;
}

static void add_rows(struct arena *arena, struct rows *cells, const struct rows *rows) {
    for (size_t i = 0; i < rows->count; i++)
        *PUSH(arena, cells) = rows->items[i];
}

bool matrix_expand(struct arena *arena, const struct matrix *matrix, struct rows *cells) {
    size_t combinations = count_combinations(matrix);
    if (combinations > MATRIX_CELL_LIMIT) {
        for (size_t i = 0; i < matrix->axes.count; i++)
            add_rows(arena, cells, &matrix->axes.items[i]);
        add_rows(arena, cells, &matrix->include);
        return false;
    }
    bool *placed = arena_allocate(arena, matrix->include.count, sizeof *placed);
    for (size_t number = 0; number < combinations; number++) {
        struct block cell = {0};
        for (size_t i = 0, period = combinations; i < matrix->axes.count; i++) {
            const struct rows *axis = &matrix->axes.items[i];
            period /= axis->count;
            const struct block *row = &axis->items[number / period % axis->count];
            for (size_t j = 0; j < row->count; j++)
                *PUSH(arena, &cell) = row->items[j];
        }
        if (is_excluded(matrix, &cell))
            continue;
        size_t original = cell.count;
        for (size_t i = 0; i < matrix->include.count; i++)
            placed[i] |= extend_cell(arena, &cell, original, &matrix->include.items[i]);
        *PUSH(arena, cells) = cell;
    }
    for (size_t i = 0; i < matrix->include.count; i++)
        if (!placed[i])
            *PUSH(arena, cells) = matrix->include.items[i];
    return true;
}

const size_t *matrix_copies(struct arena *arena, const struct rows *cells) {
    size_t *copies = arena_allocate(arena, cells->count + 1, sizeof *copies);
    struct table seen = {0};
    for (size_t i = 0; i < cells->count; i++) {
        struct buffer key = {.arena = arena};
        for (size_t j = 0; j < cells->items[i].count; j++)
            if (!cells->items[i].items[j]->is_skipped)
                buffer_format(&key, "%x ", (unsigned)cells->items[i].items[j]->index);
        void **first = table_place(arena, &seen, 0, span_of(buffer_text(&key)));
        *first = *first ? *first : &copies[i];
        ++*(size_t *)*first;
    }
    return copies;
}

const char *matrix_cell_name(struct arena *arena, const struct block *cell) {
    enum { LONGEST_VALUE = 40, MOST_VALUES = 8 };
    struct buffer name = {.arena = arena};
    for (size_t i = 0, shown = 0; i < cell->count && shown < MOST_VALUES; i++) {
        struct span key = cell->items[i]->name, value = traced_span(cell->items[i]->value);
        if (value.length > LONGEST_VALUE || !value.length || span_contains_any(value, "\1 \2 \4"))
            continue;
        span_take_prefix(&key, "matrix.");
        buffer_join(&name, ", ", text_excerpt(arena, key));
        buffer_format(&name, "=%s", text_printable(arena, value));
        shown++;
    }
    return buffer_text(&name);
}
