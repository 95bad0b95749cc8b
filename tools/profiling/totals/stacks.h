/* From a sample to its frames: the unwinder's for user code, then the kernel's own chain. */
#ifndef TOTALS_STACKS_H
#define TOTALS_STACKS_H

#include "call_tree.h"
#include "tasks/process.h"

enum { STACKS_REMEMBERED = 64 };

/* A stack, outermost first: as it was given, and as frames. */
struct stack_walk {
	struct process *process;
	uint64_t epoch;
	uint64_t time;
	size_t depth; /* So far; the frames beyond are the last stack's. */
	VECTOR(struct stack_step) steps;
	VECTOR(struct stack_frame) frames;
};

/* Start it zeroed but for the pointers. */
struct stacks {
	const struct call_tree *tree;
	struct files *files;
	uint64_t epoch; /* Raise it whenever an address may have changed its meaning. */
	struct unwind_stack *user;
	struct code_image truncated;
	struct stack_walk walks[STACKS_REMEMBERED]; /* By CPU, whose stacks mostly begin alike. */
};

static inline bool stacks_are_in(const struct perf_event_attr *attr)
{
	return attr->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER);
}

/* The innermost frame of the sample @record, for call_tree_add(). It lasts until the next call. */
struct stack_frame *stacks_walk(struct stacks *stacks, const struct perf_record *record,
				const struct perf_event_attr *attr, struct process *process);

void stacks_free(struct stacks *stacks);

#endif
