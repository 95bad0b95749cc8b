#include "stacks.h"

#include <stdlib.h>

#include "heap.h"

enum mode { MODE_OTHER, MODE_KERNEL, MODE_USER };

struct step {
	uint64_t address;
	enum mode mode;
};

/* The callers, outermost first: as the kernel gave them, and as frames. Then the leaf. */
struct walk {
	const struct process *process;
	int pid;
	uint64_t epoch;
	struct step *steps;
	struct stack_frame *frames;
	size_t count;
	size_t step_capacity;
	size_t frame_capacity;
};

static struct walk *walk_of(struct stacks *stacks, const struct sample *sample)
{
	if (sample->cpu >= stacks->walk_count) {
		size_t count = (size_t)sample->cpu + 1;

		stacks->walks = heap_check(reallocarray(stacks->walks, count, sizeof(struct walk)));
		while (stacks->walk_count < count)
			stacks->walks[stacks->walk_count++] = (struct walk){ 0 };
	}

	struct walk *walk = &stacks->walks[sample->cpu];

	if (walk->process != sample->process || walk->pid != sample->record->pid ||
	    walk->epoch != stacks->epoch)
		walk->count = 0;
	walk->process = sample->process;
	walk->pid = sample->record->pid;
	walk->epoch = stacks->epoch;
	walk->steps = cli_grow(walk->steps, &walk->step_capacity, sample->chain_length,
			       sizeof(*walk->steps));
	walk->frames = cli_grow(walk->frames, &walk->frame_capacity, sample->chain_length,
				sizeof(*walk->frames));
	return walk;
}

static struct place place_of(struct stacks *stacks, const struct sample *sample, enum mode mode,
			     uint64_t address)
{
	if (mode == MODE_KERNEL)
		return kernel_place(stacks->kernel, address);
	if (mode == MODE_USER)
		return process_place(sample->process, stacks->code, address, sample->record->time);
	return (struct place){ 0 };
}

/* Code without frame pointers gives callers that are in no image; the stack starts below them. */
static struct stack_frame *put_frame(struct stacks *stacks, const struct sample *sample,
				     struct walk *walk, size_t depth, struct step step)
{
	struct stack_frame *frame = &walk->frames[depth];

	*frame = call_tree_descend(stacks->tree, depth && frame[-1].place.image ? frame - 1 : NULL,
				   place_of(stacks, sample, step.mode, step.address));
	walk->steps[depth] = step;
	walk->count = depth + 1;
	return frame;
}

static bool is_repeated(const struct walk *walk, size_t depth, struct step step)
{
	return depth < walk->count && walk->steps[depth].address == step.address &&
	       walk->steps[depth].mode == step.mode;
}

static bool is_mark(uint64_t entry)
{
	return entry >= (uint64_t)PERF_CONTEXT_MAX;
}

static enum mode mode_of_mark(uint64_t mark)
{
	if (mark == (uint64_t)PERF_CONTEXT_KERNEL)
		return MODE_KERNEL;
	return mark == (uint64_t)PERF_CONTEXT_USER ? MODE_USER : MODE_OTHER;
}

/* Returns how many there are. */
static size_t put_callers(struct stacks *stacks, const struct sample *sample, struct walk *walk)
{
	const uint64_t *chain = sample->chain;
	size_t depth = 0;

	for (size_t end = sample->chain_length, first; end; end = first ? first - 1 : 0) {
		for (first = end; first && !is_mark(chain[first - 1]);)
			first--;

		enum mode mode = first ? mode_of_mark(chain[first - 1]) : MODE_OTHER;

		/* A context starts where it was interrupted; the rest are return addresses. */
		for (size_t i = end; i-- > first;) {
			const struct step step = { chain[i] - (i > first), mode };
			bool leaf = i == 1 && chain[i] == sample->record->ip;

			if (!chain[i] || leaf)
				continue;
			if (!is_repeated(walk, depth, step))
				put_frame(stacks, sample, walk, depth, step);
			depth++;
		}
	}
	return depth;
}

struct stack_frame *stacks_walk(struct stacks *stacks, const struct sample *sample)
{
	unsigned level = sample->record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
	enum mode mode = level == PERF_RECORD_MISC_KERNEL ? MODE_KERNEL
			 : level == PERF_RECORD_MISC_USER ? MODE_USER
							  : MODE_OTHER;
	struct walk *walk = walk_of(stacks, sample);

	return put_frame(stacks, sample, walk, put_callers(stacks, sample, walk),
			 (struct step){ sample->record->ip, mode });
}

void stacks_free(struct stacks *stacks)
{
	for (size_t i = 0; i < stacks->walk_count; i++) {
		free(stacks->walks[i].steps);
		free(stacks->walks[i].frames);
	}
	free(stacks->walks);
}
