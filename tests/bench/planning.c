/* One round for planning.py. Prints each CPU, and the seconds to plan all its metrics. */
#include <stdio.h>
#include <time.h>

#include "runs.h"

static double cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double time_plan(const struct pmudb_cpu *cpu)
{
	double start = cpu_seconds();
	struct plan_input input = { .cpu = cpu };
	struct run_plan plan;

	for (size_t i = 0; pmudb_metric_at(cpu, i); i++)
		plan_input_add_metric(&input, pmudb_metric_at(cpu, i));
	if (run_plan_make(&plan, &input, &(struct pmudb_options){ .simulator = true }))
		abort();
	run_plan_free(&plan);
	plan_input_free(&input);
	return cpu_seconds() - start;
}

int main(void)
{
	for (size_t i = 0; i < pmudb_cpu_count(pmudb_tables()); i++) {
		const struct pmudb_cpu *cpu = pmudb_cpu_at(pmudb_tables(), i);

		if (pmudb_metric_at(cpu, 0))
			printf("%s %g\n", pmudb_cpu_id(cpu), time_plan(cpu));
	}
	return 0;
}
