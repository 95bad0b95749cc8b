/* One sample on its way from frame to frame. */
#ifndef UNWIND_WALK_H
#define UNWIND_WALK_H

#include <endian.h>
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

static inline void set(struct walk *walk, unsigned number, uint64_t value)
{
	walk->registers[number] = value & walk->address_mask;
	walk->known |= 1ULL << number;
}

static inline bool knows(const struct walk *walk, unsigned number)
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

static inline const struct unwind_mapping *find_mapping(struct walk *walk, uint64_t address)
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

static inline void enter_caller(struct walk *walk, uint64_t pc, bool linked)
{
	walk->known = 1ULL << REGISTER_ZERO;
	walk->pc = pc & walk->address_mask;
	walk->exact = false;
	walk->linked = linked;
}

static inline unsigned chain_register(const struct arch *arch)
{
	return arch->chain == CHAIN_BACK ? arch->sp : arch->kept[0];
}

/* POWER's chain has the link register second, whatever that holds. */
static inline size_t first_caller(const struct arch *arch)
{
	return arch->chain == CHAIN_BACK ? 2 : 1;
}

/* Go to the caller by @rule: in the copy of the stack, or in the kernel's chain. */
enum step step_by_copy(struct walk *walk, const struct rule *rule);
enum step step_by_chain(struct walk *walk, const struct rule *rule);

#endif
