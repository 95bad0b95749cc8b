/* The objects in one of perf's JSON files, one at a time and each with its line. */
#ifndef CONVERT_JSON_ENTRIES_H
#define CONVERT_JSON_ENTRIES_H

#include <json.h>

#include "input.h"

/* @entry is released afterwards. */
typedef void json_entry_reader(json_object *entry, struct file_line place, void *context);

void json_entries_read(const char *path, json_entry_reader *reader, void *context);

#endif
