#include "json_entries.h"

#include <stdlib.h>
#include <string.h>

#include "heap.h"

struct cursor {
	const char *next;
	const char *end;
	struct file_line place;
};

static void advance(struct cursor *cursor, size_t bytes)
{
	cursor->place.line += input_count_lines(cursor->next, cursor->next + bytes);
	cursor->next += bytes;
}

/* Move past blanks, and past @mark if it is next. */
static bool take(struct cursor *cursor, char mark)
{
	advance(cursor, strspn(cursor->next, " \t\r\n"));
	if (*cursor->next != mark)
		return false;
	cursor->next++;
	return true;
}

static json_object *parse_entry(struct cursor *cursor, json_tokener *tokener)
{
	json_object *entry =
		json_tokener_parse_ex(tokener, cursor->next, (int)(cursor->end - cursor->next));
	enum json_tokener_error error = json_tokener_get_error(tokener);

	advance(cursor, json_tokener_get_parse_end(tokener));
	if (error == json_tokener_continue)
		input_fail(cursor->place, "the file ends in the middle of its list");
	if (error != json_tokener_success)
		input_fail(cursor->place, "this is not JSON: %s", json_tokener_error_desc(error));
	return entry;
}

void json_entries_read(const char *path, json_entry_reader *reader, void *context)
{
	char *text = input_read(HEAP, path);
	struct cursor cursor = { text, text + strlen(text), { path, 1 } };
	json_tokener *tokener = heap_check(json_tokener_new());

	if (!take(&cursor, '['))
		input_fail(cursor.place, "perf's JSON is a list of events, which starts with '['");
	for (bool more = true; !take(&cursor, ']'); more = take(&cursor, ',')) {
		struct file_line place = cursor.place;

		if (!more)
			input_fail(place, "a ',' or ']' is missing");

		json_object *entry = parse_entry(&cursor, tokener);

		if (!json_object_is_type(entry, json_type_object))
			input_fail(place, "an event is an object, which starts with '{'");
		reader(entry, place, context);
		json_object_put(entry);
	}
	if (!take(&cursor, '\0'))
		input_fail(cursor.place, "there is more text after the list");
	json_tokener_free(tokener);
	free(text);
}
