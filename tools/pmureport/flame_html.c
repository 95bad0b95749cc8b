/* The page in page/, with the profile as JSON in place of its marker. */
#include <inttypes.h>
#include <string.h>

#include "flame.h"
#include "heading.h"
#include "heap.h"
#include "json_out.h"

#define MARKER "@PROFILE@"

static const unsigned char page[] = {
#include "page.inc"
	0
};

/* Inside a script element, only "<" can start something that the HTML parser acts on. */
static void print_string(FILE *stream, const char *before, const char *text)
{
	json_object *string = json_out_text(text);
	const char *json = heap_check((void *)json_object_to_json_string(string));

	fputs(before, stream);
	for (; *json; json++) {
		if (*json == '<')
			fputs("\\u003c", stream);
		else
			fputc(*json, stream);
	}
	json_object_put(string);
}

static void print_heading(FILE *stream, const struct profile *profile)
{
	struct map items = heading_items(profile, SIDE_CURRENT);

	for (size_t i = 0; i < items.values.count; i++) {
		const struct heading_item *item = items.values.items[i];

		print_string(stream, i ? ",[" : "[", item->label);
		print_string(stream, ",", item->text);
		fputc(']', stream);
	}
}

static void print_boxes(FILE *stream, const struct map *boxes)
{
	static const char *const kinds[] = { "process", "user", "inlined", "kernel" };

	for (size_t i = 0; i < boxes->values.count; i++) {
		const struct box *box = boxes->values.items[i];

		print_string(stream, i ? ",\n[" : "[", box->name);
		print_string(stream, ",", box->image);
		fprintf(stream, ",\"%s\"]", kinds[box->kind]);
	}
}

static void print_stacks(FILE *stream, const struct map *stacks, const struct event *event)
{
	const struct flame_stack *last = NULL;

	for (size_t i = 0; i < stacks->values.count; i++) {
		const struct flame_stack *stack = stacks->values.items[i];
		size_t depth = 0;

		if (stack->event != event)
			continue;
		while (last && depth < last->depth && depth < stack->depth &&
		       last->boxes[depth] == stack->boxes[depth])
			depth++;
		fprintf(stream, "%s[%" PRIu64 ",%" PRIu64 ",%zu", last ? ",\n" : "",
			stack->amount.samples, stack->amount.weight, depth);
		for (; depth < stack->depth; depth++)
			fprintf(stream, ",%zu", stack->boxes[depth]->index);
		fputc(']', stream);
		last = stack;
	}
}

static void print_profile(FILE *stream, const struct flame *flame, const struct profile *profile)
{
	print_string(stream, "{\"title\":", heading_title(profile));
	fputs(",\"heading\":[", stream);
	print_heading(stream, profile);
	fputs("],\n\"frames\":[", stream);
	print_boxes(stream, &flame->boxes);
	fputs("],\n\"events\":[", stream);
	for (size_t i = 0; i < profile->events.count; i++) {
		const struct event *event = profile->events.items[i];

		print_string(stream, i ? ",{\"name\":" : "{\"name\":", event->label);
		fputs(",\"stacks\":[", stream);
		print_stacks(stream, &flame->stacks, event);
		fputs("]}", stream);
	}
	fputs("]}", stream);
}

void flame_print_html(FILE *stream, const struct flame *flame, const struct profile *profile)
{
	const char *text = (const char *)page;
	const char *marker = strstr(text, MARKER);

	fwrite(text, 1, (size_t)(marker - text), stream);
	print_profile(stream, flame, profile);
	fputs(marker + strlen(MARKER), stream);
}
