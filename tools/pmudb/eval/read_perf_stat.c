/*
 * What perf stat prints, plain or with -x or -j.
 *
 * A line is [TIME] [CPU] COUNT [UNIT] EVENT and more, and any other line is the command's.
 */
#include <ctype.h>
#include <json.h>

#include "cli.h"
#include "length.h"
#include "readers.h"

#define HEADING	   "Performance counter stats for"
#define MAX_FIELDS 10
#define DIGITS	   "0123456789"

struct perf_event_columns {
	VECTOR(size_t) columns;
	double scale;
};

struct perf_stat {
	struct count_table *counts;
	struct count_file *file;
	struct map events; /* By perf's name. */
	double interval_start;
	double interval_end;
	char *fields[MAX_FIELDS];
	size_t count;
};

static bool is_count(const char *field)
{
	return *field == '<' ||
	       (isdigit((unsigned char)*field) && !field[strspn(field, DIGITS ".,'")]);
}

/* The locale groups the digits in threes; a fraction has two digits, or at least six. */
static double parse_number(const char *text, bool is_fraction)
{
	double value = 0;
	double divisor = 1;

	for (const char *next = text; *next; next++) {
		size_t digits = strspn(next + 1, DIGITS);

		if (isdigit((unsigned char)*next))
			value = value * 10 + (*next - '0');
		else if (!next[1 + digits] && (is_fraction || digits != 3))
			while (digits--)
				divisor *= 10;
	}
	return value / divisor;
}

static const struct perf_event_columns *find_event(struct perf_stat *stat, const char *name)
{
	struct count_table *counts = stat->counts;
	struct spec_list requests = { 0 };
	bool added;
	struct perf_event_columns *event = map_obtain(&counts->arena, &stat->events, name,
						      strlen(name), sizeof(*event), &added);

	if (!added)
		return event;

	size_t time =
		counts_time_column(counts, arena_copy(&counts->arena, name, strcspn(name, ":")));

	if (time != NO_COLUMN) {
		*VECTOR_ADD(&counts->arena, event->columns) = time;
		event->scale = 1e-9;
		return event;
	}
	perf_name_requests(counts->cpu, name, &requests);
	for (size_t i = 0; i < requests.count; i++) {
		*VECTOR_ADD(&counts->arena, event->columns) =
			counts_event_column(counts, &requests.requests[i]);
		event->scale = counts_scale(counts->cpu, requests.requests[i].event);
	}
	if (!requests.count && *name == 'r' && isxdigit((unsigned char)name[1]) &&
	    strchr(":", name[1 + strspn(name + 1, DIGITS "abcdefABCDEF")]))
		cli_message("%s:%zu: %s has no event that %s counts", stat->file->path,
			    stat->file->line, pmudb_cpu_id(counts->cpu), name);
	spec_list_free(&requests);
	return event;
}

/* The @count fields before the count name its region, but for the number of CPUs in a socket. */
static struct run_tally *find_tally(struct perf_stat *stat, size_t count)
{
	struct count_table *counts = stat->counts;
	bool is_interval = count && is_count(stat->fields[0]) && strchr(stat->fields[0], '.');
	char region[256];
	size_t length = 0;

	for (size_t i = 0; i < count; i++)
		if (stat->fields[i][strspn(stat->fields[i], DIGITS)] &&
		    length + strlen(stat->fields[i]) + 1 < sizeof(region))
			length = (size_t)(stpcpy(stpcpy(region + length, length ? " " : ""),
						 stat->fields[i]) -
					  region);

	struct run_tally *tally = counts_tally(counts, (struct text){ region, length });
	double end = is_interval ? parse_number(stat->fields[0], true) : 0;

	if (is_interval && end != stat->interval_end) {
		stat->interval_start = end > stat->interval_end ? stat->interval_end : 0;
		stat->interval_end = end;
	}
	if (is_interval && !tally->columns.count)
		counts_add(counts, tally, counts_input_column(counts, "#seconds"),
			   end - stat->interval_start, NULL);
	return tally;
}

static void add_count(struct perf_stat *stat, size_t at, double value, const char *unit,
		      const char *name)
{
	const struct perf_event_columns *event = find_event(stat, name);
	const char *flaw = *stat->fields[at] == '<' ? "was not counted" : NULL;

	/* A spreadsheet's 1.2E+06 has lost its last digits. */
	if (event->columns.count && !is_count(stat->fields[at])) {
		cli_message(
			"%s:%zu: the count of %s is left out: it is no plain number, such as 1200000",
			stat->file->path, stat->file->line, name);
		flaw = "has no number in its file";
	}

	VECTOR_EACH(column, event->columns) {
		struct run_tally *tally = find_tally(stat, at);

		/* Each group that perf took turns with may have the same event. */
		if (tally_find(tally, *column) && event->scale >= 1) {
			stat->counts->run++;
			tally = find_tally(stat, at);
		}
		if (!tally_find(tally, *column))
			counts_add(stat->counts, tally, *column,
				   value * event->scale * (strcmp(unit, "msec") == 0 ? 1e6 : 1),
				   flaw);
	}
}

/* Slashes hold an event's terms together, and a spreadsheet's quotes any field. */
static void split(struct perf_stat *stat, char *line, char separator)
{
	bool in_terms = false;
	bool in_quotes = false;
	char *to = line;

	stat->count = 0;
	stat->fields[stat->count++] = to;
	for (; *line; line++) {
		in_terms ^= *line == '/' && separator == ',';
		in_quotes ^= *line == '"';
		if (*line != separator || in_terms || in_quotes) {
			if (*line != '"')
				*to++ = *line;
			continue;
		}
		if (stat->count == MAX_FIELDS)
			break;
		line += strspn(line + 1, " ");
		*to++ = '\0';
		stat->fields[stat->count++] = to;
	}
	*to = '\0';
}

/* Make one field of "<not counted>", and of digits that spaces group. */
static void join_words(char *line)
{
	char *to = line;

	for (const char *from = line; *from; from++) {
		/* Such as a narrow space or an apostrophe. */
		if (*from & 0x80 && to > line && isdigit((unsigned char)to[-1]))
			continue;

		bool groups = to > line && isdigit((unsigned char)to[-1]) &&
			      strspn(from + 1, DIGITS) == 3;

		if (*from != ' ' || !(groups || (to - line >= 4 && memcmp(to - 4, "<not", 4) == 0)))
			*to++ = *from;
	}
	*to = '\0';
}

static void read_separated(struct perf_stat *stat, char *line, char separator)
{
	char **fields = stat->fields;

	join_words(line);
	split(stat, line, separator);
	for (size_t i = 0; i + 2 < stat->count; i++) {
		if (is_count(fields[i + 1]) || !*fields[i + 2] || is_count(fields[i + 2]) ||
		    !find_event(stat, fields[i + 2])->columns.count)
			continue;

		/* Where the comma is also the decimal point, it has split the milliseconds. */
		if (i && strcmp(fields[i + 1], "msec") == 0 && strlen(fields[i]) == 2 &&
		    is_count(fields[i - 1]))
			add_count(stat, i - 1,
				  parse_number(fields[i - 1], false) +
					  parse_number(fields[i], false) / 100,
				  "msec", fields[i + 2]);
		else
			add_count(stat, i, parse_number(fields[i], false), fields[i + 1],
				  fields[i + 2]);
		return;
	}
}

static void read_plain(struct perf_stat *stat, char *line)
{
	static const char *const times[][2] = { { " seconds time elapsed", "duration_time" },
						{ " seconds user", "user_time" },
						{ " seconds sys", "system_time" } };
	char **fields = stat->fields;
	const char *time = NULL;

	for (size_t i = 0; i < LENGTH(times); i++)
		if (strstr(line, times[i][0]))
			time = times[i][1];
	line[strcspn(line, "#(")] = '\0';
	for (char *tab = line; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	join_words(line);
	split(stat, line, ' ');
	stat->count -= !*fields[stat->count - 1];
	if (time && stat->count && is_count(fields[0])) {
		add_count(stat, 0, parse_number(fields[0], true) * 1e9, "", time);
		return;
	}

	size_t last = stat->count - 1;

	if (stat->count >= 2 && is_count(fields[last - 1]))
		add_count(stat, last - 1, parse_number(fields[last - 1], false), "", fields[last]);
	else if (stat->count >= 3 && is_count(fields[last - 2]))
		add_count(stat, last - 2, parse_number(fields[last - 2], false), fields[last - 1],
			  fields[last]);
}

static void read_json(struct perf_stat *stat, const char *line)
{
	static const char *const keys[] = {
		"interval", "cpu",    "socket",	       "die",  "core",
		"node",	    "thread", "counter-value", "unit", "event"
	};
	json_object *row = json_tokener_parse(line);
	char **fields = stat->fields;

	stat->count = 0;
	for (size_t i = 0; i < LENGTH(keys); i++) {
		json_object *value = json_object_object_get(row, keys[i]);

		if (value)
			fields[stat->count++] =
				arena_format(&stat->counts->arena, "%s%s",
					     strcmp(keys[i], "cpu") == 0 ? "CPU" : "",
					     json_object_get_string(value));
	}

	size_t at = stat->count - 3;

	if (stat->count >= 3)
		add_count(stat, at, parse_number(fields[at], true), fields[at + 1], fields[at + 2]);
	json_object_put(row);
}

/* What -x was given: it stands twice outside an event's terms, and not only in numbers. */
static char find_separator(const char *line)
{
	size_t length = strcspn(line, "/#");

	for (const char *separator = ";|,\t:"; *separator; separator++) {
		size_t count = 0;
		bool ends_field = false;

		for (size_t i = 1; i < length; i++) {
			count += line[i] == *separator;
			ends_field |= line[i] == *separator && !isdigit((unsigned char)line[i + 1]);
		}
		if (count >= 2 && ends_field)
			return *separator;
	}
	return 0;
}

/* A spreadsheet's #N/A would pass for a comment, and its slash would open an event's terms. */
static void hide_not_available(char *line)
{
	char *mark = strstr(line, "N/A");

	if (mark && mark > line && mark[-1] == '#')
		mark[-1] = '?';
	if (mark)
		mark[1] = '?';
}

void read_perf_stat(struct count_table *counts, struct count_file *file)
{
	struct perf_stat stat = { .counts = counts, .file = file };
	const char *heading = strstr(file->rest, HEADING);

	/* The command's own output comes before the heading, and may look like counts. */
	while (heading && file->rest && memchr(file->rest, '\n', (size_t)(heading - file->rest)))
		count_file_line(file);
	for (char *line; (line = count_file_line(file));) {
		hide_not_available(line);

		char separator = find_separator(line);

		if (strstr(line, HEADING) || strstr(line, "# started on"))
			counts->run++;
		else if (*line == '{')
			read_json(&stat, line);
		else if (separator && *line != '#')
			read_separated(&stat, line, separator);
		else
			read_plain(&stat, line);
	}
}
