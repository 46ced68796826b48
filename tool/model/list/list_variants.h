/* Two build systems that read a dialect in their own way. Each takes the list as list_parse left
 * it. */
#ifndef ARCHPOLICY_MODEL_LIST_LIST_VARIANTS_H
#define ARCHPOLICY_MODEL_LIST_LIST_VARIANTS_H

#include "model/list/list.h"

/* OpenCV builds a cubin for each entry of one list, and PTX for each of another. */
void list_read_opencv_ptx(struct arena *arena, struct span ptx, struct list *list);
/* As cuda_select_nvcc_arch_flags reads `text`. False if that gives only a part of what is built. */
bool list_read_for_findcuda(struct arena *arena, struct span text, struct list *list);

#endif
