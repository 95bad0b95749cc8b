/* cmocka, and what the unit tests of the library share. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <pmudb.h>

#include "../../lib/base/length.h"
#include "../random.h"

static inline const struct pmudb_cpu *cpu_named(const char *name)
{
	const struct pmudb_cpu *cpu = pmudb_find_cpu(pmudb_tables(), name);

	assert_non_null(cpu);
	return cpu;
}

static inline struct pmudb_request request_for(const struct pmudb_cpu *cpu, const char *spec)
{
	struct pmudb_request request;

	assert_int_equal(pmudb_parse_spec(cpu, spec, strlen(spec), &request), PMUDB_OK);
	return request;
}

/* Distinct events that hardware counts, chosen at random. */
static inline void pick_requests(const struct pmudb_cpu *cpu, uint64_t *seed,
				 struct pmudb_request *requests, size_t count)
{
	for (size_t i = 0; i < count;) {
		const struct pmudb_event *row =
			pmudb_event_at(cpu, random_below(seed, cpu->event_count));
		const struct pmudb_event *event = pmudb_find_event(cpu, pmudb_text(cpu, row->name));
		bool usable = !(pmudb_traits_of(cpu, event)->flags & PMUDB_EVENT_SIMULATOR);

		/* A short list of events has to repeat some. */
		for (size_t j = 0; j < i && i < cpu->event_count; j++)
			usable &= requests[j].event != event;
		if (usable)
			pmudb_request_event(cpu, event, &requests[i++]);
	}
}

/* Whether the requests in @subset, as bits, fit together. */
static inline bool subset_fits(const struct pmudb_cpu *cpu, const struct pmudb_request *requests,
			       uint64_t subset, const struct pmudb_options *options)
{
	struct pmudb_request chosen[PMUDB_MAX_COUNTERS];
	struct pmudb_run run;
	size_t count = 0;

	for (; subset; subset &= subset - 1)
		chosen[count++] = requests[__builtin_ctzll(subset)];
	return pmudb_check(cpu, chosen, count, options, &run, NULL) == PMUDB_OK;
}

#endif
