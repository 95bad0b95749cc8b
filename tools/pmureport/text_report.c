#include "text_report.h"

#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>

#include "heading.h"
#include "length.h"
#include "metrics.h"
#include "names.h"
#include "path.h"
#include "printable.h"
#include "text_value.h"

enum { SHORT_BUILD_ID = 8 };

struct text_table text_begin(const struct table *table, const struct profile *profile, size_t words)
{
	/* As wide as "100.00%", so that reports line up with each other. */
	static const char *const plain[] = { "  Share", "Samples", NULL };
	static const char *const totals[] = { "  Total", "   Self", "Samples", NULL };
	static const char *const change[] = { " Change", " Before", "  After",
					      "Samples", "Samples", NULL };
	static const char *const exact[] = { "  Count", "Entries", NULL };
	const struct table_layout *layout = &table->layout;
	const char *const *titles = layout->fields & FIELD_REGION ? exact
				    : layout->compares		  ? change
				    : layout->totals		  ? totals
								  : plain;
	size_t each = 1;

	while (titles[each])
		each++;

	size_t counts = each * profile->events.count, numbers = counts + profile->metrics.count;
	struct text_table text = { .columns = numbers + words, .indent = 2, .end_right = numbers };

	for (size_t i = 0; profile->events.count > 1 && i < text.columns; i++)
		table_text(&text, i < counts && i % each == 0
					  ? profile->events.items[i / each]->label
					  : "");
	for (size_t i = 0; i < counts; i++)
		table_text(&text, titles[i % each]);
	VECTOR_EACH(metric, profile->metrics)
		table_text(&text, (*metric)->stored.name);
	return text;
}

size_t text_room(const struct text_table *text, FILE *stream)
{
	const char *given = stream == stdout ? getenv("COLUMNS") : NULL;
	struct winsize size = { 0 };
	size_t width = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col
		       : given					     ? strtoul(given, NULL, 10)
								     : 0;
	size_t used = text->indent + 1;

	for (size_t i = 0; i + 1 < text->columns; i++)
		used += text->widths[i] + 2;
	return !width ? SIZE_MAX : width > used ? width - used : 0;
}

/* printf() would take longer than all the rest of a row. */
void text_add_share(struct text_table *text, double share)
{
	const unsigned hundredths = (unsigned)(share < 100 ? share * 100 + 0.5 : 100 * 100);
	char cell[] = "100.00%";
	char *point = strchr(cell, '.');

	point[1] = (char)('0' + hundredths / 10 % 10);
	point[2] = (char)('0' + hundredths % 10);
	table_text(text, text_from_number(point, hundredths / 100, 10).start);
}

static void add_cell(struct text_table *text, const struct table *table,
		     const struct table_row *row, const struct event *event)
{
	struct cell cell = row_cell(row, event, SIDE_CURRENT);
	struct amount measure = table_measure(table, cell);

	if (row->region) {
		table_number(text, measure.weight);
		table_number(text, measure.samples);
		return;
	}
	if (table->layout.compares) {
		struct amount before = table_measure(table, row_cell(row, event, SIDE_BASELINE));

		table_format(text, "%+.2f", table_change(table, row, event));
		text_add_share(text, share_of(before, event, SIDE_BASELINE));
		text_add_share(text, share_of(measure, event, SIDE_CURRENT));
		table_number(text, before.samples);
		table_number(text, measure.samples);
		return;
	}
	text_add_share(text, share_of(measure, event, SIDE_CURRENT));
	if (table->layout.totals)
		text_add_share(text, share_of(cell.self, event, SIDE_CURRENT));
	table_number(text, cell.self.samples);
}

void text_add_numbers(struct text_table *text, const struct table *table,
		      const struct profile *profile, const struct table_row *row)
{
	size_t end = text->cell_count + text->end_right;

	for (size_t i = 0; row && i < profile->events.count; i++)
		add_cell(text, table, row, profile->events.items[i]);
	for (size_t i = 0; row && i < profile->metrics.count; i++)
		table_text(text, metric_text(table_metric(table, profile, row,
							  profile->metrics.items[i])));
	while (text->cell_count < end)
		table_text(text, "");
}

static const char *task_text(const struct table *table, const char *name, int32_t id)
{
	return table->layout.compares || id < 0 ? name : pool_format("%s (%" PRId32 ")", name, id);
}

static const char *image_text(const struct table *table, const struct image *image)
{
	const char *name = table->layout.fields & FIELD_SYMBOL ? image->name : image->path;

	if (!image->has_namesake || !image->build_id[0] || table->layout.compares)
		return name;
	return pool_format("%s (%.*s)", name, SHORT_BUILD_ID, image->build_id);
}

static const char *place_text(const struct line *line)
{
	return line->file ? pool_format("%s:%" PRIu64, path_name(line->file), line->number) : "?";
}

static const char *symbol_text(const struct table *table, const struct table_row *row)
{
	const struct location *location = row->location;
	const char *text = row->line->name;

	if (!(table->layout.fields & FIELD_LINE))
		return location->function->inlined
			       ? pool_format("%s (inlined)", location->function->name)
			       : location->function->name;
	for (const struct line *call = row->line->caller; call; call = call->caller)
		text = pool_format("%s, inlined at %s in %s", text, place_text(call), call->name);
	if (table->layout.fields & FIELD_ADDRESS && location->function->symbol &&
	    !location->function->inlined)
		text = pool_format("%s+0x%" PRIx64, text,
				   location->address - location->function->start);
	return text;
}

static const char *field_text(const struct table *table, const struct table_row *row,
			      enum field field)
{
	switch (field) {
	case FIELD_ROLE:
		return role_name(row->role);
	case FIELD_CPU:
		return pool_format("%" PRIu32, row->cpu);
	case FIELD_REGION:
		return row->region;
	case FIELD_CGROUP:
		return row->thread.cgroup;
	case FIELD_PROCESS:
		if (row->processes > 1 && !table->layout.compares)
			return pool_format("%s (%" PRIu64 " processes)", row->thread.process,
					   row->processes);
		return task_text(table, row->thread.process, row->thread.pid);
	case FIELD_THREAD:
		return task_text(table, row->thread.name, row->thread.tid);
	case FIELD_IMAGE:
		return image_text(table, row->location->image);
	case FIELD_ADDRESS:
		return pool_format("0x%" PRIx64, row->location->address);
	case FIELD_LINE:
		return place_text(row->line);
	default:
		return symbol_text(table, row);
	}
}

/* The last column is cut down to @room. */
static struct text_table fill(const struct table *table, const struct profile *profile, size_t room)
{
	/* In the order of enum field. */
	static const char *const titles[] = { "Role",	"Region", "CPU",     "Cgroup", "Process",
					      "Thread", "Image",  "Address", "Line",   "Symbol" };
	unsigned fields = table->layout.fields & ~FIELD_PID;
	struct text_table text = text_begin(table, profile, (size_t)__builtin_popcount(fields));

	for (size_t bit = 0; bit < LENGTH(titles); bit++)
		if (fields & 1U << bit)
			table_text(&text, titles[bit]);
	VECTOR_EACH(row, table->rows) {
		text_add_numbers(&text, table, profile, *row);
		for (unsigned field = 1; field <= fields; field <<= 1)
			if (fields & field)
				table_text(&text,
					   name_shorten(field_text(table, *row, field),
							field << 1 > fields ? room : SIZE_MAX));
	}
	return text;
}

void text_print_table(FILE *stream, const struct table *table, const struct profile *profile)
{
	struct text_table text = fill(table, profile, SIZE_MAX);
	size_t room = text_room(&text, stream);

	if (room != SIZE_MAX) {
		free(text.widths);
		free(text.cells.items);
		text = fill(table, profile, room);
	}
	heading_print(stream, profile);
	fputc('\n', stream);
	table_print(&text, stream);
}

static void add_recording(struct text_table *text, const struct shown_recording *recording)
{
	const char *events = "";

	VECTOR_EACH(event, recording->events)
		if (*event)
			events = pool_format("%s%s%s", events, *events ? "," : "", (*event)->label);
	table_number(text, (uint64_t)recording->stored.id);
	table_text(text, time_format(recording->started));
	table_format(text, "%.2f",
		     ((double)recording->ended - (double)recording->started) / SECOND);
	table_number(text, recording->received);
	table_format(text, "%s: %s%s", events, recording->stored.target,
		     recording->stored.finished ? "" : " (unfinished)");
}

void text_print_recordings(FILE *stream, const struct profile *profile)
{
	struct shown_recording *const *recordings = profile->recordings[SIDE_CURRENT].items;
	size_t count = profile->recordings[SIDE_CURRENT].count;

	for (size_t i = 0; i < count;) {
		struct text_table text = { .columns = 5, .end_right = 4 };
		const char *store = recordings[i]->store;

		fputs(i ? "\n" : "", stream);
		printable_print(stream, "%s:\n", store);
		table_header(&text, "Recording Started Seconds Samples");
		table_text(&text, "Events: target");
		while (i < count && recordings[i]->store == store)
			add_recording(&text, recordings[i++]);
		table_print(&text, stream);
	}
}
