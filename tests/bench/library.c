/*
 * Times each library call on one CPU's events, beside the peers that do the same job.
 *
 * usage: bench_library CPU [EVENTS_DIR]
 * Prints JOB, our nanoseconds, PEER and its nanoseconds, separated by tabs.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../random.h"
#include "cli.h"
#include "database.h"
#include "heap.h"
#include "peers.h"
#include "vector.h"

#define SETS	   4096
#define SET_SIZE   4
#define ROUND_NS   20e6
#define HARD_COUNT 64

struct workload {
	const struct pmudb_cpu *cpu;
	const struct peers *peers;
	size_t count;
	size_t set_size;		/* Four, or the CPU's counters if fewer. */
	struct pmudb_request *requests; /* Shuffled. */
	char **names;
	uint64_t masks[SETS][SET_SIZE];
	struct pmudb_request sets[SETS][SET_SIZE];
	const void *libop_sets[SETS][SET_SIZE];
	uint64_t hard[HARD_COUNT];
	struct pmudb_run run;
	uint32_t *workspace;
	uint32_t *runs;
};

/* Does the job once, on item @index. The result keeps the compiler from dropping the work. */
typedef size_t job(struct workload *work, size_t index);

static double cpu_nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* Nanoseconds for each of @calls, which go round @count items. */
static double time_calls(job *run, struct workload *work, size_t count, size_t calls)
{
	static volatile size_t sink;
	double start = cpu_nanoseconds();
	size_t sum = 0;

	for (size_t i = 0, index = 0; i < calls; i++, index = index + 1 < count ? index + 1 : 0)
		sum += run(work, index);
	sink = sink + sum;
	return (cpu_nanoseconds() - start) / (double)calls;
}

static double time_round(job *run, struct workload *work, size_t count)
{
	size_t calls = 1;
	double each;

	while ((each = time_calls(run, work, count, calls)) * (double)calls < ROUND_NS)
		calls *= 2;
	return each;
}

/* One round for each side. database.py runs this program several times. */
static void compare(const char *title, struct workload *work, size_t count, job *ours,
		    const char *peer, job *theirs)
{
	printf("%s\t%.1f", title, time_round(ours, work, count));
	if (theirs)
		printf("\t%s\t%.1f", peer, time_round(theirs, work, count));
	putchar('\n');
}

static size_t find_name(struct workload *work, size_t index)
{
	return pmudb_find_event(work->cpu, work->names[index]) != NULL;
}

static size_t find_name_libpfm(struct workload *work, size_t index)
{
	return peers_libpfm_find(work->peers, work->names[index]);
}

static size_t find_name_libop(struct workload *work, size_t index)
{
	return work->peers->libop_find(work->names[index], 0, 0) != NULL;
}

static size_t find_code(struct workload *work, size_t index)
{
	return pmudb_find_code(work->cpu, work->requests[index].code, 1) != NULL;
}

static size_t find_code_libop(struct workload *work, size_t index)
{
	return work->peers->libop_find_code(work->peers->libop_type,
					    (uint32_t)work->requests[index].code, 0) != NULL;
}

static size_t encode(struct workload *work, size_t index)
{
	const char *spec = work->names[index];
	struct pmudb_request request;
	struct pmudb_perf perf;

	if (pmudb_parse_spec(work->cpu, spec, strlen(spec), &request) != PMUDB_OK ||
	    pmudb_encode_perf(work->cpu, &request, NULL, &perf) != PMUDB_OK)
		return 0;

	volatile struct perf_event_attr attr = { .size = sizeof(attr),
						 .type = perf.type,
						 .config = perf.config,
						 .config1 = perf.config1,
						 .sample_period = perf.sample_period,
						 .exclude_user = perf.exclude_user,
						 .exclude_kernel = perf.exclude_kernel };

	return attr.config;
}

static size_t encode_libpfm(struct workload *work, size_t index)
{
	return peers_libpfm_encode(work->peers, work->names[index]);
}

static size_t assign(struct workload *work, size_t index)
{
	uint8_t counters[SET_SIZE];

	return pmudb_assign(work->masks[index], work->set_size, counters);
}

static size_t assign_libop(struct workload *work, size_t index)
{
	size_t *counters = work->peers->libop_assign(work->libop_sets[index], (int)work->set_size,
						     work->peers->libop_type);
	bool fits = counters;

	free(counters);
	return fits;
}

static size_t check(struct workload *work, size_t index)
{
	struct pmudb_conflict conflict;
	struct pmudb_run run;

	return pmudb_check(work->cpu, work->sets[index], work->set_size, NULL, &run, &conflict);
}

static size_t plan(struct workload *work, size_t index)
{
	struct pmudb_plan summary;

	return pmudb_plan(work->cpu, work->requests, work->count, index, NULL, work->workspace,
			  PMUDB_PLAN_WORDS(work->count), work->runs, &summary);
}

static size_t decode_code(struct workload *work, size_t index)
{
	return pmudb_decode_code(work->cpu, work->requests[index].code, NULL, 0);
}

static size_t decode_registers(struct workload *work, size_t index)
{
	struct pmudb_decoding decoding;

	return pmudb_decode_registers(work->cpu, work->run.registers, work->run.register_count,
				      NULL, index, &decoding);
}

static size_t find_cpu(struct workload *work, size_t index)
{
	(void)index;
	return pmudb_find_cpu(pmudb_of(work->cpu), pmudb_text(work->cpu, work->cpu->id)) != NULL;
}

static size_t detect(struct workload *work, size_t index)
{
	static const char cpuinfo[] =
		"processor\t: 0\ncpu\t\t: POWER6 (raw), altivec supported\n"
		"clock\t\t: 4700.000000MHz\nrevision\t: 3.1 (pvr 003e 0301)\n";

	(void)index;
	return pmudb_detect_cpu(pmudb_of(work->cpu), cpuinfo, sizeof(cpuinfo) - 1) != NULL;
}

static size_t refuse(struct workload *work, size_t index)
{
	uint8_t counters[HARD_COUNT];

	(void)index;
	return pmudb_assign(work->hard, HARD_COUNT, counters) +
	       (size_t)pmudb_find_competitors(work->hard, HARD_COUNT);
}

static bool libpfm_knows(const struct peers *peers, const char *name)
{
	return peers_libpfm_encode(peers, name);
}

static bool libop_knows(const struct peers *peers, const char *name)
{
	return peers->libop_find(name, 0, 0);
}

/* Shuffle the rows that hardware counts and, if @knows is given, that the peer knows too. */
static void load_rows(struct workload *work, size_t first, size_t count,
		      bool (*knows)(const struct peers *peers, const char *name))
{
	const struct pmudb_cpu *cpu = work->cpu;
	uint64_t seed = 1;

	while (work->count)
		free(work->names[--work->count]);
	for (size_t i = first; i < first + count; i++) {
		const struct pmudb_event *event = pmudb_event_at(cpu, i);

		if (pmudb_traits_of(cpu, event)->flags & PMUDB_EVENT_SIMULATOR ||
		    (knows && !knows(work->peers, pmudb_text(cpu, event->name))))
			continue;

		size_t place = random_below(&seed, (uint32_t)work->count + 1);

		work->requests[work->count++] = work->requests[place];
		pmudb_request_event(cpu, event, &work->requests[place]);
	}
	for (size_t i = 0; i < work->count; i++)
		work->names[i] = heap_copy(pmudb_text(cpu, work->requests[i].event->name));
	for (size_t i = 0; work->count && i < (size_t)SETS * SET_SIZE; i++) {
		size_t pick = random_below(&seed, (uint32_t)work->count);

		work->sets[i / SET_SIZE][i % SET_SIZE] = work->requests[pick];
		work->masks[i / SET_SIZE][i % SET_SIZE] =
			pmudb_allowed_counters(cpu, &work->requests[pick]);
		if (knows == libop_knows)
			work->libop_sets[i / SET_SIZE][i % SET_SIZE] =
				work->peers->libop_find(work->names[pick], 0, 0);
	}
}

static void time_alone(struct workload *work)
{
	uint64_t seed = 2;

	load_rows(work, 0, work->cpu->event_count, NULL);
	compare("find by name", work, work->count, find_name, NULL, NULL);
	compare("spec to perf attributes", work, work->count, encode, NULL, NULL);
	compare("check a set", work, SETS, check, NULL, NULL);
	compare("plan all", work, 1, plan, NULL, NULL);
	compare("decode a code", work, work->count, decode_code, NULL, NULL);
	if (pmudb_check(work->cpu, work->requests, 1, NULL, &work->run, NULL) == PMUDB_OK &&
	    work->run.register_count)
		compare("decode registers", work, 1, decode_registers, NULL, NULL);
	if (!pmudb_has(work->cpu, PMUDB_HAS_GROUPS))
		return;

	compare("find the CPU", work, 1, find_cpu, NULL, NULL);
	compare("detect the CPU", work, 1, detect, NULL, NULL);
	for (size_t i = 0; i < HARD_COUNT; i++)
		work->hard[i] = UINT64_MAX >> 1;
	compare("refuse 64 alike events on 63 counters", work, 1, refuse, NULL, NULL);
	memset(work->hard, 0, sizeof(work->hard));
	for (size_t i = 0; i < (size_t)6 * HARD_COUNT; i++)
		work->hard[i / 6] |= (uint64_t)1 << random_below(&seed, HARD_COUNT - 1);
	compare("refuse 64 random events on 63 counters", work, 1, refuse, NULL, NULL);
}

static void time_beside_peers(struct workload *work)
{
	const struct pmudb_cpu *cpu = work->cpu;

	if (work->peers->libpfm) {
		load_rows(work, 0, cpu->event_count, libpfm_knows);
		if (work->count) {
			compare("find by name", work, work->count, find_name, "libpfm4",
				find_name_libpfm);
			compare("spec to perf attributes", work, work->count, encode, "libpfm4",
				encode_libpfm);
		}
	}
	if (!work->peers->libop_find)
		return;

	/* oprofile knows POWER6 events only as members of groups. */
	load_rows(work, cpu->member_count ? cpu->event_count : 0,
		  cpu->member_count ? cpu->member_count : cpu->event_count, libop_knows);
	compare("find by name", work, work->count, find_name, "libop", find_name_libop);
	compare("find by code", work, work->count, find_code, "libop", find_code_libop);
	compare("assign a set by mask", work, SETS, assign, "libop", assign_libop);
}

int main(int argc, char **argv)
{
	static struct workload work;

	if (argc < 2)
		cli_fail(CLI_TROUBLE, "usage: bench_library CPU [EVENTS_DIR]");

	/* As in generated tables. */
	work.cpu = database_open_cpu_with(&(struct database_choice){ argv[2], argv[1] },
					  &(struct load_options){ .index_codes = true });
	work.set_size = work.cpu->counter_count < SET_SIZE ? work.cpu->counter_count : SET_SIZE;
	work.peers = peers_open(pmudb_text(work.cpu, work.cpu->id));

	size_t rows = (size_t)work.cpu->event_count + work.cpu->member_count;

	work.requests = heap_zeroed(rows, sizeof(*work.requests));
	work.names = heap_zeroed(rows, sizeof(char *));
	work.workspace = heap_zeroed(PMUDB_PLAN_WORDS(rows), sizeof(uint32_t));
	work.runs = heap_zeroed(rows, sizeof(uint32_t));
	time_alone(&work);
	time_beside_peers(&work);
	return cli_finish(CLI_YES);
}
