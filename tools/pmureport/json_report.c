#include "json_report.h"

#include <math.h>
#include <string.h>

#include "heap.h"
#include "json_out.h"
#include "metrics.h"

static void set_text(json_object *object, const char *key, const char *text)
{
	json_out_set(object, key, json_out_text(text));
}

static void set_number(json_object *object, const char *key, uint64_t number)
{
	json_out_set(object, key, json_object_new_uint64(number));
}

static void set_flag(json_object *object, const char *key, bool flag)
{
	json_out_set(object, key, json_object_new_boolean(flag));
}

static void set_fraction(json_object *object, const char *key, double number)
{
	char text[32];

	snprintf(text, sizeof(text), "%.4f", number);
	json_out_set(object, key, json_object_new_double_s(number, text));
}

static void set_metric(json_object *object, const char *key, double value)
{
	json_out_set(object, key, isnan(value) ? NULL : json_object_new_double(value));
}

static void set_seconds(json_object *object, const char *key, double nanoseconds)
{
	set_fraction(object, key, nanoseconds / SECOND);
}

static json_object *recording_json(const struct shown_recording *recording)
{
	json_object *object = json_object_new_object(), *events = json_object_new_array();

	set_text(object, "store", recording->store);
	set_number(object, "id", (uint64_t)recording->stored.id);
	set_text(object, "target", recording->stored.target);
	set_text(object, "cpu", recording->stored.cpu);
	set_text(object, "host", recording->stored.host);
	set_text(object, "kernel", recording->stored.kernel);
	set_text(object, "machine", recording->stored.machine);
	set_seconds(object, "started", (double)recording->started);
	set_seconds(object, "ended", (double)recording->ended);
	set_number(object, "received", recording->received);
	set_flag(object, "finished", recording->stored.finished);
	set_flag(object, "call_graph", recording->stored.call_graph);
	set_number(object, "dropped_windows", recording->stored.dropped_windows);
	set_text(object, "note", recording->stored.note);
	VECTOR_EACH(event, recording->events)
		if (*event)
			json_out_add(events, json_out_text((*event)->label));
	json_out_set(object, "events", events);
	return object;
}

void json_print_recordings(FILE *stream, const struct profile *profile)
{
	struct json_out_array array = { .stream = stream };

	VECTOR_EACH(recording, profile->recordings[SIDE_CURRENT])
		json_out_item(&array, recording_json(*recording));
	json_out_end(&array);
}

static json_object *event_json(const struct event *event, const struct event_tally *tally)
{
	json_object *object = json_object_new_object();

	set_text(object, "name", event->label);
	set_text(object, "unit", event->unit);
	set_number(object, "period", tally->period);
	set_number(object, "frequency", tally->frequency);
	set_flag(object, "kernel", event->kernel);
	set_flag(object, "user", event->user);
	set_number(object, "samples", tally->selected.samples);
	set_number(object, "weight", tally->selected.weight);
	set_number(object, "unsampled", tally->unsampled);
	set_number(object, "received", tally->received);
	set_number(object, "unattributed", tally->unattributed);
	set_number(object, "throttled", tally->throttled);
	set_number(object, "time_enabled", tally->time_enabled);
	set_number(object, "time_running", tally->time_running);
	return object;
}

static json_object *heading_json(const struct profile *profile, enum side side)
{
	json_object *object = json_object_new_object(), *events = json_object_new_array();
	json_object *recordings = json_object_new_array();
	const char *cpu = profile->recordings[side].items[0]->stored.cpu;
	struct summary sum = profile_summary(profile, side);

	VECTOR_EACH(recording, profile->recordings[side]) {
		json_out_add(recordings, recording_json(*recording));
		cpu = (*recording)->stored.cpu == cpu ? cpu : NULL;
	}
	set_text(object, "cpu", cpu);
	set_seconds(object, "duration", (double)sum.duration);
	set_number(object, "samples", sum.samples);
	set_number(object, "received", sum.received);
	set_number(object, "lost", sum.lost);
	set_number(object, "unattributed", sum.unattributed);
	set_number(object, "throttled", sum.throttled);
	if (sum.stacks)
		set_fraction(object, "whole_stacks",
			     percent_of(sum.stacks - sum.truncated, sum.stacks));
	VECTOR_EACH(event, profile->events)
		if ((*event)->tallies[side].recordings)
			json_out_add(events, event_json(*event, &(*event)->tallies[side]));
	json_out_set(object, "events", events);
	json_out_set(object, "recordings", recordings);
	return object;
}

static void set_line(json_object *object, const struct line *line)
{
	set_text(object, "function", line->name);
	set_text(object, "file", line->file);
	set_number(object, "line", line->number);
}

static void set_source(json_object *object, const struct line *line)
{
	json_object *calls = json_object_new_array();

	set_line(object, line);
	for (line = line->caller; line; line = line->caller) {
		json_object *call = json_object_new_object();

		set_line(call, line);
		json_out_add(calls, call);
	}
	json_out_set(object, "inlined_at", calls);
}

static void set_place(json_object *object, const struct table_layout *layout,
		      const struct table_row *row)
{
	const struct location *location = row->location;
	unsigned fields = layout->fields;
	const char *symbol = row->region	 ? NULL
			     : layout->annotated ? row->line->name
						 : location->function->name;

	if (row->region)
		set_text(object, "region", row->region);
	set_text(object, "image", fields & FIELD_IMAGE ? location->image->path : NULL);
	set_text(object, "symbol", fields & FIELD_SYMBOL ? symbol : NULL);
	if (fields & FIELD_IMAGE)
		set_text(object, "build_id", location->image->build_id);
	if (fields & FIELD_ADDRESS)
		json_out_set(object, "address", json_out_hex(location->address));
	if (layout->annotated)
		set_line(object, row->line);
	else if (fields & FIELD_LINE)
		set_source(object, row->line);
	if (row->function)
		set_text(object, "instruction", row->instruction);
	if (layout->inlined && fields & FIELD_SYMBOL)
		set_flag(object, "inlined", location->function->inlined);
	if (row->role)
		set_text(object, "role", role_name(row->role));
}

static void set_task(json_object *object, const struct table_layout *layout,
		     const struct table_row *row)
{
	if (layout->fields & FIELD_CPU)
		set_number(object, "cpu", row->cpu);
	if (layout->fields & FIELD_PROCESS)
		set_text(object, "process", row->thread.process);
	if (layout->fields & FIELD_THREAD)
		set_text(object, "thread", row->thread.name);
	if (layout->fields & FIELD_CGROUP)
		set_text(object, "cgroup", row->thread.cgroup);
	if (layout->fields & FIELD_PROCESS && !layout->compares) {
		json_out_set(object, "pid",
			     row->processes > 1 ? NULL : json_object_new_int(row->thread.pid));
		set_number(object, "processes", row->processes);
	}
	if (layout->fields & FIELD_THREAD && !layout->compares)
		json_out_set(object, "tid", json_object_new_int(row->thread.tid));
}

static void set_cell(json_object *object, const struct table *table, const struct table_row *row,
		     const struct event *event, enum side side)
{
	struct cell cell = row_cell(row, event, side);

	set_number(object, "samples", cell.self.samples);
	set_number(object, "weight", cell.self.weight);
	if (row->region) {
		set_number(object, "entries", cell.self.samples);
		set_number(object, "count", cell.self.weight);
	}
	set_fraction(object, "percent", share_of(cell.self, event, side));
	if (table->layout.totals) {
		set_number(object, "total_samples", cell.total.samples);
		set_fraction(object, "total_percent", share_of(cell.total, event, side));
	}
}

static json_object *row_metrics_json(const struct table *table, const struct profile *profile,
				     const struct table_row *row)
{
	json_object *object = json_object_new_object();

	VECTOR_EACH(metric, profile->metrics)
		set_metric(object, (*metric)->stored.name,
			   table_metric(table, profile, row, *metric));
	return object;
}

static json_object *metrics_json(const struct profile *profile)
{
	json_object *array = heap_check(json_object_new_array());

	VECTOR_EACH(metric, profile->metrics) {
		json_object *object = json_object_new_object();

		set_text(object, "name", (*metric)->stored.name);
		set_text(object, "unit", (*metric)->stored.unit);
		set_text(object, "formula", (*metric)->stored.formula);
		set_metric(object, "value", metric_overall(*metric, profile));
		json_out_add(array, object);
	}
	return array;
}

static json_object *row_json(const struct table *table, const struct profile *profile,
			     const struct table_row *row, const struct event *event)
{
	json_object *object = json_object_new_object();

	set_text(object, "event", event->label);
	set_task(object, &table->layout, row);
	set_place(object, &table->layout, row);
	set_cell(object, table, row, event, SIDE_CURRENT);
	if (row->function)
		set_fraction(object, "function_percent",
			     table_share_of_function(table, row, event));
	if (profile->metrics.count)
		json_out_set(object, "metrics", row_metrics_json(table, profile, row));
	if (table->layout.compares) {
		json_object *baseline = json_object_new_object();

		set_cell(baseline, table, row, event, SIDE_BASELINE);
		json_out_set(object, "baseline", baseline);
		set_fraction(object, "change", table_change(table, row, event));
	}
	return object;
}

/* The heading's object is left open, so that rows can follow one at a time. */
static void print_heading(FILE *stream, const struct profile *profile)
{
	json_object *heading = heading_json(profile, SIDE_CURRENT);
	json_object *notes = heap_check(json_object_new_array());
	size_t length;

	VECTOR_EACH(note, profile->notes.list)
		json_out_add(notes, json_out_text(*note));
	json_out_set(heading, "notes", notes);
	json_out_set(heading, "metrics", metrics_json(profile));
	if (profile->recordings[SIDE_BASELINE].count)
		json_out_set(heading, "baseline", heading_json(profile, SIDE_BASELINE));

	const char *text = heap_check((void *)json_object_to_json_string_length(
		heading, JSON_C_TO_STRING_NOSLASHESCAPE, &length));

	fwrite(text, 1, length - strlen("}"), stream);
	json_object_put(heading);
}

void json_print_table(FILE *stream, const struct table *table, const struct profile *profile)
{
	struct json_out_array rows = { .stream = stream };

	print_heading(stream, profile);
	fputs(",\"rows\":", stream);
	VECTOR_EACH(row, table->rows)
		VECTOR_EACH(event, profile->events)
			if (!amount_is_empty(row_cell(*row, *event, SIDE_CURRENT).total) ||
			    !amount_is_empty(row_cell(*row, *event, SIDE_BASELINE).total))
				json_out_item(&rows, row_json(table, profile, *row, *event));
	json_out_end(&rows);
	fputs("}\n", stream);
}
