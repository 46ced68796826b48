/* From a job's matrices to its cells. */
#ifndef ARCHPOLICY_LINT_RESOLVE_MATRIX_H
#define ARCHPOLICY_LINT_RESOLVE_MATRIX_H

#include "lint/program/program.h"

/* Combinations of one matrix, before `exclude`. GitHub allows 256 jobs, and GitLab 200. */
enum { MATRIX_CELL_LIMIT = 1024 };

/* Appends the cells, each a block of assignments. Past the limit it is false, and each value
 * becomes a cell by itself, so that no false pair of list and toolkit arises. */
bool matrix_expand(struct arena *arena, const struct matrix *matrix, struct rows *cells);

/* Cells that differ only in irrelevant values need one run. The first of them gets their count, and
 * the others get 0. */
const size_t *matrix_copies(struct arena *arena, const struct rows *cells);

/* "cuda=12.4, os=linux" */
const char *matrix_cell_name(struct arena *arena, const struct block *cell);

#endif
