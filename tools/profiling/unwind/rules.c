/* Which method gives the rule for an address, and the rules found so far. */
#include "file.h"

/* About 8 MB. Past that a file starts afresh, and soon has its busy addresses again. */
enum { MOST_RULES = 1 << 16 };

/* The code from a program's entry point to its last call: ld.so's on MIPS, and on x86. */
enum { LONGEST_ENTRY = 256, LONGEST_X86_ENTRY = 80 };

static void find_call(struct unwind_file *file, uint64_t address, struct rule *rule)
{
	const unsigned step = file->arch->has_mode_bit && address & 1 ? 2 : 4;

	if (file->arch->find_call) {
		file->arch->find_call(file, address, rule);
		return;
	}
	for (unsigned size = step; size <= 8 && !rule->after_call; size += step) {
		struct instruction instruction = { 0 };

		file->arch->decode(file, address - size, &instruction);
		rule->after_call = instruction.flow == FLOW_CALL && instruction.size == size;
	}
}

/* Start-up code is written in assembly, and often has no call-frame information. */
static bool find_entry(struct unwind_file *file, uint64_t address, struct rule *rule)
{
	struct rule at_entry = { 0 };
	uint64_t start;

	if (!file->entry ||
	    address - file->entry >= (file->arch->decode ? LONGEST_ENTRY : LONGEST_X86_ENTRY) ||
	    cfi_find(file, file->entry, &at_entry) ||
	    (file->arch->decode && file_function(file, address, &start) && start > file->entry))
		return false;
	rule->kind = RULE_ROOT;
	return true;
}

/* Some compilers' tables are right only at calls, so the instructions are believed first. */
static bool find_for_interrupted(struct unwind_file *file, uint64_t address, struct rule *rule)
{
	return trace_to_return(file, address, true, false, rule) || cfi_find(file, address, rule) ||
	       trace_from_start(file, address, true, rule) || find_entry(file, address, rule) ||
	       trace_to_return(file, address, true, true, rule);
}

static bool find_for_return(struct unwind_file *file, uint64_t address, struct rule *rule)
{
	return cfi_find(file, address - 1, rule) ||
	       (!(file->is_go && file->arch->chain) &&
		(trace_to_return(file, address, false, false, rule) ||
		 trace_from_start(file, address, false, rule) || find_entry(file, address, rule)));
}

static void choose_method(struct unwind_file *file, uint64_t address, bool exact, struct rule *rule)
{
	const struct arch *arch = file->arch;

	if (!arch->decode) {
		if (!cfi_find(file, address - !exact, rule) && !find_entry(file, address, rule))
			arch->read_code(file, address, exact, rule);
	} else if (!exact) {
		if (!find_for_return(file, address, rule) && arch->chain)
			rule->kind = RULE_FRAME_POINTER;
	} else {
		const bool found = find_for_interrupted(file, address, rule);

		if (found && arch->refine)
			arch->refine(file, address, rule);

		/* Go saves the frame pointer below the stack pointer, where the copy lacks it. */
		if (file->is_go && arch->chain &&
		    (!found || !value_is(rule->kept[0], arch->kept[0])))
			rule->kind = RULE_FRAME_POINTER;
	}
}

static bool is_chained(const struct arch *arch, const struct rule *rule)
{
	struct value next = rule->kept[0];

	if (rule->kind != RULE_VALUES)
		return rule->kind == RULE_FRAME_POINTER;
	if (arch->chain == CHAIN_BACK)
		return rule->pc.loads && !value_is(rule->sp, arch->sp);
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
	if (!exact)
		find_call(file, address, rule);
	file->arch->recognise(file, address, exact, rule);
	if (!rule->kind && (exact || rule->after_call || file->is_go))
		choose_method(file, address, exact, rule);
	rule->chained = is_chained(file->arch, rule);
}

const struct rule *rules_find(struct unwind_file *file, uint64_t offset, bool exact)
{
	const uint64_t key = offset << 1 | exact;
	struct rule *rule = map_find(&file->rules, &key, sizeof(key));
	uint64_t address;

	if (rule)
		return rule;
	if (file->rules.values.count == MOST_RULES) {
		arena_clear(&file->rule_memory);
		file->rules = (struct map){ 0 };
	}
	rule = map_obtain(&file->rule_memory, &file->rules, &key, sizeof(key), sizeof(*rule), NULL);

	/* A call that never returns can be the last instruction of its segment. */
	if (file_address(file, offset - !exact, &address))
		make_rule(file, address + !exact, exact, rule);
	return rule;
}
