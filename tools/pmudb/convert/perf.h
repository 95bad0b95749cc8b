/* From the entries of perf's JSON to drafts. */
#ifndef CONVERT_PERF_H
#define CONVERT_PERF_H

#include "draft.h"
#include "json_entries.h"

#define X86_HIGHEST_CODE  0xfff
#define X86_HIGHEST_UMASK 0xffff
#define X86_SLOTS	  "TOPDOWN.SLOTS"
#define S390_UNIT	  "CPU-M-CF"
#define S390_DEVICE	  "cpum_cf"

/* The keys of an entry that we read. */
enum perf_key {
	KEY_NAME,
	KEY_STANDARD,
	KEY_BRIEF,
	KEY_PUBLIC,
	KEY_PERIOD,
	KEY_ERRATA,
	KEY_DEPRECATED,
	KEY_UNIT,
	KEY_FORMULA,
	/* Those from here on say what to count. */
	KEY_CODE,
	KEY_CONFIG,
	KEY_COUNTER,
	KEY_COMPAT,
	/* Only x86 has those from here on. */
	KEY_UMASK,
	KEY_UMASK_EXT,
	KEY_EXT_SEL,
	KEY_CMASK,
	KEY_INVERT,
	KEY_EDGE,
	KEY_ANY,
	KEY_EQUAL,
	KEY_MSR_INDEX,
	KEY_MSR_VALUE,
	KEY_PEBS,
	KEY_ALONE,
	KEY_COUNT
};

struct perf_entry {
	json_object *object;
	json_object *standard;	       /* What its ArchStdEvent names, or NULL. */
	const char *values[KEY_COUNT]; /* NULL for a key that is absent or empty in both. */
	bool is_odd;		       /* A key is unknown, or has a value of another type. */
	struct draft_event *event;     /* Once it is added. It takes the faults. */
};

extern const char *const perf_keys[];

/* Take the values of @object for the keys that have none yet. */
void perf_keys_take(struct perf_entry *entry, json_object *object);

/* Give @event a fault or a warning for each odd key of @object. */
void perf_keys_judge(struct draft_event *event, json_object *object);

/* Add a core event to @draft. */
void perf_entry_add(struct draft *draft, struct perf_entry *entry, struct file_line place);

/* The number under @key, or item @index of its list, or the last if that is short; 0 if absent. */
uint64_t perf_entry_item(const struct perf_entry *entry, enum perf_key key, size_t index,
			 uint64_t highest);

/* The same where a list is a mistake. */
uint64_t perf_entry_number(const struct perf_entry *entry, enum perf_key key, uint64_t highest);

/* Take the x86 keys of @entry, and its counter if that is a fixed one. */
void perf_x86_read(const struct perf_entry *entry);

/* Whether @event has anything that only x86 can encode. */
bool perf_x86_is_needed(const struct draft_event *event);

/* @counters is the user's count of general-purpose ones, or 0. */
void perf_x86_finish(struct draft *draft, unsigned counters);

/* The same for any architecture; it also settles @draft. */
void perf_arch_finish(struct draft *draft, const char *arch, unsigned counters);

bool perf_is_x86(const struct draft *draft);

/* The model's own event for cycles, or NULL. */
const struct draft_event *perf_cycles(const struct draft *draft);

/* In a settled draft: the event that Linux counts for a generic @name such as "cycles", or NULL. */
const struct draft_event *perf_generic_find(const struct draft *draft, const char *name);
void perf_generic_add_aliases(struct draft *draft);

/* perf's name for the architecture that is called @name here or there; NULL if it has no rules. */
const char *perf_arch_name(const char *name);

/* The architecture that the events themselves show. */
const char *perf_arch_guess(const struct draft *draft);

#endif
