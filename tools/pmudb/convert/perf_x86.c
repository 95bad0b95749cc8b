/* What Intel's and AMD's entries mean to Linux. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "perf.h"

#define FIXED_COUNTERS	  16
#define FIRST_FIXED_INDEX 32 /* Some files number the fixed counters as the kernel does. */
#define INSTRUCTIONS	  0xc0
#define CYCLES		  0x3c
#define OFFCORE		  0xb7
#define MSR_OFFCORE_1	  0x1a7
#define MUST_BE_PRECISE	  2
#define INTEL_COUNTERS	  4
#define AMD_COUNTERS	  6
#define AMD_FLOPS	  0x003
#define EVEN_COUNTERS	  0x5555555555555555U

/* By name, because the files of some models count the fixed counters from 1, and others from 0. */
static const struct fixed_event {
	const char *name;
	uint8_t counter;
	uint8_t code; /* 0 where Linux takes the counter's number plus one as a unit mask. */
} fixed_events[] = {
	{ "INST_RETIRED.ANY", 0, INSTRUCTIONS },  { "INST_RETIRED.PREC_DIST", 0, 0 },
	{ "CPU_CLK_UNHALTED.THREAD", 1, CYCLES }, { "CPU_CLK_UNHALTED.THREAD_ANY", 1, CYCLES },
	{ "CPU_CLK_UNHALTED.CORE", 1, CYCLES },	  { "CPU_CLK_UNHALTED.REF", 2, 0 },
	{ "CPU_CLK_UNHALTED.REF_TSC", 2, 0 },	  { X86_SLOTS, 3, 0 },
};

static const struct fixed_event *find_fixed(const char *name)
{
	for (size_t i = 0; i < LENGTH(fixed_events); i++)
		if (strcasecmp(fixed_events[i].name, name) == 0)
			return &fixed_events[i];
	return NULL;
}

/* Whether @text names a fixed counter, and which. */
static bool parse_fixed(const char *text, uint64_t *number)
{
	static const char prefix[] = "Fixed counter";
	bool named = strncasecmp(text, prefix, strlen(prefix)) == 0;

	text += named ? strlen(prefix) : 0;
	if (!input_number(text_of(text), 10, number))
		return false;
	*number -= named ? 0 : FIRST_FIXED_INDEX;
	return *number < FIXED_COUNTERS;
}

static void read_fixed(struct draft_event *event, const char *counter)
{
	uint64_t number = 0;

	if (counter ? !parse_fixed(counter, &number) : event->code || !find_fixed(event->name))
		return;

	const struct fixed_event *known = find_fixed(event->name);
	uint8_t code = 0;

	if (known) {
		number = known->counter;
		code = known->code;
	} else if (!event->code && event->unit_mask - 1 < FIXED_COUNTERS) {
		number = event->unit_mask - 1;
		code = number == 0 ? INSTRUCTIONS : number == 1 ? CYCLES : 0;
	} else if (!event->code) {
		draft_fault(event, "it has neither an EventCode nor the UMask of a fixed counter");
	}
	event->is_fixed = true;
	event->fixed_counter = (uint8_t)number;
	if (known || !event->code) {
		event->code = code;
		event->unit_mask = code ? 0 : (uint32_t)number + 1;
	}
}

/* Which register of its set @number is, or -1 if perf's config1 cannot reach it. */
static int position_of(uint64_t number)
{
	static const struct {
		uint16_t first;
		uint8_t count;
	} sets[] = {
		{ 0x1a6, 2 }, /* Off-core response. */
		{ 0x3e0, 4 }, /* Off-module response. */
		{ 0x3f6, 1 }, /* Load latency. */
		{ 0x3f7, 1 }, /* Front end. */
	};

	for (size_t i = 0; i < LENGTH(sets); i++)
		if (number - sets[i].first < sets[i].count)
			return (int)(number - sets[i].first);
	return -1;
}

static void read_extra_registers(struct draft_event *event, const struct perf_entry *entry)
{
	uint64_t first = perf_entry_item(entry, KEY_MSR_INDEX, 0, UINT32_MAX);
	int position = position_of(first);
	size_t count = 0;

	event->traits.config1 = perf_entry_number(entry, KEY_MSR_VALUE, UINT64_MAX);
	if (!event->traits.config1 && strcasecmp(event->name, "OFFCORE_RESPONSE") == 0)
		draft_note(event,
			   "It selects no request or response; use one of the events that do", "");
	if (!first && !event->traits.config1)
		return;
	while (position >= 0 && position_of(first + count) == position + (int)count &&
	       perf_entry_item(entry, KEY_MSR_INDEX, count, UINT32_MAX) == first + count) {
		event->registers[count] = first + count;
		count++;
	}
	event->traits.msr_count = (uint8_t)count;
	if (!count ||
	    perf_entry_item(entry, KEY_MSR_INDEX, SIZE_MAX, UINT32_MAX) != first + count - 1)
		draft_fault(event,
			    "its MSRIndex is missing, or no register that perf is known to set");
	if (position <= 0)
		return;

	/* Linux picks the register by the event, so a later one needs its own code or unit mask. */
	event->code = perf_entry_item(entry, KEY_CODE, (size_t)position, UINT64_MAX);
	event->unit_mask = event->code == OFFCORE && first == MSR_OFFCORE_1
				   ? 2
				   : (uint32_t)perf_entry_item(entry, KEY_UMASK, (size_t)position,
							       X86_HIGHEST_UMASK);
}

void perf_x86_read(const struct perf_entry *entry)
{
	struct draft_event *event = entry->event;

	if (perf_entry_number(entry, KEY_EQUAL, 1))
		draft_fault(event, "pmudb cannot encode the key Equal");
	event->unit_mask = (uint32_t)perf_entry_item(entry, KEY_UMASK, 0, X86_HIGHEST_UMASK);
	event->code |= perf_entry_number(entry, KEY_EXT_SEL, 0xf) << 8;
	event->extra = (uint32_t)(perf_entry_number(entry, KEY_CMASK, 0xff) << X86_CMASK_SHIFT |
				  perf_entry_number(entry, KEY_INVERT, 1) * X86_INVERT |
				  perf_entry_number(entry, KEY_EDGE, 1) * X86_EDGE |
				  perf_entry_number(entry, KEY_ANY, 1) * X86_ANY);
	if (perf_entry_number(entry, KEY_PEBS, MUST_BE_PRECISE) == MUST_BE_PRECISE) {
		event->extra |= X86_PEBS;
		draft_note(event,
			   "It is meant for precise (PEBS) sampling; a plain count may mislead",
			   "");
	}
	if (event->extra & X86_ANY)
		event->traits.flags |= PMUDB_EVENT_CORE_WIDE;
	if (perf_entry_number(entry, KEY_ALONE, 1))
		event->traits.flags |= PMUDB_EVENT_ALONE;
	read_extra_registers(event, entry);
	event->unit_mask |= (uint32_t)perf_entry_number(entry, KEY_UMASK_EXT, 0xff) << 8;
	read_fixed(event, entry->values[KEY_COUNTER]);
}

bool perf_x86_is_needed(const struct draft_event *event)
{
	return event->unit_mask || event->extra || event->is_fixed || event->traits.msr_count ||
	       event->traits.flags;
}

static bool is_amd(const struct draft *draft, uint64_t listed)
{
	if (*draft->identity.detect)
		return strstr(draft->identity.detect, "AuthenticAMD");
	/* Only AMD's files name no counters and have names in lower case. */
	return !listed && islower((unsigned char)*draft->events.items->name);
}

/* Linux gives Zen's count of floating-point operations an even counter and the one above it. */
static void pair_up(struct draft_event *event)
{
	if (event->code != AMD_FLOPS || event->traits.counters & ~EVEN_COUNTERS)
		return;
	if (!event->traits.counters)
		event->traits.counters = EVEN_COUNTERS;
	event->traits.flags |= PMUDB_EVENT_PAIRED;
}

static void add_fixed_counters(struct draft *draft, unsigned general)
{
	struct pmudb_cpu *cpu = &draft->identity.numbers;

	VECTOR_EACH(event, draft->events) {
		unsigned counter = general + event->fixed_counter;

		if (!event->is_fixed)
			continue;
		if (counter >= PMUDB_MAX_COUNTERS) {
			draft_fault(event, "it needs more than %d counters", PMUDB_MAX_COUNTERS);
			continue;
		}
		event->traits.counters = (uint64_t)1 << counter;
		for (; cpu->counter_count <= counter; cpu->counter_count++)
			cpu->fixed_counters |= (uint64_t)1 << cpu->counter_count;
	}
}

void perf_x86_finish(struct draft *draft, unsigned counters)
{
	uint64_t listed = draft_listed_counters(draft);
	bool amd = is_amd(draft, listed);

	if (!counters)
		counters = listed ? draft_counters_needed(listed)
			   : amd  ? AMD_COUNTERS
				  : INTEL_COUNTERS;
	VECTOR_EACH(event, draft->events) {
		if (event->code > X86_HIGHEST_CODE)
			draft_fault(event, "its code is %#" PRIx64 ", but x86 codes end at 0xfff",
				    event->code);
		if (amd)
			pair_up(event);
		/* Intel's files leave out any key whose value is "0", this one included. */
		else if (listed && !event->traits.counters)
			event->traits.counters = 1;
	}
	draft_limit_counters(draft, counters);
	add_fixed_counters(draft, counters);
	if (draft->identity.device)
		draft->identity.note =
			"These events count on one kind of core of a hybrid chip, and only while a task runs there.";
}
