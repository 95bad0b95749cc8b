/*
 * The smallest set of events that compete for counters.
 *
 * By Hall's theorem, events fail to fit just when some k counters are all that k + 1 of them can
 * use. Those counters are a union of allowed sets, so this walks the unions, each once, that are
 * smaller than the best so far. The problem is NP-hard, hence the budget.
 */
#include "assign.h"
#include "bits.h"

#define EXACT_COUNTERS 12
#define UNION_BUDGET   2000

struct union_search {
	const uint64_t *allowed;
	size_t count;
	uint64_t best;
	unsigned best_size;
	unsigned budget;
};

static uint64_t events_within(const struct union_search *search, uint64_t counters)
{
	uint64_t events = 0;

	for (size_t i = search->count; i--;)
		events = events << 1 | !(search->allowed[i] & ~counters);
	return events;
}

static void record(struct union_search *search, uint64_t events)
{
	search->best = pmudb__first_competitors(search->allowed, events);
	search->best_size = count_bits(search->best);
}

/* Grow @counters, which confine the events in @within, by the sets of events from @first on. */
static void grow(struct union_search *search, uint64_t counters, uint64_t within, size_t first)
{
	unsigned size = count_bits(counters) + 1;

	if (size >= search->best_size)
		return;
	if (count_bits(within) >= size) {
		record(search, within);
		return;
	}
	for (size_t i = first; i < search->count && search->budget; i++) {
		if (within & BIT(i))
			continue;

		uint64_t wider = counters | search->allowed[i];
		uint64_t confined = events_within(search, wider);

		search->budget--;
		/* A union that takes in an earlier event is reached through that event. */
		if (!((confined ^ within) & (BIT(i) - 1)))
			grow(search, wider, confined, i + 1);
	}
}

uint64_t pmudb_find_competitors(const uint64_t *allowed, size_t count)
{
	if (count > PMUDB_MAX_COUNTERS)
		count = PMUDB_MAX_COUNTERS;

	struct union_search search = { .allowed = allowed, .count = count };
	uint64_t counters = 0;

	for (size_t i = 0; i < count; i++)
		counters |= allowed[i];
	record(&search, low_bits(count));
	search.budget = count_bits(counters) <= EXACT_COUNTERS ? UINT32_MAX : UNION_BUDGET;
	grow(&search, 0, events_within(&search, 0), 0);
	return search.best;
}
