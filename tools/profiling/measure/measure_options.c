#include "measure_options.h"

#include <limits.h>

#include "cli.h"
#include "clock.h"
#include "heap.h"

static void take_specs(const struct cli_option *option, const char *argument)
{
	char **specs = option->target;
	char *earlier = *specs;

	*specs = heap_format("%s,%s", earlier ? earlier : "", argument);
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

void measure_parse(struct measure_options *options, const char *usage, const struct cli_option *own,
		   int argc, char **argv)
{
	struct selection_request *selection = &options->selection;
	struct target_request *target = &options->target;
	bool system = false;
	uint64_t pid = 0;
	const struct cli_option shared[] = {
		CLI_OPTION("events", 'e', "SPECS",
			   "NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]], separated by commas",
			   take_specs, &options->specs),
		CLI_OPTION("event", 0, "SPECS", NULL, take_specs, &options->specs),
		CLI_FLAG("system-wide", 's', "measure every CPU, until SIGINT or SIGTERM", &system),
		CLI_NUMBER("pid", 'p', "PID", "measure a running process, until it ends", &pid, 1,
			   INT_MAX),
		CLI_OPTION("duration", 0, "SECONDS", "stop after this long", take_duration,
			   &target->duration),
		CLI_TEXT("cpu", 'c', "CPU",
			 "take event names from this CPU (default: the detected one)",
			 &selection->database.cpu),
		CLI_TEXT("events-dir", 0, "DIR", "read event files instead of the built-in tables",
			 &selection->database.events_dir),
		CLI_FLAG("force-cpu", 0,
			 "use the CPU's codes even if this machine seems to be another",
			 &selection->force_cpu),
		{ 0 },
	};
	const char *epilogue = "The exit status is COMMAND's; 1 if an event cannot be measured; "
			       "2 for other trouble.\n";

	target->command = cli_parse(&(struct cli_syntax){ usage, { own, shared }, epilogue, true },
				    argc, argv);
	if (system + (pid != 0) + (*target->command != NULL) != 1) {
		cli_message(system || pid
				    ? "give only one of -s, -p PID and a command"
				    : "give a command to run, -p PID, or -s for the whole system");
		cli_bad_usage();
	}
	target->kind = system ? TARGET_SYSTEM : pid ? TARGET_PROCESS : TARGET_COMMAND;
	target->pid = (int)pid;
	selection->specs = options->specs;
	selection->per_task = !system;
}

void measure_select(const struct measure_options *options, struct selection *selection)
{
	char *error = selection_make(selection, &options->selection);

	if (!error)
		return;
	cli_message("%s", error);
	free(error);
	selection_free(selection);
	exit(CLI_NO);
}

void measure_options_free(struct measure_options *options)
{
	free(options->specs);
}
