/* A CPU whose events are being imported. */
#ifndef CONVERT_DRAFT_H
#define CONVERT_DRAFT_H

#include "cpu_files.h"
#include "input.h"

#define MAX_EXTRA_REGISTERS 4

struct draft_event {
	struct file_line place;
	const char *name;
	const char *description;
	const char *note;
	uint64_t code;
	uint64_t registers[MAX_EXTRA_REGISTERS]; /* x86: those that can hold config1. */
	uint32_t unit_mask;
	uint32_t extra;
	uint32_t period;	    /* The source's advice for sampling, or 0. */
	struct pmudb_traits traits; /* No counters means that the source names none. */
	bool is_fixed; /* x86: it has a fixed counter, whose number among them follows. */
	uint8_t fixed_counter;
};

struct draft {
	struct identity_lines identity;
	VECTOR(struct draft_event) events;
};

/* Add an event that has only these, which are checked and copied. */
struct draft_event *draft_add(struct draft *draft, struct file_line place, const char *name,
			      const char *description);

/* Add to the event's note: @sentence, then @detail, which is the source's text. */
void draft_note(struct draft_event *event, const char *sentence, const char *detail);

/* The counters that any event lists. */
uint64_t draft_listed_counters(const struct draft *draft);

/* One more than the highest of @counters. */
unsigned draft_counters_needed(uint64_t counters);

/* Keep events within the first @general counters; fail where one is left with none. */
void draft_limit_counters(struct draft *draft, unsigned general);

/* Returns how many events were written. Repeats are dropped; a name with two meanings fails. */
size_t draft_write(const struct draft *draft, const char *directory);

#endif
