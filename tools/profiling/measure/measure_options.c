#include "measure_options.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "cli.h"
#include "clock.h"
#include "heap.h"
#include "machine.h"

static void take_list(const struct cli_option *option, const char *argument)
{
	char **list = option->target;
	char *earlier = *list;

	*list = heap_format("%s,%s", earlier ? earlier : "", argument);
	free(earlier);
}

static void take_duration(const struct cli_option *option, const char *argument)
{
	char *end;
	double seconds = strtod(argument, &end);

	if (*end || !(seconds >= 0.001 && seconds <= 1e9))
		cli_fail(CLI_TROUBLE, "--duration takes seconds, such as 10 or 0.5, not '%s'",
			 argument);
	*(int64_t *)option->target = (int64_t)(seconds * SECOND);
}

static void take_pids(const struct cli_option *option, const char *argument)
{
	struct number_list *pids = option->target;
	char *list = heap_copy(argument);

	for (char *rest = list; rest;)
		*VECTOR_ADD(HEAP, *pids) = (int)cli_number("--pid", strsep(&rest, ","), 1, INT_MAX);
	free(list);
}

static void take_cpus(const struct cli_option *option, const char *argument)
{
	char *possible = system_read("/sys/devices/system/cpu/possible");
	struct number_list known = { 0 };
	struct number_list asked = { 0 };

	if (!cpu_list_parse(&asked, argument))
		cli_fail(CLI_TROUBLE, "--cpus takes a list such as 0-3,8, not '%s'", argument);
	if (possible && cpu_list_parse(&known, possible))
		VECTOR_EACH(cpu, asked)
			if (!number_list_has(&known, *cpu))
				cli_fail(CLI_TROUBLE, "this machine has no CPU %d", *cpu);
	cli_take_text(option, argument);
	free(asked.items);
	free(known.items);
	free(possible);
}

static void take_input(const struct cli_option *option, const char *argument)
{
	const char *equals = strchr(argument, '=');
	char *end = NULL;

	if (!equals || !isfinite(strtod(equals + 1, &end)) || *end || end == equals + 1)
		cli_fail(CLI_TROUBLE, "--input takes NAME=NUMBER, not '%s'", argument);
	cli_take_texts(option, argument + (*argument == '#'));
}

static enum target_kind choose_kind(const struct target_request *target, bool system)
{
	if (target->pids.count && (system || target->cgroup))
		cli_fail(CLI_TROUBLE, "-p excludes -s and --cgroup");
	if (target->pids.count)
		return TARGET_PROCESS;
	if (system || target->cgroup || target->cpus)
		return TARGET_SYSTEM;
	if (target->command)
		return TARGET_COMMAND;
	cli_message("give a command to run, -p PID, or -s for the whole system");
	cli_bad_usage();
}

void measure_parse(struct measure_options *options, const char *usage, const struct cli_option *own,
		   int argc, char **argv)
{
	struct selection_request *selection = &options->selection;
	struct target_request *target = &options->target;
	const struct cli_option for_sampling[] = {
		CLI_FLAG("callgraph", 'g', "record call stacks", &options->call_graph),
		CLI_NUMBER("frequency", 'F', "HZ",
			   "samples a second, for events without a count (default: 1000)",
			   &selection->frequency, 1, INT32_MAX),
		CLI_FLAG("quiet", 'q', "leave out the closing summary", &options->quiet),
		{ 0 },
	};
	const struct cli_option shared[] = {
		CLI_OPTION("events", 'e', "SPECS",
			   "NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]], separated by commas;\n"
			   "or as in perf: cycles:u, r0c0, msr/tsc/, {A,B}",
			   take_list, &options->specs),
		CLI_OPTION("event", 0, "SPECS", NULL, take_list, &options->specs),
		CLI_OPTION("metrics", 'M', "NAMES",
			   "metrics or groups of them, as in 'pmudb metrics'", take_list,
			   &options->metrics),
		CLI_OPTION("input", 0, "NAME=VALUE", "the value of #NAME in metrics", take_input,
			   &options->inputs.given),
		CLI_FLAG("system-wide", 's',
			 "measure every CPU, until COMMAND ends or a signal comes",
			 &options->system_wide),
		CLI_OPTION("pid", 'p', "PID,...", "measure running processes and their descendants",
			   take_pids, &target->pids),
		CLI_TEXT("cgroup", 0, "PATH", "measure the tasks of a cgroup", &target->cgroup),
		CLI_OPTION("cpus", 0, "LIST", "measure only these CPUs, such as 0-3,8", take_cpus,
			   &target->cpus),
		CLI_OPTION("duration", 0, "SECONDS", "stop after this long", take_duration,
			   &target->duration),
		CLI_TEXT("cpu", 'c', "CPU", "take event names from this CPU, not the detected one",
			 &options->database.cpu),
		CLI_TEXT("events-dir", 0, "DIR", "read event files instead of the built-in tables",
			 &options->database.events_dir),
		CLI_FLAG("force-cpu", 0,
			 "use the CPU's codes even if this machine seems to be another",
			 &selection->force_cpu),
		{ 0 },
	};
	const char *epilogue = "The exit status is COMMAND's; 1 if an event cannot be measured; "
			       "2 for other trouble.\n";
	const struct cli_syntax syntax = {
		usage, { own, selection->sampling ? for_sampling : NULL, shared }, epilogue, true
	};
	char **command = cli_parse(&syntax, argc, argv);

	target->command = *command ? command : NULL;
	selection->specs = options->specs;
	selection->metrics = options->metrics;
}

void measure_choose_target(struct measure_options *options)
{
	struct selection_request *selection = &options->selection;
	struct target_request *target = &options->target;

	target->kind = choose_kind(target, options->system_wide);
	selection->per_task = target->kind != TARGET_SYSTEM;
	selection->includes_idle = !selection->per_task && !target->cgroup;
	options->inputs.whole_cores = selection->includes_idle && !target->cpus;
}

void measure_select(const struct measure_options *options, struct selection *selection)
{
	struct selection_request request = options->selection;

	request.cpu_count =
		database_open_host_cpus(&options->database, request.cpus, MOST_CORE_KINDS);
	/* Not every chip of a model has each of its kinds of core. */
	for (size_t i = request.cpu_count; i-- && request.cpu_count > 1;)
		if (machine_lacks_device_of(request.cpus[i]))
			request.cpus[i] = request.cpus[--request.cpu_count];
	request.cpu_was_named = options->database.cpu;

	char *error = selection_make(selection, &request);

	if (!error && request.sampling && selection->run_count > 1)
		selection_add_note(selection, heap_format("the events do not fit the counters, and "
							  "are multiplexed in %u runs",
							  selection->run_count));
	if (!error)
		return;
	cli_message("%s", error);
	free(error);
	selection_free(selection);
	exit(CLI_NO);
}

void measure_options_free(struct measure_options *options)
{
	free(options->target.pids.items);
	free(options->inputs.given.list.items);
	free(options->metrics);
	free(options->specs);
}
