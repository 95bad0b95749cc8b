#include "json_entries.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"

struct cursor {
	const char *next;
	const char *end;
	struct file_line place;
	json_tokener *tokener;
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

/* Returns why the text is not JSON, or NULL. */
static const char *try_value(struct cursor *cursor, json_object **value)
{
	json_tokener *tokener = cursor->tokener;

	*value = json_tokener_parse_ex(tokener, cursor->next, (int)(cursor->end - cursor->next));

	enum json_tokener_error error = json_tokener_get_error(tokener);

	advance(cursor, json_tokener_get_parse_end(tokener));
	if (error == json_tokener_continue)
		input_fail(cursor->place, "the file ends in the middle of its list");
	if (error == json_tokener_success)
		return NULL;
	json_tokener_reset(tokener);
	return json_tokener_error_desc(error);
}

static json_object *parse_value(struct cursor *cursor)
{
	json_object *value;
	const char *fault = try_value(cursor, &value);

	if (fault)
		input_fail(cursor->place, "this is not JSON: %s", fault);
	return value;
}

/*
 * Move from a broken entry to the next line that starts another or ends the list. No string spans
 * lines, and an entry holds no object or list.
 */
static bool skip_entry(struct cursor *cursor)
{
	for (const char *line = cursor->next; (line = strchr(line, '\n'));) {
		line += strspn(line, " \t\r\n");

		const char *start = line + strspn(line, "}, \t");

		if (*start == '{' || *start == ']') {
			advance(cursor, (size_t)(start - cursor->next));
			return true;
		}
	}
	return false;
}

/* After its '['. */
static void read_list(struct cursor *cursor, json_entry_reader *reader, void *context)
{
	for (bool more = true; !take(cursor, ']');) {
		const struct cursor start = *cursor;
		struct file_line place = cursor->place;
		json_object *entry;

		if (!more && *cursor->next != '{')
			input_fail(place, "a ',' or ']' is missing");
		if (!more)
			input_warn(place, "a ',' is missing before this entry");

		const char *fault = try_value(cursor, &entry);

		if (fault) {
			place = cursor->place;
			*cursor = start;
			if (!skip_entry(cursor))
				input_fail(place, "this is not JSON: %s", fault);
			input_warn(place, "this entry is left out: it is not JSON: %s", fault);
			more = true;
			continue;
		}
		more = take(cursor, ',');
		if (json_object_is_type(entry, json_type_object))
			reader(entry, place, context);
		else
			input_warn(
				place,
				"this entry is left out: an event is an object, which starts with '{'");
		json_object_put(entry);
	}
}

/* After its '{'. */
static json_object *read_object(struct cursor *cursor, json_entry_reader *reader, void *context)
{
	json_object *rest = heap_check(json_object_new_object());

	for (bool more = true; !take(cursor, '}'); more = take(cursor, ',')) {
		json_object *key = more ? parse_value(cursor) : NULL;

		if (!json_object_is_type(key, json_type_string) || !take(cursor, ':'))
			input_fail(cursor->place, "this is not JSON: a ',', ':' or '}' is missing");
		if (strcmp(json_object_get_string(key), "Events") == 0 && take(cursor, '['))
			read_list(cursor, reader, context);
		else
			json_object_object_add(rest, json_object_get_string(key),
					       parse_value(cursor));
		json_object_put(key);
	}
	return rest;
}

json_object *json_entries_read(const char *path, json_entry_reader *reader, void *context)
{
	char *text = input_read(HEAP, path);
	struct cursor cursor = {
		text, text + strlen(text), { path, 1 }, heap_check(json_tokener_new())
	};
	json_object *rest = NULL;
	/* For each value, json-c copies the locale, unless it is glibc's own object for "C". */
	locale_t plain = heap_check(newlocale(LC_ALL_MASK, "C", NULL));
	locale_t before = uselocale(plain);

	if (take(&cursor, '['))
		read_list(&cursor, reader, context);
	else if (take(&cursor, '{'))
		rest = read_object(&cursor, reader, context);
	else
		input_fail(cursor.place, "perf's JSON is a list of events, which starts with '['");
	if (!take(&cursor, '\0'))
		input_fail(cursor.place, "there is more text after the list");
	uselocale(before);
	freelocale(plain);
	json_tokener_free(cursor.tokener);
	free(text);
	return rest;
}
