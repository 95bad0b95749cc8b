/* A CPU whose events are being imported. */
#ifndef CONVERT_DRAFT_H
#define CONVERT_DRAFT_H

#include "cpu_files.h"
#include "input.h"

#define MAX_EXTRA_REGISTERS 4

/* The bulk of every draft. Clear it when they are written, for the next model to use. */
extern struct arena draft_memory;

struct draft_event {
	struct file_line place;
	const char *name;
	const char *description;
	const char *note;
	const char *fault; /* Why it cannot be imported, or NULL. */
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
	VECTOR(struct alias_line) aliases;
	VECTOR(struct metric_line) metrics;
	struct map names; /* Once it is settled: from each in lower case to its events. */
	size_t faulty_count;
};

/* Add an event that has only its place. */
struct draft_event *draft_add(struct draft *draft, struct file_line place);

/* These are checked and copied. */
void draft_name(struct draft_event *event, const char *name, const char *description);

/* Mark @event as one that cannot be imported. The first reason stays. */
__attribute__((format(printf, 2, 3))) void draft_fault(struct draft_event *event,
						       const char *format, ...);

/* Add to the event's note: @sentence, then @detail, which is the source's text. */
void draft_note(struct draft_event *event, const char *sentence, const char *detail);

/* The counters that any event lists. */
uint64_t draft_listed_counters(const struct draft *draft);

/* One more than the highest of @counters. */
unsigned draft_counters_needed(uint64_t counters);

/* Keep events within the first @general counters; to be left with none is a fault. */
void draft_limit_counters(struct draft *draft, unsigned general);

/* Fail if a PMU of @kind cannot have the draft's counters: no program would load such a CPU. */
void draft_require_kind(const struct draft *draft, const struct pmudb_kind_info *kind);

/* Remove the events that have a fault, each with a warning. */
void draft_drop_faulty(struct draft *draft);

/*
 * The same once all events are complete, but a fault ends the program unless @is_lenient. Repeats
 * go too; a name's second meaning is a fault.
 */
void draft_settle(struct draft *draft, bool is_lenient);

/* In a settled draft: the event called @name, in any case, or NULL. Events may move. */
const struct draft_event *draft_find(const struct draft *draft, const char *name);
const struct draft_event *draft_add_derived(struct draft *draft, const struct draft_event *event);

void draft_write(const struct draft *draft, const char *directory);

#endif
