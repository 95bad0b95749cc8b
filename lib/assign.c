/*
 * Giving events distinct counters: bipartite matching by augmenting paths.
 *
 * Each event takes a free counter, or one whose holder can move to another, and so on. A search
 * visits each counter once, so the worst case is cubic where trying every order is factorial.
 */
#include "assign.h"

#include "bits.h"

struct matching {
	const uint64_t *allowed;
	uint8_t *counters;
	uint64_t taken;
	uint64_t visited;
	uint8_t holders[PMUDB_MAX_COUNTERS];
};

static void give(struct matching *matching, size_t event, unsigned counter)
{
	matching->counters[event] = (uint8_t)counter;
	matching->holders[counter] = (uint8_t)event;
	matching->taken |= BIT(counter);
}

/* Find @event a counter outside matching->visited. Changes only that mask if there is none. */
static bool augment(struct matching *matching, size_t event)
{
	uint64_t open = matching->allowed[event] & ~matching->visited;

	if (open & ~matching->taken) {
		give(matching, event, lowest_bit(open & ~matching->taken));
		return true;
	}
	matching->visited |= open;
	for (; open; open &= open - 1) {
		unsigned counter = lowest_bit(open);

		if (augment(matching, matching->holders[counter])) {
			give(matching, event, counter);
			return true;
		}
	}
	return false;
}

/* Returns the set of @events from the first that finds no counter on. */
static uint64_t match(struct matching *matching, const uint64_t *allowed, uint64_t events,
		      uint8_t *counters)
{
	matching->allowed = allowed;
	matching->counters = counters;
	matching->taken = 0;
	for (; events; events &= events - 1) {
		matching->visited = 0;
		if (!augment(matching, lowest_bit(events)))
			break;
	}
	return events;
}

/* Move @event to the lowest counter that leaves room for the later ones, off @settled. */
static void lower(struct matching *matching, size_t event, uint64_t settled)
{
	unsigned current = matching->counters[event];
	uint64_t better = matching->allowed[event] & (BIT(current) - 1);

	matching->taken &= ~BIT(current);
	matching->visited = settled;
	/* A counter that a failed search visited leads to no free one. */
	while (better &= ~matching->visited) {
		unsigned counter = lowest_bit(better);

		matching->visited |= BIT(counter);
		if (!(matching->taken & BIT(counter)) ||
		    augment(matching, matching->holders[counter])) {
			current = counter;
			break;
		}
	}
	give(matching, event, current);
}

static bool assign_by_matching(const uint64_t *allowed, size_t count, uint8_t *counters)
{
	struct matching matching;
	uint64_t settled = 0;

	if (count > PMUDB_MAX_COUNTERS || match(&matching, allowed, low_bits(count), counters))
		return false;
	for (size_t event = 0; event < count; event++) {
		lower(&matching, event, settled);
		settled |= BIT(counters[event]);
	}
	return true;
}

bool pmudb_assign(const uint64_t *allowed, size_t count, uint8_t *counters)
{
#ifndef __OPTIMIZE_SIZE__
	uint64_t taken = 0;
	uint64_t pinned = 0;
	uint64_t clashes = 0;
	bool stuck = false;

	/*
	 * Most sets are settled in one pass: each event finds a free counter, or two have the same
	 * single one. The pass has no branch, because the outcome cannot be predicted.
	 */
	for (size_t event = 0; event < count; event++) {
		uint64_t open = allowed[event] & ~taken;
		uint64_t only =
			allowed[event] & -(uint64_t) !(allowed[event] & (allowed[event] - 1));

		counters[event] = (uint8_t)lowest_bit(open | BIT(63));
		taken |= open & -open;
		stuck |= !open;
		clashes |= pinned & only;
		pinned |= only;
	}
	if (!stuck || clashes)
		return !stuck;
#endif
	return assign_by_matching(allowed, count, counters);
}

uint64_t pmudb__first_competitors(const uint64_t *allowed, uint64_t among)
{
	struct matching matching;
	uint8_t counters[PMUDB_MAX_COUNTERS];
	uint64_t failed = match(&matching, allowed, among, counters);

	if (!failed)
		return 0;

	/* The failed search visited just the counters that are fought over. */
	uint64_t events = failed & -failed;

	for (uint64_t left = matching.visited; left; left &= left - 1)
		events |= BIT(matching.holders[lowest_bit(left)]);
	return events;
}
