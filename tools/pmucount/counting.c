#include "counting.h"

#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

#include "cli.h"
#include "heap.h"
#include "measure/clock.h"

/* One start of the target. */
struct pass {
	struct counting *counting;
	struct target target;
	struct counters counters;
	struct cpu_tally *tally;
	struct cpu_tally printed; /* As it was at the end of the last interval. */
	int64_t started;
};

static char *open_counters(struct pass *pass, uint32_t run)
{
	const struct counting *counting = pass->counting;
	const struct selection *selection = counting->plan.selection;
	const bool tasks = counting->target->kind != TARGET_SYSTEM;
	const bool each_cpu = !tasks || counting->target->cpus || counting->plan.per_cpu ||
			      selection_needs_each_cpu(selection);
	struct number_list cpus = { 0 };
	char *error = each_cpu ? target_list_cpus(&pass->target, &cpus) : NULL;

	if (tasks && each_cpu)
		tally_add_presence(&pass->counters);
	for (size_t i = 0; i < selection->open_count; i++) {
		size_t event = selection->open_order[i];

		if (!counting->each_run || selection->events[event].run == run)
			counters_add_selected(&pass->counters, selection, event);
	}
	if (!error)
		error = counters_open(&pass->counters, &pass->target, each_cpu ? &cpus : NULL);
	if (!error && pass->counters.unsettled)
		cli_message(COUNTERS_UNSETTLED_NOTE);
	free(cpus.items);
	return error;
}

/* Returns false if nobody reads the output any more. */
static bool print_interval(struct pass *pass)
{
	struct counting *counting = pass->counting;
	const bool needs_totals = counting->output.format == FORMAT_PROMETHEUS;
	struct cpu_tally part = { .event_count = pass->tally->event_count };

	pass->tally->times[TIME_ELAPSED] = clock_now(CLOCK_MONOTONIC) - pass->started;
	tally_read(pass->tally, &pass->counters);
	tally_merge(&part, pass->tally, 1);
	tally_merge(&part, &pass->printed, -1);
	tally_free(&pass->printed);
	tally_merge(&pass->printed, pass->tally, 1);

	bool wanted = count_output_print(&counting->output, results_of(&counting->plan, &part, 1),
					 needs_totals ? results_of(&counting->plan, pass->tally, 1)
						      : (struct results){ 0 },
					 (double)pass->tally->times[TIME_ELAPSED] / SECOND);

	tally_free(&part);
	return wanted;
}

static void count_until_end(struct pass *pass)
{
	const int64_t interval = pass->counting->interval;
	struct counters *counters = &pass->counters;
	int64_t next = interval ? pass->started + interval : NEVER;

	for (;;) {
		target_wait(&pass->target, earlier_of(next, counters->next_look), NULL);
		if (pass->target.ended)
			return;
		if (counters_follow_cpus(counters, &pass->target))
			counters_switch(counters, 0, counters->count, true);

		const int64_t elapsed = clock_now(CLOCK_MONOTONIC) - pass->started;

		if (!interval || pass->started + elapsed < next)
			continue;
		if (!print_interval(pass))
			return;
		next = pass->started + (elapsed / interval + 1) * interval;
	}
}

static void add_cpu_times(struct cpu_tally *tally, int sign)
{
	struct rusage usage;

	getrusage(RUSAGE_CHILDREN, &usage);
	tally->times[TIME_USER] +=
		sign * (usage.ru_utime.tv_sec * SECOND + usage.ru_utime.tv_usec * 1000);
	tally->times[TIME_SYSTEM] +=
		sign * (usage.ru_stime.tv_sec * SECOND + usage.ru_stime.tv_usec * 1000);
}

static char *measure(struct pass *pass)
{
	const struct counting *counting = pass->counting;
	struct counters *counters = &pass->counters;

	add_cpu_times(pass->tally, -1);
	if (counting->target->kind != TARGET_COMMAND)
		counters_switch(counters, 0, counters->count, true);
	pass->started = clock_now(CLOCK_MONOTONIC);

	char *error = target_start(&pass->target);

	if (error)
		return error;
	count_until_end(pass);

	const int64_t elapsed = clock_now(CLOCK_MONOTONIC) - pass->started;

	counters_switch(counters, 0, counters->count, false);
	if (counting->interval) {
		print_interval(pass);
		return NULL;
	}
	tally_read(pass->tally, counters);
	add_cpu_times(pass->tally, 1);
	pass->tally->times[TIME_ELAPSED] += elapsed;
	/* Only a command that has been waited for has told its times. */
	pass->tally->has_cpu_times =
		counting->target->kind == TARGET_COMMAND && !pass->target.command.pid;
	return NULL;
}

/* The kernel patches its code on every CPU when the first of a kind opens or the last closes. */
static void hold_software_events(struct number_list *held, const struct counters *counters)
{
	for (size_t i = 0; i < counters->count && i < counters->opened.count; i++) {
		const int fd = counters->items[i].attr.type == PERF_TYPE_SOFTWARE
				       ? fcntl(counters_fd(counters, 0, i), F_DUPFD_CLOEXEC, 0)
				       : -1;

		if (fd >= 0)
			*VECTOR_ADD(HEAP, *held) = fd;
	}
}

/* Sets *@stopped if the user has asked for an end. */
static char *count_pass(struct counting *counting, struct cpu_tally *tally, uint32_t run,
			bool *stopped)
{
	struct pass pass = { .counting = counting,
			     .tally = tally,
			     .printed.event_count = tally->event_count };
	const struct target *target = &pass.target;
	char *error = target_open(&pass.target, counting->target);

	if (!error)
		error = open_counters(&pass, run);
	if (!error)
		error = measure(&pass);
	*stopped = target->interrupted || (target->stop_signal && !target->timed_out);
	if (!counting->status)
		counting->status = target->status;
	if (!counting->held.count)
		hold_software_events(&counting->held, &pass.counters);
	tally_free(&pass.printed);
	counters_close(&pass.counters);
	target_close(&pass.target);
	return error;
}

/* Count every event once. */
static char *count_runs(struct counting *counting, struct cpu_tally *tally, bool *stopped)
{
	const uint32_t runs = counting->each_run ? counting->plan.selection->run_count : 1;
	uint32_t done = 0;
	char *error;

	do {
		error = count_pass(counting, tally, done++, stopped);
		if (!error && *stopped && done < runs)
			error = heap_format("stopped in run %u of %u", done, runs);
	} while (!error && done < runs);
	for (size_t i = 0; i < TIME_COUNT; i++)
		tally->times[i] /= done;
	return error;
}

static void print_totals(struct counting *counting, const struct cpu_tally *sum, uint64_t repeats,
			 const struct spreads *spreads)
{
	struct results results = results_of(&counting->plan, sum, repeats);

	if (repeats < counting->repeats)
		cli_message("stopped after %" PRIu64 " of %" PRIu64 " repeats", repeats,
			    counting->repeats);
	spreads_apply(spreads, &results);
	count_output_print(&counting->output, results, results_of(&counting->plan, sum, repeats),
			   NAN);
}

char *counting_run(struct counting *counting)
{
	struct cpu_tally sum = { .event_count = counting->plan.selection->count };
	struct spreads spreads = { 0 };
	uint64_t repeats = 0;
	char *error = NULL;

	count_output_open(&counting->output);
	for (bool stopped = false; !error && !stopped && repeats < counting->repeats;) {
		struct cpu_tally tally = { .event_count = sum.event_count };

		error = count_runs(counting, &tally, &stopped);

		/* A repeat that was cut short would lower the mean. */
		if (!error && !(stopped && repeats)) {
			struct results results = results_of(&counting->plan, &tally, 1);

			spreads_add(&spreads, &results);
			tally_merge(&sum, &tally, 1);
			results_free(&results);
			repeats++;
		}
		tally_free(&tally);
	}
	if (!error && !counting->interval)
		print_totals(counting, &sum, repeats, &spreads);
	if (!error)
		count_output_close(&counting->output);
	VECTOR_EACH(fd, counting->held)
		close(*fd);
	free(counting->held.items);
	free(spreads.items);
	tally_free(&sum);
	return error;
}
