#include "json_out.h"

#include <inttypes.h>
#include <stdlib.h>

#include "heap.h"
#include "printable.h"
#include "utf8.h"

json_object *json_out_text(const char *text)
{
	if (!text)
		return NULL;

	char *repaired = utf8_repair(text);
	json_object *string = heap_check(json_object_new_string(repaired ? repaired : text));

	free(repaired);
	return string;
}

json_object *json_out_hex(uint64_t value)
{
	char text[sizeof("0xffffffffffffffff")];

	snprintf(text, sizeof(text), "0x%" PRIx64, value);
	return heap_check(json_object_new_string(text));
}

void json_out_set(json_object *object, const char *key, json_object *value)
{
	if (json_object_object_add_ex(heap_check(object), key, value,
				      JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT))
		heap_check(NULL);
}

void json_out_set_text(json_object *object, const char *key, const char *text)
{
	json_out_set(object, key, json_out_text(text));
}

void json_out_set_hex(json_object *object, const char *key, uint64_t value)
{
	json_out_set(object, key, json_out_hex(value));
}

void json_out_set_number(json_object *object, const char *key, uint64_t value)
{
	json_out_set(object, key, heap_check(json_object_new_uint64(value)));
}

void json_out_add(json_object *array, json_object *item)
{
	if (json_object_array_add(heap_check(array), heap_check(item)))
		heap_check(NULL);
}

static void print_value(FILE *stream, json_object *value)
{
	int flags = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE;
	size_t length;
	const char *text =
		heap_check((void *)json_object_to_json_string_length(value, flags, &length));

	/* json-c leaves DEL and the C1 controls as they are. Each is the last of its bytes. */
	for (const char *end = text + length; text < end;) {
		text += fwrite_unlocked(text, 1, printable_span(text, (size_t)(end - text)),
					stream);
		if (text == end || ferror_unlocked(stream))
			break;
		text += *text != 0x7f;
		fprintf(stream, "\\u%04x", (unsigned char)*text++);
	}
	json_object_put(value);
}

void json_out_print(FILE *stream, json_object *value)
{
	print_value(stream, value);
	fputc('\n', stream);
}

void json_out_item(struct json_out_array *array, json_object *item)
{
	fputs(array->count++ ? ",\n" : "[\n", array->stream);
	print_value(array->stream, item);
}

void json_out_end(struct json_out_array *array)
{
	fputs(array->count ? "\n]\n" : "[]\n", array->stream);
}
