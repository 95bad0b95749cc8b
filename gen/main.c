/* pmudb-gen: event files in, C out. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "dependencies.h"
#include "emit.h"
#include "heap.h"
#include "loading.h"
#include "output_file.h"

static const char usage[] =
	"usage: pmudb-gen [OPTION]... -o FILE DIR...\n"
	"Turn the event files in DIR into C. A CPU in a later DIR replaces one in an earlier.\n"
	"\n"
	"  -o, --output FILE      write FILE, whole or not at all; - is standard output\n"
	"  -c, --cpu CPU          only this CPU; may be repeated (default: all)\n"
	"      --format FORMAT    c: tables for libpmudb (default)\n"
	"                         header: constants that need no library\n"
	"                         papi-map: PAPI's native name map for one CPU\n"
	"      --prefix PREFIX    start C names with PREFIX (default: pmudb)\n"
	"      --no-descriptions  leave out all prose, for small targets\n"
	"      --depfile FILE     write a Make rule with every file that was read\n"
	"      --lint             show what 'pmudb lint' would\n"
	"      --werror           the same, and fail on a warning\n"
	"  -h, --help, --version\n";

struct format {
	const char *name;
	void (*emit)(const struct emission *emission);
};

static const struct format formats[] = {
	{ "c", emit_tables },
	{ "header", emit_header },
	{ "papi-map", emit_papi_map },
};

struct settings {
	struct load_options load;
	const char **cpus;
	const struct format *format;
	const char *prefix;
	const char *output;
	const char *depfile;
	bool werror;
};

static const struct format *find_format(const char *name)
{
	for (size_t i = 0; i < sizeof(formats) / sizeof(*formats); i++)
		if (strcmp(formats[i].name, name) == 0)
			return &formats[i];
	cli_message("there is no format '%s'; choose c, header or papi-map", name);
	cli_bad_usage();
}

static const char *checked_prefix(const char *prefix)
{
	static const char letters[] =
		"0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

	if (*prefix <= '9' || prefix[strspn(prefix, letters)])
		cli_fail(CLI_TROUBLE, "the prefix '%s' is not a C identifier", prefix);
	return prefix;
}

static void parse_options(int argc, char **argv, struct settings *settings)
{
	enum { FORMAT = 256, PREFIX, NO_DESCRIPTIONS, DEPFILE, LINT, WERROR, VERSION };
	static const struct option options[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "cpu", required_argument, NULL, 'c' },
		{ "format", required_argument, NULL, FORMAT },
		{ "prefix", required_argument, NULL, PREFIX },
		{ "no-descriptions", no_argument, NULL, NO_DESCRIPTIONS },
		{ "depfile", required_argument, NULL, DEPFILE },
		{ "lint", no_argument, NULL, LINT },
		{ "werror", no_argument, NULL, WERROR },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, VERSION },
		{ 0 },
	};

	for (int option; (option = getopt_long(argc, argv, "o:c:h", options, NULL)) != -1;) {
		switch (option) {
		case 'o':
			settings->output = optarg;
			break;
		case 'c':
			settings->cpus[settings->load.cpu_count++] = optarg;
			break;
		case FORMAT:
			settings->format = find_format(optarg);
			break;
		case PREFIX:
			settings->prefix = checked_prefix(optarg);
			break;
		case NO_DESCRIPTIONS:
			settings->load.no_descriptions = true;
			break;
		case DEPFILE:
			settings->depfile = optarg;
			break;
		case WERROR:
		case LINT:
			settings->werror |= option == WERROR;
			settings->load.lint = true;
			break;
		case 'h':
			fputs(usage, stdout);
			cli_exit(cli_finish(CLI_YES));
		case VERSION:
			cli_print_version();
			cli_exit(cli_finish(CLI_YES));
		default:
			cli_bad_usage();
		}
	}
	if (!settings->output || optind == argc) {
		cli_message("name an output file with -o, and a directory of event files");
		cli_bad_usage();
	}
	if (settings->depfile && (strcmp(settings->output, "-") == 0 ||
				  strcmp(settings->output, settings->depfile) == 0))
		cli_fail(CLI_TROUBLE, "--depfile needs -o to name a file, and another one");
}

static void check_outputs(const struct settings *settings, const struct dependencies *inputs)
{
	const char *const outputs[] = { settings->output, settings->depfile };

	for (size_t i = 0; i < 2 && outputs[i]; i++)
		if (dependencies_include(inputs, outputs[i]))
			cli_fail(CLI_TROUBLE, "cannot write %s: it is one of the inputs",
				 outputs[i]);
}

int main(int argc, char **argv)
{
	struct dependencies dependencies = { 0 };
	struct settings settings = { .format = formats, .prefix = "pmudb" };

	settings.cpus = heap_zeroed((size_t)argc, sizeof(char *));
	parse_options(argc, argv, &settings);
	settings.load.share_strings = true;
	settings.load.cpus = settings.cpus;
	settings.load.depends_on = dependencies_add;
	settings.load.context = &dependencies;

	struct load_result loaded =
		loading_load((const char *const *)argv + optind, (size_t)(argc - optind),
			     &settings.load, settings.werror);

	if (!loaded.db->cpu_count)
		cli_fail(CLI_NO, "there is no CPU to generate, only fragments");
	check_outputs(&settings, &dependencies);

	struct output_file *output = output_file_open(settings.output);

	settings.format->emit(
		&(struct emission){ output->stream, loaded.db, loaded.size, settings.prefix });
	if (settings.depfile) {
		struct output_file *depfile = output_file_open(settings.depfile);

		dependencies_write(&dependencies, depfile->stream, settings.output);
		output_file_commit(depfile);
	}
	output_file_commit(output);

	dependencies_free(&dependencies);
	free(settings.cpus);
	free(loaded.db);
	return CLI_YES;
}
