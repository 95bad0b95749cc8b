/* Print the nanoseconds that each built-in metric takes to evaluate. */
#include <pmudb/metric.h>
#include <stdio.h>
#include <time.h>

#define REPEATS 20000

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int main(void)
{
	double operands[PMUDB_MAX_OPERANDS];
	volatile double sink;

	for (size_t i = 0; i < PMUDB_MAX_OPERANDS; i++)
		operands[i] = 1e9 / (double)(i + 3);
	for (size_t i = 0; i < pmudb_cpu_count(pmudb_tables()); i++) {
		const struct pmudb_cpu *cpu = pmudb_cpu_at(pmudb_tables(), i);
		const struct pmudb_metric *metric;

		for (size_t j = 0; (metric = pmudb_metric_at(cpu, j)); j++) {
			double start = now();

			for (int repeat = 0; repeat < REPEATS; repeat++)
				sink = pmudb_evaluate(cpu, metric, operands).value;
			printf("%s %.2f\n", pmudb_text(cpu, metric->name),
			       (now() - start) / REPEATS);
		}
	}
	(void)sink;
	return 0;
}
