#include "stacks.h"

#include "heap.h"

enum step_kind { STEP_UNKNOWN, STEP_KERNEL, STEP_USER, STEP_TRUNCATED };

struct stack_step {
	uint64_t address;
	enum step_kind kind;
};

static struct code_place place_of(struct stacks *stacks, const struct stack_walk *walk,
				  enum step_kind kind, uint64_t address)
{
	const struct machine *machine = stacks->files->machine;

	if (kind == STEP_KERNEL)
		return machine->place_in_kernel(machine->owner, address);
	if (kind == STEP_USER)
		return process_place(walk->process, stacks->files, address, walk->time);
	return (struct code_place){ kind == STEP_TRUNCATED ? &stacks->truncated : NULL, 0 };
}

static void put_step(struct stacks *stacks, struct stack_walk *walk, enum step_kind kind,
		     uint64_t address)
{
	const size_t depth = walk->depth++;

	if (depth < walk->steps.count && walk->steps.items[depth].address == address &&
	    walk->steps.items[depth].kind == kind)
		return;
	walk->steps.count = walk->frames.count = depth;
	*VECTOR_ADD(HEAP, walk->steps) = (struct stack_step){ address, kind };

	struct stack_frame *frame = VECTOR_ADD(HEAP, walk->frames);

	*frame = call_tree_descend(stacks->tree, depth ? frame - 1 : NULL,
				   place_of(stacks, walk, kind, address));
}

static void truncate_walk(struct stacks *stacks, struct stack_walk *walk)
{
	walk->depth = 0;
	put_step(stacks, walk, STEP_TRUNCATED, 0);
}

/* A caller that is in no image is not believed, nor is anything above it. */
static void descend(struct stacks *stacks, struct stack_walk *walk, enum step_kind kind,
		    uint64_t address)
{
	if (walk->depth && !walk->frames.items[walk->depth - 1].place.image)
		truncate_walk(stacks, walk);
	put_step(stacks, walk, kind, address);
}

static bool share_a_function(struct stacks *stacks, const struct stack_walk *walk,
			     enum step_kind kind, uint64_t first, uint64_t second)
{
	return code_places_share_a_function(place_of(stacks, walk, kind, first),
					    place_of(stacks, walk, kind, second));
}

/* The entries that follow the mark @context in @chain. */
static struct record_words part_of(struct record_words chain, enum perf_callchain_context context)
{
	size_t first = 0;
	size_t end;

	while (first < chain.count && chain.items[first++] != (uint64_t)context)
		continue;
	for (end = first; end < chain.count && chain.items[end] < (uint64_t)PERF_CONTEXT_MAX;)
		end++;
	return (struct record_words){ end > first ? chain.items + first : NULL, end - first };
}

struct unwound_task {
	struct process *process;
	struct files *files;
};

static bool find_code(void *context, uint64_t address, struct unwind_mapping *found)
{
	const struct unwound_task *search = context;

	return process_find_code(search->process, search->files, address, found);
}

static const struct unwind_stack *unwind_user(struct stacks *stacks, const struct stack_walk *walk,
					      const struct record_sample *sample,
					      const struct perf_event_attr *attr)
{
	const struct record_words chain = part_of(sample->chain, PERF_CONTEXT_USER);
	struct unwound_task search = { walk->process, stacks->files };
	const struct unwind_sample given = {
		.machine = stacks->files->machine->elf_machine,
		.big_endian = stacks->files->machine->big_endian,
		.abi = sample->abi,
		.register_mask = sample->abi ? attr->sample_regs_user : 0,
		.registers = sample->registers.items,
		.stack = sample->stack,
		.stack_size = sample->stack_size,
		.chain = chain.items,
		.chain_length = chain.count,
		.find = find_code,
		.process = &search,
	};

	if (!stacks->user) {
		stacks->user = heap_zeroed(1, sizeof(*stacks->user));
		code_image_init(&stacks->truncated, STORE_IMAGE_TRUNCATED, "[truncated]");
	}
	unwind(&given, stacks->user);

	/* Only in tasks that the user has named: a stranger's memory could make us wait. */
	if (attr->inherit && stacks->files->machine->live)
		unwind_page_in(walk->process->pid, stacks->user);
	return stacks->user;
}

/* POWER's second entry is the link register: stale or doubled, once the function has saved it. */
static bool is_spare_link(struct stacks *stacks, const struct stack_walk *walk,
			  struct record_words chain)
{
	const uint16_t machine = stacks->files->machine->elf_machine;

	return (machine == EM_PPC64 || machine == EM_PPC) &&
	       ((chain.count > 2 && chain.items[1] == chain.items[2]) ||
		share_a_function(stacks, walk, STEP_KERNEL, chain.items[0], chain.items[1] - 1));
}

static void descend_callers(struct stacks *stacks, struct stack_walk *walk, enum step_kind kind,
			    const struct record_sample *sample, const struct perf_event_attr *attr)
{
	const struct unwind_stack *user = unwind_user(stacks, walk, sample, attr);
	const struct record_words kernel = part_of(sample->chain, PERF_CONTEXT_KERNEL);

	/* A PMU may give an address that the task had left before its registers were saved. */
	if (kind != STEP_KERNEL &&
	    (kind != STEP_USER || !user->count ||
	     ((user->addresses[0] | 1) != (sample->ip | 1) &&
	      !share_a_function(stacks, walk, kind, user->addresses[0], sample->ip)))) {
		truncate_walk(stacks, walk);
		return;
	}
	if (user->count && !user->whole)
		truncate_walk(stacks, walk);
	for (size_t i = user->count; i-- > (kind == STEP_USER);)
		descend(stacks, walk, STEP_USER, user->addresses[i]);

	/* The first entry is the leaf. The rest are return addresses. */
	for (size_t i = kind == STEP_KERNEL ? kernel.count : 0; i-- > 1;)
		if (kernel.items[i] && (i > 1 || !is_spare_link(stacks, walk, kernel)))
			descend(stacks, walk, STEP_KERNEL, kernel.items[i] - 1);
}

struct stack_frame *stacks_walk(struct stacks *stacks, const struct perf_record *record,
				const struct perf_event_attr *attr, struct process *process)
{
	struct stack_walk *walk = &stacks->walks[record->cpu % STACKS_REMEMBERED];
	const unsigned mode = record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
	const enum step_kind kind = mode == PERF_RECORD_MISC_KERNEL ? STEP_KERNEL
				    : mode == PERF_RECORD_MISC_USER ? STEP_USER
								    : STEP_UNKNOWN;

	if (walk->process != process || walk->epoch != stacks->epoch)
		walk->steps.count = 0;
	walk->process = process;
	walk->epoch = stacks->epoch;
	walk->time = record->time;
	walk->depth = 0;
	if (stacks_are_in(attr))
		descend_callers(stacks, walk, kind, &record->sample, attr);
	descend(stacks, walk, kind, record->sample.ip);
	return &walk->frames.items[walk->depth - 1];
}

void stacks_free(struct stacks *stacks)
{
	for (size_t i = 0; i < STACKS_REMEMBERED; i++) {
		free(stacks->walks[i].steps.items);
		free(stacks->walks[i].frames.items);
	}
	free(stacks->user);
	free(stacks->truncated.path);
}
