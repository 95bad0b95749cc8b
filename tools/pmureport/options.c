#include "options.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "cli_options.h"
#include "length.h"
#include "names.h"
#include "store/reader.h"

#define FIELDS_OF_SYMBOL (FIELD_IMAGE | FIELD_SYMBOL)
#define FIELDS_OF_LINE	 (FIELDS_OF_SYMBOL | FIELD_LINE)

struct keyword {
	const char *word;
	unsigned value;
};

static const struct keyword keys[] = {
	{ "symbol", FIELDS_OF_SYMBOL },
	{ "image", FIELD_IMAGE },
	{ "process", FIELD_PROCESS },
	{ "pid", FIELD_PROCESS | FIELD_PID },
	{ "thread", FIELD_PROCESS | FIELD_PID | FIELD_THREAD },
	{ "cgroup", FIELD_CGROUP },
	{ "cpu", FIELD_CPU },
	{ "line", FIELDS_OF_LINE },
	{ "address", FIELDS_OF_LINE | FIELD_ADDRESS },
	{ "region", FIELD_REGION },
	{ 0 },
};

static const struct keyword formats[] = {
	{ "text", FORMAT_TEXT },   { "json", FORMAT_JSON }, { "folded", FORMAT_FOLDED },
	{ "pprof", FORMAT_PPROF }, { "html", FORMAT_HTML }, { 0 },
};

static struct options options = {
	.threshold = 0.5,
	.filter = { .since.time = INT64_MIN, .until.time = INT64_MAX },
};

/* These only make sense once the whole command line is known. */
static struct strings stores, recordings, baselines, key_words;

static unsigned choose(const char *option, const struct keyword *keywords, const char *word)
{
	const char *known = keywords->word;

	for (; keywords->word; keywords++) {
		if (strcasecmp(word, keywords->word) == 0)
			return keywords->value;
		if (keywords[1].word)
			known = pool_format("%s, %s", known, keywords[1].word);
	}
	cli_fail(CLI_TROUBLE, "%s takes one of %s; not '%s'", option, known, word);
}

static void take_format(const struct cli_option *option, const char *word)
{
	options.format = choose("--format", formats, option->argument ? word : option->name);
}

static void take_words(const struct cli_option *option, const char *text)
{
	char *rest = arena_format(&pool, "%s", text);

	if (!text[strspn(text, ", ")])
		cli_fail(CLI_TROUBLE, "--%s needs a value", option->name);
	for (char *word; (word = strsep(&rest, ", "));)
		if (*word)
			cli_take_texts(option, word);
}

static void take_time(const struct cli_option *option, const char *text)
{
	*(struct time_bound *)option->target = time_bound_parse(option->name, text);
}

/* Stored paths start at the hierarchy's root, and only the root's ends in a slash. */
static void take_cgroup(const struct cli_option *option, const char *path)
{
	static const char mount[] = "/sys/fs/cgroup";

	path += strncmp(path, mount, strlen(mount)) == 0 ? strlen(mount) : 0;

	int length = (int)strlen(path);

	length -= length && path[length - 1] == '/';
	cli_take_texts(option,
		       pool_format("%s%.*s", strchr("/*[", *path) ? "" : "/", length, path));
}

static void take_threshold(const struct cli_option *option, const char *text)
{
	char *rest;

	options.tree = true;
	options.threshold = strtod(text, &rest);
	if (rest == text || rest[*rest == '%'] ||
	    !(options.threshold >= 0 && options.threshold <= 100))
		cli_fail(CLI_TROUBLE, "--%s takes a percentage, not '%s'", option->name, text);
}

static void take_live(const struct cli_option *option, const char *text)
{
	(void)option;
	options.live_seconds = *text ? cli_number("--live", text, 1, 86400) : 2;
}

static void take_folder(const struct cli_option *option, const char *path)
{
	if (access(path, R_OK) != 0)
		cli_fail(CLI_TROUBLE, "cannot read %s: %s", path, strerror(errno));
	cli_take_texts(option, path);
}

static const struct cli_option table[] = {
	CLI_TEXTS("dir", 'd', "STORE",
		  "a store, or STORE@N for its recording N; several are\n"
		  "merged (default: " STORE_DEFAULT_DIRECTORY ")",
		  &stores),
	CLI_OPTION(
		"recording", 'r', "N,...",
		"numbers, or 'all' (default: each store's newest, or\nall in the range of --since and --until)",
		take_words, &recordings),
	CLI_OPTION("since", 0, "TIME", "'2030-01-31 14:05', +30s into the recording, -5m ago,",
		   take_time, &options.filter.since),
	CLI_OPTION("until", 0, "TIME", "or @UNIX_TIME", take_time, &options.filter.until),
	CLI_OPTION("event", 'e', "NAME", "only this event", take_words, &options.filter.events),
	CLI_TEXTS("process", 'p', "NAME", "only this process: a name, a pattern or a pid",
		  &options.filter.processes),
	CLI_OPTION("cgroup", 0, "PATH", "only this cgroup and those below it; may be a pattern",
		   take_cgroup, &options.filter.cgroups),
	CLI_TEXTS("image", 'i', "NAME", "only this image: a name, path, pattern or build id",
		  &options.filter.images),
	CLI_OPTION(
		"by", 'b', "KEY[,KEY]",
		"symbol (default), image, process, pid, thread, cgroup,\ncpu, line, address, region",
		take_words, &key_words),
	CLI_FLAG("total", 't', "also the share of each row with all that it calls",
		 &options.layout.totals),
	CLI_TEXT("callers", 0, "SYMBOL", "who calls this function", &options.layout.callers_of),
	CLI_TEXT("callees", 0, "SYMBOL", "what this function calls", &options.layout.callees_of),
	CLI_TEXT("annotate", 'a', "SYMBOL", "this function's source, with each line's samples",
		 &options.layout.annotated),
	CLI_FLAG("assembly", 0, "annotate its instructions", &options.layout.assembly),
	CLI_FLAG("tree", 0, "a call tree", &options.tree),
	CLI_OPTION("threshold", 0, "PCT", "leave lighter branches out of the tree (default: 0.5)",
		   take_threshold, NULL),
	CLI_OPTION("live", 0, "[=SECONDS]", "show the last 10 seconds, again every 2 or SECONDS",
		   take_live, NULL),
	CLI_TEXTS("diff", 0, "BASELINE", "changes since a recording N, a STORE or STORE@N",
		  &baselines),
	CLI_NUMBER("limit", 'n', "N", "the first N rows", &options.layout.limit, 1, UINT32_MAX),
	CLI_FLAG("list", 'l', "the recordings in the stores", &options.list),
	CLI_TEXT("copy", 0, "FILE", "copy the store, even while pmud writes to it", &options.copy),
	CLI_OPTION("format", 'f', "FORMAT", "text (default), json, folded, pprof, html",
		   take_format, NULL),
	CLI_OPTION("json", 0, NULL, "the same as --format json", take_format, NULL),
	CLI_TEXT("output", 'o', "FILE", "write to FILE", &options.output),
	CLI_FLAG("inline", 0, "give inlined calls rows and frames of their own",
		 &options.layout.inlined),
	CLI_FLAG("compact", 0, "keep a pprof file within Pyroscope's limits", &options.compact),
	CLI_FLAG("no-demangle", 0, "leave C++ and Rust names as the linker has them",
		 &options.keep_mangled),
	CLI_OPTION("debug-dir", 0, "DIR", "look here for debug files, by build id, at any depth",
		   take_folder, &options.search.folders),
	CLI_OPTION("sysroot", 0, "DIR", "look here for the target's files, at their paths",
		   take_folder, &options.search.sysroots),
	CLI_OPTION("source-dir", 0, "DIR", "look here for source files", take_folder,
		   &options.search.source_folders),
	CLI_TEXT("objdump", 0, "PROGRAM", "the disassembler for --assembly",
		 &options.search.objdump),
	{ 0 },
};

static const struct cli_syntax syntax = {
	.usage = "usage: pmureport [OPTION]... [STORE]...\n"
		 "Report where the samples that pmud recorded fell.\n",
	.tables = { table },
};

static bool names_recording(const char *word)
{
	return strcmp(word, "all") == 0 || (*word && !word[strspn(word, "0123456789")]);
}

static void add_choice(enum side side, const char *store, const char *recording)
{
	const struct filter *filter = &options.filter;

	/* A stretch of the clock may span restarts of pmud; "+30s" speaks of one recording. */
	bool all = options.list || (filter_has_times(filter) && !filter->since.from_start &&
				    !filter->until.from_start);
	int64_t number = all ? STORE_ALL_RECORDINGS : STORE_NEWEST_RECORDING;

	if (recording)
		number = strcmp(recording, "all") == 0
				 ? STORE_ALL_RECORDINGS
				 : (int64_t)cli_number("--recording", recording, 1, INT64_MAX);
	*VECTOR_ADD(&pool, options.choices) = (struct store_choice){ side, store, number };
}

/* @word is STORE@N, or else a STORE. */
static void add_store(enum side side, const char *word)
{
	const char *mark = strrchr(word, '@');

	if (mark && names_recording(mark + 1) && access(word, F_OK) != 0)
		add_choice(side, pool_format("%.*s", (int)(mark - word), word), mark + 1);
	else if (side == SIDE_BASELINE || !recordings.list.count)
		add_choice(side, word, NULL);
	else
		VECTOR_EACH(recording, recordings.list)
			add_choice(side, word, *recording);
}

static void choose_recordings(void)
{
	if (!stores.list.count)
		add_store(SIDE_CURRENT, STORE_DEFAULT_DIRECTORY);
	VECTOR_EACH(store, stores.list)
		add_store(SIDE_CURRENT, *store);

	size_t current = options.choices.count;

	VECTOR_EACH(baseline, baselines.list) {
		if (!names_recording(*baseline))
			add_store(SIDE_BASELINE, *baseline);
		for (size_t i = 0; names_recording(*baseline) && i < current; i++)
			add_choice(SIDE_BASELINE, options.choices.items[i].store, *baseline);
	}
}

static void refuse(bool conflict, const char *message)
{
	if (conflict)
		cli_fail(CLI_TROUBLE, "%s", message);
}

static void refuse_conflicts(const struct table_layout *layout)
{
	bool calls = layout->callers_of || layout->callees_of;
	bool compares_rows = baselines.list.count && options.format != FORMAT_HTML;
	bool shapes_table = calls || layout->annotated || layout->totals || layout->limit ||
			    key_words.list.count || compares_rows;
	const struct filter *filter = &options.filter;
	bool has_filter = filter_has_times(filter) || filter->events.list.count ||
			  filter->processes.list.count || filter->images.list.count ||
			  filter->cgroups.list.count;
	bool to_stdout = !options.output || strcmp(options.output, "-") == 0;

	refuse(format_holds_stacks(options.format) && (shapes_table || options.list),
	       "folded, pprof and html hold whole stacks: filters apply to them, but options that "
	       "shape a table do not, and only html takes --diff");
	refuse(options.copy && (shapes_table || options.list || options.format || options.output ||
				stores.list.count > 1 || recordings.list.count || has_filter),
	       "--copy takes one whole store, and no other option");
	refuse(options.tree && (shapes_table || options.list || options.format || options.copy),
	       "--tree is text: filters apply to it, but options that shape a table do not");
	refuse(layout->assembly && (!layout->annotated || baselines.list.count || layout->limit),
	       "--assembly needs --annotate, and goes with neither --diff nor --limit");
	refuse(options.compact && options.format != FORMAT_PPROF, "--compact needs --format pprof");
	refuse(options.live_seconds &&
		       (format_holds_stacks(options.format) || options.output || options.copy),
	       "--live prints text or JSON on standard output");
	refuse(options.list && shapes_table, "--list takes no options that shape a table");
	refuse(layout->annotated && (calls || key_words.list.count),
	       "--annotate does not go with --by, --callers or --callees");
	refuse(options.format == FORMAT_PPROF && to_stdout && isatty(STDOUT_FILENO),
	       "pprof's format is binary: give -o FILE");
}

static void choose_layout(struct table_layout *layout)
{
	const char **names[] = { &layout->callers_of, &layout->callees_of, &layout->annotated };

	VECTOR_EACH(word, key_words.list)
		layout->fields |= choose("--by", keys, *word);
	if (layout->annotated)
		layout->fields = FIELDS_OF_LINE | (layout->assembly ? FIELD_ADDRESS : 0);
	if (layout->callers_of || layout->callees_of) {
		layout->totals = true;
		layout->fields |= FIELD_ROLE;
	}
	if (!layout->fields || layout->fields & FIELD_ROLE)
		layout->fields |= FIELDS_OF_SYMBOL;
	options.search.wants_code = layout->assembly;
	layout->compares = baselines.list.count;
	refuse(layout->fields & FIELD_REGION &&
		       (layout->fields != FIELD_REGION || layout->totals || layout->compares),
	       "regions are counted apart from samples, so --by region goes with no other key, "
	       "--total or --diff");
	for (size_t i = 0; !options.keep_mangled && i < LENGTH(names); i++)
		if (*names[i])
			*names[i] = name_demangle(*names[i]);
}

struct options *options_parse(int argc, char **argv)
{
	for (char **operand = cli_parse(&syntax, argc, argv); *operand; operand++)
		*VECTOR_ADD(HEAP, stores.list) = *operand;
	refuse_conflicts(&options.layout);
	choose_layout(&options.layout);
	choose_recordings();
	if (options.live_seconds && !options.list && !filter_has_times(&options.filter)) {
		options.filter.since = time_bound_parse("since", "-10s");
		options.filter.whole_baseline = true;
	}
	return &options;
}
