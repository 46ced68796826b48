/* From a job's matrices to its cells. */
#ifndef ARCHPOLICY_LINT_RESOLVE_MATRIX_H
#define ARCHPOLICY_LINT_RESOLVE_MATRIX_H

#include "lint/program/program.h"

/* Combinations of one matrix, before `exclude`. GitHub allows 256 jobs, and GitLab 200. */
enum { MATRIX_CELL_LIMIT = 1024 };

/* Appends the cells, each a block of assignments. Past the limit it is false, and gives a cell to
 * each value by itself, so that nothing is paired that may not belong together. */
bool matrix_expand(struct arena *arena, const struct matrix *matrix, struct rows *cells);

/* For each cell, how many differ from it only in inert values, itself included; 0 if an earlier one
 * stands for it. */
const size_t *matrix_twins(struct arena *arena, const struct rows *cells);

/* "cuda=12.4, os=linux" */
const char *matrix_cell_name(struct arena *arena, const struct block *cell);

#endif
