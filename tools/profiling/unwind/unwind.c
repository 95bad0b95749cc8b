/* The walk from frame to frame, through the copy of the stack and then the kernel's chain. */
#include <endian.h>
#include <linux/perf_event.h>
#include <string.h>

#include "file.h"
#include "length.h"
#include "request.h"

enum step { STEP_FAILED, STEP_TAKEN, STEP_AT_ROOT };

struct walk {
	const struct unwind_sample *sample;
	const struct arch *arch;
	uint64_t address_mask;
	uint64_t stack_start;
	bool ran_out;	      /* Something was missed that a full copy would have had. */
	uint64_t chain_start; /* What the kernel began its chain with. */

	uint64_t registers[REGISTER_LIMIT];
	uint64_t known; /* A bit for each register. */
	uint64_t pc;
	bool exact;   /* The frame was interrupted, and has not made a call. */
	bool linked;  /* It was reached by a frame pointer. */
	size_t entry; /* Once only the chain is left: the index of the next caller in it. */

	struct unwind_mapping mappings[4];
	size_t mappings_found;
	struct unwind_file *file;
};

static void set(struct walk *walk, unsigned number, uint64_t value)
{
	walk->registers[number] = value & walk->address_mask;
	walk->known |= 1ULL << number;
}

static bool knows(const struct walk *walk, unsigned number)
{
	return walk->known >> number & 1;
}

static inline bool read_stack(struct walk *walk, uint64_t address, unsigned size, uint64_t *value)
{
	const struct unwind_sample *sample = walk->sample;
	const uint64_t offset = (address & walk->address_mask) - walk->stack_start;
	uint32_t half;

	if (offset >= sample->stack_size || sample->stack_size - offset < size) {
		walk->ran_out |= offset < UNWIND_STACK_SIZE;
		return false;
	}
	if (size == 8) {
		memcpy(value, sample->stack + offset, 8);
		*value = sample->big_endian ? be64toh(*value) : le64toh(*value);
	} else {
		memcpy(&half, sample->stack + offset, 4);
		*value = sample->big_endian ? be32toh(half) : le32toh(half);
	}
	return true;
}

static inline bool evaluate(struct walk *walk, const struct value *value, uint64_t *result)
{
	if (!knows(walk, value->base))
		return false;
	*result = walk->registers[value->base] + (uint64_t)value->offsets[0];
	for (unsigned i = 1; i <= value->loads; i++) {
		if (!read_stack(walk, *result, walk->arch->word, result))
			return false;
		*result += (uint64_t)value->offsets[i];
	}
	return true;
}

static const struct unwind_mapping *find_mapping(struct walk *walk, uint64_t address)
{
	struct unwind_mapping found = { 0 };

	for (size_t i = 0; i < LENGTH(walk->mappings); i++)
		if (address >= walk->mappings[i].start && address < walk->mappings[i].end)
			return &walk->mappings[i];
	if (!walk->sample->find(walk->sample->process, address, &found))
		return NULL;

	struct unwind_mapping *slot =
		&walk->mappings[walk->mappings_found++ % LENGTH(walk->mappings)];

	*slot = found;
	return slot;
}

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

static void enter_caller(struct walk *walk, uint64_t pc, bool linked)
{
	walk->known = 1ULL << REGISTER_ZERO;
	walk->pc = pc & walk->address_mask;
	walk->exact = false;
	walk->linked = linked;
}

/* Tables go on naming a register's slot after it has been popped, and lies below the copy. */
static bool was_popped(const struct walk *walk, const struct value *value)
{
	return walk->exact && !walk->arch->decode && value->loads == 1 &&
	       knows(walk, value->base) &&
	       walk->registers[value->base] + (uint64_t)value->offsets[0] <
		       walk->registers[walk->arch->sp];
}

static enum step step_by_values(struct walk *walk, const struct rule *rule)
{
	const struct arch *arch = walk->arch;
	uint64_t kept[MOST_KEPT];
	bool found[MOST_KEPT];
	uint64_t sp;
	uint64_t pc;

	/* A step by frame pointer may have lost the stack pointer. */
	if (!knows(walk, arch->sp) && rule->chained && rule->kept[0].base == arch->sp &&
	    knows(walk, arch->kept[0]))
		set(walk, arch->sp,
		    walk->registers[arch->kept[0]] - (uint64_t)rule->kept[0].offsets[0]);
	if (!evaluate(walk, &rule->sp, &sp) || !evaluate(walk, &rule->pc, &pc) ||
	    (knows(walk, arch->sp) &&
	     sp < walk->registers[arch->sp] + (rule->pc.loads && !walk->exact)))
		return STEP_FAILED;
	for (size_t i = 0; i < arch->kept_count; i++) {
		const struct value same = value_of(arch->kept[i]);

		found[i] = evaluate(walk, &rule->kept[i], &kept[i]) ||
			   (was_popped(walk, &rule->kept[i]) && evaluate(walk, &same, &kept[i]));
	}
	enter_caller(walk, pc, false);
	set(walk, arch->sp, sp);
	for (size_t i = 0; i < arch->kept_count; i++)
		if (found[i])
			set(walk, arch->kept[i], kept[i]);
	return STEP_TAKEN;
}

static enum step step_over_signal(struct walk *walk, const struct rule *rule)
{
	const struct arch *arch = walk->arch;
	uint64_t context;
	uint64_t value;

	if (!evaluate(walk, &rule->sp, &context))
		return STEP_FAILED;
	enter_caller(walk, 0, false);
	for (unsigned i = 0; i < REGISTER_COUNT; i++) {
		const int offset = arch->context_offset(i);

		if (offset >= 0 &&
		    read_stack(walk, context + (unsigned)offset, arch->context_word, &value))
			set(walk, i, value);
	}
	walk->pc = walk->registers[arch->pc];
	walk->exact = true;
	return knows(walk, arch->pc) ? STEP_TAKEN : STEP_FAILED;
}

static enum step step_by_back_chain(struct walk *walk)
{
	const struct arch *arch = walk->arch;
	const uint64_t sp = walk->registers[arch->sp];
	uint64_t next;
	uint64_t pc;

	if (!knows(walk, arch->sp) || !read_stack(walk, sp, arch->word, &next))
		return STEP_FAILED;
	if (!next)
		return STEP_AT_ROOT;
	if (next <= sp || !read_stack(walk, next + back_chain_slot(arch), arch->word, &pc))
		return STEP_FAILED;

	/* The entry point's frame has no return address, and ends the chain. */
	if (!pc)
		return read_stack(walk, next, arch->word, &next) && !next ? STEP_AT_ROOT
									  : STEP_FAILED;
	enter_caller(walk, pc, true);
	set(walk, arch->sp, next);
	return STEP_TAKEN;
}

/* Whether @pc follows a call to within @reach bytes before the walk's address. */
static bool calls_here(struct walk *walk, uint64_t pc, unsigned reach)
{
	const struct unwind_mapping *mapping = find_mapping(walk, pc - 1);
	uint64_t address;
	int32_t distance;

	if (!mapping || !mapping->file)
		return mapping && reach == ANY_REACH;
	return mapping->file->arch == walk->arch &&
	       file_address(mapping->file, pc - mapping->start + mapping->offset, &address) &&
	       walk->arch->follows_call(mapping->file, address, &distance) &&
	       (reach == ANY_REACH || (distance && walk->pc - (pc + (uint64_t)distance) < reach));
}

/* A function that has no frame yet has its return address on top, after a call to its start. */
static bool step_without_frame(struct walk *walk, unsigned reach)
{
	const struct arch *arch = walk->arch;
	const uint64_t sp = walk->registers[arch->sp];
	const uint64_t frame = walk->registers[arch->kept[0]];
	uint64_t pc;

	if (!read_stack(walk, sp, arch->word, &pc) || !calls_here(walk, pc, reach))
		return false;
	enter_caller(walk, pc, false);
	set(walk, arch->sp, sp + arch->word);
	set(walk, arch->kept[0], frame);
	return true;
}

static enum step step_by_frame_pointer(struct walk *walk, unsigned reach)
{
	const struct arch *arch = walk->arch;
	const uint64_t frame = walk->registers[arch->kept[0]];
	uint64_t next;
	uint64_t pc;

	if (arch->chain == CHAIN_BACK)
		return step_by_back_chain(walk);
	if (!arch->chain || !knows(walk, arch->kept[0]))
		return STEP_FAILED;
	if (reach && step_without_frame(walk, reach))
		return STEP_TAKEN;
	if (!frame)
		return walk->linked ? STEP_AT_ROOT : STEP_FAILED;
	if ((knows(walk, arch->sp) && frame < walk->registers[arch->sp]) ||
	    !read_stack(walk, frame, arch->word, &next) || next == frame ||
	    !read_stack(walk, frame + arch->word, arch->word, &pc))
		return STEP_FAILED;
	enter_caller(walk, pc, true);
	set(walk, arch->kept[0], next);
	if (arch->chain == CHAIN_AT_TOP)
		set(walk, arch->sp, frame + 2ULL * arch->word);
	return STEP_TAKEN;
}

static unsigned chain_register(const struct arch *arch)
{
	return arch->chain == CHAIN_BACK ? arch->sp : arch->kept[0];
}

/* POWER's chain has the link register second, whatever that holds. */
static size_t first_caller(const struct arch *arch)
{
	return arch->chain == CHAIN_BACK ? 2 : 1;
}

/* The kernel's chain is of use only if it went through this very frame. */
static bool join_chain(struct walk *walk)
{
	const struct arch *arch = walk->arch;
	uint64_t frame = walk->chain_start;

	if (!arch->chain || !knows(walk, chain_register(arch)))
		return false;
	for (size_t i = first_caller(arch); i < walk->sample->chain_length; i++) {
		if (frame == walk->registers[chain_register(arch)]) {
			walk->entry = i;
			return true;
		}
		if (!read_stack(walk, frame, arch->word, &frame))
			break;
	}
	return false;
}

static enum step step_by_chain(struct walk *walk, const struct rule *rule)
{
	const struct arch *arch = walk->arch;
	const struct unwind_sample *sample = walk->sample;

	if (!walk->entry && !(rule->chained && join_chain(walk)))
		return STEP_FAILED;
	if (arch->chain == CHAIN_BACK && walk->exact && rule->kind == RULE_VALUES &&
	    value_is(rule->pc, arch->link) && sample->chain_length > 1) {
		walk->entry += !value_is(rule->sp, arch->sp);
		enter_caller(walk, sample->chain[1], true);
		return STEP_TAKEN;
	}
	if (!rule->chained || walk->entry >= sample->chain_length)
		return STEP_FAILED;
	enter_caller(walk, sample->chain[walk->entry++], true);
	return !walk->pc && arch->chain == CHAIN_BACK && walk->entry == sample->chain_length
		       ? STEP_AT_ROOT
		       : STEP_TAKEN;
}

static enum step take_step(struct walk *walk, const struct rule *rule)
{
	enum step step = STEP_FAILED;

	if (rule->kind == RULE_ROOT)
		return STEP_AT_ROOT;
	if (walk->entry)
		return step_by_chain(walk, rule);
	if (rule->kind == RULE_VALUES)
		step = step_by_values(walk, rule);
	else if (rule->kind == RULE_SIGNAL)
		step = step_over_signal(walk, rule);
	else if (rule->kind == RULE_FRAME_POINTER)
		step = step_by_frame_pointer(walk, rule->reach);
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
		return gelf_getclass(mapping->file->elf) == ELFCLASS64;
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
