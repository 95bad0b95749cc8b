/* pmudb-gen: event files in, C out. */
#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "cli_options.h"
#include "dependencies.h"
#include "emit.h"
#include "heap.h"
#include "length.h"
#include "loading.h"
#include "output_file.h"
#include "sets.h"

static const struct format {
	const char *name;
	void (*emit)(const struct emission *emission);
} formats[] = {
	{ "c", emit_tables },
	{ "header", emit_header },
	{ "papi-map", emit_papi_map },
};

static struct {
	struct load_options load;
	struct strings cpus;
	struct checked_sets sets;
	const struct format *format;
	const char *prefix;
	const char *output;
	const char *depfile;
	bool werror;
} settings = { .prefix = "pmudb" };

static void take_format(const struct cli_option *option, const char *name)
{
	(void)option;
	for (settings.format = formats; settings.format < formats + LENGTH(formats);
	     settings.format++)
		if (strcmp(settings.format->name, name) == 0)
			return;
	cli_message("there is no format '%s'; choose c, header or papi-map", name);
	cli_bad_usage();
}

static void take_set(const struct cli_option *option, const char *argument)
{
	(option->letter == 'M' ? sets_add_metrics : sets_add)(&settings.sets, argument);
}

static const struct cli_option options[] = {
	CLI_TEXT("output", 'o', "FILE", "write FILE, whole or not at all; - is standard output",
		 &settings.output),
	CLI_TEXTS("cpu", 'c', "CPU", "only this CPU; may be repeated (default: all)",
		  &settings.cpus),
	CLI_OPTION("format", 0, "FORMAT",
		   "c: tables for libpmudb (default)\n"
		   "header: constants that need no library\n"
		   "papi-map: PAPI's native name map for one CPU",
		   take_format, NULL),
	CLI_OPTION("set", 0, "NAME=SPEC,...",
		   "write a header of what to program for these events,\n"
		   "or fail if they do not fit; may be repeated",
		   take_set, NULL),
	CLI_OPTION("metrics", 'M', "NAMES", "add these metrics' events to the set", take_set, NULL),
	CLI_FLAG("simulator", 0, "let a set have events that only a simulator counts",
		 &settings.sets.options.simulator),
	CLI_TEXT("prefix", 0, "PREFIX", "start C names with PREFIX (default: pmudb)",
		 &settings.prefix),
	CLI_FLAG("no-descriptions", 0, "leave out all prose, for small targets",
		 &settings.load.no_descriptions),
	CLI_FLAG("no-metrics", 0, "leave out the metrics", &settings.load.no_metrics),
	CLI_FLAG("no-index", 0, "leave out the indexes: look-ups then read every row",
		 &settings.load.no_name_index),
	CLI_TEXT("depfile", 0, "FILE", "write a Make rule with every file that was read",
		 &settings.depfile),
	CLI_FLAG("lint", 0, "show what 'pmudb lint' would", &settings.load.lint),
	CLI_FLAG("werror", 0, "the same, and fail on a warning", &settings.werror),
	{ 0 },
};

static const struct cli_syntax syntax = {
	"usage: pmudb-gen [OPTION]... -o FILE [DIR]...\n"
	"Turn the event files in DIR into C. A CPU in a later DIR replaces one in an earlier.\n",
	.tables = { options },
};

static void check_settings(size_t place_count)
{
	static const char letters[] =
		"0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

	if (*settings.prefix <= '9' || settings.prefix[strspn(settings.prefix, letters)])
		cli_fail(CLI_TROUBLE, "the prefix '%s' is not a C identifier", settings.prefix);
	if (!settings.output || (!place_count && !settings.cpus.list.count)) {
		cli_message("name an output file with -o, and a directory of event files");
		cli_bad_usage();
	}
	if (settings.sets.list.count && settings.format && settings.format->emit != emit_header)
		cli_fail(CLI_TROUBLE, "--set and -M write a header, not the format %s",
			 settings.format->name);
	if (settings.depfile &&
	    (strcmp(settings.output, "-") == 0 || strcmp(settings.output, settings.depfile) == 0))
		cli_fail(CLI_TROUBLE, "--depfile needs -o to name a file, and another one");
}

static void emit(FILE *stream, const struct load_result *loaded)
{
	struct arena arena = { 0 };
	char *capitals = arena_format(&arena, "%s", settings.prefix);
	const struct emission emission = { stream,	    &arena,   loaded->db,    loaded->size,
					   settings.prefix, capitals, &settings.sets };

	for (char *letter = capitals; *letter; letter++)
		*letter = (char)toupper(*letter);
	if (settings.sets.list.count)
		emit_sets(&emission);
	else
		(settings.format ? settings.format : formats)->emit(&emission);
	arena_clear(&arena);
}

int main(int argc, char **argv)
{
	char **operands = cli_parse(&syntax, argc, argv);
	const char *const *places = (const char *const *)operands;
	size_t place_count = (size_t)(argv + argc - operands);
	const char *installed = place_count ? NULL : loading_installed_events();
	struct map dependencies = { 0 };

	check_settings(place_count);
	cli_buffer_output();
	heap_tune_for_speed();
	if (installed && access(installed, F_OK) == 0) {
		places = &installed;
		place_count = 1;
	}
	settings.load.lint |= settings.werror;
	settings.load.share_strings = true;
	settings.load.index_codes = !settings.load.no_name_index;
	settings.load.cpus = settings.cpus.list.items;
	settings.load.cpu_count = settings.cpus.list.count;
	settings.load.depends_on = dependencies_add;
	settings.load.context = &dependencies;

	struct load_result loaded =
		loading_load_with_added(places, place_count, &settings.load, settings.werror);

	if (!loaded.db->cpu_count)
		cli_fail(CLI_NO, "there is no CPU to generate, only fragments");
	sets_check(&settings.sets, loaded.db);

	struct output_file *output = output_file_open(settings.output);

	emit(output->stream, &loaded);
	if (settings.depfile) {
		struct output_file *depfile = output_file_open(settings.depfile);

		dependencies_write(&dependencies, depfile->stream, settings.output);
		output_file_commit(depfile);
	}
	output_file_commit(output);

	map_free(&dependencies);
	free(loaded.db);
	return CLI_YES;
}
