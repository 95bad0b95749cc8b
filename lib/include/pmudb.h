/*
 * libpmudb: what a CPU can count, what can be counted together, and what to program.
 *
 * The library is freestanding. It allocates nothing and keeps no state, so every function is safe
 * from any thread. The caller owns all storage; pointers into a database live as long as it does.
 */
#ifndef PMUDB_H
#define PMUDB_H

#include <stdbool.h>

#include "pmudb/table.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most counters that a CPU can have, and so the most events in one run. */
#define PMUDB_MAX_COUNTERS  64
#define PMUDB_MAX_REGISTERS 24

enum pmudb_status {
	PMUDB_OK,
	PMUDB_ERR_SYNTAX,	    /**< A spec has a malformed or surplus field. */
	PMUDB_ERR_RANGE,	    /**< A number in a spec is too large. */
	PMUDB_ERR_UNKNOWN_EVENT,    /**< The CPU has no event of that name or code. */
	PMUDB_ERR_UNKNOWN_MASK,	    /**< The event has no unit mask of that name. */
	PMUDB_ERR_INVALID_MASK,	    /**< The event's table does not allow that number. */
	PMUDB_ERR_AMBIGUOUS_MASK,   /**< That number does not say enough: name an entry. */
	PMUDB_ERR_BELOW_MINIMUM,    /**< The count is below the event's minimum. */
	PMUDB_ERR_NO_MODE,	    /**< Both kernel and user mode are excluded. */
	PMUDB_ERR_CONFLICT,	    /**< The events cannot be counted together. */
	PMUDB_ERR_LIMIT,	    /**< Too many events, or too small a workspace. */
	PMUDB_ERR_UNSUPPORTED,	    /**< This kind of PMU has no such feature. */
	PMUDB_ERR_UNKNOWN_REGISTER, /**< The CPU has no register of that name. */
	PMUDB_ERR_VERSION,	    /**< The tables are for another version of the library. */
};

/** A phrase for @status, such as "no such event". Never NULL. */
const char *pmudb_status_text(enum pmudb_status status);

/** The tables that pmudb-gen wrote. With `--prefix P` the function is P_tables(). */
const struct pmudb *pmudb_tables(void);

/** Returns PMUDB_OK, or PMUDB_ERR_VERSION for tables in which this library will find no CPU. */
enum pmudb_status pmudb_check_tables(const struct pmudb *db);

/** Whether the CPU's kind of PMU has @ability. */
bool pmudb_has(const struct pmudb_cpu *cpu, enum pmudb_ability ability);

/* Finding CPUs and events. Names match in any case, and '-' matches '_'; an exact spelling wins. */

/** The CPU with this id, or the only one with this model name; else NULL. */
const struct pmudb_cpu *pmudb_find_cpu(const struct pmudb *db, const char *name);

/** The first CPU that @length bytes of /proc/cpuinfo text describe, or NULL. */
const struct pmudb_cpu *pmudb_detect_cpu(const struct pmudb *db, const char *cpuinfo,
					 size_t length);

/**
 * Whether @detect, a CPU's rules, describe the first processor in @length bytes of /proc/cpuinfo
 * text. On a big.LITTLE chip, ask about each processor's lines in turn.
 */
bool pmudb_rules_match(const char *detect, const char *cpuinfo, size_t length);

/** The first row with this name or alias, or NULL. */
const struct pmudb_event *pmudb_find_event(const struct pmudb_cpu *cpu, const char *name);

/** The row whose code, as its file gives it, is @code and which @counter counts; or NULL. */
const struct pmudb_event *pmudb_find_code(const struct pmudb_cpu *cpu, uint64_t code,
					  unsigned counter);

/** The native event that a group member such as PM_CYC_GRP1 stands for; else @event itself. */
const struct pmudb_event *pmudb_native_event(const struct pmudb_cpu *cpu,
					     const struct pmudb_event *event);

/* Specs: NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]]. NAME may be a code, as in 0x86 or r86. */

/** In an entry's extra bits, oprofile keeps its PEBS flag where the hardware has pin control. */
#define PMUDB_EXTRA_PEBS 0x80000U

/** One event as a user asks for it. */
struct pmudb_request {
	const struct pmudb_event *event;
	const struct pmudb_mask_entry *entry; /**< The entry that unit_mask selects, or NULL. */
	uint64_t code;			      /**< event->code, or the alternative asked for. */
	uint64_t count;			      /**< The sampling period; 0 to count instead. */
	uint32_t unit_mask;
	bool kernel;
	bool user;
	bool chain;	      /**< Hexagon: take the next counter too, for 64 bits. */
	uint8_t raw_counters; /**< Those that can count a config without a name; 0 for any. */
};

/**
 * Fill @request to count @event in all modes with its default unit mask.
 *
 * Returns PMUDB_OK, or a mask error where the event's file gives a default that cannot be used.
 */
enum pmudb_status pmudb_request_event(const struct pmudb_cpu *cpu, const struct pmudb_event *event,
				      struct pmudb_request *request);

/**
 * Parse @length bytes of one spec, resolve its unit mask and check its count.
 *
 * Returns PMUDB_OK or one of PMUDB_ERR_SYNTAX to PMUDB_ERR_NO_MODE. After an error,
 * request->event is the event where the name was found, else NULL, and the fields that were
 * understood are set.
 */
enum pmudb_status pmudb_parse_spec(const struct pmudb_cpu *cpu, const char *spec, size_t length,
				   struct pmudb_request *request);

/**
 * Fill @request to count perf's raw @config, under the counter rules of the CPU's kind.
 *
 * Unless just one event has that config, request->event is a row with an empty name that is in no
 * table. Returns PMUDB_OK, or PMUDB_ERR_UNKNOWN_EVENT where Linux would not take the config.
 */
enum pmudb_status pmudb_request_raw(const struct pmudb_cpu *cpu, uint64_t config,
				    struct pmudb_request *request);

/** Like pmudb_parse_spec(), but a NAME such as r86 is first tried as pmudb_request_raw() does. */
enum pmudb_status pmudb_parse_raw_spec(const struct pmudb_cpu *cpu, const char *spec, size_t length,
				       struct pmudb_request *request);

/**
 * Give @request the unit mask with this number, or with the name in @length bytes at @name.
 *
 * Where rows of one name have different tables, request->event moves to the first that allows the
 * mask. Returns PMUDB_OK or one of the three mask errors.
 */
enum pmudb_status pmudb_set_mask(const struct pmudb_cpu *cpu, struct pmudb_request *request,
				 uint32_t value);
enum pmudb_status pmudb_set_named_mask(const struct pmudb_cpu *cpu, struct pmudb_request *request,
				       const char *name, size_t length);

/* Counter masks alone. */

/**
 * Give each of @count events a distinct counter from its set in @allowed.
 *
 * Of all assignments, this is the one in which earlier events have lower counters. Returns false,
 * with @counters unspecified, if there is none.
 */
bool pmudb_assign(const uint64_t *allowed, size_t count, uint8_t *counters);

/**
 * Return a smallest set of events that have fewer counters between them than they need, as bit n
 * for event n; 0 if they all fit. Reads the first PMUDB_MAX_COUNTERS events at most.
 *
 * The search is bounded: past twelve counters, a contrived input may get a set that is not the
 * smallest, though every event in it is needed.
 */
uint64_t pmudb_find_competitors(const uint64_t *allowed, size_t count);

/** The counters of the request's event, with those of its other rows, by number alone. */
uint64_t pmudb_allowed_counters(const struct pmudb_cpu *cpu, const struct pmudb_request *request);

/** How many counters @request takes. */
unsigned pmudb_request_width(const struct pmudb_cpu *cpu, const struct pmudb_request *request);

/* Sets of events under the hardware's rules. */

/** All zero is the strictest case: whatever fits then also fits for a task or a simulator. */
struct pmudb_options {
	uint64_t avoid;	  /**< Bit n: leave counter n alone. */
	unsigned reserve; /**< Leave this many further general-purpose counters free. */
	bool per_task;	  /**< Counting follows a task, which allows more POWER6 codes. */
	bool sampling;	  /**< Every event is sampled, even those without a count. */
	bool simulator;	  /**< Accept events that only a simulator counts. */
};

/** Why a set is refused. */
enum pmudb_rule {
	PMUDB_RULE_NONE,
	PMUDB_RULE_COUNTERS,  /**< They have too few counters between them. */
	PMUDB_RULE_SIMULATOR, /**< Only a simulator counts the event. */
	PMUDB_RULE_WIDTH,     /**< The code does not fit the CPU's event field. */
	PMUDB_RULE_SAMPLING,  /**< The event has no counter that can interrupt. */
	PMUDB_RULE_PERIOD,    /**< The count does not fit the counter. */
	PMUDB_RULE_FILTER,    /**< The event has no counter that tells kernel from user mode. */
	PMUDB_RULE_MODES,     /**< Their counters share one kernel and user setting. */
	PMUDB_RULE_CHAIN,     /**< The event cannot be chained. */
	PMUDB_RULE_PMC,	      /**< POWER6: their codes name the same PMC. */
	PMUDB_RULE_COUNT,     /**< POWER6: they need more than PMC1 to PMC4. */
	PMUDB_RULE_BUS,	      /**< POWER6: different units on one byte of the event bus. */
	PMUDB_RULE_NEST,      /**< POWER6: different sub-units of the nest. */
	PMUDB_RULE_BYTE3,     /**< POWER6: Linux wrongly refuses byte 3 with most nest events. */
	PMUDB_RULE_GROUP,     /**< POWER: they come from different groups. */
	PMUDB_RULE_MSR,	      /**< x86: they need different values in one extra register. */
	PMUDB_RULE_ALONE,     /**< x86: one of them must be counted alone. */
	PMUDB_RULE_AMBIGUOUS, /**< POWER6: their MMCR1 is also that of other events. */
};

/** A short stable word for @rule, such as "bus". Never NULL. */
const char *pmudb_rule_name(enum pmudb_rule rule);

/** What @rule says of the refused events, to follow their names. Never NULL. */
const char *pmudb_rule_text(enum pmudb_rule rule);

struct pmudb_conflict {
	uint64_t events; /**< Bit n: request n is in a smallest set that is refused. */
	enum pmudb_rule rule;
};

/** Where one request runs. */
struct pmudb_placement {
	const struct pmudb_event *event; /**< The row that its counter needs. */
	uint64_t code;			 /**< The code to program: perhaps an alternative. */
	uint64_t counters;		 /**< Bit n: it takes counter n. */
};

/** Hexagon: on the counter above even counter @n, this event counts the wraps of @n. */
#define PMUDB_HEXAGON_OVERFLOW_CODE(n) (1 + ((n)&4) + ((n) >> 1 & 1))

struct pmudb_register {
	uint64_t value;
	char name[15];	/**< As in the manual. */
	uint8_t number; /**< Which of the PMU's control registers; see pmudb/poll.h. */
};

/** A set that fits, and what to program for it. */
struct pmudb_run {
	size_t count;
	struct pmudb_placement placements[PMUDB_MAX_COUNTERS]; /**< By request. */
	uint8_t open_order[PMUDB_MAX_COUNTERS]; /**< Requests, in an order that Linux accepts. */
	size_t register_count;
	struct pmudb_register registers[PMUDB_MAX_REGISTERS];
};

/**
 * Decide whether @count requests can be counted at once. @options may be NULL.
 *
 * Returns PMUDB_OK and fills @run, or PMUDB_ERR_CONFLICT and fills @conflict; either may be NULL.
 * Beyond PMUDB_MAX_COUNTERS requests, the conflict is sought among the first so many, and
 * PMUDB_ERR_LIMIT means that those fit.
 */
enum pmudb_status pmudb_check(const struct pmudb_cpu *cpu, const struct pmudb_request *requests,
			      size_t count, const struct pmudb_options *options,
			      struct pmudb_run *run, struct pmudb_conflict *conflict);

/** Stands for the number in /sys/bus/event_source/devices/DEVICE/type; see cpu->device. */
#define PMUDB_PERF_TYPE_OF_DEVICE 0xffffffffU

/** The fields of struct perf_event_attr that say what to count. */
struct pmudb_perf {
	uint64_t config;
	uint64_t config1;
	uint64_t sample_period;
	uint32_t type;
	bool exclude_user;
	bool exclude_kernel; /**< Set exclude_hv with it. */
	bool precise;	     /**< When sampling, set precise_ip: the event is meant for PEBS. */
};

/**
 * Encode @request for perf_event_open. @placement is its place in a run, or NULL if it is alone.
 *
 * Returns PMUDB_OK, or PMUDB_ERR_UNSUPPORTED where Linux has no driver or the code is unknown.
 */
enum pmudb_status pmudb_encode_perf(const struct pmudb_cpu *cpu,
				    const struct pmudb_request *request,
				    const struct pmudb_placement *placement,
				    struct pmudb_perf *perf);

/**
 * Give the counter value that overflows after @period events.
 *
 * Returns PMUDB_OK, PMUDB_ERR_RANGE, or PMUDB_ERR_UNSUPPORTED where no overflow point is known.
 */
enum pmudb_status pmudb_preload(const struct pmudb_cpu *cpu, uint64_t period, uint64_t *value);

/* Plans: the fewest runs that cover a list. */

struct pmudb_plan {
	size_t run_count;
	size_t lower_bound; /**< No plan is shorter. Equal to run_count when this one is proven. */
	size_t refused;	    /**< After PMUDB_ERR_CONFLICT: a request that fits in no run. */
};

/** The uint32_t words of workspace that a plan of @count requests needs. */
#define PMUDB_PLAN_WORDS(count) (8 * (size_t)(count))

/**
 * Split @count requests into runs. The first @always of them are part of every run.
 *
 * Sets runs[n], from 0, for each other request n. A run is those @always requests and its own;
 * pmudb_check() accepts it in any order. Plans of up to twelve requests are always the shortest.
 * Returns PMUDB_OK, PMUDB_ERR_CONFLICT, or PMUDB_ERR_LIMIT for too small a workspace.
 */
enum pmudb_status pmudb_plan(const struct pmudb_cpu *cpu, const struct pmudb_request *requests,
			     size_t count, size_t always, const struct pmudb_options *options,
			     uint32_t *workspace, size_t workspace_words, uint32_t *runs,
			     struct pmudb_plan *plan);

/** Set n holds the requests members[n ? ends[n - 1] : 0] up to, but not, members[ends[n]]. */
struct pmudb_sets {
	const uint32_t *members;
	const uint32_t *ends;
	size_t count;
};

/**
 * The same, but each set stays in one run, and sets in one run share the requests that they have
 * in common. Each request after the first @always must be in some set, if only one of its own.
 *
 * @runs and plan->refused are by set. The workspace is PMUDB_PLAN_WORDS(count + sets->count).
 * Plans of up to twelve sets are always the shortest. A member that is no request is
 * PMUDB_ERR_RANGE.
 */
enum pmudb_status pmudb_plan_sets(const struct pmudb_cpu *cpu, const struct pmudb_request *requests,
				  size_t count, size_t always, const struct pmudb_sets *sets,
				  const struct pmudb_options *options, uint32_t *workspace,
				  size_t workspace_words, uint32_t *runs, struct pmudb_plan *plan);

/* Decoding. Both functions store up to @capacity matches and count all that there are. */

struct pmudb_match {
	const struct pmudb_event *event;
	const struct pmudb_mask_entry *entry; /**< Where the value selects one, else NULL. */
	uint64_t code;			      /**< event->code, or the alternative that matched. */
	uint64_t counters;		      /**< Where it is counted, or can be. */
	uint32_t unit_mask; /**< The entry's value or an OR of several; 0 if neither is selected. */
};

/** Find the events with @code as their code, an alternative or their perf config. */
size_t pmudb_decode_code(const struct pmudb_cpu *cpu, uint64_t code, struct pmudb_match *matches,
			 size_t capacity);

/** Fill @request to count what @match found. Returns what pmudb_request_event() does. */
enum pmudb_status pmudb_request_match(const struct pmudb_cpu *cpu, const struct pmudb_match *match,
				      struct pmudb_request *request);

struct pmudb_decoding {
	size_t match_count;
	uint64_t unknown_counters; /**< Bit n: counter n is set to something that has no name. */
	size_t unknown_register;   /**< After PMUDB_ERR_UNKNOWN_REGISTER: which one. */
};

/**
 * Find the events that @count registers select, in counter order. Only names and values are read.
 *
 * Returns PMUDB_OK, PMUDB_ERR_UNKNOWN_REGISTER or PMUDB_ERR_UNSUPPORTED.
 */
enum pmudb_status pmudb_decode_registers(const struct pmudb_cpu *cpu,
					 const struct pmudb_register *registers, size_t count,
					 struct pmudb_match *matches, size_t capacity,
					 struct pmudb_decoding *decoding);

#ifdef __cplusplus
}
#endif

#endif
