/* What pmucount --json prints: one array, with a row for each count. */
#include <json.h>

#include "heap.h"
#include "readers.h"

bool is_pmucount_json(const char *text)
{
	text += strspn(text, " \t\r\n");
	return *text == '[' && strchr("{]", text[1 + strspn(text + 1, " \t\r\n")]);
}

static const char *text_at(json_object *row, const char *key)
{
	json_object *value = json_object_object_get(row, key);

	return value ? json_object_get_string(value) : "";
}

static bool is_number(json_object *value)
{
	return json_object_is_type(value, json_type_int) ||
	       json_object_is_type(value, json_type_double);
}

static void read_row(struct count_table *counts, struct count_file *file, json_object *row)
{
	json_object *count = json_object_object_get(row, "count");
	const char *name = text_at(row, "name");
	const char *mode = text_at(row, "mode");
	const char *time = text_at(row, "time");
	const char *cpu = text_at(row, "cpu");
	const char *core = strchrnul(name, '@'); /* One kind of core among several. */
	size_t column = counts_time_column(counts, name);
	double value = json_object_get_double(count) / (column == NO_COLUMN ? 1 : 1e9);
	struct pmudb_request request;

	if (!json_object_object_get_ex(row, "count", NULL) || (count && !is_number(count)) ||
	    value < 0)
		count_file_fail(file, "the row of %s has no count; is this from pmucount --json?",
				name);
	if (column == NO_COLUMN) {
		/* pmucount also has Linux's own events, which no metric of this CPU uses. */
		if (pmudb_parse_raw_spec(counts->cpu, name, (size_t)(core - name), &request) !=
		    PMUDB_OK)
			return;
		request.kernel &= strcmp(mode, "user") != 0;
		request.user &= strcmp(mode, "kernel") != 0;
		column = counts_event_column(counts, &request);
	}

	char *region = heap_format("%s%s%s%s%s", time, *time && *cpu ? " " : "", *cpu ? "CPU" : "",
				   cpu, core);
	struct run_tally *tally = counts_tally(counts, text_of(region));

	/* The same event may be counted again, in another run or for another metric. */
	if (tally_find(tally, column)) {
		counts->run++;
		tally = counts_tally(counts, text_of(region));
	}
	counts_add(counts, tally, column, value, count ? NULL : "was not counted");
	free(region);
}

void read_pmucount_json(struct count_table *counts, struct count_file *file)
{
	json_tokener *tokener = heap_check(json_tokener_new());
	char *text = file->rest;

	/* Appending to a file leaves an array for each time. */
	while (*(text += strspn(text, " \t\r\n"))) {
		json_object *rows = json_tokener_parse_ex(tokener, text, -1);
		int64_t run = 0;

		text += json_tokener_get_parse_end(tokener);
		if (!json_object_is_type(rows, json_type_array)) {
			for (file->line = 1; file->rest < text; file->rest++)
				file->line += *file->rest == '\n';
			count_file_fail(
				file, "this is not pmucount's JSON: %s",
				rows ? "no array"
				     : json_tokener_error_desc(json_tokener_get_error(tokener)));
		}
		counts->run++;
		for (size_t i = 0; i < json_object_array_length(rows); i++) {
			json_object *row = json_object_array_get_idx(rows, i);
			json_object *number = json_object_object_get(row, "run");

			if (number && json_object_get_int64(number) != run) {
				run = json_object_get_int64(number);
				counts->run++;
			}
			/* The rows of metrics have no name. */
			if (*text_at(row, "name"))
				read_row(counts, file, row);
		}
		json_object_put(rows);
	}
	json_tokener_free(tokener);
}
