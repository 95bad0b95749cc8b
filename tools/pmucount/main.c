/* pmucount: count events in a command, a process or the whole system. */
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "heap.h"
#include "measure/clock.h"
#include "measure/measure_options.h"
#include "output_file.h"
#include "totals.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_PROMETHEUS };
enum { SHORTEST_INTERVAL = 10, LONGEST_INTERVAL = 86400000 };

struct options {
	struct measure_options measure;
	enum format format;
	const char *output;
	int64_t interval;
	bool repeat_runs;
};

struct session {
	const struct options *options;
	struct selection selection;
	struct total *totals;	    /* By event. */
	struct output_file *output; /* NULL between two Prometheus files. */
	struct json_out_array json;
	int status;
};

static void take_format(const struct cli_option *option, const char *argument)
{
	static const char *const names[] = { "text", "json", "prometheus" };
	enum format *format = option->target;

	for (*format = FORMAT_TEXT; *format <= FORMAT_PROMETHEUS; ++*format)
		if (strcmp(option->argument ? argument : option->name, names[*format]) == 0)
			return;
	cli_fail(CLI_TROUBLE, "--format takes text, json or prometheus, not '%s'", argument);
}

static void parse_options(struct options *options, int argc, char **argv)
{
	static const char usage[] = "Usage: pmucount [OPTION]... (-s | -p PID | [--] COMMAND...)\n"
				    "Count performance events.\n";
	uint64_t milliseconds = 0;
	const struct cli_option own[] = {
		CLI_NUMBER("interval", 'I', "MS",
			   "print the counts of every interval, not the totals", &milliseconds,
			   SHORTEST_INTERVAL, LONGEST_INTERVAL),
		CLI_FLAG("repeat-runs", 0,
			 "run COMMAND once for each planned run, for exact counts",
			 &options->repeat_runs),
		CLI_OPTION("format", 0, "FORMAT", "text (the default), json or prometheus",
			   take_format, &options->format),
		CLI_OPTION("json", 0, NULL, "the same as --format json", take_format,
			   &options->format),
		CLI_TEXT("output", 'o', "FILE", "write to FILE, which is replaced whole",
			 &options->output),
		{ 0 },
	};

	measure_parse(&options->measure, usage, own, argc, argv);
	options->interval = MILLISECOND * (int64_t)milliseconds;
	if (options->repeat_runs &&
	    (options->measure.target.kind != TARGET_COMMAND || options->interval))
		cli_fail(CLI_TROUBLE, "--repeat-runs needs a command, and excludes --interval");
}

static void print_total(struct session *session, const struct total *total, double seconds)
{
	if (session->options->format == FORMAT_JSON)
		json_out_item(&session->json, total_to_json(total, seconds));
	else if (session->options->format == FORMAT_TEXT)
		total_print_text(session->output->stream, total, seconds);
}

static void finish_output(struct session *session)
{
	if (!session->output)
		session->output = output_file_open(session->options->output);
	if (session->options->format == FORMAT_JSON)
		json_out_end(&session->json);
	else if (session->options->format == FORMAT_PROMETHEUS)
		totals_print_prometheus(session->output->stream, session->totals,
					session->selection.count);
	output_file_commit(session->output);
	session->output = NULL;
}

static void read_totals(struct session *session, const struct counters *counters, int64_t elapsed)
{
	struct total *parts = heap_zeroed(session->selection.count, sizeof(*parts));

	for (size_t i = 0; i < counters->count; i++) {
		size_t event = counters->items[i].number;

		parts[event] = total_advance(&session->totals[event], counters_read(counters, i));
	}
	for (size_t i = 0; session->options->interval && i < session->selection.count; i++)
		print_total(session, &parts[i], (double)elapsed / SECOND);
	free(parts);
}

/* Returns false if nobody reads the output any more. */
static bool publish_interval(struct session *session)
{
	if (session->options->format != FORMAT_PROMETHEUS)
		return fflush(session->output->stream) == 0;
	finish_output(session);
	return !ferror(stdout);
}

static void count_until_end(struct session *session, struct target *target,
			    const struct counters *counters)
{
	const int64_t interval = session->options->interval;
	const int64_t started = clock_now(CLOCK_MONOTONIC);
	int64_t next = interval ? started + interval : NEVER;

	for (;;) {
		target_wait(target, next, NULL);
		if (target->ended)
			break;

		int64_t elapsed = clock_now(CLOCK_MONOTONIC) - started;

		if (!interval || started + elapsed < next)
			continue;
		read_totals(session, counters, elapsed);
		if (!publish_interval(session))
			break;
		next = started + (elapsed / interval + 1) * interval;
	}
	counters_switch(counters, 0, counters->count, false);
	read_totals(session, counters, clock_now(CLOCK_MONOTONIC) - started);
}

static char *open_run(struct session *session, const struct target *target, uint32_t run,
		      struct counters *counters)
{
	const struct selection *selection = &session->selection;
	bool system = target->request->kind == TARGET_SYSTEM;
	struct number_list cpus = { 0 };
	char *error = system ? target_list_cpus(target, &cpus) : NULL;

	for (size_t i = 0; i < selection->count; i++) {
		size_t event = selection->open_order[i];

		if (!session->options->repeat_runs || selection->events[event].run == run)
			counters_add_selected(counters, selection, event);
	}
	if (!error)
		error = counters_open(counters, target, system ? &cpus : NULL);
	if (!error && counters->unsettled)
		cli_message(COUNTERS_UNSETTLED_NOTE);
	if (!error && target->request->kind != TARGET_COMMAND)
		counters_switch(counters, 0, counters->count, true);
	free(cpus.items);
	return error;
}

/* Returns NULL, or a message to free. */
static char *count_run(struct session *session, uint32_t run, bool last)
{
	struct counters counters = { 0 };
	struct target target;
	char *error = target_open(&target, &session->options->measure.target);

	if (!error)
		error = open_run(session, &target, run, &counters);
	if (!error)
		error = target_start(&target);
	if (!error)
		count_until_end(session, &target, &counters);
	if (!error && !last && (target.interrupted || (target.stop_signal && !target.timed_out)))
		error = heap_format("stopped in run %u of %u", run + 1,
				    session->selection.run_count);
	if (!session->status)
		session->status = target.status;
	counters_close(&counters);
	target_close(&target);
	return error;
}

static char *count_and_print(struct session *session)
{
	const struct options *options = session->options;
	uint32_t runs = options->repeat_runs ? session->selection.run_count : 1;
	char *error = NULL;

	session->output = output_file_open(options->output);
	session->json.stream = session->output->stream;
	for (uint32_t run = 0; !error && run < runs; run++)
		error = count_run(session, run, run + 1 == runs);
	if (error)
		return error;
	for (size_t i = 0; !options->interval && i < session->selection.count; i++)
		print_total(session, &session->totals[i], -1);
	finish_output(session);
	return NULL;
}

int main(int argc, char **argv)
{
	struct options options = { 0 };
	struct session session = { .options = &options };
	struct selection *selection = &session.selection;

	parse_options(&options, argc, argv);
	measure_select(&options.measure, selection);
	if (selection->run_count > 1 && !options.repeat_runs)
		selection_add_note(
			selection,
			heap_format("the events take turns in %u runs, so their counts are "
				    "estimates; --repeat-runs gives exact ones",
				    selection->run_count));
	selection_print_notes(selection);

	session.totals = heap_zeroed(selection->count, sizeof(*session.totals));
	for (size_t i = 0; i < selection->count; i++)
		session.totals[i].event = &selection->events[i];

	char *error = count_and_print(&session);

	if (error)
		cli_message("%s", error);
	if (error && !session.status)
		session.status = CLI_TROUBLE;
	free(error);
	free(session.totals);
	measure_options_free(&options.measure);
	selection_free(selection);
	return cli_finish(session.status);
}
