/* pmureport: where the samples in pmud's stores fell. docs/reports.md is its manual. */
#include <signal.h>
#include <unistd.h>

#include "annotate.h"
#include "assembly.h"
#include "cli.h"
#include "copy.h"
#include "flame.h"
#include "heading.h"
#include "json_report.h"
#include "live.h"
#include "metrics.h"
#include "names.h"
#include "options.h"
#include "output_file.h"
#include "pprof.h"
#include "source_file.h"
#include "suggest.h"
#include "text_report.h"

/* The samples go to the table, the flame or the pprof; or to none for a list of recordings. */
struct report {
	struct profile profile;
	struct table table;
	struct assembly assembly;
	struct flame flame;
	struct pprof pprof;
};

static bool try_gather(struct report *report, const struct options *options, bool copy)
{
	struct profile *profile = &report->profile;

	*report = (struct report){
		.profile = { .filter = options->filter,
			     .places = { .search = options->search,
					 .keep_mangled = options->keep_mangled,
					 .keeps_addresses = options->layout.fields & FIELD_ROLE &&
							    !options->layout.inlined } },
		.table = { .layout = options->layout },
		.flame = { .inlined = options->layout.inlined,
			   .names_only = options->format != FORMAT_HTML },
		.pprof = { .compact = options->compact },
	};
	profile->filter.since = time_bound_settle(profile->filter.since);
	profile->filter.until = time_bound_settle(profile->filter.until);
	if (options->format == FORMAT_PPROF)
		pprof_attach(&report->pprof, profile);
	else if (format_holds_stacks(options->format) || options->tree)
		flame_attach(&report->flame, profile);
	else if (!options->list)
		table_attach(&report->table, profile);
	VECTOR_EACH(choice, options->choices)
		if (!read_store(profile, choice, copy))
			return false;
	return true;
}

static void gather(struct report *report, const struct options *options)
{
	if (!try_gather(report, options, false))
		try_gather(report, options, true);
	profile_finish(&report->profile);
}

static _Noreturn void fail_to_find(const struct profile *profile, const char *wanted)
{
	struct suggestions near = { .typed = wanted };
	struct strings notes = { 0 };
	struct map offered = { 0 };

	places_explain_gaps(&profile->places, DETAIL_FUNCTION, &notes);
	if (!notes.list.count)
		places_explain_gaps(&profile->places, DETAIL_LINE, &notes);
	VECTOR_EACH(note, notes.list)
		cli_message("%s", *note);
	VECTOR_EACH(each, profile->places.lines.values) {
		const struct line *line = *each;
		const char *name = name_alone(line->name);
		bool added;

		OBTAIN(char, &offered, name, &added);
		if (added && line->symbol)
			suggestions_offer(&near, name, name);
	}
	cli_fail(CLI_NO, "no samples in a function named '%s'%s", wanted, suggestions_text(&near));
}

/* Other names and inlined functions are in the images' files, which are read only if need be. */
static void find_function(struct report *report, struct options *options, const char **wanted)
{
	struct places *places = &report->profile.places;

	if (!*wanted)
		return;
	if (!table_has_function(&report->table, *wanted)) {
		const char *usual = places_resolve_alias(places, *wanted);

		if (usual || (!options->layout.inlined && !options->layout.annotated)) {
			*wanted = usual ? usual : *wanted;
			options->layout.inlined |= !usual;
			gather(report, options);
		}
		if (!table_has_function(&report->table, *wanted))
			fail_to_find(&report->profile, *wanted);
	}
	if (places_have_inlined(places, *wanted)) {
		options->layout.inlined = true;
		gather(report, options);
	}
}

static void finish(struct report *report, const struct options *options)
{
	struct profile *profile = &report->profile;
	bool pprof = options->format == FORMAT_PPROF;

	metrics_finish(profile);
	places_explain_gaps(&profile->places, pprof ? DETAIL_FUNCTION : profile->places.detail,
			    &profile->notes);
	if (profile->wants_stacks && !pprof && !profile_summary(profile, SIDE_CURRENT).call_graph)
		profile_note(profile, "no call chains were recorded; pmud -g records them");
	if (options->tree && profile->events.count > 1)
		profile_note(profile, "the tree holds the first event; --event picks another");
	if (options->format == FORMAT_FOLDED && profile->events.count > 1)
		profile_note(profile, "folded stacks hold the first event; --event picks another");
	if (options->format == FORMAT_FOLDED && profile->events.count &&
	    profile->events.items[0]->tallies[SIDE_CURRENT].sample_weight == 1)
		profile_note(profile, "folded stacks hold sums of periods, not numbers of samples");
	if (profile->has_regions && !profile->take_region)
		profile_note(profile, "--by region shows exact counts");
	if (!profile->has_regions && options->layout.fields & FIELD_REGION)
		profile_note(profile, "no regions were recorded");
	table_finish(&report->table, profile);
	flame_finish(&report->flame, profile);
	if (options->layout.assembly)
		assembly_prepare(&report->assembly, &report->table, profile);

	/* Before the output is opened, which must not replace them. */
	for (size_t i = 0; options->layout.annotated && i < report->table.rows.count; i++)
		source_file_read(profile, report->table.rows.items[i]->line->file);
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
	else if (options->tree)
		flame_print_tree(stream, &report->flame, profile, options->threshold);
	else if (json)
		json_print_table(stream, &report->table, profile);
	else if (options->layout.assembly)
		assembly_print(stream, &report->assembly, &report->table, profile);
	else if (options->layout.annotated)
		annotate_print(stream, &report->table, profile);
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
	struct options *options = options_parse(argc, argv);
	struct report *report = NEW(struct report);

	if (options->copy) {
		copy_store(options->choices.items[0].store, options->copy);
		return CLI_YES;
	}
	signal(SIGPIPE, leave_quietly);
	cli_buffer_output();
	if (options->live_seconds)
		live_repeat((unsigned)options->live_seconds);
	gather(report, options);
	find_function(report, options, &options->layout.callers_of);
	find_function(report, options, &options->layout.callees_of);
	find_function(report, options, &options->layout.annotated);
	finish(report, options);

	struct output_file *output = output_file_open(options->output);

	print(output->stream, report, options);
	output_file_commit(output);

	/* Folded stacks have no comments to hold it. */
	if (options->format == FORMAT_FOLDED)
		heading_print(stderr, &report->profile);
	return CLI_YES;
}
