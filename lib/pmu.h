/*
 * The interface behind which each kind of PMU keeps its rules and register layout.
 *
 * Internal functions start with pmudb__, because firmware that links them often has pmu_ names.
 */
#ifndef LIB_PMU_H
#define LIB_PMU_H

#include "bits.h"
#include "rows.h"
#include "trait_words.h"

struct pmu_set;

/* One counter's share of one event. */
struct pmu_slot {
	const struct pmudb_cpu *cpu;
	const struct pmudb_event *event;
	uint64_t code;
	unsigned counter;
	unsigned part;
	bool kernel;
	bool user;
	bool sampled;
	bool by_group; /* The event's group gives the registers. */
};

/* What a slot puts into one register. Encoding ORs the values; decoding compares them. */
struct pmu_field {
	const char *name; /* A final '#' stands for the number. */
	unsigned number;
	uint64_t value;
	uint64_t identity; /* The bits that tell this event from others. */
	uint64_t in_use;   /* If any of these is set, the counter counts something. */
};

#define PMU_MAX_FIELDS 3

/* Any function may be NULL. */
struct pmu_kind {
	const struct pmudb_kind_info *info;
	/* Put the set on counters, or name a rule against it. The default goes by counter masks. */
	enum pmudb_rule (*place)(const struct pmu_set *set, struct pmudb_placement *placements);
	/* Succeeds where the set is placed as a group, whose registers then apply. */
	enum pmudb_rule (*group)(const struct pmu_set *set, struct pmudb_placement *placements);
	/* Every counter that a request might get, where that is more than its masks say. */
	uint64_t (*reach)(const struct pmu_set *set, const struct pmudb_request *request);
	/* Fill @fields and return how many; 0 if the registers cannot hold the event. */
	size_t (*fields)(const struct pmu_slot *slot, struct pmu_field *fields);
	/* The counters that can count @event as @code, which is none of its listed codes. */
	uint64_t (*variant)(const struct pmudb_event *event, uint64_t code);
	/* The counters that can count @code, where a code says so itself. */
	uint64_t (*counters)(uint64_t code);
	/* Whether Linux needs @request first in its group. */
	bool (*leads)(const struct pmudb_request *request);
	/* The counters that can count perf's raw @config, and its code as a file gives it; or 0. */
	uint64_t (*raw)(const struct pmudb_cpu *cpu, uint64_t config, uint64_t *code);
	/* Turn perf->config, which holds the code, into what Linux takes; false if it cannot. */
	bool (*perf)(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
		     struct pmudb_perf *perf);
	uint32_t label_bits;  /* Bits of a code that name a counter and are no part of the event. */
	uint8_t overflow_bit; /* A counter interrupts on reaching this power of two; or 0. */
	bool bounded_period;  /* No driver splits a longer period. */
	bool has_doubts;      /* Some sets fit the rules, yet are better avoided. */
	bool restricted_first; /* Linux never moves an event that it has placed. */
	bool filtered_first;   /* Linux takes the modes of all counters from the first event. */
};

/* Requests to be judged together. */
struct pmu_set {
	const struct pmudb_cpu *cpu;
	struct pmu_kind kind;
	struct pmudb_options options;
	bool explain;  /* The rule matters, not only whether the set fits. */
	bool cautious; /* Refuse doubtful sets too. */
	size_t count;
	const struct pmudb_request *requests[PMUDB_MAX_COUNTERS];
};

/* Kinds are filled in at run time, because a table of functions would need relocating. */
void pmudb__kind_of(const struct pmudb_cpu *cpu, struct pmu_kind *kind);
void pmudb__hexagon(struct pmu_kind *kind);
void pmudb__mips(struct pmu_kind *kind, enum pmudb_kind layout);
void pmudb__mips_later(struct pmu_kind *kind, enum pmudb_kind number);
void pmudb__mips_other(struct pmu_kind *kind, enum pmudb_kind layout);
void pmudb__none(struct pmu_kind *kind);
void pmudb__nvidia(struct pmu_kind *kind, enum pmudb_kind generation);
void pmudb__plain(struct pmu_kind *kind, enum pmudb_kind encoding);
void pmudb__power6(struct pmu_kind *kind);
void pmudb__power_groups(struct pmu_kind *kind);
void pmudb__s390(struct pmu_kind *kind);
void pmudb__x86(struct pmu_kind *kind);

#define PMU_PERF_TYPE_RAW 4

/* What nearly every kind has. */
#define PMU_USUAL_ABILITIES (PMUDB_HAS_RULES | PMUDB_HAS_INTERRUPTS)

static inline bool pmu_has(const struct pmu_kind *kind, enum pmudb_ability ability)
{
	return kind->info->abilities & ability;
}

/* Whether it has a rule for raw configs: its own, or MIPS's for even and odd counters. */
static inline bool pmu_judges_raw(const struct pmu_kind *kind)
{
	return kind->raw || kind->info->perf_odd_flag;
}

/* Whether the hardware's event field can hold @code. */
static inline bool pmu_code_fits(const struct pmudb_cpu *cpu, const struct pmu_kind *kind,
				 uint64_t code)
{
	return !cpu->event_bits || !((code & ~(uint64_t)kind->label_bits) >> cpu->event_bits);
}

/* Start an empty set. @options may be NULL. */
void pmudb__set_init(struct pmu_set *set, const struct pmudb_cpu *cpu,
		     const struct pmudb_options *options);

/* A rule that refuses @request whatever runs beside it. */
enum pmudb_rule pmudb__refuse_alone(const struct pmu_set *set, const struct pmudb_request *request);

/* Place requests that pmudb__refuse_alone() accepts. */
enum pmudb_rule pmudb__place(const struct pmu_set *set, struct pmudb_placement *placements);
enum pmudb_rule pmudb__place_by_mask(const struct pmu_set *set, struct pmudb_placement *placements);

/* The counters that @request might get. */
uint64_t pmudb__reach(const struct pmu_set *set, const struct pmudb_request *request);

static inline uint64_t pmu_general_counters(const struct pmu_set *set)
{
	return set->cpu->counters & ~set->cpu->fixed_counters & ~set->options.avoid;
}

/* A bit for each extra register that can hold config1: their numbers' low six bits differ. */
static inline uint64_t pmu_extra_registers(const struct pmudb_cpu *cpu,
					   const struct pmudb_traits *traits)
{
	const uint64_t *numbers = pmudb_words_of(cpu, traits) + first_register_word(traits);
	uint64_t registers = 0;

	for (size_t i = 0; i < traits->msr_count; i++)
		registers |= BIT(numbers[i] & 63);
	return registers;
}

static inline bool pmu_same_modes(const struct pmudb_request *a, const struct pmudb_request *b)
{
	return a->kernel == b->kernel && a->user == b->user;
}

/* By counter masks, where a wide request takes an even counter and the one above it. */
enum pmudb_rule pmudb__place_pairs(const struct pmu_set *set, struct pmudb_placement *placements);

/* By counter masks, where all counters share one kernel and user setting. */
enum pmudb_rule pmudb__place_sharing_modes(const struct pmu_set *set,
					   struct pmudb_placement *placements);

/* Put the members of one group on their own counters. */
enum pmudb_rule pmudb__place_group(const struct pmu_set *set, struct pmudb_placement *placements);

/* The control word of a MIPS counter, and Linux's even and odd rule for raw configs. */
size_t pmudb__mips_fields(const struct pmu_slot *slot, struct pmu_field *fields);
uint64_t pmudb__mips_raw(const struct pmudb_cpu *cpu, uint64_t config, uint64_t *code);

/* MMCR0, MMCR1 and MMCRA: the slot's group gives them, or the caller adds to them. */
size_t pmudb__power_fields(const struct pmu_slot *slot, struct pmu_field *fields);

/* Write the name of the register that holds @field. */
void pmudb__register_name(const struct pmu_field *field, struct pmudb_register *target);

/* Fill the registers and the order of opening of @run, whose placements are made. */
void pmudb__encode(const struct pmu_set *set, struct pmudb_run *run);

#endif
