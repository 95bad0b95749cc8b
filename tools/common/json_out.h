/* Building and printing JSON with json-c. Running out of memory ends the program. */
#ifndef TOOLS_JSON_OUT_H
#define TOOLS_JSON_OUT_H

#include <json.h>
#include <stdint.h>
#include <stdio.h>

/* A string that is valid UTF-8 whatever bytes @text holds; JSON's null for NULL. */
json_object *json_out_text(const char *text);

/* "0x…", as all codes and register values are printed. */
json_object *json_out_hex(uint64_t value);

/* Add @value, which may be NULL, under @key: a new key that outlives @object. */
void json_out_set(json_object *object, const char *key, json_object *value);
void json_out_set_text(json_object *object, const char *key, const char *text);
void json_out_set_hex(json_object *object, const char *key, uint64_t value);
void json_out_set_number(json_object *object, const char *key, uint64_t value);

/* Add @item to the end of @array. */
void json_out_add(json_object *array, json_object *item);

/* Print @value and a newline, and release it. */
void json_out_print(FILE *stream, json_object *value);

/* An array printed an item at a time, so that a long one needs no memory. Start it zeroed. */
struct json_out_array {
	FILE *stream;
	size_t count;
};

void json_out_item(struct json_out_array *array, json_object *item);
void json_out_end(struct json_out_array *array);

#endif
