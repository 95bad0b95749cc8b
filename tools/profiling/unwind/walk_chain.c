/* Steps along the kernel's chain of frame pointers, where the copy has ended or there is none. */
#include "walk.h"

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

enum step step_by_chain(struct walk *walk, const struct rule *rule)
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
