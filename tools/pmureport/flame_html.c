/* The page in page/, with the profile as JSON in place of its marker. */
#include <inttypes.h>
#include <string.h>

#include "flame.h"
#include "heading.h"
#include "heap.h"
#include "json_out.h"
#include "names.h"

#define MARKER "@PROFILE@"

enum { LONGEST_LABEL = 80 };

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

static void print_heading(FILE *stream, const struct profile *profile, enum side side)
{
	struct map items = heading_items(profile, side);

	fputs(side ? ",[" : "[", stream);
	for (size_t i = 0; i < items.values.count; i++) {
		const struct heading_item *item = items.values.items[i];

		print_string(stream, i ? ",[" : "[", item->label);
		print_string(stream, ",", item->text);
		fputc(']', stream);
	}
	fputc(']', stream);
}

static void print_boxes(FILE *stream, const struct map *boxes)
{
	static const char *const kinds[] = { "process", "user", "kernel", "gap" };

	for (size_t i = 0; i < boxes->values.count; i++) {
		const struct box *box = boxes->values.items[i];
		const char *label = name_shorten(box->name, LONGEST_LABEL);

		print_string(stream, i ? ",\n[" : "[", box->name);
		print_string(stream, ",", box->image);
		fprintf(stream, ",\"%s\",%d", kinds[box->kind], box->inlined);
		if (label != box->name)
			print_string(stream, ",", label);
		fputc(']', stream);
	}
}

static void print_stacks(FILE *stream, const struct map *stacks, const struct event *event)
{
	const struct flame_stack *last = NULL;

	VECTOR_EACH(each, stacks->values) {
		const struct flame_stack *stack = *each;
		size_t depth = 0;

		if (stack->event != event)
			continue;
		while (last && depth < last->depth && depth < stack->depth &&
		       last->boxes[depth] == stack->boxes[depth])
			depth++;
		fprintf(stream, "%s[%d,%" PRIu64 ",%" PRIu64 ",%zu", last ? ",\n" : "",
			(int)stack->side, stack->amount.samples, stack->amount.weight, depth);
		for (; depth < stack->depth; depth++)
			fprintf(stream, ",%zu", stack->boxes[depth]->index);
		fputc(']', stream);
		last = stack;
	}
}

static void print_regions(FILE *stream, const struct map *regions, const struct event *event)
{
	const char *opening = "[";

	VECTOR_EACH(each, regions->values) {
		const struct flame_region *region = *each;

		if (region->event != event)
			continue;
		print_string(stream, opening, region->name);
		for (enum side side = 0; side < SIDES; side++)
			fprintf(stream, ",[%" PRIu64 ",%" PRIu64 "]", region->amounts[side].samples,
				region->amounts[side].weight);
		fputc(']', stream);
		opening = ",\n[";
	}
}

static void print_event(FILE *stream, const struct flame *flame, const struct event *event)
{
	print_string(stream, event->index ? ",{\"name\":" : "{\"name\":", event->label);
	print_string(stream, ",\"unit\":", event->unit);
	fputs(",\"stacks\":[", stream);
	print_stacks(stream, &flame->stacks, event);
	fputs("],\"regions\":[", stream);
	print_regions(stream, &flame->regions, event);
	fputs("]}", stream);
}

/* page/profile.js says what it holds. */
static void print_profile(FILE *stream, const struct flame *flame, const struct profile *profile)
{
	print_string(stream, "{\"title\":", heading_title(profile));
	fputs(",\"headings\":[", stream);
	for (enum side side = 0; side < SIDES && profile->recordings[side].count; side++)
		print_heading(stream, profile, side);
	fputs("],\n\"frames\":[", stream);
	print_boxes(stream, &flame->boxes);
	fputs("],\n\"events\":[", stream);
	VECTOR_EACH(event, profile->events)
		print_event(stream, flame, *event);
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
