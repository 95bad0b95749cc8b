/* Plans, against brute force. */
#include "unit.h"

#define MAX_SMALL 12
#define MAX_LARGE 553

struct problem {
	const struct pmudb_cpu *cpu;
	struct pmudb_request requests[MAX_LARGE];
	size_t count;
	size_t always;
	struct pmudb_options options;
};

/* The best plan for a subset is a run with its first request, and the best plan for the rest. */
static unsigned fewest_runs(const struct problem *problem)
{
	static bool fits[1 << MAX_SMALL];
	static uint8_t best[1 << MAX_SMALL];
	unsigned all = (1U << (problem->count - problem->always)) - 1;
	unsigned always = (1U << problem->always) - 1;

	for (unsigned set = 1; set <= all; set++) {
		unsigned rest = set & (set - 1);

		fits[set] = (!rest || fits[rest]) &&
			    subset_fits(problem->cpu, problem->requests,
					set << problem->always | always, &problem->options);
		best[set] = UINT8_MAX / 2;
		for (unsigned others = rest;; others = (others - 1) & rest) {
			if (fits[others | (set ^ rest)] && best[rest ^ others] + 1 < best[set])
				best[set] = best[rest ^ others] + 1;
			if (!others)
				break;
		}
	}
	return best[all];
}

/* Make the plan, and check each of its runs. Returns one of no runs after a refusal. */
static struct pmudb_plan checked_plan(const struct problem *problem)
{
	uint32_t workspace[PMUDB_PLAN_WORDS(MAX_LARGE)];
	uint32_t runs[MAX_LARGE];
	struct pmudb_plan plan;
	size_t placed = problem->always;

	if (pmudb_plan(problem->cpu, problem->requests, problem->count, problem->always,
		       &problem->options, workspace, PMUDB_PLAN_WORDS(problem->count), runs,
		       &plan) != PMUDB_OK)
		return plan;

	for (uint32_t run = 0; run < plan.run_count; run++) {
		struct pmudb_request members[MAX_LARGE];
		size_t count = 0;

		for (size_t i = 0; i < problem->count; i++)
			if (i < problem->always || runs[i] == run)
				members[count++] = problem->requests[i];
		assert_in_range(count, problem->always + 1, problem->cpu->counter_count);
		assert_true(
			subset_fits(problem->cpu, members, (1U << count) - 1, &problem->options));
		placed += count - problem->always;
	}
	assert_int_equal(placed, problem->count);
	assert_true(plan.lower_bound <= plan.run_count);
	return plan;
}

static void compare_with_brute_force(const struct pmudb_cpu *cpu, uint64_t *seed)
{
	static struct problem problem;

	problem = (struct problem){ .cpu = cpu, .count = MAX_SMALL - random_below(seed, 6) };
	problem.always = !random_below(seed, 4);
	problem.options.reserve = !random_below(seed, 4);
	problem.options.per_task = random_below(seed, 2);
	pick_requests(cpu, seed, problem.requests, problem.count);
	for (size_t i = 0; i < problem.count; i++) {
		problem.requests[i].chain =
			pmudb_has(cpu, PMUDB_HAS_CHAINS) && !random_below(seed, 3);
		problem.requests[i].kernel =
			!pmudb_has(cpu, PMUDB_HAS_GROUPS) || random_below(seed, 8);
	}

	struct pmudb_plan plan = checked_plan(&problem);
	unsigned fewest = fewest_runs(&problem);

	assert_int_equal(plan.run_count, fewest > MAX_SMALL ? 0 : fewest);
	assert_int_equal(plan.lower_bound, plan.run_count);
}

static void short_plans_equal_brute_force(void **state)
{
	uint64_t seed = 6;

	(void)state;
	for (size_t i = 0; i < pmudb_tables()->cpu_count; i++)
		for (int round = 0; round < 20; round++)
			compare_with_brute_force(pmudb_cpu_at(pmudb_tables(), i), &seed);
	for (int round = 0; round < 200; round++)
		compare_with_brute_force(cpu_named("power6"), &seed);
}

#define MAX_SETS 8

/* Each of @sets has a bit for each of its requests. Returns above MAX_SETS if there is no plan. */
static unsigned fewest_runs_of_sets(const struct problem *problem, const uint64_t *sets,
				    size_t count)
{
	uint8_t best[1 << MAX_SETS] = { 0 };
	bool fits[1 << MAX_SETS];

	for (unsigned chosen = 1; chosen < 1U << count; chosen++) {
		uint64_t requests = problem->always;

		for (size_t i = 0; i < count; i++)
			requests |= chosen >> i & 1 ? sets[i] : 0;
		fits[chosen] =
			subset_fits(problem->cpu, problem->requests, requests, &problem->options);
		best[chosen] = UINT8_MAX / 2;
		for (unsigned run = chosen; run; run = (run - 1) & chosen)
			if (fits[run] && best[chosen ^ run] + 1 < best[chosen])
				best[chosen] = best[chosen ^ run] + 1;
	}
	return best[(1U << count) - 1];
}

/* Returns whether there was a plan. */
static bool compare_sets_with_brute_force(const struct pmudb_cpu *cpu, uint64_t *seed)
{
	static struct problem problem;
	uint32_t members[3 * MAX_SETS], ends[MAX_SETS], runs[MAX_SETS];
	uint32_t workspace[PMUDB_PLAN_WORDS(4 * MAX_SETS + 1)];
	struct pmudb_sets sets = { members, ends, 1 + random_below(seed, MAX_SETS) };
	uint64_t bits[MAX_SETS] = { 0 }, in_run[MAX_SETS] = { 0 };
	size_t pool = cpu->event_count < 20 ? cpu->event_count / 2 : 4 + random_below(seed, 14);
	struct pmudb_plan plan;

	problem = (struct problem){ .cpu = cpu,
				    .always = cpu->counter_count > 2 && !random_below(seed, 4) };
	problem.count = problem.always;
	pick_requests(cpu, seed, problem.requests, pool + 1);
	for (uint32_t i = 0, total = 0; i < sets.count; ends[i++] = total) {
		for (size_t left = 1 + random_below(seed, cpu->counter_count > 2 ? 3 : 2); left;
		     left--) {
			/* Requests are taken in order, so that each is in some set. */
			size_t member = random_below(seed, pool);

			members[total] =
				(uint32_t)(member < problem.count ? member : problem.count++);
			bits[i] |= 1U << members[total++];
		}
	}

	unsigned fewest = fewest_runs_of_sets(&problem, bits, sets.count);

	assert_int_equal(pmudb_plan_sets(cpu, problem.requests, problem.count, problem.always,
					 &sets, NULL, workspace, LENGTH(workspace), runs, &plan),
			 fewest > MAX_SETS ? PMUDB_ERR_CONFLICT : PMUDB_OK);
	if (fewest > MAX_SETS) {
		assert_false(subset_fits(cpu, problem.requests, bits[plan.refused] | problem.always,
					 NULL));
		return false;
	}
	assert_int_equal(plan.run_count, fewest);
	assert_int_equal(plan.lower_bound, fewest);
	for (size_t i = 0; i < sets.count; i++) {
		assert_in_range(runs[i], 0, fewest - 1);
		in_run[runs[i]] |= bits[i] | problem.always;
		assert_true(subset_fits(cpu, problem.requests, in_run[runs[i]], NULL));
	}
	return true;
}

static void plans_of_sets_equal_brute_force(void **state)
{
	uint64_t seed = 9;
	size_t planned = 0;

	(void)state;
	for (size_t i = 0; i < pmudb_tables()->cpu_count; i++)
		for (int round = 0; round < 150; round++)
			planned += compare_sets_with_brute_force(pmudb_cpu_at(pmudb_tables(), i),
								 &seed);
	assert_true(planned > 1000);
}

static void all_of_power6_takes_138_runs_in_any_order(void **state)
{
	static struct problem problem;
	uint64_t seed = 7;

	(void)state;
	problem = (struct problem){ .cpu = cpu_named("power6"), .count = MAX_LARGE };
	for (int round = 0; round < 6; round++) {
		pick_requests(problem.cpu, &seed, problem.requests, problem.count);
		problem.options.per_task = round & 1;

		struct pmudb_plan plan = checked_plan(&problem);

		assert_int_equal(plan.run_count, 138);
		assert_int_equal(plan.lower_bound, 138);
	}
}

static void long_plans_are_valid(void **state)
{
	static struct problem problem;
	uint64_t seed = 8;

	(void)state;
	for (size_t i = 0; i < 10 * (size_t)pmudb_tables()->cpu_count; i++) {
		const struct pmudb_cpu *cpu = pmudb_cpu_at(pmudb_tables(), i / 10);

		problem = (struct problem){
			.cpu = cpu, .count = 1 + random_below(&seed, 1 + cpu->event_count / 3)
		};
		pick_requests(cpu, &seed, problem.requests, problem.count);
		assert_int_not_equal(checked_plan(&problem).run_count, 0);
	}
}

static void bad_input_is_refused(void **state)
{
	const struct pmudb_cpu *cpu = cpu_named("34K");
	const struct pmudb_request requests[] = { request_for(cpu, "ITLB_ACCESSES"),
						  request_for(cpu, "CYCLES"),
						  request_for(cpu, "DTLB_ACCESSES") };
	uint32_t workspace[PMUDB_PLAN_WORDS(3)];
	uint32_t runs[3];
	struct pmudb_plan plan;

	(void)state;
	assert_int_equal(pmudb_plan(cpu, requests, 3, 0, NULL, workspace, 3, runs, &plan),
			 PMUDB_ERR_LIMIT);
	assert_int_equal(
		pmudb_plan(cpu, requests, 3, 1, NULL, workspace, LENGTH(workspace), runs, &plan),
		PMUDB_ERR_CONFLICT);
	assert_int_equal(plan.refused, 2);
	assert_int_equal(pmudb_plan(cpu, requests, 0, 0, NULL, workspace, 0, runs, &plan),
			 PMUDB_OK);
	assert_int_equal(plan.run_count, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(short_plans_equal_brute_force),
		cmocka_unit_test(plans_of_sets_equal_brute_force),
		cmocka_unit_test(all_of_power6_takes_138_runs_in_any_order),
		cmocka_unit_test(long_plans_are_valid),
		cmocka_unit_test(bad_input_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
