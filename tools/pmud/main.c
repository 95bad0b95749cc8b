/* pmud: sample a command, a process or the whole system into a store. */
#include <ctype.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "heap.h"
#include "measure/clock.h"
#include "measure/measure_options.h"
#include "recording.h"
#include "store/store.h"

static const char usage[] =
	"Usage: pmud [OPTION]... (-s | -p PID | [--] COMMAND...)\n"
	"Sample performance events into a store, for pmureport to read.\n"
	"\n"
	"  -g, --callgraph         record call chains\n"
	"  -F, --frequency HZ      samples a second, for events without a count (default: 1000)\n"
	"  -d, --dir DIR           keep the store in DIR (default: " STORE_DEFAULT_DIRECTORY ")\n"
	"      --max-size SIZE     drop the oldest windows beyond SIZE, such as 500M or 2G\n"
	"      --window SECONDS    the longest time window (default: 60)\n"
	"  -q, --quiet             leave out the closing summary\n";

enum { OPTION_MAX_SIZE = OPTION_FIRST_OWN, OPTION_WINDOW };
enum { LARGE_TABLE = 64 << 10 };
enum { DEFAULT_WINDOW = 60, LONGEST_WINDOW = 86400, SMALLEST_CAP = 128 << 10 };

static uint64_t parse_size(const char *text)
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
	return (uint64_t)size;
}

static void parse_options(struct measure_options *measure, struct recording_options *options,
			  int argc, char **argv)
{
	static const char letters[] = MEASURE_SHORT_OPTIONS "gF:d:q";
	static const struct option known[] = {
		MEASURE_LONG_OPTIONS,
		{ "callgraph", no_argument, NULL, 'g' },
		{ "frequency", required_argument, NULL, 'F' },
		{ "dir", required_argument, NULL, 'd' },
		{ "max-size", required_argument, NULL, OPTION_MAX_SIZE },
		{ "window", required_argument, NULL, OPTION_WINDOW },
		{ "quiet", no_argument, NULL, 'q' },
		{ 0 },
	};

	for (int option; (option = getopt_long(argc, argv, letters, known, NULL)) >= 0;) {
		if (option == 'g')
			options->call_graph = true;
		else if (option == 'F')
			measure->selection.frequency = cli_number("-F", optarg, 1, INT32_MAX);
		else if (option == 'd')
			options->directory = optarg;
		else if (option == OPTION_MAX_SIZE)
			options->max_size = parse_size(optarg);
		else if (option == OPTION_WINDOW)
			options->window =
				SECOND * (int64_t)cli_number("--window", optarg, 1, LONGEST_WINDOW);
		else if (option == 'q')
			options->quiet = true;
		else
			measure_option(measure, option, usage);
	}
	measure_options_finish(measure, argv + optind);
}

int main(int argc, char **argv)
{
	struct measure_options measure = { .selection.sampling = true };
	struct recording_options options = { .directory = STORE_DEFAULT_DIRECTORY,
					     .window = DEFAULT_WINDOW * SECOND };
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
		error = record(&options, &selection, &target);

	int status = error && !target.failed ? CLI_TROUBLE : target.status;

	if (error)
		cli_message("%s", error);
	target_close(&target);
	selection_free(&selection);
	free(measure.specs);
	free(error);
	return status;
}
