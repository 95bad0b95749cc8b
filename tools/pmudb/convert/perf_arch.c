/* What perf's JSON leaves to each architecture's driver: the counters and the encoding. */
#include <inttypes.h>
#include <string.h>

#include "perf.h"

#define ARM_COUNTERS		6
#define ARM_CYCLES		0x11
#define POWER_GENERAL		4
#define POWER_GENERAL_COUNTERS	((1U << POWER_GENERAL) - 1)
#define POWER_COUNTERS		6
#define POWER_PMC_SHIFT		16
#define ODD_COUNTERS		0xaaaaaaaaaaaaaaaaU
#define FEWEST_COUNTERS		2
#define RISCV_FIRMWARE		0x8000000000000000U
#define RISCV_FIRMWARE_COUNTERS 16 /* OpenSBI's SBI_PMU_FW_CTR_MAX. */
#define DEFAULT_PERIOD		1000000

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

/* Put @count further counters after the general ones, for the events that @wants chooses. */
static void add_special_counters(struct draft *draft, unsigned count, bool (*wants)(uint64_t code),
				 bool instead)
{
	struct pmudb_cpu *cpu = &draft->identity.numbers;

	for (; count && cpu->counter_count < PMUDB_MAX_COUNTERS; count--)
		cpu->fixed_counters |= (uint64_t)1 << cpu->counter_count++;
	VECTOR_EACH(event, draft->events)
		if (cpu->fixed_counters && wants(event->code))
			event->traits.counters =
				(instead ? 0 : event->traits.counters) | cpu->fixed_counters;
}

/* An export lists those counters too, and they must not pass for general ones. */
static void forget_counters(struct draft *draft, bool (*wants)(uint64_t code))
{
	VECTOR_EACH(event, draft->events)
		if (wants(event->code))
			event->traits.counters = 0;
}

static bool is_arm_cycles(uint64_t code)
{
	return code == ARM_CYCLES;
}

static void finish_arm(struct draft *draft, unsigned counters)
{
	forget_counters(draft, is_arm_cycles);
	if (!counters && !draft_listed_counters(draft))
		draft->identity.note =
			"Six counters and the cycle counter are assumed; the kernel logs the real number at boot.";
	settle_counters(draft, counters, ARM_COUNTERS);
	add_special_counters(draft, 1, is_arm_cycles, false);
}

static bool is_riscv_firmware(uint64_t code)
{
	return code & RISCV_FIRMWARE;
}

/* Firmware counts its own events, in counters that are no part of the core. */
static void finish_riscv(struct draft *draft, unsigned counters)
{
	forget_counters(draft, is_riscv_firmware);
	finish_raw(draft, counters);
	add_special_counters(draft, RISCV_FIRMWARE_COUNTERS, is_riscv_firmware, true);
}

/* Each event has a counter of its own, so only our limit on a set applies. */
static void finish_s390(struct draft *draft, unsigned counters)
{
	draft->identity.device = S390_DEVICE;
	draft->identity.note = "The partition must be authorised for each counter's set.";
	draft_limit_counters(draft, counters ? counters : PMUDB_MAX_COUNTERS);
}

/* From POWER7 on, a code names its PMC from 1, or has 0 there for any of the first four. */
static void finish_power(struct draft *draft, unsigned counters)
{
	VECTOR_EACH(event, draft->events) {
		unsigned pmc = event->code >> POWER_PMC_SHIFT & 0xf;

		if (!event->traits.counters)
			event->traits.counters = pmc ? 1U << (pmc - 1) : POWER_GENERAL_COUNTERS;
	}
	counters = counters && counters < POWER_GENERAL ? counters : POWER_COUNTERS;
	draft_limit_counters(draft, counters);
	draft->identity.numbers.fixed_counters = ((1U << counters) - 1) & ~POWER_GENERAL_COUNTERS;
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

/* MIPS cores differ in their layouts, and the JSON does not say: a built-in namesake does. */
static const struct pmudb_kind_info *mips_kind(const struct draft *draft)
{
	const char *model = draft->identity.title ? draft->identity.title : "";
	const struct pmudb_cpu *known =
		pmudb_find_cpu(pmudb_tables(), kept_format("mips/%s", model));

	return known ? pmudb_kind_info(known->kind) : kind_called(draft->identity.kind);
}

/* Back from perf configs to the codes of an events file. */
static void finish_mips(struct draft *draft, unsigned counters)
{
	const struct pmudb_kind_info *kind = mips_kind(draft);

	draft->identity.kind = kind->name;
	VECTOR_EACH(event, draft->events) {
		bool odd = event->code & kind->perf_odd_flag;

		if ((event->code & ~(uint64_t)kind->perf_odd_flag) >> kind->event_bits)
			draft_fault(event, "its code %#" PRIx64 " is too wide for a PMU of kind %s",
				    event->code, kind->name);
		if (odd)
			event->code ^= kind->perf_odd_flag | kind->odd_flag;
		if (event->traits.counters || !kind->odd_flag)
			continue;
		counters = counters ? counters : FEWEST_COUNTERS;
		event->traits.counters = odd ? ODD_COUNTERS : ~ODD_COUNTERS;
	}
	settle_counters(draft, counters, FEWEST_COUNTERS);
}

static const struct perf_arch {
	const char *names[4]; /* perf's comes first. */
	const char *kind;
	void (*finish)(struct draft *draft, unsigned counters);
} arches[] = {
	{ { "x86", "i386", "x86-64", "x86_64" }, "x86", perf_x86_finish },
	{ { "arm64", "aarch64" }, "raw", finish_arm },
	{ { "powerpc", "ppc64" }, "raw", finish_power },
	{ { "riscv", "riscv64" }, "raw", finish_riscv },
	{ { "s390", "s390x" }, "s390", finish_s390 },
	{ { "mips" }, "mips-linux", finish_mips },
	{ { "raw" }, "raw", finish_raw },
};

static const struct perf_arch *find_arch(const char *name)
{
	for (const struct perf_arch *arch = arches; arch < arches + LENGTH(arches); arch++)
		for (size_t i = 0; i < LENGTH(arch->names) && arch->names[i]; i++)
			if (strcmp(arch->names[i], name) == 0)
				return arch;
	return NULL;
}

const char *perf_arch_name(const char *name)
{
	const struct perf_arch *arch = find_arch(name);

	return arch ? arch->names[0] : NULL;
}

const char *perf_arch_guess(const struct draft *draft)
{
	VECTOR_EACH(event, draft->events)
		if (perf_x86_is_needed(event))
			return "x86";
	if (draft->identity.device)
		return strcmp(draft->identity.device, S390_DEVICE) == 0 ? "s390" : "x86";
	return draft->events.count && strncmp(draft->events.items->name, "PM_", strlen("PM_")) == 0
		       ? "powerpc"
		       : "raw";
}

bool perf_is_x86(const struct draft *draft)
{
	return strcmp(draft->identity.kind, "x86") == 0;
}

const struct draft_event *perf_cycles(const struct draft *draft)
{
	static const char *const names[] = { "CPU_CLK_UNHALTED.THREAD",
					     "CPU_CLK_UNHALTED.CORE",
					     "ls_not_halted_cyc",
					     "CPU_CYCLES",
					     "PM_RUN_CYC",
					     "PM_CYC",
					     "CYCLES" };
	const struct draft_event *event = NULL;

	for (size_t i = 0; !event && i < LENGTH(names); i++)
		event = draft_find(draft, names[i]);
	return event;
}

/* The model's own event, or else the name that pmud finds among Linux's generic ones. */
static const char *default_spec(const struct draft *draft)
{
	const struct draft_event *event = perf_cycles(draft);

	if (!event || !(kind_called(draft->identity.kind)->abilities & PMUDB_HAS_INTERRUPTS))
		return kept_format("CYCLES:%u:0:1:1", DEFAULT_PERIOD);
	return kept_format("%s:%u:%u:1:1", event->name,
			   event->period ? event->period : DEFAULT_PERIOD, event->unit_mask);
}

void perf_arch_finish(struct draft *draft, const char *name, unsigned counters)
{
	const struct perf_arch *arch = find_arch(name);

	draft->identity.kind = arch->kind;
	VECTOR_EACH(event, draft->events)
		if (!perf_is_x86(draft) && perf_x86_is_needed(event))
			draft_fault(event,
				    "it has keys that only x86 can encode, but is read as %s",
				    name);
	arch->finish(draft, counters);
	draft_require_kind(draft, kind_called(draft->identity.kind));
	draft_settle(draft, true);
	perf_generic_add_aliases(draft);
	draft->identity.default_spec = default_spec(draft);
}
