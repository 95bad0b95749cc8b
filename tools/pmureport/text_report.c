#include "text_report.h"

#include <inttypes.h>
#include <string.h>

#include "heading.h"
#include "heap.h"
#include "terminal.h"

enum { NUMBER_WIDTH = 9, SHORT_BUILD_ID = 8, WIDEST_COLUMN = 40 };

struct column {
	enum field field; /* 0 for the role. */
	const char *title;
	const char *(*text)(const struct table *table, const struct row *row);
};

static const char *const *number_titles(const struct table *table, int *count)
{
	static const char *const plain[] = { "Share", "Samples" };
	static const char *const totals[] = { "Total", "Self", "Samples" };
	static const char *const change[] = { "Change", "Before", "After", "Samples", "Samples" };

	*count = table->layout.compares ? 5 : table->layout.totals ? 3 : 2;
	return table->layout.compares ? change : table->layout.totals ? totals : plain;
}

/* An event's columns are pushed right where its name is wider than they are. */
static int margin_of(const struct table *table, const struct profile *profile,
		     const struct event *event)
{
	int count;

	number_titles(table, &count);

	int excess = (int)strlen(printable(event->label)) + 2 - count * NUMBER_WIDTH;

	return profile->events.count > 1 && excess > 0 ? excess : 0;
}

void text_print_number_titles(FILE *stream, const struct table *table,
			      const struct profile *profile)
{
	int count;
	const char *const *titles = number_titles(table, &count);

	for (size_t i = 0; profile->events.count > 1 && i < profile->events.count; i++) {
		const struct event *event = profile->events.items[i];

		fprintf(stream, "%*s%s", margin_of(table, profile, event) + count * NUMBER_WIDTH,
			printable(event->label), i + 1 == profile->events.count ? "\n" : "");
	}
	for (size_t i = 0; i < profile->events.count; i++) {
		fprintf(stream, "%*s", margin_of(table, profile, profile->events.items[i]), "");
		for (int j = 0; j < count; j++)
			fprintf(stream, "%*s", NUMBER_WIDTH, titles[j]);
	}
}

/* In whole numbers, which print several times as fast. */
static void print_share(FILE *stream, double share)
{
	unsigned hundredths = (unsigned)(share < 100 ? share * 100 + 0.5 : 100 * 100);

	fprintf(stream, "%*u.%02u%%", NUMBER_WIDTH - 4, hundredths / 100, hundredths % 100);
}

static void print_samples(FILE *stream, struct amount amount)
{
	fprintf(stream, " %*" PRIu64, NUMBER_WIDTH - 1, amount.samples);
}

static void print_cell(FILE *stream, const struct table *table, const struct row *row,
		       const struct event *event)
{
	struct cell cell = row_cell(row, event, SIDE_CURRENT);
	struct amount measure = table_measure(table, cell);

	if (table->layout.compares) {
		struct amount before = table_measure(table, row_cell(row, event, SIDE_BASELINE));

		fprintf(stream, "%+*.2f", NUMBER_WIDTH, table_change(table, row, event));
		print_share(stream, share_of(before, event, SIDE_BASELINE));
		print_share(stream, share_of(measure, event, SIDE_CURRENT));
		print_samples(stream, before);
		print_samples(stream, measure);
		return;
	}
	print_share(stream, share_of(measure, event, SIDE_CURRENT));
	if (table->layout.totals)
		print_share(stream, share_of(cell.self, event, SIDE_CURRENT));
	print_samples(stream, cell.self);
}

void text_print_numbers(FILE *stream, const struct table *table, const struct profile *profile,
			const struct row *row)
{
	int count;

	number_titles(table, &count);
	for (size_t i = 0; i < profile->events.count; i++) {
		const struct event *event = profile->events.items[i];

		fprintf(stream, "%*s",
			margin_of(table, profile, event) + (row ? 0 : count * NUMBER_WIDTH), "");
		if (row)
			print_cell(stream, table, row, event);
	}
}

static const char *role_text(const struct table *table, const struct row *row)
{
	(void)table;
	return role_name(row->role);
}

static const char *cpu_text(const struct table *table, const struct row *row)
{
	(void)table;
	return pool_take(heap_format("%" PRIu32, row->cpu));
}

static const char *task_text(const struct table *table, const char *name, int32_t id)
{
	if (table->layout.compares || id < 0)
		return name;
	return pool_take(heap_format("%s (%" PRId32 ")", name, id));
}

static const char *process_text(const struct table *table, const struct row *row)
{
	return task_text(table, row->thread.process, row->thread.pid);
}

static const char *thread_text(const struct table *table, const struct row *row)
{
	return task_text(table, row->thread.name, row->thread.tid);
}

static const char *image_text(const struct table *table, const struct row *row)
{
	const struct image *image = row->location->image;
	const char *name = table->layout.fields & FIELD_SYMBOL ? image->name : image->path;

	if (!image->has_namesake || !image->build_id[0] || table->layout.compares)
		return name;
	return pool_take(heap_format("%s (%.*s)", name, SHORT_BUILD_ID, image->build_id));
}

static const char *address_text(const struct table *table, const struct row *row)
{
	(void)table;
	return pool_take(heap_format("0x%" PRIx64, row->location->address));
}

static const char *place_text(const struct line *line)
{
	return line->file
		       ? pool_take(heap_format("%s:%" PRIu64, basename(line->file), line->number))
		       : "?";
}

static const char *line_text(const struct table *table, const struct row *row)
{
	(void)table;
	return place_text(row->line);
}

static const char *symbol_text(const struct table *table, const struct row *row)
{
	const struct location *location = row->location;
	const char *text = row->line->name;

	if (!(table->layout.fields & FIELD_LINE))
		return location->function->name;
	for (const struct line *call = row->line->caller; call; call = call->caller)
		text = pool_take(
			heap_format("%s, inlined at %s in %s", text, place_text(call), call->name));
	if (table->layout.fields & FIELD_ADDRESS && location->function->symbol)
		text = pool_take(heap_format("%s+0x%" PRIx64, text,
					     location->address - location->function->start));
	return text;
}

static const struct column all_columns[] = {
	{ 0, "Role", role_text },
	{ FIELD_CPU, "CPU", cpu_text },
	{ FIELD_PROCESS, "Process", process_text },
	{ FIELD_THREAD, "Thread", thread_text },
	{ FIELD_IMAGE, "Image", image_text },
	{ FIELD_ADDRESS, "Address", address_text },
	{ FIELD_LINE, "Line", line_text },
	{ FIELD_SYMBOL, "Symbol", symbol_text },
};

enum { MOST_COLUMNS = sizeof(all_columns) / sizeof(*all_columns) };

/* The words of a table: a line of titles, then one for each row. */
struct grid {
	size_t columns;
	const char **texts[MOST_COLUMNS];
	int widths[MOST_COLUMNS];
};

static void add_column(struct grid *grid, const struct table *table, const struct column *column)
{
	const char **texts = pool_alloc(table->rows.count + 1, sizeof(*texts));
	size_t width = 0;

	for (size_t i = 0; i <= table->rows.count; i++) {
		texts[i] = i ? printable(column->text(table, table->rows.items[i - 1]))
			     : column->title;
		if (strlen(texts[i]) > width && strlen(texts[i]) <= WIDEST_COLUMN)
			width = strlen(texts[i]);
	}
	grid->texts[grid->columns] = texts;
	grid->widths[grid->columns++] = (int)width;
}

static void print_words(FILE *stream, const struct grid *grid, size_t line)
{
	for (size_t i = 0; i < grid->columns; i++)
		fprintf(stream, "  %-*s", i + 1 < grid->columns ? grid->widths[i] : 0,
			grid->texts[i][line]);
	fputc('\n', stream);
}

void text_print_table(FILE *stream, const struct table *table, const struct profile *profile)
{
	bool roles = table->layout.callers_of || table->layout.callees_of;
	struct grid grid = { 0 };

	for (size_t i = 0; i < MOST_COLUMNS; i++)
		if (all_columns[i].field ? table->layout.fields & all_columns[i].field : roles)
			add_column(&grid, table, &all_columns[i]);

	heading_print(stream, profile);
	fputc('\n', stream);
	text_print_number_titles(stream, table, profile);
	print_words(stream, &grid, 0);
	for (size_t i = 0; i < table->rows.count; i++) {
		text_print_numbers(stream, table, profile, table->rows.items[i]);
		print_words(stream, &grid, i + 1);
	}
}

static void print_recording(FILE *stream, const struct recording *recording)
{
	const char *separator = "";

	fprintf(stream, "%9" PRId64 "  %s %9.2f %10" PRIu64 "  ", recording->id,
		moment_format(recording->started),
		((double)recording->ended - (double)recording->started) / NANOSECONDS,
		recording->received);
	for (size_t i = 0; i < recording->events.count; i++) {
		const struct event *event = recording->events.items[i];

		if (event) {
			fprintf(stream, "%s%s", separator, printable(event->label));
			separator = ",";
		}
	}
	fprintf(stream, ": %s%s\n", printable(recording->target),
		recording->finished ? "" : " (unfinished)");
}

void text_print_recordings(FILE *stream, const struct profile *profile)
{
	const struct list *recordings = &profile->recordings[SIDE_CURRENT];
	const char *store = NULL;

	for (size_t i = 0; i < recordings->count; i++) {
		const struct recording *recording = recordings->items[i];

		if (recording->store != store)
			fprintf(stream, "%s%s:\nRecording  %-25s %9s %10s  Events: target\n",
				store ? "\n" : "", printable(recording->store), "Started",
				"Seconds", "Samples");
		store = recording->store;
		print_recording(stream, recording);
	}
}
