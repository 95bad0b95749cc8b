/* pmud: sample a command, a process or the whole system into a store. */
#include <ctype.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "from.h"
#include "live.h"
#include "measure/measure_options.h"

static const char usage[] =
	"usage: pmud [OPTION]... [-s | -p PID,... | --cgroup PATH] [[--] COMMAND...]\n"
	"  or:  pmud --from FILE [OPTION]...\n"
	"Sample performance events into a store, for pmureport to read;\n"
	"or add to it what perf, pmud-agent or firmware recorded.\n";

enum { LARGE_TABLE = 64 << 10 };
enum { DEFAULT_WINDOW = 60, LONGEST_WINDOW = 86400, SMALLEST_CAP = 128 << 10 };

static void take_size(const struct cli_option *option, const char *text)
{
	static const char units[] = "KMGT";
	char *end;
	double size = strtod(text, &end);
	const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;

	if (unit) {
		size *= (double)(UINT64_C(1) << (10 * (unit - units + 1)));
		end += 1 + (end[1] == 'i');
	}
	if (!(size >= SMALLEST_CAP && size < 0x1p62) || (*end && strcasecmp(end, "B") != 0))
		cli_fail(CLI_TROUBLE, "--max-size takes 128K or more, such as 500M or 2G, not '%s'",
			 text);
	*(uint64_t *)option->target = (uint64_t)size;
}

static void parse_options(struct measure_options *measure, struct recording_options *options,
			  struct from_options *from, int argc, char **argv)
{
	const struct cli_option own[] = {
		CLI_TEXT("dir", 'd', "DIR",
			 "keep the store in DIR (default: " STORE_DEFAULT_DIRECTORY ")",
			 &options->directory),
		CLI_OPTION("max-size", 0, "SIZE",
			   "drop the oldest windows beyond SIZE, such as 500M or 2G", take_size,
			   &options->max_size),
		CLI_NUMBER("window", 0, "SECONDS",
			   "the most that --max-size drops at once (default: 60)",
			   &options->window_seconds, 1, LONGEST_WINDOW),
		CLI_TEXT("from", 0, "FILE", "read perf.data or a stream; - is standard input",
			 &from->path),
		CLI_TEXT("sysroot", 0, "DIR", "with --from: the files of the recorded machine",
			 &from->sysroot),
		CLI_TEXTS("elf", 0, "FILE",
			  "with --from: a program, library, vmlinux or firmware that ran",
			  &from->elves),
		{ 0 },
	};

	measure_parse(measure, usage, own, argc, argv);
	if (!from->path && (from->sysroot || from->elves.list.count))
		cli_fail(CLI_TROUBLE, "--sysroot and --elf go with --from");
	if (!from->path)
		measure_choose_target(measure);
	options->inputs = measure->inputs;
	options->call_graph = measure->call_graph;
	options->quiet = measure->quiet;
	from->metrics = measure->metrics;
	from->database = measure->database;
}

static void refuse_live_options(const struct measure_options *measure)
{
	const struct target_request *target = &measure->target;

	if (target->command)
		cli_fail(CLI_TROUBLE, "--from reads one stream and runs no command, such as '%s'",
			 *target->command);
	if (measure->specs || measure->call_graph || measure->selection.frequency ||
	    measure->system_wide || target->pids.count || target->cgroup || target->cpus ||
	    target->duration || measure->selection.force_cpu)
		cli_fail(CLI_TROUBLE,
			 "--from takes the stream as it was recorded, so without -e, "
			 "-g, -F, -s, -p, --cgroup, --cpus, --duration or --force-cpu");
}

static volatile sig_atomic_t interrupted;

static void note_signal(int number)
{
	interrupted = number;
}

static int record_from_stream(const struct measure_options *measure,
			      const struct recording_options *options,
			      const struct from_options *from)
{
	refuse_live_options(measure);
	signal(SIGINT, note_signal);
	signal(SIGTERM, note_signal);
	/* Under nohup, a hangup stays ignored. */
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
		signal(SIGHUP, note_signal);
	return record_stream(from, options);
}

static int record_target(const struct measure_options *measure,
			 const struct recording_options *options)
{
	struct selection selection;
	struct target target;

	measure_select(measure, &selection);

	char *error = target_open(&target, &measure->target);

	if (!error)
		error = record_live(options, &selection, &target);

	const int status = error && !target.failed ? CLI_TROUBLE : target.status;

	if (error)
		cli_message("%s", error);
	target_close(&target);
	selection_free(&selection);
	free(error);
	return status;
}

int main(int argc, char **argv)
{
	struct measure_options measure = { .selection.sampling = true };
	struct recording_options options = { .directory = STORE_DEFAULT_DIRECTORY,
					     .window_seconds = DEFAULT_WINDOW };
	struct from_options from = { .interrupted = &interrupted };

#ifdef M_MMAP_THRESHOLD
	/* Left to itself, glibc moves large tables onto the heap, and keeps them once freed. */
	mallopt(M_MMAP_THRESHOLD, LARGE_TABLE);
#endif
	parse_options(&measure, &options, &from, argc, argv);

	const int status = from.path ? record_from_stream(&measure, &options, &from)
				     : record_target(&measure, &options);

	measure_options_free(&measure);
	free(from.elves.list.items);
	return status;
}
