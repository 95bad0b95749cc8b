/* The most stack that each kind of call took, on random sets of every CPU's events. */
#include <pmudb/metric.h>
#include <stdio.h>

#include "../random.h"

#define PAINTED 65536
#define PAINT	0xa5
#define EVENTS	64
#define ROUNDS	40

static const struct pmudb_cpu *cpu;
static struct pmudb_request requests[EVENTS];
static size_t count;
static struct pmudb_run run;

static void parse(void)
{
	static struct pmudb_request request;

	pmudb_parse_raw_spec(cpu, "r86:1000", 8, &request);
}

static void check(void)
{
	static struct pmudb_conflict conflict;

	run.register_count = 0;
	pmudb_check(cpu, requests, count, NULL, &run, &conflict);
}

static void decode(void)
{
	static struct pmudb_decoding decoding;

	pmudb_decode_registers(cpu, run.registers, run.register_count, NULL, 0, &decoding);
}

static void plan(void)
{
	static const struct pmudb_options options = { .simulator = true };
	static uint32_t workspace[PMUDB_PLAN_WORDS(2 * EVENTS)], runs[EVENTS], members[EVENTS],
		ends[EVENTS];
	static struct pmudb_sets sets = { members, ends, 0 };
	static struct pmudb_plan summary;

	for (sets.count = 0; sets.count < count; sets.count++) {
		members[sets.count] = (uint32_t)sets.count;
		ends[sets.count] = (uint32_t)sets.count + 1;
	}
	pmudb_plan(cpu, requests, count, 0, &options, workspace, PMUDB_PLAN_WORDS(EVENTS), runs,
		   &summary);
	pmudb_plan_sets(cpu, requests, count, 0, &sets, &options, workspace,
			PMUDB_PLAN_WORDS(2 * EVENTS), runs, &summary);
}

static void evaluate(void)
{
	static const double operands[PMUDB_MAX_OPERANDS];

	for (size_t i = 0; pmudb_metric_at(cpu, i); i++)
		pmudb_evaluate(cpu, pmudb_metric_at(cpu, i), operands);
}

/* Returns how deep the paint of the last call was disturbed, and paints anew. */
static __attribute__((noinline)) size_t repaint(void)
{
	unsigned char below[PAINTED];
	size_t clean = 0;

	/* The compiler must take what earlier calls left there for the array's own. */
	__asm__ volatile("" : "=m"(below));
	while (clean < PAINTED && below[clean] == PAINT)
		clean++;
	for (size_t i = 0; i < PAINTED; i++)
		((volatile unsigned char *)below)[i] = PAINT;
	return PAINTED - clean;
}

int main(void)
{
	static struct {
		const char *title;
		void (*volatile call)(void);
		size_t most;
	} jobs[] = { { "parse", parse, 0 },
		     { "check", check, 0 },
		     { "decode", decode, 0 },
		     { "plan", plan, 0 },
		     { "evaluate", evaluate, 0 } };
	const size_t job_count = sizeof(jobs) / sizeof(*jobs);
	uint64_t seed = 1;

	for (size_t round = 0; round < ROUNDS * pmudb_cpu_count(pmudb_tables()); round++) {
		cpu = pmudb_cpu_at(pmudb_tables(), round / ROUNDS);
		count = 1 + random_below(&seed, round & 3 ? cpu->counter_count + 1U : EVENTS);
		for (size_t i = 0; i < count; i++) {
			pmudb_request_event(
				cpu, pmudb_event_at(cpu, random_below(&seed, cpu->event_count)),
				&requests[i]);
			requests[i].chain = pmudb_has(cpu, PMUDB_HAS_CHAINS) && round & 1;
		}
		for (size_t i = 0; i < job_count; i++) {
			repaint();
			jobs[i].call();

			size_t used = repaint();

			jobs[i].most = used > jobs[i].most ? used : jobs[i].most;
		}
	}
	for (size_t i = 0; i < job_count; i++)
		printf("  %s %zu", jobs[i].title, jobs[i].most);
	puts(" bytes");
	return 0;
}
