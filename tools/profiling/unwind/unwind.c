/* The walk from frame to frame, through the copy of the stack and then the kernel's chain. */
#include "walk.h"

/* A signature takes the bits that the kernel's address space leaves, whose size we are not told. */
static const struct unwind_mapping *find_code(struct walk *walk, uint64_t *address, bool exact)
{
	static const uint8_t sizes[] = { 52, 48, 47, 42, 39, 36 };
	const struct unwind_mapping *mapping = find_mapping(walk, *address - !exact);

	for (size_t i = 0; !mapping && walk->arch->signs_returns && i < LENGTH(sizes); i++) {
		if (*address >> sizes[i] && !exact) {
			*address &= (1ULL << sizes[i]) - 1;
			mapping = find_mapping(walk, *address - 1);
		}
	}
	return mapping;
}

/* The rule for *@address, or NULL if it is not code. */
static const struct rule *find_rule(struct walk *walk, uint64_t *address, bool exact)
{
	static const struct rule generated = { RULE_FRAME_POINTER, true, .chained = true };
	static const struct rule unknown = { RULE_NONE, .after_call = true };
	const struct unwind_mapping *mapping = find_code(walk, address, exact);

	if (!mapping)
		return NULL;
	walk->file = mapping->file;
	if (!mapping->file)
		return mapping->unread ? &unknown : &generated;
	if (mapping->file->arch != walk->arch)
		return &unknown;
	return rules_find(mapping->file, *address - mapping->start + mapping->offset, exact);
}

static enum step take_step(struct walk *walk, const struct rule *rule)
{
	if (rule->kind == RULE_ROOT)
		return STEP_AT_ROOT;

	const enum step step = walk->entry ? STEP_FAILED : step_by_copy(walk, rule);

	return step == STEP_FAILED ? step_by_chain(walk, rule) : step;
}

/* Go makes up return addresses: for the root of a goroutine, and to interrupt one. */
static bool can_be_returned_to(const struct walk *walk, const struct rule *rule)
{
	return rule && (rule->after_call || rule->kind == RULE_SIGNAL || rule->kind == RULE_ROOT ||
			(walk->file && walk->file->is_go));
}

static void walk_frames(struct walk *walk, struct unwind_stack *stack)
{
	const uint64_t mode_bit = walk->arch->has_mode_bit;
	enum step step = STEP_TAKEN;

	while (step == STEP_TAKEN && stack->count < UNWIND_MOST_FRAMES) {
		const struct rule *found = find_rule(walk, &walk->pc, walk->exact);

		if (stack->count &&
		    !(walk->exact ? found != NULL : can_be_returned_to(walk, found)))
			return;

		/* A trampoline is returned to at its start. */
		const bool inside = walk->exact || found->kind == RULE_SIGNAL;

		stack->addresses[stack->count++] = (walk->pc & ~mode_bit) - !inside;
		if (!found)
			return;
		step = take_step(walk, found);
	}
	stack->whole = step == STEP_AT_ROOT;
}

static void read_registers(struct walk *walk)
{
	const struct unwind_sample *sample = walk->sample;
	const uint64_t *next = sample->registers;

	for (unsigned i = 0; sample->abi && next && i < REGISTER_COUNT; i++)
		if (sample->register_mask >> i & 1)
			set(walk, i, *next++);
}

/* Without registers, only the file at the first address tells the size of the task's words. */
static bool is_wide(struct walk *walk)
{
	const struct unwind_sample *sample = walk->sample;

	if (sample->abi || !sample->chain_length)
		return sample->abi == PERF_SAMPLE_REGS_ABI_64;

	const struct unwind_mapping *mapping = find_mapping(walk, sample->chain[0]);

	if (mapping && mapping->file)
		return gelf_getclass(mapping->file->headers.elf) == ELFCLASS64;
	return sample->machine != EM_386 && sample->machine != EM_PPC;
}

/* For a machine that we do not know, the kernel's word is all there is. */
static void copy_chain(struct walk *walk, struct unwind_stack *stack)
{
	const struct unwind_sample *sample = walk->sample;

	for (size_t i = 0; i < sample->chain_length && i < UNWIND_MOST_FRAMES; i++) {
		if (i && !find_mapping(walk, sample->chain[i] - 1))
			break;
		stack->addresses[stack->count++] = sample->chain[i] - (i > 0);
	}
}

void unwind(const struct unwind_sample *sample, struct unwind_stack *stack)
{
	struct walk walk = { .sample = sample, .known = 1ULL << REGISTER_ZERO, .exact = true };
	const bool wide = is_wide(&walk);
	const struct arch *arch = arch_find(sample->machine, wide);

	stack->count = 0;
	stack->whole = false;
	stack->gap = 0;
	if (!arch) {
		copy_chain(&walk, stack);
		return;
	}
	walk.arch = arch;
	walk.address_mask = wide ? UINT64_MAX : UINT32_MAX;
	read_registers(&walk);
	if (knows(&walk, arch->pc) && knows(&walk, arch->sp)) {
		walk.pc = walk.registers[arch->pc];
		walk.stack_start = walk.registers[arch->sp];
		walk.chain_start = walk.registers[chain_register(arch)];
	} else if (sample->chain_length) {
		walk.pc = sample->chain[0] & walk.address_mask;
		walk.entry = first_caller(arch);
	} else {
		return;
	}
	walk_frames(&walk, stack);
	if (!stack->whole && walk.ran_out && sample->stack_size &&
	    (walk.stack_start + sample->stack_size) % 4096 == 0)
		stack->gap = walk.stack_start + sample->stack_size;
}
