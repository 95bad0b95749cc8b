/* pmucount: count events in a command, in processes or on whole CPUs. */
#include <string.h>

#include "cli.h"
#include "counting.h"
#include "heap.h"
#include "measure/clock.h"
#include "measure/measure_options.h"

#define USUAL_EVENTS "CONTEXT_SWITCHES,CPU_MIGRATIONS,PAGE_FAULTS,CYCLES,INSTRUCTIONS"

enum { SHORTEST_INTERVAL = 10, LONGEST_INTERVAL = 86400000, MOST_REPEATS = 1000000 };

static void take_format(const struct cli_option *option, const char *argument)
{
	static const char *const names[] = { "text", "json", "csv", "prometheus" };
	enum count_format *format = option->target;

	for (*format = FORMAT_TEXT; *format <= FORMAT_PROMETHEUS; ++*format)
		if (strcmp(option->argument ? argument : option->name, names[*format]) == 0)
			return;
	cli_fail(CLI_TROUBLE, "--format takes text, json, csv or prometheus, not '%s'", argument);
}

static void parse_options(struct counting *counting, struct measure_options *measure, int argc,
			  char **argv)
{
	static const char usage[] =
		"usage: pmucount [OPTION]... [-s | -p PID,... | --cgroup PATH] [[--] COMMAND...]\n"
		"Count performance events. With a command, the counts go to standard error.\n";
	enum count_format *format = &counting->output.format;
	uint64_t milliseconds = 0;
	const struct cli_option own[] = {
		CLI_NUMBER("interval", 'I', "MS",
			   "print the counts of every interval, not the totals", &milliseconds,
			   SHORTEST_INTERVAL, LONGEST_INTERVAL),
		CLI_NUMBER("repeat", 'r', "N",
			   "run COMMAND N times; print the means and their spread",
			   &counting->repeats, 1, MOST_REPEATS),
		CLI_FLAG("repeat-runs", 0,
			 "run COMMAND once for each planned run, for exact counts",
			 &counting->each_run),
		CLI_FLAG("per-cpu", 'A', "print the counts of each CPU", &counting->plan.per_cpu),
		CLI_OPTION("format", 0, "FORMAT", "text (the default), json, csv or prometheus",
			   take_format, format),
		CLI_OPTION("json", 0, NULL, "the same as --format json", take_format, format),
		CLI_OPTION("csv", 0, NULL, "the same as --format csv", take_format, format),
		CLI_TEXT("output", 'o', "FILE",
			 "write to FILE, which is replaced whole; - is stdout",
			 &counting->output.path),
		{ 0 },
	};

	measure_parse(measure, usage, own, argc, argv);
	measure_choose_target(measure);
	counting->interval = MILLISECOND * (int64_t)milliseconds;
	if ((counting->each_run || counting->repeats > 1) &&
	    (!measure->target.command || counting->interval))
		cli_fail(CLI_TROUBLE, "--repeat%s needs a command, and excludes --interval",
			 counting->each_run ? "-runs" : "");
	counting->output.to_stderr = measure->target.command && !counting->output.path;
}

/* What perf stat shows. */
static void choose_usual_events(struct selection_request *request)
{
	request->specs =
		request->includes_idle ? "CPU_CLOCK," USUAL_EVENTS : "TASK_CLOCK," USUAL_EVENTS;
	request->metrics = "cpus_used,summary";
	request->metrics_optional = true;
}

int main(int argc, char **argv)
{
	struct measure_options measure = { .selection.keep_unavailable = true };
	struct selection selection;
	struct counting counting = { .target = &measure.target,
				     .plan = { .selection = &selection, .inputs = &measure.inputs },
				     .repeats = 1 };

	parse_options(&counting, &measure, argc, argv);
	if (!measure.specs && !measure.metrics)
		choose_usual_events(&measure.selection);
	measure_select(&measure, &selection);
	counting.plan.times = selection.timed || (measure.selection.metrics && !counting.interval);
	if (selection.run_count > 1 && !counting.each_run && !measure.selection.metrics_optional)
		selection_add_note(&selection,
				   heap_format("the events are planned in %u runs; where they take "
					       "turns, their counts are estimates, and "
					       "--repeat-runs gives exact ones",
					       selection.run_count));
	selection_print_notes(&selection);

	char *error = counting_run(&counting);

	if (error)
		cli_message("%s", error);
	if (error && !counting.status)
		counting.status = CLI_TROUBLE;
	free(error);
	measure_options_free(&measure);
	selection_free(&selection);
	/* After an error, the output stays unfinished until the exit removes it. */
	exit(cli_finish(counting.status));
}
