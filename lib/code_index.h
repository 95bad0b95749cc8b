/*
 * The index of codes, which the packer builds and the library searches.
 *
 * It follows a CPU's name slots: where each bucket starts, where the last ends, then the entries. A
 * row has an entry for each of its codes, and a bucket's entries are in the order of their rows.
 */
#ifndef LIB_CODE_INDEX_H
#define LIB_CODE_INDEX_H

#include "rows.h"

/* Firmware whose tables have no index can leave out the code that reads one. */
#ifdef PMUDB_NO_INDEX
#define READS_INDEX false
#else
#define READS_INDEX true
#endif

/* Above its row, an entry says how many of the next entries decode just as it does. */
#define ENTRY_ROW_BITS	   26
#define ENTRY_ROW(entry)   ((entry) & ((1U << ENTRY_ROW_BITS) - 1))
#define ENTRY_TWINS(entry) ((entry) >> ENTRY_ROW_BITS)

/* These move a POWER6 code to another counter, where it is still the same event. */
#define COUNTER_BITS 0x700000U

static inline uint32_t code_bucket_count(const struct pmudb_cpu *cpu)
{
	return cpu->slot_mask / 4 + 1;
}

static inline uint32_t code_bucket(const struct pmudb_cpu *cpu, uint64_t code)
{
	uint32_t hash = (((uint32_t)code & ~COUNTER_BITS) + (uint32_t)(code >> 32) * 0x85ebca6bU) *
			0x9e3779b1U;

	return (hash ^ hash >> 16) & (code_bucket_count(cpu) - 1);
}

/* The rows that may have a code: places from @next up to @end. */
struct candidates {
	const uint32_t *entries; /* NULL where each place is a row. */
	uint32_t next;
	uint32_t end;
};

static inline struct candidates every_row(const struct pmudb_cpu *cpu)
{
	return (struct candidates){ NULL, 0, cpu->event_count + cpu->member_count };
}

static inline struct candidates rows_with_code(const struct pmudb_cpu *cpu, uint64_t code)
{
	if (!READS_INDEX || !cpu->has_code_index)
		return every_row(cpu);

	const uint32_t *starts =
		PMUDB_ARRAY(cpu, uint32_t, slots) + cpu->first_slot + cpu->slot_mask + 1;
	uint32_t bucket = code_bucket(cpu, code);

	return (struct candidates){ starts + code_bucket_count(cpu) + 1, starts[bucket],
				    starts[bucket + 1] };
}

static inline uint32_t entry_at(const struct candidates *rows, uint32_t place)
{
	return READS_INDEX && rows->entries ? rows->entries[place] : place;
}

#endif
