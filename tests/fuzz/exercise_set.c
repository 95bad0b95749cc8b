/* What must hold of any verdict and any plan. */
#include <assert.h>
#include <pmudb/poll.h>
#include <string.h>

#include "exercise.h"
#include "length.h"

#define MAX_MATCHES 4

struct set {
	const struct pmudb_cpu *cpu;
	const struct pmudb_request *requests;
	size_t count;
	const struct pmudb_options *options;
};

/* Backwards, because order must not matter. */
static bool part_fits(const struct set *set, uint64_t part)
{
	struct pmudb_request requests[EXERCISE_MAX_REQUESTS];
	struct pmudb_run run;
	size_t count = 0;

	for (size_t i = set->count; i--;)
		if (part >> i & 1)
			requests[count++] = set->requests[i];
	return pmudb_check(set->cpu, requests, count, set->options, &run, NULL) == PMUDB_OK;
}

static void check_conflict(const struct set *set, const struct pmudb_conflict *conflict)
{
	uint64_t events = conflict->events;

	assert(conflict->rule != PMUDB_RULE_NONE);
	assert(!(events >> set->count));
	assert(!part_fits(set, events));
	for (uint64_t left = events; left; left &= left - 1) {
		uint64_t others = events ^ (left & -left);

		assert(!others || part_fits(set, others));
	}
}

static void check_placements(const struct set *set, const struct pmudb_run *run)
{
	uint64_t vacant = set->cpu->counters & ~(set->options ? set->options->avoid : 0);
	uint64_t opened = 0;

	assert(run->count == set->count);
	for (size_t i = 0; i < run->count; i++) {
		const struct pmudb_placement *placement = &run->placements[i];
		struct pmudb_match matches[MAX_MATCHES];
		struct pmudb_perf perf;
		uint64_t preload;

		assert(placement->counters && !(placement->counters & ~vacant));
		assert(strcmp(pmudb_text(set->cpu, placement->event->name),
			      pmudb_text(set->cpu, set->requests[i].event->name)) == 0);
		vacant &= ~placement->counters;
		opened |= (uint64_t)1 << run->open_order[i];
		if (pmudb_encode_perf(set->cpu, &set->requests[i], placement, &perf) == PMUDB_OK)
			pmudb_decode_code(set->cpu, perf.config, matches, MAX_MATCHES);
		pmudb_preload(set->cpu, set->requests[i].count, &preload);
	}
	assert(opened + 1 == (uint64_t)1 << run->count);
}

static void decode_run(const struct pmudb_cpu *cpu, const struct pmudb_run *run)
{
	struct pmudb_match matches[MAX_MATCHES];
	struct pmudb_decoding decoding;

	assert(run->register_count <= PMUDB_MAX_REGISTERS);
	assert(pmudb_decode_registers(cpu, run->registers, run->register_count, matches,
				      MAX_MATCHES, &decoding) != PMUDB_ERR_UNKNOWN_REGISTER);
	for (size_t i = 0; i < decoding.match_count && i < MAX_MATCHES; i++)
		exercise_string(pmudb_text(cpu, matches[i].event->name));
}

struct modelled_pmu {
	uint32_t controls[PMUDB_POLL_MAX_EVENTS];
	uint64_t reading;
};

static void write_control(void *context, unsigned number, uint32_t value)
{
	assert(number < PMUDB_POLL_MAX_EVENTS);
	((struct modelled_pmu *)context)->controls[number] = value;
}

static uint64_t read_counter(void *context, unsigned number)
{
	assert(number < PMUDB_POLL_MAX_EVENTS);
	return ((struct modelled_pmu *)context)->reading;
}

/* Every counter, in either half of a register, goes from its highest value to 1. */
static void poll_run(const struct pmudb_cpu *cpu, const struct pmudb_run *run)
{
	struct modelled_pmu hardware = { .reading = UINT64_MAX };
	const struct pmudb_io io = { write_control, read_counter, &hardware };
	struct pmudb_poller poller;

	if (pmudb_poll_start(&poller, cpu, run, &io) != PMUDB_OK)
		return;
	hardware.reading = 0x100000001;
	pmudb_poll_stop(&poller);
	for (size_t i = 0; i < run->count; i++)
		assert((uint32_t)poller.totals[i] == 2);
	for (size_t i = 0; i < PMUDB_POLL_MAX_EVENTS; i++)
		assert(!hardware.controls[i]);
}

static void check_plan(const struct set *set, size_t always, bool fits)
{
	uint32_t workspace[PMUDB_PLAN_WORDS(EXERCISE_MAX_REQUESTS)];
	uint32_t runs[EXERCISE_MAX_REQUESTS];
	uint64_t members[EXERCISE_MAX_REQUESTS] = { 0 };
	uint64_t constant = ((uint64_t)1 << always) - 1;
	size_t words = PMUDB_PLAN_WORDS(set->count);
	struct pmudb_plan plan;
	/* At the array's end, so that the sanitizer sees an overrun. */
	enum pmudb_status status =
		pmudb_plan(set->cpu, set->requests, set->count, always, set->options,
			   workspace + LENGTH(workspace) - words, words, runs, &plan);

	if (status != PMUDB_OK) {
		assert(status == PMUDB_ERR_CONFLICT && !fits);
		assert(plan.refused < set->count);
		assert(!part_fits(set, constant | (uint64_t)1 << plan.refused));
		return;
	}
	assert(plan.lower_bound <= plan.run_count && plan.run_count <= set->count);
	assert(set->count > 12 || plan.lower_bound == plan.run_count);
	assert(fits ? plan.lower_bound == 1 : plan.run_count > 1);
	for (size_t i = always; i < set->count; i++) {
		assert(runs[i] < plan.run_count);
		members[runs[i]] |= (uint64_t)1 << i;
	}
	for (size_t i = 0; i < plan.run_count; i++)
		assert(part_fits(set, constant | members[i]));
}

void exercise_set(const struct pmudb_cpu *cpu, const struct pmudb_request *requests, size_t count,
		  size_t always, const struct pmudb_options *options)
{
	const struct set set = { cpu, requests, count, options };
	struct pmudb_conflict conflict;
	struct pmudb_run run;
	bool fits = pmudb_check(cpu, requests, count, options, &run, &conflict) == PMUDB_OK;

	if (fits) {
		assert(part_fits(&set, UINT64_MAX));
		check_placements(&set, &run);
		decode_run(cpu, &run);
		poll_run(cpu, &run);
	} else {
		check_conflict(&set, &conflict);
	}
	if (count)
		check_plan(&set, always, fits);
}
