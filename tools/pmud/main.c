/* pmud: sample a command, a process or the whole system into a store. */
#include <ctype.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "heap.h"
#include "live.h"
#include "measure/inputs.h"
#include "measure/measure_options.h"

static const char usage[] =
	"Usage: pmud [OPTION]... [-s | -p PID,... | --cgroup PATH] [[--] COMMAND...]\n"
	"Sample performance events into a store, for pmureport to read.\n";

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
			  int argc, char **argv)
{
	const struct cli_option own[] = {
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
		CLI_OPTION("input", 0, "NAME=VALUE", "the value of a metric's #NAME", metric_take_input, &options->inputs),
		CLI_FLAG("quiet", 'q', "leave out the closing summary", &options->quiet),
		{ 0 },
	};

	measure_parse(measure, usage, own, argc, argv);
}

int main(int argc, char **argv)
{
	struct measure_options measure = { .selection.sampling = true };
	struct recording_options options = { .directory = STORE_DEFAULT_DIRECTORY,
					     .window_seconds = DEFAULT_WINDOW };
	struct selection selection;
	struct target target;

#ifdef M_MMAP_THRESHOLD
	/* Left to itself, glibc moves large tables onto the heap, and keeps them once freed. */
	mallopt(M_MMAP_THRESHOLD, LARGE_TABLE);
#endif
	parse_options(&measure, &options, argc, argv);
	measure_select(&measure, &selection);
	if (selection.run_count > 1)
		selection_add_note(&selection,
				   heap_format("the events do not fit the counters, and "
					       "are multiplexed in %u runs",
					       selection.run_count));

	char *error = target_open(&target, &measure.target);

	if (!error)
		error = record_live(&options, &selection, &target);

	int status = error && !target.failed ? CLI_TROUBLE : target.status;

	if (error)
		cli_message("%s", error);
	target_close(&target);
	selection_free(&selection);
	measure_options_free(&measure);
	free(options.inputs.list.items);
	free(error);
	return status;
}
