#include "measure_options.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli.h"
#include "clock.h"
#include "heap.h"

static const char shared_help[] =
	"  -e, --events SPECS      NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]], separated by commas\n"
	"  -s, --system-wide       measure every CPU, until SIGINT or SIGTERM\n"
	"  -p, --pid PID           measure a running process, until it ends\n"
	"      --duration SECONDS  stop after this long\n"
	"  -c, --cpu CPU           take event names from this CPU (default: the detected one)\n"
	"      --events-dir DIR    read event files instead of the built-in tables\n"
	"      --force-cpu         use the CPU's codes even if this machine seems to be another\n"
	"  -h, --help              show this help\n"
	"  -V, --version           show the version\n"
	"\n"
	"The exit status is COMMAND's; 1 if an event cannot be measured; 2 for other trouble.\n";

static void choose_target(struct measure_options *options, enum target_kind kind)
{
	if (options->target.kind != TARGET_NONE)
		cli_fail(CLI_TROUBLE, "give only one of -s, -p PID and a command");
	options->target.kind = kind;
}

static void add_specs(struct measure_options *options, const char *specs)
{
	char *earlier = options->specs;

	options->specs = heap_format("%s,%s", earlier ? earlier : "", specs);
	options->selection.specs = options->specs;
	free(earlier);
}

static int64_t parse_duration(const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || !(seconds >= 0.001 && seconds <= 1e9))
		cli_fail(CLI_TROUBLE, "--duration takes seconds, such as 10 or 0.5, not '%s'",
			 text);
	return (int64_t)(seconds * SECOND);
}

void measure_option(struct measure_options *options, int option, const char *usage)
{
	switch (option) {
	case 'e':
		add_specs(options, optarg);
		break;
	case 'c':
		options->selection.database.cpu = optarg;
		break;
	case OPTION_EVENTS_DIR:
		options->selection.database.events_dir = optarg;
		break;
	case OPTION_FORCE_CPU:
		options->selection.force_cpu = true;
		break;
	case 's':
		choose_target(options, TARGET_SYSTEM);
		break;
	case 'p':
		choose_target(options, TARGET_PROCESS);
		options->target.pid = (int)cli_number("--pid", optarg, 1, INT_MAX);
		*VECTOR_ADD(HEAP, options->target.pids) = options->target.pid;
		break;
	case OPTION_DURATION:
		options->target.duration = parse_duration(optarg);
		break;
	case 'h':
		printf("%s%s", usage, shared_help);
		exit(cli_finish(CLI_YES));
	case 'V':
		cli_print_version();
		exit(cli_finish(CLI_YES));
	default:
		cli_bad_usage();
	}
}

void measure_options_finish(struct measure_options *options, char **command)
{
	if (*command) {
		choose_target(options, TARGET_COMMAND);
		options->target.command = command;
	}
	if (options->target.kind == TARGET_NONE) {
		cli_message("give a command to run, -p PID, or -s for the whole system");
		cli_bad_usage();
	}
	options->selection.per_task = options->target.kind != TARGET_SYSTEM;
}
