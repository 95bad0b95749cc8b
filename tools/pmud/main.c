/* pmud: sample a command, a process or the whole system into a store. */
#include <ctype.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "from.h"
#include "live.h"
#include "measure/inputs.h"
#include "measure/measure_options.h"

static const char usage[] =
	"Usage: pmud [OPTION]... [-s | -p PID,... | --cgroup PATH] [[--] COMMAND...]\n"
	"Sample performance events into a store, for pmureport to read.\n";
static const char from_usage[] = "Usage: pmud --from FILE [OPTION]...\n"
				 "Add what perf, pmud-agent or firmware recorded to a store.\n";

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

struct pmud_line {
	int argc;
	char **argv;
	struct recording_options options;
	const struct cli_option *store_options; /* Those that hold for any source. */
	const char *for_stream;
};

static volatile sig_atomic_t interrupted;

static void note_signal(int number)
{
	interrupted = number;
}

/* Reading a stream has options of its own, so the line is parsed again from its start. */
static void take_from(const struct cli_option *option, const char *path)
{
	struct pmud_line *line = option->target;
	struct from_options from = { .path = path, .interrupted = &interrupted };
	const struct cli_option own[] = {
		CLI_TEXT("from", 0, "FILE", "perf.data, or a stream; - is standard input",
			 &from.path),
		CLI_TEXT("sysroot", 0, "DIR", "the files of the recorded machine", &from.sysroot),
		CLI_TEXTS("elf", 0, "FILE", "a program, library, vmlinux or firmware that ran",
			  &from.elves),
		CLI_TEXT("cpu", 'c', "CPU",
			 "take event names from this CPU (default: the stream's)",
			 &from.database.cpu),
		CLI_TEXT("events-dir", 0, "DIR", "read event files instead of the built-in tables",
			 &from.database.events_dir),
		CLI_TEXTS("metrics", 'M', "NAMES", "metrics over the stream's events",
			  &from.metrics),
		{ 0 },
	};
	char **operands = cli_parse(
		&(struct cli_syntax){ from_usage, { own, line->store_options }, NULL, true },
		line->argc, line->argv);

	if (*operands)
		cli_fail(CLI_TROUBLE, "--from reads one stream and runs no command, such as '%s'",
			 *operands);
	signal(SIGINT, note_signal);
	signal(SIGTERM, note_signal);
	/* Under nohup, a hangup stays ignored. */
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
		signal(SIGHUP, note_signal);

	const int status = record_stream(&from, &line->options);

	free(from.elves.list.items);
	free(from.metrics.list.items);
	cli_exit(status);
}

static void parse_options(struct measure_options *measure, struct pmud_line *line)
{
	enum { ONLY_LIVE = 5 };
	struct recording_options *options = &line->options;
	const struct cli_option own[] = {
		CLI_OPTION("from", 0, "FILE",
			   "read perf.data or a stream instead; see --from - --help", take_from,
			   line),
		CLI_OPTION("sysroot", 0, "DIR", NULL, cli_take_text, &line->for_stream),
		CLI_OPTION("elf", 0, "FILE", NULL, cli_take_text, &line->for_stream),
		CLI_FLAG("callgraph", 'g', "record call stacks", &options->call_graph),
		CLI_NUMBER("frequency", 'F', "HZ",
			   "samples a second, for events without a count (default: 1000)",
			   &measure->selection.frequency, 1, INT32_MAX),
		CLI_TEXT("dir", 'd', "DIR",
			 "keep the store in DIR (default: " STORE_DEFAULT_DIRECTORY ")",
			 &options->directory),
		CLI_OPTION("max-size", 0, "SIZE",
			   "drop the oldest windows beyond SIZE, such as 500M or 2G", take_size,
			   &options->max_size),
		CLI_NUMBER("window", 0, "SECONDS", "the longest time window (default: 60)",
			   &options->window_seconds, 1, LONGEST_WINDOW),
		CLI_OPTION("input", 0, "NAME=VALUE", "the value of a metric's #NAME",
			   metric_take_input, &options->inputs),
		CLI_FLAG("quiet", 'q', "leave out the closing summary", &options->quiet),
		{ 0 },
	};

	line->store_options = own + ONLY_LIVE;
	measure_parse(measure, usage, own, line->argc, line->argv);
	line->store_options = NULL;
	if (line->for_stream)
		cli_fail(CLI_TROUBLE, "--sysroot and --elf go with --from");
}

int main(int argc, char **argv)
{
	struct measure_options measure = { .selection.sampling = true };
	struct pmud_line line = { argc, argv,
				  .options = { .directory = STORE_DEFAULT_DIRECTORY,
					       .window_seconds = DEFAULT_WINDOW } };
	struct selection selection;
	struct target target;

#ifdef M_MMAP_THRESHOLD
	/* Left to itself, glibc moves large tables onto the heap, and keeps them once freed. */
	mallopt(M_MMAP_THRESHOLD, LARGE_TABLE);
#endif
	parse_options(&measure, &line);
	measure_select(&measure, &selection);

	char *error = target_open(&target, &measure.target);

	if (!error)
		error = record_live(&line.options, &selection, &target);

	int status = error && !target.failed ? CLI_TROUBLE : target.status;

	if (error)
		cli_message("%s", error);
	target_close(&target);
	selection_free(&selection);
	measure_options_free(&measure);
	free(line.options.inputs.list.items);
	free(error);
	return status;
}
