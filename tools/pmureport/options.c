#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "heap.h"
#include "names.h"
#include "sources.h"

static const char help[] =
	"Usage: pmureport [OPTION]... [STORE]...\n"
	"Report where the samples that pmud recorded fell.\n"
	"\n"
	"What to read:\n"
	"  -d, --dir STORE       a store, or STORE@N for its recording N (default: " STORE_DEFAULT_DIRECTORY
	");\n"
	"                        several are merged\n"
	"  -r, --recording N     a number or 'all' (default: each store's newest)\n"
	"      --since TIME      '2030-01-31 14:05', +30s into the recording, -5m ago,\n"
	"      --until TIME      or @UNIX_TIME\n"
	"  -e, --event NAME      only this event\n"
	"  -p, --process NAME    only this process: a name, a pattern or a pid\n"
	"  -i, --image NAME      only samples in this image: a name, path, pattern or build id\n"
	"\n"
	"What to show:\n"
	"  -b, --by KEY[,KEY]    symbol (default), image, process, thread, cpu, line, address\n"
	"  -t, --total           also the share of each row with all that it calls\n"
	"      --callers SYMBOL  who calls this function\n"
	"      --callees SYMBOL  what this function calls\n"
	"  -a, --annotate SYMBOL this function's source, with the samples of each line\n"
	"      --diff BASELINE   changes since a recording N, a STORE or STORE@N\n"
	"  -n, --limit N         the first N rows\n"
	"  -l, --list            the recordings in the stores\n"
	"\n"
	"How:\n"
	"  -f, --format FORMAT   text (default), json, folded, pprof, html\n"
	"      --json            the same as --format json\n"
	"  -o, --output FILE     write to FILE\n"
	"      --inline          show inlined calls in folded and html stacks\n"
	"      --no-demangle     leave C++ and Rust names as the linker has them\n"
	"\n"
	"Where else to look:\n"
	"      --debug-dir DIR   for debug files, by build id, at any depth\n"
	"      --sysroot DIR     for the target's files, at their paths\n"
	"      --source-dir DIR  for source files\n"
	"\n"
	"  -h, --help\n"
	"  -V, --version\n";

enum {
	SINCE = 256,
	UNTIL,
	CALLERS,
	CALLEES,
	DIFF,
	JSON,
	INLINE,
	NO_DEMANGLE,
	DEBUG_DIR,
	SYSROOT,
	SOURCE_DIR
};

static const struct option long_options[] = {
	{ "dir", required_argument, NULL, 'd' },
	{ "recording", required_argument, NULL, 'r' },
	{ "since", required_argument, NULL, SINCE },
	{ "until", required_argument, NULL, UNTIL },
	{ "event", required_argument, NULL, 'e' },
	{ "process", required_argument, NULL, 'p' },
	{ "image", required_argument, NULL, 'i' },
	{ "by", required_argument, NULL, 'b' },
	{ "total", no_argument, NULL, 't' },
	{ "callers", required_argument, NULL, CALLERS },
	{ "callees", required_argument, NULL, CALLEES },
	{ "annotate", required_argument, NULL, 'a' },
	{ "diff", required_argument, NULL, DIFF },
	{ "limit", required_argument, NULL, 'n' },
	{ "list", no_argument, NULL, 'l' },
	{ "format", required_argument, NULL, 'f' },
	{ "json", no_argument, NULL, JSON },
	{ "output", required_argument, NULL, 'o' },
	{ "inline", no_argument, NULL, INLINE },
	{ "no-demangle", no_argument, NULL, NO_DEMANGLE },
	{ "debug-dir", required_argument, NULL, DEBUG_DIR },
	{ "sysroot", required_argument, NULL, SYSROOT },
	{ "source-dir", required_argument, NULL, SOURCE_DIR },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{ 0 },
};

struct choice {
	const char *word;
	unsigned value;
};

#define FIELDS_OF_SYMBOL (FIELD_IMAGE | FIELD_SYMBOL)
#define FIELDS_OF_LINE	 (FIELDS_OF_SYMBOL | FIELD_LINE)

static const struct choice keys[] = {
	{ "symbol", FIELDS_OF_SYMBOL },
	{ "image", FIELD_IMAGE },
	{ "process", FIELD_PROCESS },
	{ "thread", FIELD_PROCESS | FIELD_THREAD },
	{ "cpu", FIELD_CPU },
	{ "line", FIELDS_OF_LINE },
	{ "address", FIELDS_OF_LINE | FIELD_ADDRESS },
	{ 0 },
};

static const struct choice formats[] = {
	{ "text", FORMAT_TEXT },   { "json", FORMAT_JSON }, { "folded", FORMAT_FOLDED },
	{ "pprof", FORMAT_PPROF }, { "html", FORMAT_HTML }, { 0 },
};

/* What only makes sense once the whole command line is known. */
struct words {
	struct list stores;
	struct list recordings;
	struct list baselines;
	struct list keys;
};

static unsigned choose(const char *option, const struct choice *choices, const char *word)
{
	const char *known = choices->word;

	for (; choices->word; choices++) {
		if (strcasecmp(word, choices->word) == 0)
			return choices->value;
		if (choices[1].word)
			known = pool_take(heap_format("%s, %s", known, choices[1].word));
	}
	cli_fail(CLI_TROUBLE, "%s takes one of %s; not '%s'", option, known, word);
}

static void add_each(struct list *list, const char *option, char *text)
{
	size_t before = list->count;

	for (char *word; (word = strsep(&text, ", "));)
		if (*word)
			list_add(list, word);
	if (list->count == before)
		cli_fail(CLI_TROUBLE, "%s needs a value", option);
}

static void add_folder(struct list *folders, char *path)
{
	if (access(path, R_OK) != 0)
		cli_fail(CLI_TROUBLE, "cannot read %s: %s", path, strerror(errno));
	list_add(folders, path);
}

static void take_option(struct options *options, struct words *words, int option)
{
	switch (option) {
	case 'd':
		list_add(&words->stores, optarg);
		break;
	case 'r':
		add_each(&words->recordings, "--recording", optarg);
		break;
	case SINCE:
		options->filter.since = moment_parse("--since", optarg);
		break;
	case UNTIL:
		options->filter.until = moment_parse("--until", optarg);
		break;
	case 'e':
		add_each(&options->filter.events, "--event", optarg);
		break;
	case 'p':
		list_add(&options->filter.processes, optarg);
		break;
	case 'i':
		list_add(&options->filter.images, optarg);
		break;
	case 'b':
		add_each(&words->keys, "--by", optarg);
		break;
	case 't':
		options->layout.totals = true;
		break;
	case CALLERS:
		options->layout.callers_of = optarg;
		break;
	case CALLEES:
		options->layout.callees_of = optarg;
		break;
	case 'a':
		options->layout.annotated = optarg;
		break;
	case DIFF:
		list_add(&words->baselines, optarg);
		break;
	case 'n':
		options->layout.limit = (size_t)cli_number("--limit", optarg, 1, UINT32_MAX);
		break;
	case 'l':
		options->list = true;
		break;
	case 'f':
		options->format = choose("--format", formats, optarg);
		break;
	case JSON:
		options->format = FORMAT_JSON;
		break;
	case 'o':
		options->output = optarg;
		break;
	case INLINE:
		options->inlined = true;
		break;
	case NO_DEMANGLE:
		options->keep_mangled = true;
		break;
	case DEBUG_DIR:
		add_folder(&options->search.folders, optarg);
		break;
	case SYSROOT:
		add_folder(&options->search.sysroots, optarg);
		break;
	case SOURCE_DIR:
		add_folder(&options->source_folders, optarg);
		break;
	case 'h':
		fputs(help, stdout);
		exit(cli_finish(CLI_YES));
	case 'V':
		cli_print_version();
		exit(cli_finish(CLI_YES));
	default:
		cli_bad_usage();
	}
}

static void choose_sources(struct options *options, struct words *words)
{
	if (!words->stores.count)
		list_add(&words->stores, STORE_DEFAULT_DIRECTORY);
	if (options->list && !words->recordings.count)
		list_add(&words->recordings, "all");
	for (size_t i = 0; i < words->stores.count; i++)
		sources_add(&options->sources[SIDE_CURRENT], words->stores.items[i],
			    &words->recordings);
	for (size_t i = 0; i < words->baselines.count; i++)
		sources_add_baseline(&options->sources[SIDE_BASELINE], words->baselines.items[i],
				     &options->sources[SIDE_CURRENT]);
}

static void refuse(bool conflict, const char *message)
{
	if (conflict)
		cli_fail(CLI_TROUBLE, "%s", message);
}

static void refuse_conflicts(const struct options *options, const struct words *words)
{
	const struct table_layout *layout = &options->layout;
	bool calls = layout->callers_of || layout->callees_of;
	bool shapes_table = calls || layout->annotated || layout->totals || layout->limit ||
			    words->keys.count || words->baselines.count;
	bool to_stdout = !options->output || strcmp(options->output, "-") == 0;

	refuse(options->format > FORMAT_JSON && (shapes_table || options->list),
	       "folded, pprof and html hold whole stacks: filters apply to them, but options that "
	       "shape a table do not");
	refuse(options->list && shapes_table, "--list takes no options that shape a table");
	refuse(layout->annotated && (calls || words->keys.count),
	       "--annotate does not go with --by, --callers or --callees");
	refuse(options->format == FORMAT_PPROF && to_stdout && isatty(STDOUT_FILENO),
	       "pprof's format is binary: give -o FILE");
}

static void choose_layout(struct options *options, const struct words *words)
{
	struct table_layout *layout = &options->layout;
	const char **names[] = { &layout->callers_of, &layout->callees_of, &layout->annotated };

	for (size_t i = 0; i < words->keys.count; i++)
		layout->fields |= choose("--by", keys, words->keys.items[i]);
	if (layout->annotated)
		layout->fields = FIELDS_OF_LINE;
	if (layout->callers_of || layout->callees_of)
		layout->totals = true;
	if (!layout->fields || layout->callers_of || layout->callees_of)
		layout->fields |= FIELDS_OF_SYMBOL;
	layout->compares = words->baselines.count;
	for (size_t i = 0; !options->keep_mangled && i < sizeof(names) / sizeof(*names); i++)
		if (*names[i])
			*names[i] = name_demangle(*names[i]);
}

struct options options_parse(int argc, char **argv)
{
	struct options options = { .filter = { .since.time = INT64_MIN, .until.time = INT64_MAX } };
	struct words words = { 0 };
	int option;

	while ((option = getopt_long(argc, argv, "d:r:e:p:i:b:ta:n:lf:o:hV", long_options, NULL)) !=
	       -1)
		take_option(&options, &words, option);
	for (int i = optind; i < argc; i++)
		list_add(&words.stores, argv[i]);
	refuse_conflicts(&options, &words);
	choose_layout(&options, &words);
	choose_sources(&options, &words);
	return options;
}
