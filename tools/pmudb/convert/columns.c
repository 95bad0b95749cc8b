#include "columns.h"

#include <ctype.h>
#include <string.h>

#include "cli.h"

/* A header, or the first event, is this near the top. */
#define MAX_TITLE_ROWS 1000

/* Headings are compared whole, in lower case, and without blanks or punctuation. */
static const struct {
	const char *name;
	const char *clear;
	const char *vague; /* These count only where no heading is clear. */
} roles[COLUMN_ROLES] = {
	{ "code",
	  " code eventcode encoding eventencoding eventnumber eventnum eventno event# eventid eventselect ",
	  " event number id " },
	{ "name", " name eventname mnemonic eventmnemonic eventmaskmnemonic symbol eventsymbol ",
	  " event " },
	{ "description", " description eventdescription briefdescription definition meaning ",
	  " comment comments " },
	{ "counters", " counters counter validcounters allowedcounters availablecounters ", "" },
	{ "umask", " umask unitmask umaskvalue unitmaskvalue ", "" },
};

/* As in " eventcode " for "Event code (hex)". The notation is taken off, and sets @base. */
static char *normalise(const char *heading, int *base)
{
	static const char *const notations[] = { "hexadecimal ", "hex ", "decimal ", "dec " };
	char *key = arena_zeroed(KEPT, strlen(heading) + sizeof("  "));
	char *end = stpcpy(key, " ");

	for (; *heading; heading++)
		if (isalnum((unsigned char)*heading) || *heading == '#' || *heading & 0x80)
			*end++ = (char)tolower((unsigned char)*heading);
	*end = ' ';
	for (size_t i = 0; i < LENGTH(notations); i++) {
		if ((end = strstr(key, notations[i]))) {
			memcpy(end, " ", sizeof(" "));
			*base = *notations[i] == 'h' ? 16 : 10;
		}
	}
	return key;
}

/* The counters in a heading such as "Counter 0/2" or "Counters 1 and 3"; or 0. */
static uint64_t counter_set(const char *heading)
{
	if (strncasecmp(heading, "counter", strlen("counter")) != 0)
		return 0;
	heading += strlen("counter");

	char *list = kept_format("%s", heading + (tolower((unsigned char)*heading) == 's'));

	for (char *word = list; (word = strstr(word, "and"));)
		*(char *)memset(word, ' ', strlen("and")) = ',';
	for (char *mark = list; (mark = strpbrk(mark, "/&"));)
		*mark = ',';
	return text_to_counters(text_of(list));
}

static void take_role(struct columns *columns, enum column_role role, bool vague)
{
	for (size_t i = 0; i < columns->header.count; i++) {
		int base = columns->base;
		const char *key = normalise(columns->header.cells[i], &base);

		if (columns->used >> i & 1 ||
		    !strstr(vague ? roles[role].vague : roles[role].clear, key))
			continue;
		if (columns->of[role] != NO_COLUMN)
			columns->doubt =
				kept_format("columns %zu and %zu could both hold the %s",
					    columns->of[role] + 1, i + 1, roles[role].name);
		columns->of[role] = i;
		columns->used |= (uint64_t)1 << i;
		columns->bases[role] = base;
		columns->is_vague |= vague && role == COLUMN_CODE;
	}
}

static bool may_select(const char *heading)
{
	static const char *const words[] = { "mask", "counter", "invert", "edge", "msr", "filter" };

	for (size_t i = 0; i < LENGTH(words); i++)
		if (strcasestr(heading, words[i]))
			return true;
	return false;
}

static void doubt_ignored(struct columns *columns)
{
	for (size_t i = 0; i < columns->header.count; i++) {
		const char *heading = columns->header.cells[i];

		if (columns->used >> i & 1 || !heading[strspn(heading, "-")])
			continue;
		if (!columns->header.line)
			cli_fail(
				CLI_TROUBLE,
				"--columns takes code, name, description, counters, umask, 'counter 0/2' and -, not '%s'",
				heading);
		if (may_select(heading))
			columns->doubt = kept_format(
				"column '%.80s' may change what is counted, or where", heading);
	}
}

/* Returns whether the header has codes and names. */
static bool read_header(struct columns *columns)
{
	bool has_sets = false;

	for (size_t i = 0; i < columns->header.count; i++) {
		columns->sets[i] = counter_set(columns->header.cells[i]);
		columns->used |= (uint64_t)(columns->sets[i] != 0) << i;
		has_sets |= columns->sets[i] != 0;
	}
	for (enum column_role role = 0; role < COLUMN_ROLES; role++) {
		columns->of[role] = NO_COLUMN;
		take_role(columns, role, false);
	}
	/* "Event" is the name unless another column is, so the code's turn comes last. */
	for (enum column_role role = COLUMN_ROLES; role--;)
		if (columns->of[role] == NO_COLUMN && !(role == COLUMN_NAME && has_sets))
			take_role(columns, role, true);
	if (has_sets &&
	    (columns->of[COLUMN_NAME] != NO_COLUMN || columns->of[COLUMN_COUNTERS] != NO_COLUMN))
		columns->doubt =
			"beside a column of names or counters, a counter's column is unclear";
	doubt_ignored(columns);
	/* Between blanks, a word that is left over may be a heading or a part of one. */
	if (columns->separator == ' ' &&
	    (size_t)__builtin_popcountll(columns->used) < columns->header.count)
		return false;
	return columns->of[COLUMN_CODE] != NO_COLUMN &&
	       (has_sets || columns->of[COLUMN_NAME] != NO_COLUMN);
}

/* The header, or with --columns the first row with a code, shows what separates the cells. */
static bool try_separator(struct columns *columns, const char *text, char separator)
{
	struct splitter splitter = { text, separator, NO_COLUMN, 0 };
	struct columns trial = *columns;
	struct row row;
	uint64_t code;

	for (size_t left = MAX_TITLE_ROWS; left && cells_next_row(&splitter, &row); left--) {
		trial = *columns;
		trial.separator = separator;
		if (!columns->used)
			trial.header = row;
		if (columns->used ? row.count > 1 && cells_number(row.cells[trial.of[COLUMN_CODE]],
								  trial.bases[COLUMN_CODE], &code)
				  : read_header(&trial)) {
			*columns = trial;
			return true;
		}
	}
	return false;
}

void columns_find(struct columns *columns, const char *text, const char *given)
{
	if (given) {
		cells_next_row(&(struct splitter){ given, ',', NO_COLUMN, 0 }, &columns->header);
		columns->header.line = 0;
		if (!read_header(columns) || columns->doubt)
			cli_fail(CLI_TROUBLE, "--columns: %s",
				 columns->doubt ? columns->doubt : "a code and a name are needed");
	}
	for (const char *separator = "\t;|, "; !try_separator(columns, text, *separator);)
		if (!*++separator)
			columns_refuse(columns, 1,
				       given ? "no row has a number where --columns puts the code"
					     : "no row has headings such as Code and Name");
	if (columns->doubt)
		columns_refuse(columns, columns->header.line, columns->doubt);
}

void columns_refuse(const struct columns *columns, unsigned line, const char *why)
{
	input_fail(
		(struct file_line){ columns->path, line },
		"%s. Say what each column holds, from the left, with - for one to ignore: as in --columns code,name,description or --columns 'code,-,counter 0/2,counter 1/3'",
		why);
}

void columns_report(const struct columns *columns, FILE *report)
{
	for (size_t i = 0; i < columns->header.count; i++) {
		const char *use = columns->sets[i] ? "names" : "ignored";
		const char *heading = columns->header.cells[i];

		for (enum column_role role = 0; role < COLUMN_ROLES; role++)
			if (columns->of[role] == i)
				use = roles[role].name;
		fprintf(report, "%s %zu", i ? "," : "  columns:", i + 1);
		if (*heading && (columns->header.line || columns->sets[i]))
			fprintf(report, " '%.80s'", heading);
		fprintf(report, " %s", use);
	}
	fputc('\n', report);
}
