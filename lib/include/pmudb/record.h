/*
 * Profiles of firmware on MIPS and Hexagon, written as perf's pipe format.
 *
 * An interrupt handler calls pmudb_record_tick(), and a task calls pmudb_record_drain(). Neither
 * waits for the other or masks interrupts. A recorder serves one core, as the counters do.
 */
#ifndef PMUDB_RECORD_H
#define PMUDB_RECORD_H

#include "poll.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PMUDB_RECORD_MAX_METRICS 32
/** A set's events, the cycles and the time. */
#define PMUDB_RECORD_MAX_COUNTS (PMUDB_POLL_MAX_EVENTS + 2)

/** What to count. Fill it with PMUDB_RECORD_SET() or pmudb_record_set_of_run(). */
struct pmudb_record_set {
	const char *cpu;
	bool shared_counter;
	uint8_t register_count;
	uint8_t register_numbers[PMUDB_POLL_MAX_EVENTS];
	uint32_t register_values[PMUDB_POLL_MAX_EVENTS];
	uint8_t event_count;
	const char *names[PMUDB_POLL_MAX_EVENTS];
	uint32_t codes[PMUDB_POLL_MAX_EVENTS];
	uint8_t counters[PMUDB_POLL_MAX_EVENTS];
	bool kernel[PMUDB_POLL_MAX_EVENTS];
	bool user[PMUDB_POLL_MAX_EVENTS];
	uint16_t metric_count;
	const char *metrics[3][PMUDB_RECORD_MAX_METRICS]; /**< Names, units and formulas. */
};

/** The initialiser for a set that `pmudb-gen --set` wrote, such as PMUDB_SET_HOT. */
#define PMUDB_RECORD_SET(set)                                                                  \
	{                                                                                      \
		set##_CPU, set##_SHARED_COUNTER, set##_REGISTER_COUNT, set##_REGISTER_NUMBERS, \
			set##_REGISTER_VALUES, set##_EVENT_COUNT, set##_NAMES, set##_CODES,    \
			set##_COUNTERS, set##_KERNELS, set##_USERS, set##_METRIC_COUNT,        \
			PMUDB_RECORD_METRICS_(set##_METRIC_COUNT, set)                         \
	}

/* A set without metrics has no lists of them. A count of 0 makes one more argument to pick from. */
#define PMUDB_RECORD_METRICS_(count, set) PMUDB_RECORD_PASTE_(count, set)
#define PMUDB_RECORD_PASTE_(count, set) \
	PMUDB_RECORD_PICK_(PMUDB_RECORD_COUNT_##count, PMUDB_RECORD_LISTS_, ~)(set)
#define PMUDB_RECORD_PICK_(...)			 PMUDB_RECORD_SECOND_(__VA_ARGS__)
#define PMUDB_RECORD_SECOND_(first, second, ...) second
#define PMUDB_RECORD_COUNT_0			 ~, PMUDB_RECORD_NO_LISTS_
/* clang-format off */
#define PMUDB_RECORD_LISTS_(set) { set##_METRIC_NAMES, set##_METRIC_UNITS, set##_METRIC_FORMULAS }
#define PMUDB_RECORD_NO_LISTS_(set) { { NULL } }
/* clang-format on */

/**
 * Fill @set, without metrics, from a @run that pmudb_check() made of @requests.
 *
 * Returns PMUDB_OK, PMUDB_ERR_UNSUPPORTED where pmudb_poll_start() would, or
 * PMUDB_ERR_UNKNOWN_EVENT for an event without a name.
 */
enum pmudb_status pmudb_record_set_of_run(struct pmudb_record_set *set, const struct pmudb_cpu *cpu,
					  const struct pmudb_request *requests,
					  const struct pmudb_run *run);

/** A stretch of code that is counted exactly. It takes no room in the buffer. */
struct pmudb_region {
	const char *name; /**< Under 65,000 bytes. */

	/* The rest is the library's. The entries come first, then the counts. */
	uint32_t depth;
	uint32_t changes;
	uint64_t began[PMUDB_RECORD_MAX_COUNTS];
	uint64_t totals[1 + PMUDB_RECORD_MAX_COUNTS];
	uint64_t sent[1 + PMUDB_RECORD_MAX_COUNTS];
};

/** Numbers for io.read_counter() beyond the PMU's. Only the low 32 bits of each are used. */
enum pmudb_record_clock { PMUDB_RECORD_CYCLES = PMUDB_POLL_MAX_EVENTS, PMUDB_RECORD_NANOSECONDS };

/** The words of buffer that hold @ticks ticks of @counts events and clocks. */
#define PMUDB_RECORD_WORDS(ticks, counts) (((size_t)(ticks) + 1) * (2 + (counts)))

/** It, and all that it points to, must last until the last drain. */
struct pmudb_record_config {
	const struct pmudb_record_set *set;
	struct pmudb_io io;
	/** Takes all @length bytes, and may wait. It gets io.context. */
	void (*write)(void *context, const void *bytes, size_t length);
	uintptr_t *buffer;
	size_t buffer_words;
	struct pmudb_region *regions;
	size_t region_count;
	bool cycles;	  /**< Read PMUDB_RECORD_CYCLES, for metrics that use #cycles. */
	bool nanoseconds; /**< Read PMUDB_RECORD_NANOSECONDS, for those that use #seconds. */
};

struct pmudb_record_count {
	uint64_t total;
	uint32_t previous;
	uint8_t event; /* In the set, or a clock. */
	uint8_t number;
	bool high_half;
};

/** All the library's. While it is all zero, calls do nothing. */
struct pmudb_recorder {
	const struct pmudb_record_config *config;
	uint32_t running;
	uint32_t count;
	uintptr_t *last_slot;

	/* Only ticks write these. */
	uintptr_t *head;
	uint32_t changes;
	uint32_t dropped;
	struct pmudb_record_count counts[PMUDB_RECORD_MAX_COUNTS];

	/* Only drains write these. */
	uintptr_t *tail;
	uint32_t dropped_sent;
	bool introduced;
	uint64_t sent[PMUDB_RECORD_MAX_COUNTS];
};

/**
 * Program the counters and begin a new stream. On Hexagon, the caller enables the PMU.
 *
 * Returns PMUDB_OK, or PMUDB_ERR_LIMIT for a buffer that holds no tick or a set that is too large.
 */
enum pmudb_status pmudb_record_start(struct pmudb_recorder *recorder,
				     const struct pmudb_record_config *config);

/**
 * Charge to @pc what each counter gained since the last tick, which must be under 2^32.
 *
 * @return_address is the interrupted code's ra or r31, or 0. A full buffer drops the tick and
 * counts it. A tick must not be interrupted by another tick, or by the start or end of a region.
 */
void pmudb_record_tick(struct pmudb_recorder *recorder, uintptr_t pc, uintptr_t return_address);

/** After the tick of an overflow interrupt: the handler wrote @value to @counter. */
void pmudb_record_reloaded(struct pmudb_recorder *recorder, unsigned counter, uint32_t value);

/**
 * Begin and end one of config->regions. Regions may nest, overlap and recur, but each belongs to
 * one task at a time. One that no tick falls in must gain under 2^32.
 */
void pmudb_record_begin(const struct pmudb_recorder *recorder, struct pmudb_region *region);
void pmudb_record_end(const struct pmudb_recorder *recorder, struct pmudb_region *region);

/**
 * Write the ticks that were waiting at the call, the drops and the regions' gains, and return the
 * number of those ticks. Ticks and regions may go on meanwhile, but no other drain.
 */
size_t pmudb_record_drain(struct pmudb_recorder *recorder);

/** Clear the control registers, and ignore ticks and regions from now on. Drain once more. */
void pmudb_record_stop(struct pmudb_recorder *recorder);

#ifdef __cplusplus
}
#endif

#endif
