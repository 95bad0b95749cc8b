/* pmud-agent: sample on a small machine, and leave the rest of the work to pmud on another. */
#include "cli.h"
#include "streaming.h"

static const char usage[] =
	"usage: pmud-agent [OPTION]... [-s | -p PID,... | --cgroup PATH] [[--] COMMAND...]\n"
	"Sample performance events into a stream, for 'pmud --from' or perf to read.\n";

int main(int argc, char **argv)
{
	struct measure_options measure = { .selection.sampling = true };
	const char *path = NULL;
	const struct cli_option own[] = {
		CLI_TEXT("output", 'o', "FILE", "write to FILE (default: standard output)", &path),
		{ 0 },
	};
	struct selection selection;
	struct target target;
	struct link link;

	measure_parse(&measure, usage, own, argc, argv);
	measure_choose_target(&measure);
	measure_select(&measure, &selection);
	link_open(&link, path, &target);

	char *error = target_open(&target, &measure.target);

	if (!error)
		error = streaming_run(&measure, &selection, &target, &link);

	char *link_error = link_close(&link);
	const int status = (error || link_error) && !target.failed ? CLI_TROUBLE : target.status;

	if (error || link_error)
		cli_message("%s", error ? error : link_error);
	target_close(&target);
	selection_free(&selection);
	measure_options_free(&measure);
	free(link_error);
	free(error);
	return status;
}
