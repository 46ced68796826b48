/* Pairs the files or packages of the old side of a comparison with those of the new side. */
#ifndef ARCHPOLICY_BINARY_JUDGE_PAIRING_H
#define ARCHPOLICY_BINARY_JUDGE_PAIRING_H

#include "base/text.h"

#include <stdint.h>

enum { SIDE_OLD, SIDE_NEW, SIDE_COUNT };

/* Pairs equal names first. Then it pairs names that differ only in digits and dots, such as
 * libk.so.1.2 and libk.so.1.3, if each side has just one such. Each name gets the index of its
 * partner on the other side, or SIZE_MAX. */
void names_pair(struct arena *arena, const struct strings names[SIDE_COUNT],
                size_t *partners[SIDE_COUNT]);

#endif
