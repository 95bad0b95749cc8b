/* The objects in a JSON file of events, one at a time and each with its line. */
#ifndef CONVERT_JSON_ENTRIES_H
#define CONVERT_JSON_ENTRIES_H

#include <json.h>

#include "input.h"

/* @entry is released afterwards. */
typedef void json_entry_reader(json_object *entry, struct file_line place, void *context);

/*
 * Read the file's list, as perf has it, or its object's "Events", as Intel has. Returns the other
 * members of such an object, to release; or NULL.
 */
json_object *json_entries_read(const char *path, json_entry_reader *reader, void *context);

/* The member @key of @object as text, or NULL. @object may be anything. */
static inline const char *json_text(json_object *object, const char *key)
{
	return json_object_get_string(json_object_object_get(object, key));
}

#endif
