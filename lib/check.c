/* The verdict on a set, and the smallest part of it that is to blame. */
#include "pmu.h"

/* Enough to try every subset of sixteen requests. */
#define SUBSET_BUDGET 65536

struct inquiry {
	struct pmu_set set;
	const struct pmudb_request *requests;
	size_t count;
	struct pmudb_placement *placements;
	unsigned budget;
};

static enum pmudb_rule judge(struct inquiry *inquiry, uint64_t events)
{
	struct pmu_set *set = &inquiry->set;

	for (set->count = 0; events; events &= events - 1)
		set->requests[set->count++] = &inquiry->requests[lowest_bit(events)];
	return pmudb__place(set, inquiry->placements);
}

/* A refused set made of @chosen and @more of the requests from @first on, or 0. */
static uint64_t find_refused(struct inquiry *inquiry, uint64_t chosen, size_t first, size_t more)
{
	uint64_t found = 0;

	if (!more) {
		inquiry->budget--;
		return judge(inquiry, chosen) ? chosen : 0;
	}
	for (size_t i = first; !found && inquiry->budget && i + more <= inquiry->count; i++)
		found = find_refused(inquiry, chosen | BIT(i), i + 1, more - 1);
	return found;
}

static uint64_t smallest_refused(struct inquiry *inquiry)
{
	uint64_t reach[PMUDB_MAX_COUNTERS];

	for (size_t i = 0; i < inquiry->count; i++)
		reach[i] = pmudb__reach(&inquiry->set, &inquiry->requests[i]);

	uint64_t events = pmudb_find_competitors(reach, inquiry->count);

	if (events && !inquiry->set.kind.place && !inquiry->set.options.reserve)
		return events;

	/* Other rules apply too. Drop what is not needed, then try all smaller sets. */
	if (!events)
		events = low_bits(inquiry->count);
	for (size_t i = inquiry->count; i--;)
		if (events & BIT(i) && events != BIT(i) && judge(inquiry, events ^ BIT(i)))
			events ^= BIT(i);

	inquiry->budget = SUBSET_BUDGET;
	for (size_t size = 1; size < count_bits(events); size++) {
		uint64_t smaller = find_refused(inquiry, 0, 0, size);

		if (smaller)
			return smaller;
	}
	return events;
}

/* Apart, so that only those who give no run pay for one on their stack. */
static __attribute__((noinline)) enum pmudb_status
check_without_run(const struct pmudb_cpu *cpu, const struct pmudb_request *requests, size_t count,
		  const struct pmudb_options *options, struct pmudb_conflict *conflict)
{
	struct pmudb_run run;

	return pmudb_check(cpu, requests, count, options, &run, conflict);
}

enum pmudb_status pmudb_check(const struct pmudb_cpu *cpu, const struct pmudb_request *requests,
			      size_t count, const struct pmudb_options *options,
			      struct pmudb_run *run, struct pmudb_conflict *conflict)
{
	struct inquiry inquiry;

	if (!run)
		return check_without_run(cpu, requests, count, options, conflict);
	pmudb__set_init(&inquiry.set, cpu, options);
	inquiry.requests = requests;
	inquiry.count = count < PMUDB_MAX_COUNTERS ? count : PMUDB_MAX_COUNTERS;
	inquiry.placements = run->placements;

	for (size_t i = 0; i < inquiry.count; i++) {
		enum pmudb_rule rule = pmudb__refuse_alone(&inquiry.set, &requests[i]);

		if (rule && conflict)
			*conflict = (struct pmudb_conflict){ BIT(i), rule };
		if (rule)
			return PMUDB_ERR_CONFLICT;
	}
	if (judge(&inquiry, low_bits(inquiry.count))) {
		if (conflict) {
			conflict->events = smallest_refused(&inquiry);
			inquiry.set.explain = true;
			conflict->rule = judge(&inquiry, conflict->events);
		}
		return PMUDB_ERR_CONFLICT;
	}
	if (count > inquiry.count)
		return PMUDB_ERR_LIMIT;

	run->count = count;
	pmudb__encode(&inquiry.set, run);
	return PMUDB_OK;
}
