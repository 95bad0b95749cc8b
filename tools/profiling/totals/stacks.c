#include "stacks.h"

struct stack_step {
	uint64_t address;
	uint64_t context; /* PERF_CONTEXT_KERNEL, PERF_CONTEXT_USER or any other. */
};

static struct code_place place_of(struct stacks *stacks, const struct stack_walk *walk,
				  struct stack_step step)
{
	if (step.context == (uint64_t)PERF_CONTEXT_KERNEL)
		return kernel_place(stacks->kernel, step.address);
	if (step.context == (uint64_t)PERF_CONTEXT_USER)
		return process_place(walk->process, stacks->files, step.address, walk->time);
	return (struct code_place){ 0 };
}

/* Code without frame pointers gives callers that are in no image; the stack starts below them. */
static void descend(struct stacks *stacks, struct stack_walk *walk, struct stack_step step)
{
	const size_t depth = walk->depth++;

	if (depth < walk->steps.count && walk->steps.items[depth].address == step.address &&
	    walk->steps.items[depth].context == step.context)
		return;
	walk->steps.count = walk->frames.count = depth;
	*VECTOR_ADD(HEAP, walk->steps) = step;

	struct stack_frame *frame = VECTOR_ADD(HEAP, walk->frames);

	*frame = call_tree_descend(stacks->tree, depth && frame[-1].place.image ? frame - 1 : NULL,
				   place_of(stacks, walk, step));
}

static void descend_callers(struct stacks *stacks, struct stack_walk *walk,
			    const struct record_sample *sample)
{
	const uint64_t *chain = sample->chain.items;

	for (size_t end = sample->chain.count, first; end; end = first ? first - 1 : 0) {
		for (first = end; first && chain[first - 1] < (uint64_t)PERF_CONTEXT_MAX;)
			first--;

		/* A context starts where it was interrupted; the rest are return addresses. */
		for (size_t i = end; i-- > first;)
			if (chain[i] && (i != 1 || chain[i] != sample->ip))
				descend(stacks, walk,
					(struct stack_step){ chain[i] - (i > first),
							     first ? chain[first - 1] : 0 });
	}
}

static uint64_t context_of(const struct perf_record *record)
{
	const unsigned mode = record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK;

	if (mode == PERF_RECORD_MISC_KERNEL)
		return (uint64_t)PERF_CONTEXT_KERNEL;
	return mode == PERF_RECORD_MISC_USER ? (uint64_t)PERF_CONTEXT_USER : 0;
}

struct stack_frame *stacks_walk(struct stacks *stacks, const struct perf_record *record,
				struct process *process)
{
	struct stack_walk *walk = &stacks->walks[record->cpu % STACKS_REMEMBERED];

	if (walk->process != process || walk->epoch != stacks->epoch)
		walk->steps.count = 0;
	walk->process = process;
	walk->epoch = stacks->epoch;
	walk->time = record->time;
	walk->depth = 0;
	descend_callers(stacks, walk, &record->sample);
	descend(stacks, walk, (struct stack_step){ record->sample.ip, context_of(record) });
	return &walk->frames.items[walk->depth - 1];
}

void stacks_free(struct stacks *stacks)
{
	for (size_t i = 0; i < STACKS_REMEMBERED; i++) {
		free(stacks->walks[i].steps.items);
		free(stacks->walks[i].frames.items);
	}
}
