/* Properties of verdicts and registers, on every CPU. */
#include "unit.h"

#define MAX_EVENTS 10

static void for_every_cpu(void (*check)(const struct pmudb_cpu *cpu, uint64_t *seed), int rounds)
{
	uint64_t seed = 4;

	for (size_t i = 0; i < pmudb_tables()->cpu_count; i++)
		for (int round = 0; round < rounds; round++)
			check(pmudb_cpu_at(pmudb_tables(), i), &seed);
}

static void check_refusal(const struct pmudb_cpu *cpu, uint64_t *seed)
{
	struct pmudb_options options = { .reserve = !random_below(seed, 4) };
	struct pmudb_request requests[MAX_EVENTS];
	size_t count = 1 + random_below(seed, MAX_EVENTS);
	struct pmudb_conflict conflict;
	struct pmudb_run run;
	uint64_t used = 0;

	options.per_task = random_below(seed, 2);
	options.avoid = random_below(seed, 4) ? 0 : 1U << random_below(seed, 4);
	pick_requests(cpu, seed, requests, count);
	for (size_t i = 0; pmudb_has(cpu, PMUDB_HAS_CHAINS) && i < count; i++)
		requests[i].chain = !random_below(seed, 4);

	if (pmudb_check(cpu, requests, count, &options, &run, &conflict) == PMUDB_OK) {
		for (size_t i = 0; i < count; i++) {
			assert_int_not_equal(run.placements[i].counters, 0);
			assert_int_equal(run.placements[i].counters &
						 (used | options.avoid | ~cpu->counters),
					 0);
			used |= run.placements[i].counters;
		}
		assert_true(__builtin_popcountll(cpu->counters & ~cpu->fixed_counters & ~used &
						 ~options.avoid) >= (int)options.reserve);
		return;
	}
	assert_int_not_equal(conflict.rule, PMUDB_RULE_NONE);
	assert_false(subset_fits(cpu, requests, conflict.events, &options));
	for (uint64_t subset = 1; subset < 1U << count; subset++)
		if (__builtin_popcountll(subset) < __builtin_popcountll(conflict.events))
			assert_true(subset_fits(cpu, requests, subset, &options));
}

static void runs_keep_the_rules_and_refusals_are_smallest(void **state)
{
	(void)state;
	for_every_cpu(check_refusal, 200);
}

/* PMC5 and PMC6 have no selector, and selector 0 is the same as an idle PMC. */
static bool shows_in_registers(const struct pmudb_cpu *cpu, const struct pmudb_placement *placement)
{
	return !pmudb_has(cpu, PMUDB_HAS_GROUPS) || (placement->code && placement->counters < 0x10);
}

static void check_round_trip(const struct pmudb_cpu *cpu, const struct pmudb_request *requests,
			     size_t count)
{
	struct pmudb_match matches[2 * MAX_EVENTS];
	struct pmudb_decoding decoding;
	struct pmudb_run run;
	size_t shown = 0;

	if (pmudb_has(cpu, PMUDB_HAS_PERF_TYPES) ||
	    pmudb_check(cpu, requests, count, NULL, &run, NULL) != PMUDB_OK)
		return;

	assert_int_equal(pmudb_decode_registers(cpu, run.registers, run.register_count, matches,
						LENGTH(matches), &decoding),
			 PMUDB_OK);
	assert_int_equal(decoding.unknown_counters, 0);
	for (size_t i = 0; i < count; i++) {
		const struct pmudb_placement *placement = &run.placements[i];
		bool found = false;

		if (!shows_in_registers(cpu, placement))
			continue;
		for (size_t j = 0; j < decoding.match_count; j++)
			found |= matches[j].event == placement->event &&
				 matches[j].counters == placement->counters;
		if (!found)
			fail_msg("%s: %s is lost", pmudb_text(cpu, cpu->id),
				 pmudb_text(cpu, placement->event->name));
		shown++;
	}
	/* Loongson 2's counters run together: the one that was not asked for counts its event 0. */
	if (cpu->kind == PMUDB_KIND_LOONGSON2)
		assert_int_equal(decoding.match_count, 2);
	else
		assert_int_equal(decoding.match_count, shown);
}

static void check_random_round_trip(const struct pmudb_cpu *cpu, uint64_t *seed)
{
	struct pmudb_request requests[MAX_EVENTS];
	size_t count = 1 + random_below(seed, cpu->counter_count < 8 ? cpu->counter_count : 8);

	pick_requests(cpu, seed, requests, count);
	check_round_trip(cpu, requests, count);
}

static void registers_decode_to_their_set(void **state)
{
	uint64_t seed = 5;

	(void)state;
	for_every_cpu(check_random_round_trip, 150);
	for (int round = 0; round < 6000; round++)
		check_random_round_trip(cpu_named("power6"), &seed);
}

/* Many sets of the events on bytes 2 and 3 are refused; the rest have an MMCR1 of their own. */
static void accepted_power6_sets_are_unambiguous(void **state)
{
	const struct pmudb_cpu *cpu = cpu_named("power6");
	uint64_t seed = 6;
	size_t refused = 0;

	(void)state;
	for (int round = 0; round < 20000; round++) {
		struct pmudb_request requests[4];
		struct pmudb_conflict conflict = { 0 };
		size_t count = 2 + random_below(&seed, 3);

		for (size_t i = 0; i < count; i++)
			do
				pick_requests(cpu, &seed, &requests[i], 1);
			while (!(requests[i].code & 0x2000) ||
			       (i < 2 && (requests[i].code & 0xf0) != 0x40));
		pmudb_check(cpu, requests, count, NULL, NULL, &conflict);
		refused += conflict.rule == PMUDB_RULE_AMBIGUOUS;
		check_round_trip(cpu, requests, count);
	}
	assert_true(refused > 50);
}

static void every_event_alone_decodes_to_itself(void **state)
{
	(void)state;
	for (size_t i = 0; i < pmudb_tables()->cpu_count; i++) {
		const struct pmudb_cpu *cpu = pmudb_cpu_at(pmudb_tables(), i);

		for (size_t j = 0; j < cpu->event_count; j++) {
			struct pmudb_request request;

			pmudb_request_event(cpu, pmudb_event_at(cpu, j), &request);
			check_round_trip(cpu, &request, 1);
		}
	}
}

/* Linux gives each event the highest free counter that it may use, and never moves it. */
static void check_opening(const struct pmudb_cpu *cpu, uint64_t *seed)
{
	struct pmudb_request requests[MAX_EVENTS];
	struct pmudb_run run;
	uint64_t taken = 0;

	if (cpu->kind != PMUDB_KIND_MIPS_LINUX)
		return;

	pick_requests(cpu, seed, requests, cpu->counter_count);
	requests[random_below(seed, cpu->counter_count)] = request_for(cpu, "CYCLES");
	if (pmudb_check(cpu, requests, cpu->counter_count, NULL, &run, NULL) != PMUDB_OK)
		return;
	for (size_t i = 0; i < run.count; i++) {
		uint64_t open = pmudb_allowed_counters(cpu, &requests[run.open_order[i]]) & ~taken;

		assert_int_not_equal(open, 0);
		taken |= (uint64_t)1 << (63 - __builtin_clzll(open | 1));
	}
}

static void linux_accepts_the_order_of_opening(void **state)
{
	(void)state;
	for_every_cpu(check_opening, 500);
}

static void preloads_reach_the_overflow(void **state)
{
	uint64_t value = 0;

	(void)state;
	assert_int_equal(pmudb_preload(cpu_named("74K"), 100000, &value), PMUDB_OK);
	assert_int_equal(value, 0x80000000 - 100000);
	assert_int_equal(pmudb_preload(cpu_named("74K"), 0x80000000, &value), PMUDB_ERR_RANGE);
	assert_int_equal(pmudb_preload(cpu_named("74K"), 0, &value), PMUDB_ERR_RANGE);
	assert_int_equal(pmudb_preload(cpu_named("vr5500"), 0x80000001, &value), PMUDB_OK);
	assert_int_equal(value, 0x7fffffff);
	assert_int_equal(pmudb_preload(cpu_named("v66"), 1000, &value), PMUDB_ERR_UNSUPPORTED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(runs_keep_the_rules_and_refusals_are_smallest),
		cmocka_unit_test(registers_decode_to_their_set),
		cmocka_unit_test(accepted_power6_sets_are_unambiguous),
		cmocka_unit_test(every_event_alone_decodes_to_itself),
		cmocka_unit_test(linux_accepts_the_order_of_opening),
		cmocka_unit_test(preloads_reach_the_overflow),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
