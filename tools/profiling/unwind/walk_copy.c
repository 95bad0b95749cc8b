/* Steps through the copy of the stack, one for each kind of rule. */
#include "walk.h"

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

/* x86's tables go on naming a register's slot after it has been restored, outside the frame. */
static bool was_restored(const struct walk *walk, const struct value *value, uint64_t caller_sp)
{
	if (!walk->exact || walk->arch->decode || value->loads != 1 || !knows(walk, value->base))
		return false;

	const uint64_t slot = walk->registers[value->base] + (uint64_t)value->offsets[0];

	return slot < walk->registers[walk->arch->sp] || slot >= caller_sp;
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

		found[i] = evaluate(walk,
				    was_restored(walk, &rule->kept[i], sp) ? &same : &rule->kept[i],
				    &kept[i]);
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

enum step step_by_copy(struct walk *walk, const struct rule *rule)
{
	switch (rule->kind) {
	case RULE_VALUES:
		return step_by_values(walk, rule);
	case RULE_SIGNAL:
		return step_over_signal(walk, rule);
	case RULE_FRAME_POINTER:
		return step_by_frame_pointer(walk, rule->reach);
	default:
		return STEP_FAILED;
	}
}
