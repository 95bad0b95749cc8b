/* Which method gives the rule for an address, and the rules found so far. */
#include "distinct_hash.h"
#include "file.h"

/* About 8 MB. Past that a file starts afresh, and soon has its busy addresses again. */
enum { MOST_ADDRESSES = 1 << 18, MOST_RULES = 1 << 14 };

/* The code from a program's entry point to its last call: ld.so's on MIPS, and on x86. */
enum { LONGEST_ENTRY = 256, LONGEST_X86_ENTRY = 80 };

static bool follows_call(struct unwind_file *file, uint64_t address)
{
	const unsigned step = file->arch->has_mode_bit && address & 1 ? 2 : 4;
	int32_t distance;

	if (file->arch->follows_call)
		return file->arch->follows_call(file, address, &distance);
	for (unsigned size = step; size <= 8; size += step) {
		struct instruction instruction = { 0 };

		file->arch->decode(file, address - size, &instruction);
		if (instruction.flow == FLOW_CALL && instruction.size == size)
			return true;
	}
	return false;
}

/* Start-up code is written in assembly, and often has no call-frame information. */
static bool find_entry(struct unwind_file *file, uint64_t address, struct rule *rule)
{
	struct rule at_entry = { 0 };
	uint64_t start;

	if (!file->entry ||
	    address - file->entry >= (file->arch->decode ? LONGEST_ENTRY : LONGEST_X86_ENTRY) ||
	    cfi_find(file, file->entry, &at_entry) ||
	    (file->arch->decode && file_function(file, address - 1, &start) && start > file->entry))
		return false;
	rule->kind = RULE_ROOT;
	return true;
}

/* Some compilers' tables are right only at calls, so the instructions are believed first. */
static bool find_for_interrupted(struct unwind_file *file, uint64_t address, struct rule *rule)
{
	return trace_to_return(file, address, true, false, rule) || cfi_find(file, address, rule) ||
	       trace_to_return(file, address, true, true, rule) ||
	       trace_from_start(file, address, true, rule) || find_entry(file, address, rule);
}

static bool find_for_return(struct unwind_file *file, uint64_t address, struct rule *rule)
{
	return cfi_find(file, address - 1, rule) ||
	       (!(file->is_go && file->arch->chain) &&
		(trace_to_return(file, address, false, false, rule) ||
		 trace_from_start(file, address, false, rule) || find_entry(file, address, rule)));
}

/* x86's tables are exact, and asking them first spares reading the code at most addresses. */
static void find_without_decoding(struct unwind_file *file, uint64_t address, bool exact,
				  struct rule *rule)
{
	const bool can_be_here = exact || rule->after_call || file->is_go;

	if (can_be_here && cfi_find(file, address - !exact, rule))
		return;
	file->arch->recognise(file, address, exact, rule);
	if (can_be_here && !rule->kind && !find_entry(file, address, rule))
		file->arch->read_code(file, address, exact, rule);
}

static void find_with_decoding(struct unwind_file *file, uint64_t address, bool exact,
			       struct rule *rule)
{
	const struct arch *arch = file->arch;

	arch->recognise(file, address, exact, rule);

	/* A chain from the kernel does not show that the back chain ended. */
	if (rule->kind == RULE_FRAME_POINTER)
		find_entry(file, address, rule);
	if (rule->kind)
		return;
	if (!exact) {
		if ((rule->after_call || file->is_go) && !find_for_return(file, address, rule) &&
		    arch->chain)
			rule->kind = RULE_FRAME_POINTER;

		/* On MIPS the frame pointer is lost in system calls; see mips.c. */
		if (!arch->chain)
			trace_spare_frame_pointer(file, address, rule);
		return;
	}

	const bool found = find_for_interrupted(file, address, rule);

	if (found && arch->refine)
		arch->refine(file, address, rule);

	/* Go saves the frame pointer below the stack pointer, where the copy lacks it. */
	if (file->is_go && arch->chain && (!found || !value_is(rule->kept[0], arch->kept[0])))
		rule->kind = RULE_FRAME_POINTER;
}

static bool is_chained(const struct arch *arch, const struct rule *rule)
{
	struct value next = rule->kept[0];

	if (rule->kind != RULE_VALUES)
		return rule->kind == RULE_FRAME_POINTER;
	if (arch->chain == CHAIN_BACK)
		return !value_is(rule->sp, arch->sp) &&
		       value_equals(rule->pc, back_chain_link(arch, rule->sp));
	if (!rule->chained || !arch->chain || next.loads != 1 || next.offsets[0] > INT32_MAX - 8 ||
	    (arch->chain == CHAIN_AT_TOP && !value_equals(next, value_saved(arch->kept[0], 0))))
		return false;
	next.offsets[0] += arch->word;
	return value_equals(next, rule->pc);
}

static void make_rule(struct unwind_file *file, uint64_t address, bool exact, struct rule *rule)
{
	/* Tracing clears this where it sees that the frame pointer is still to be set. */
	rule->chained = true;
	rule->after_call = !exact && follows_call(file, address);
	if (file->arch->decode)
		find_with_decoding(file, address, exact, rule);
	else
		find_without_decoding(file, address, exact, rule);
	rule->chained = is_chained(file->arch, rule);
}

/* Most addresses share a few rules, which so stay in the processor's cache. */
static uint32_t keep_rule(struct rules *rules, const struct rule *rule)
{
	bool added;
	uint32_t *number = map_obtain(&rules->memory, &rules->distinct, rule, sizeof(*rule),
				      sizeof(*number), &added);

	if (added) {
		*number = (uint32_t)rules->list.count;
		*VECTOR_ADD(&rules->memory, rules->list) = *rule;
	}
	return *number;
}

const struct rule *rules_find(struct unwind_file *file, uint64_t offset, bool exact)
{
	static const struct rule too_far = { RULE_NONE, .after_call = true };
	struct rules *rules = &file->rules;
	const uint32_t hash = distinct_hash((uint32_t)offset << 1 | exact);
	uint32_t number = index_get(&rules->by_offset, hash, hashes_suffice, NULL);
	struct rule rule = { 0 };
	uint64_t address;

	if (offset > INT32_MAX)
		return &too_far;
	if (number != NO_ROW)
		return &rules->list.items[number];
	if (rules->by_offset.count == MOST_ADDRESSES || rules->list.count == MOST_RULES) {
		arena_clear(&rules->memory);
		*rules = (struct rules){ 0 };
	}

	/* A call that never returns can be the last instruction of its segment. */
	if (file_address(file, offset - !exact, &address))
		make_rule(file, address + !exact, exact, &rule);
	number = keep_rule(rules, &rule);
	*index_put(&rules->by_offset, &rules->memory, hash, hashes_suffice, NULL) = number;
	return &rules->list.items[number];
}
