/* pmureport: where the samples in pmud's stores fell. docs/reports.md is its manual. */
#include <signal.h>
#include <unistd.h>

#include "annotate.h"
#include "cli.h"
#include "copy.h"
#include "flame.h"
#include "heading.h"
#include "json_report.h"
#include "metrics.h"
#include "options.h"
#include "output_file.h"
#include "pprof.h"
#include "text_report.h"

/* The samples go to one of the last three, or to none for a list of recordings. */
struct report {
	struct profile profile;
	struct table table;
	struct flame flame;
	struct pprof pprof;
};

static bool gather(struct report *report, const struct options *options, bool copy)
{
	struct profile *profile = &report->profile;

	*report = (struct report){
		.profile = { .filter = options->filter,
			     .places = { .search = options->search,
					 .keep_mangled = options->keep_mangled } },
		.table = { .layout = options->layout },
		.flame = { .inlined = options->inlined,
			   .names_only = options->format == FORMAT_FOLDED },
	};
	profile->filter.since = time_bound_settle(profile->filter.since);
	profile->filter.until = time_bound_settle(profile->filter.until);
	if (options->format == FORMAT_PPROF)
		pprof_attach(&report->pprof, profile);
	else if (options->format > FORMAT_JSON)
		flame_attach(&report->flame, profile);
	else if (!options->list)
		table_attach(&report->table, profile);
	VECTOR_EACH(choice, options->choices)
		if (!read_store(profile, choice, copy))
			return false;
	return true;
}

static void finish(struct report *report, const struct options *options)
{
	struct profile *profile = &report->profile;
	bool pprof = options->format == FORMAT_PPROF;

	profile_finish(profile);
	metrics_finish(profile);
	places_explain_gaps(&profile->places, pprof ? DETAIL_FUNCTION : profile->places.detail,
			    &profile->notes);
	if (profile->wants_stacks && !pprof && !profile_summary(profile, SIDE_CURRENT).call_graph)
		profile_note(profile, "no call chains were recorded; pmud -g records them");
	if (options->format == FORMAT_FOLDED && profile->events.count > 1)
		profile_note(profile, "folded stacks hold the first event; --event picks another");
	if (options->format == FORMAT_FOLDED && profile->events.count &&
	    profile->events.items[0]->tallies[SIDE_CURRENT].sample_weight == 1)
		profile_note(profile, "folded stacks hold sums of periods, not numbers of samples");
	if (profile->has_regions != profile->wants_regions)
		profile_note(profile, profile->has_regions ? "--by region shows exact counts"
							   : "no regions were recorded");
	table_finish(&report->table, profile);
	flame_finish(&report->flame);
}

static void print(FILE *stream, struct report *report, const struct options *options)
{
	const struct profile *profile = &report->profile;
	bool json = options->format == FORMAT_JSON;

	if (options->list)
		(json ? json_print_recordings : text_print_recordings)(stream, profile);
	else if (options->format == FORMAT_PPROF)
		pprof_write(stream, &report->pprof, profile);
	else if (options->format == FORMAT_FOLDED)
		flame_print_folded(stream, &report->flame);
	else if (options->format == FORMAT_HTML)
		flame_print_html(stream, &report->flame, profile);
	else if (json)
		json_print_table(stream, &report->table, profile);
	else if (options->layout.annotated)
		annotate_print(stream, &report->table, profile, &options->source_folders);
	else
		text_print_table(stream, &report->table, profile);
}

/* A reader that has seen enough, such as head, is no fault. */
static void leave_quietly(int signal_number)
{
	(void)signal_number;
	_exit(CLI_YES);
}

int main(int argc, char **argv)
{
	const struct options *options = options_parse(argc, argv);
	struct report *report = NEW(struct report);

	if (options->copy) {
		copy_store(options->choices.items[0].store, options->copy);
		return CLI_YES;
	}
	signal(SIGPIPE, leave_quietly);
	if (!gather(report, options, false))
		gather(report, options, true);
	finish(report, options);

	struct output_file *output = output_file_open(options->output);

	print(output->stream, report, options);
	output_file_commit(output);

	/* Folded stacks have no comments to hold it. */
	if (options->format == FORMAT_FOLDED)
		heading_print(stderr, &report->profile);
	return CLI_YES;
}
