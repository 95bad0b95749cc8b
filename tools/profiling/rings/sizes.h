/* How large rings and copies of the stack should be. */
#ifndef RINGS_SIZES_H
#define RINGS_SIZES_H

#include "measure/selection.h"

/* The bytes to ask for, for each CPU's samples. */
size_t sizes_choose_ring(const struct selection *selection, size_t cpu_count, bool call_graph);

/* How much of the stack to copy into rings of @ring_size; 0 if the kernel cannot. */
uint32_t sizes_choose_stack(size_t ring_size);

/* The nanoseconds in which a busy CPU fills its ring with copies. */
int64_t sizes_time_to_fill(const struct selection *selection, size_t ring_size,
			   uint32_t stack_size);

#endif
