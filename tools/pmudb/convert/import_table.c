/* pmudb import --from table */
#include <ctype.h>
#include <libgen.h>
#include <string.h>

#include "cli.h"
#include "columns.h"
#include "convert.h"
#include "draft.h"
#include "load.h"
#include "path.h"

#define MAX_LINES_SHOWN 10

struct table_import {
	struct columns columns;
	struct draft draft;
	size_t skipped_count;
	unsigned skipped[MAX_LINES_SHOWN];
};

static bool is_placeholder(const char *name)
{
	return !name[strspn(name, "-:")] || strcasecmp(name, "reserved") == 0 ||
	       strcasecmp(name, "n/a") == 0;
}

static uint64_t number_of(const struct columns *columns, const struct row *row,
			  enum column_role role)
{
	const char *cell = row->cells[columns->of[role]];
	uint64_t value = 0;

	if (*cell && (!cells_number(cell, columns->bases[role], &value) ||
		      (role == COLUMN_UNIT_MASK && value > UINT16_MAX)))
		input_fail(
			(struct file_line){ columns->path, row->line },
			"'%.80s' is not a whole number in range; write digits only, and 0x or --hex for hexadecimal",
			cell);
	return value;
}

static uint64_t code_of(const struct columns *columns, const struct row *row, const char *name)
{
	uint64_t number;

	/* Row numbers beside the codes must not be taken for them. */
	for (size_t i = 0; columns->is_vague && i < row->count; i++)
		if (!(columns->used >> i & 1) && isdigit((unsigned char)*row->cells[i]) &&
		    cells_number(row->cells[i], 16, &number))
			columns_refuse(columns, row->line,
				       kept_format("columns %zu and %zu could both hold the code",
						   columns->of[COLUMN_CODE] + 1, i + 1));
	if (!*row->cells[columns->of[COLUMN_CODE]])
		input_fail((struct file_line){ columns->path, row->line }, "%s has no number",
			   name);
	return number_of(columns, row, COLUMN_CODE);
}

static uint64_t counters_of(const struct columns *columns, const struct row *row, const char *name)
{
	const char *cell = row->cells[columns->of[COLUMN_COUNTERS]];
	uint64_t counters = text_to_counters(text_of(cell));

	if (!counters && *cell && strcasecmp(cell, "all") != 0 && strcasecmp(cell, "any") != 0)
		input_fail((struct file_line){ columns->path, row->line },
			   "'%.80s' is not a list of counters such as 0,1 or 0-3", cell);
	for (size_t i = 0; i < row->count; i++)
		if (strcmp(row->cells[i], name) == 0)
			counters |= columns->sets[i];
	return counters;
}

/* Titles and repeated headers are no events. Whatever might be one is, and may then fail. */
static bool may_have_events(const struct table_import *import, const struct row *row)
{
	const struct columns *columns = &import->columns;
	const char *code = row->cells[columns->of[COLUMN_CODE]];
	uint64_t number;

	if (row->line <= columns->header.line)
		return false;
	if (row->count == 1 && isdigit((unsigned char)*row->cells[0]) &&
	    strpbrk(row->cells[0], " \t,;") && (columns->header.line || import->draft.events.count))
		input_fail((struct file_line){ columns->path, row->line },
			   "this row's cells are not separated as in the other rows");
	if (isdigit((unsigned char)*code) ||
	    cells_number(code, columns->bases[COLUMN_CODE], &number))
		return true;
	if (!columns->header.line)
		return import->draft.events.count && row->count > 1 && columns->separator != ' ';
	return row->count > 1 && columns->separator != ' ' &&
	       strcmp(code, columns->header.cells[columns->of[COLUMN_CODE]]) != 0;
}

static void add_events(struct table_import *import, const struct row *row)
{
	const struct columns *columns = &import->columns;

	for (size_t i = 0; i < row->count; i++) {
		const char *name = row->cells[i];

		if ((i != columns->of[COLUMN_NAME] && !columns->sets[i]) || is_placeholder(name))
			continue;

		struct draft_event *event =
			draft_add(&import->draft, (struct file_line){ columns->path, row->line });

		draft_name(event, name, row->cells[columns->of[COLUMN_DESCRIPTION]]);
		event->code = code_of(columns, row, name);
		event->unit_mask = (uint32_t)number_of(columns, row, COLUMN_UNIT_MASK);
		event->traits.counters = counters_of(columns, row, name);
	}
}

static void report_skipped(const struct table_import *import, FILE *report)
{
	if (!import->skipped_count)
		return;
	fprintf(report, "  left out: %zu %s with no event, at line", import->skipped_count,
		import->skipped_count == 1 ? "row" : "rows");
	for (size_t i = 0; i < import->skipped_count && i < MAX_LINES_SHOWN; i++)
		fprintf(report, "%s %u", i ? "," : "", import->skipped[i]);
	fputs(import->skipped_count > MAX_LINES_SHOWN ? " and others\n" : "\n", report);
}

/* A table names no kind, so the ARCH of its directory, ARCH/MODEL, will decide. */
static const struct pmudb_kind_info *kind_at(const char *directory)
{
	const char *arch = path_name(dirname(kept_copy(directory)));

	return pmudb_kind_info(load_default_kind(kept_format("%s/", arch)));
}

void import_table(const struct import_settings *settings, FILE *report)
{
	struct table_import import = { .columns = { .path = settings->source,
						    .base = settings->hex ? 16 : 10 } };
	const struct columns *columns = &import.columns;
	char *text = input_read(KEPT, settings->source);

	columns_find(&import.columns, text, settings->columns);

	/* A description at the end may hold separators that nobody quoted. */
	size_t last = columns->of[COLUMN_DESCRIPTION];
	struct splitter splitter = { text, columns->separator,
				     last + 1 == columns->header.count ? last : NO_COLUMN, 0 };

	for (struct row row; cells_next_row(&splitter, &row);) {
		size_t before = import.draft.events.count;

		if (may_have_events(&import, &row))
			add_events(&import, &row);
		if (import.draft.events.count == before && row.line != columns->header.line &&
		    import.skipped_count++ < MAX_LINES_SHOWN)
			import.skipped[import.skipped_count - 1] = row.line;
	}
	if (!import.draft.events.count)
		cli_fail(CLI_NO, "%s has no row with a number and a name", settings->source);
	if (settings->counters)
		draft_limit_counters(&import.draft, (unsigned)settings->counters);
	draft_require_kind(&import.draft, kind_at(settings->output));
	draft_settle(&import.draft, false);
	draft_write(&import.draft, settings->output);
	fprintf(report, "%s: %zu events\n", settings->output, import.draft.events.count);
	columns_report(columns, report);
	report_skipped(&import, report);
}
