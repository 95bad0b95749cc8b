/* pmud-agent: sample on a small machine, and leave the rest of the work to pmud on another. */
#include "cli.h"
#include "measure/inputs.h"
#include "measure/measure_options.h"
#include "streaming.h"

static const char usage[] =
	"Usage: pmud-agent [OPTION]... [-s | -p PID,... | --cgroup PATH] [[--] COMMAND...]\n"
	"Sample performance events into a stream, for 'pmud --from' or perf to read.\n";

static void parse_options(struct measure_options *measure, struct streaming_options *options,
			  int argc, char **argv)
{
	const struct cli_option own[] = {
		CLI_FLAG("callgraph", 'g', "record call stacks", &options->call_graph),
		CLI_NUMBER("frequency", 'F', "HZ",
			   "samples a second, for events without a count (default: 1000)",
			   &measure->selection.frequency, 1, INT32_MAX),
		CLI_TEXT("output", 'o', "FILE", "write to FILE (default: standard output)",
			 &options->path),
		CLI_OPTION("input", 0, "NAME=VALUE", "the value of a metric's #NAME",
			   metric_take_input, &options->inputs),
		CLI_FLAG("quiet", 'q', "leave out the closing summary", &options->quiet),
		{ 0 },
	};

	measure_parse(measure, usage, own, argc, argv);
}

int main(int argc, char **argv)
{
	struct measure_options measure = { .selection.sampling = true };
	struct streaming_options options = { 0 };
	struct selection selection;
	struct target target;
	struct link link;

	parse_options(&measure, &options, argc, argv);
	measure_select(&measure, &selection);
	link_open(&link, options.path, &target);

	char *error = target_open(&target, &measure.target);

	if (!error)
		error = streaming_run(&options, &selection, &target, &link);

	char *link_error = link_close(&link);
	const int status = (error || link_error) && !target.failed ? CLI_TROUBLE : target.status;

	if (error || link_error)
		cli_message("%s", error ? error : link_error);
	target_close(&target);
	selection_free(&selection);
	measure_options_free(&measure);
	free(options.inputs.list.items);
	free(link_error);
	free(error);
	return status;
}
