/* What perf's JSON leaves to each architecture's driver: the counters and the encoding. */
#include <inttypes.h>
#include <string.h>

#include "perf.h"

#define ARM_COUNTERS	6
#define ARM_CYCLES	0x11
#define POWER_GENERAL	4
#define POWER_COUNTERS	6
#define POWER_PMC_SHIFT 16
#define ODD_COUNTERS	0xaaaaaaaaaaaaaaaaU
#define FEWEST_COUNTERS 2

/* The user's count, or what the events list, or @usual. */
static void settle_counters(struct draft *draft, unsigned counters, unsigned usual)
{
	unsigned listed = draft_counters_needed(draft_listed_counters(draft));

	draft_limit_counters(draft, counters ? counters : listed ? listed : usual);
}

static void finish_raw(struct draft *draft, unsigned counters)
{
	if (!counters && !draft_listed_counters(draft))
		draft->identity.note = "Two counters are assumed, since the JSON names none.";
	settle_counters(draft, counters, FEWEST_COUNTERS);
}

/* The cycle counter comes after the others. */
static void finish_arm(struct draft *draft, unsigned counters)
{
	struct pmudb_cpu *cpu = &draft->identity.numbers;

	VECTOR_EACH(event, draft->events)
		if (event->code == ARM_CYCLES)
			event->traits.counters = 0;
	if (!counters && !draft_listed_counters(draft))
		draft->identity.note =
			"Six counters and the cycle counter are assumed; the kernel logs the real number at boot.";
	settle_counters(draft, counters, ARM_COUNTERS);
	if (cpu->counter_count == PMUDB_MAX_COUNTERS)
		return;
	cpu->fixed_counters = (uint64_t)1 << cpu->counter_count++;
	VECTOR_EACH(event, draft->events)
		if (event->code == ARM_CYCLES)
			event->traits.counters |= cpu->fixed_counters;
}

/* From POWER7 on, a code names its PMC from 1, or has 0 there for any of the first four. */
static void finish_power(struct draft *draft, unsigned counters)
{
	VECTOR_EACH(event, draft->events) {
		unsigned pmc = event->code >> POWER_PMC_SHIFT & 0xf;

		if (!event->traits.counters)
			event->traits.counters = pmc ? 1U << (pmc - 1) : (1U << POWER_GENERAL) - 1;
	}
	draft_limit_counters(draft,
			     counters && counters < POWER_GENERAL ? counters : POWER_COUNTERS);
	draft->identity.numbers.fixed_counters = (1U << POWER_COUNTERS) - (1U << POWER_GENERAL);
	draft->identity.note =
		"Only each code's PMC is checked. Linux also has rules for cache, marked and threshold events, and knows alternative codes.";
}

static const struct pmudb_kind_info *kind_called(const char *name)
{
	unsigned kind = 0;

	while (strcmp(pmudb_kind_info(kind)->name, name) != 0)
		kind++;
	return pmudb_kind_info(kind);
}

/* Back from perf configs to the codes of an events file. */
static void finish_mips(struct draft *draft, unsigned counters)
{
	const struct pmudb_kind_info *kind = kind_called(draft->identity.kind);

	VECTOR_EACH(event, draft->events) {
		bool odd = event->code & kind->perf_odd_flag;

		if (event->code > 0xff)
			input_fail(event->place,
				   "%s has the code %#" PRIx64
				   ", but Linux's MIPS driver reads 8 bits",
				   event->name, event->code);
		if (odd)
			event->code ^= kind->perf_odd_flag | kind->odd_flag;
		if (!event->traits.counters && !counters)
			counters = FEWEST_COUNTERS;
		if (!event->traits.counters)
			event->traits.counters = odd ? ODD_COUNTERS : ~ODD_COUNTERS;
	}
	settle_counters(draft, counters, FEWEST_COUNTERS);
}

static const struct arch {
	const char *names[4]; /* perf's comes first. */
	const char *kind;
	void (*finish)(struct draft *draft, unsigned counters);
} arches[] = {
	{ { "x86", "i386", "x86-64", "x86_64" }, "x86", perf_x86_finish },
	{ { "arm64", "aarch64" }, "raw", finish_arm },
	{ { "powerpc", "ppc64" }, "raw", finish_power },
	{ { "mips" }, "mips-linux", finish_mips },
	{ { "raw" }, "raw", finish_raw },
};

static const struct arch *find_arch(const char *name)
{
	for (const struct arch *arch = arches; arch < arches + LENGTH(arches); arch++)
		for (size_t i = 0; i < LENGTH(arch->names) && arch->names[i]; i++)
			if (strcmp(arch->names[i], name) == 0)
				return arch;
	return NULL;
}

const char *perf_arch_name(const char *name)
{
	const struct arch *arch = find_arch(name);

	return arch ? arch->names[0] : NULL;
}

const char *perf_arch_guess(const struct draft *draft)
{
	const char *detect = draft->identity.detect;

	VECTOR_EACH(event, draft->events)
		if (perf_x86_is_needed(event))
			return "x86";
	if (strstr(detect, "vendor_id:"))
		return "x86";
	if (strstr(detect, "CPU_part:"))
		return "arm64";
	return strncmp(draft->events.items->name, "PM_", strlen("PM_")) == 0 ? "powerpc" : "raw";
}

void perf_arch_finish(struct draft *draft, const char *name, unsigned counters)
{
	const struct arch *arch = find_arch(name);

	VECTOR_EACH(event, draft->events)
		if (arch->finish != perf_x86_finish && perf_x86_is_needed(event))
			input_fail(event->place,
				   "%s has keys that only x86 can encode, but is read as %s",
				   event->name, name);
	draft->identity.kind = arch->kind;
	arch->finish(draft, counters);
}
