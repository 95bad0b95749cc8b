/* Linux's generic events among a model's own. */
#include <string.h>

#include "perf.h"

/*
 * Where Linux's driver programs this very config for the name, on every model that has the event.
 * Arm's branches and AMD's caches have changed between versions of Linux, and POWER's files tie
 * each code to one counter, so those are missing.
 */
static const struct generic_event {
	const char *generic;
	const char *own;
	uint16_t config;
} generic_events[] = {
	{ "cycles", "CPU_CLK_UNHALTED.THREAD", 0x3c },
	{ "cycles", "CPU_CLK_UNHALTED.CORE", 0x3c },
	{ "cycles", "ls_not_halted_cyc", 0x76 },
	{ "cycles", "CPU_CYCLES", 0x11 },
	{ "instructions", "INST_RETIRED.ANY", 0xc0 },
	{ "instructions", "ex_ret_instr", 0xc0 },
	{ "instructions", "INST_RETIRED", 0x8 },
	{ "branch-instructions", "BR_INST_RETIRED.ALL_BRANCHES", 0xc4 },
	{ "branch-instructions", "ex_ret_brn", 0xc2 },
	{ "branch-misses", "BR_MISP_RETIRED.ALL_BRANCHES", 0xc5 },
	{ "branch-misses", "ex_ret_brn_misp", 0xc3 },
	{ "cache-references", "LONGEST_LAT_CACHE.REFERENCE", 0x4f2e },
	{ "cache-misses", "LONGEST_LAT_CACHE.MISS", 0x412e },
	{ "ref-cycles", "CPU_CLK_UNHALTED.REF_TSC", 0x300 },
	{ "stalled-cycles-frontend", "STALL_FRONTEND", 0x23 },
	{ "stalled-cycles-backend", "STALL_BACKEND", 0x24 },
};

const struct draft_event *perf_generic_find(const struct draft *draft, const char *name)
{
	for (const struct generic_event *row = generic_events;
	     row < generic_events + LENGTH(generic_events); row++) {
		const struct draft_event *event =
			strcmp(row->generic, name) == 0 ? draft_find(draft, row->own) : NULL;

		if (event && event->code == (row->config & 0xffU) &&
		    event->unit_mask == row->config >> 8 && !event->extra)
			return event;
	}
	return NULL;
}

/* An event that has the name already keeps it. */
static void add_alias(struct draft *draft, const char *name, const char *generic)
{
	const struct draft_event *event = perf_generic_find(draft, generic);
	char *folded = kept_copy(name);

	for (char *dash = folded; (dash = strchr(dash, '-'));)
		*dash = '_';
	if (event && !draft_find(draft, name) && !draft_find(draft, folded))
		*VECTOR_ADD(KEPT, draft->aliases) =
			(struct alias_line){ name, event->name, event->code };
}

void perf_generic_add_aliases(struct draft *draft)
{
	for (size_t i = 0; i < LENGTH(generic_events); i++)
		if (!i || strcmp(generic_events[i].generic, generic_events[i - 1].generic) != 0)
			add_alias(draft, generic_events[i].generic, generic_events[i].generic);
	add_alias(draft, "cpu-cycles", "cycles");
	add_alias(draft, "branches", "branch-instructions");
}
