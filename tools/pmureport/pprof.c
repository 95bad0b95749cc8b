#include "pprof.h"

#include <string.h>
#include <zlib.h>

#include "heading.h"
#include "heap.h"
#include "pprof.pb-c.h"
#include "utf8.h"

/* The samples of one event that share their names and their stack. */
struct pprof_stack {
	const struct event *event;
	struct thread thread;
	struct amount amount;
	size_t depth;
	uint64_t location_ids[];
};

struct pprof_string {
	const char *text;
	int64_t index;
};

/* protobuf-c wants arrays of pointers to messages, which is what a list holds. */
#define SET_REPEATED(message, field, list) \
	((message)->field = (void *)(list).items, (message)->n_##field = (list).count)

static void take_sample(void *report, const struct sample *sample)
{
	struct pprof *pprof = report;
	struct list *key = &pprof->key;
	bool added;

	key->count = 0;
	list_add(key, (void *)sample->event);
	list_add(key, (void *)sample->thread->process);
	list_add(key, (void *)sample->thread->name);
	for (size_t i = 0; i < sample->depth; i++)
		list_add(key, sample->stack[i]);

	struct pprof_stack *stack =
		map_obtain(&pprof->stacks, key->items, key->count * sizeof(void *),
			   sizeof(*stack) + sample->depth * sizeof(uint64_t), &added);

	if (added) {
		stack->event = sample->event;
		stack->thread = *sample->thread;
		for (; stack->depth < sample->depth; stack->depth++)
			stack->location_ids[stack->depth] = sample->stack[stack->depth]->id;
	}
	amount_add(&stack->amount, sample->amount);
}

void pprof_attach(struct pprof *pprof, struct profile *profile)
{
	profile->take = take_sample;
	profile->report = pprof;
	profile->wants_stacks = true;
	profile->places.detail = DETAIL_LINE;
}

static int64_t string_index(struct pprof *pprof, const char *text)
{
	bool added;

	text = text ? text : "";

	struct pprof_string *string =
		map_obtain(&pprof->strings, text, strlen(text) + 1, sizeof(*string), &added);

	if (added) {
		const char *repaired = pool_take(utf8_repair(text));

		string->text = repaired ? repaired : text;
		string->index = (int64_t)pprof->strings.values.count - 1;
	}
	return string->index;
}

/* Pyroscope and Parca join a type with others by colons, so it must hold none. */
static Pprof__ValueType *value_type(struct pprof *pprof, const struct event *event,
				    const char *suffix, const char *unit)
{
	Pprof__ValueType *message = pool_alloc(1, sizeof(*message));
	char *type = heap_format("%s%s", event->label, suffix);

	for (char *colon = type; (colon = strchr(colon, ':'));)
		*colon = '_';

	pprof__value_type__init(message);
	message->type = string_index(pprof, pool_take(type));
	message->unit = string_index(pprof, unit);
	return message;
}

/* First each event's samples; then each event's own units, the sum of the samples' periods. */
static struct list sample_types(struct pprof *pprof, const struct list *events)
{
	struct list types = { 0 };

	for (size_t i = 0; i < events->count; i++)
		list_add(&types, value_type(pprof, events->items[i], "", "count"));
	for (size_t i = 0; i < events->count; i++) {
		const struct event *event = events->items[i];

		list_add(&types, value_type(pprof, event, "_total", event->unit));
	}
	return types;
}

static Pprof__Label *label(struct pprof *pprof, const char *key, const char *text)
{
	Pprof__Label *message = pool_alloc(1, sizeof(*message));

	pprof__label__init(message);
	message->key = string_index(pprof, key);
	message->str = string_index(pprof, text);
	return message;
}

static Pprof__Sample *sample_message(struct pprof *pprof, struct pprof_stack *stack, size_t events)
{
	Pprof__Sample *message = pool_alloc(1, sizeof(*message));
	struct list labels = { 0 };

	pprof__sample__init(message);
	message->location_id = stack->location_ids;
	message->n_location_id = stack->depth;
	message->n_value = 2 * events;
	message->value = pool_alloc(message->n_value, sizeof(*message->value));
	message->value[stack->event->index] = (int64_t)stack->amount.samples;
	message->value[events + stack->event->index] = (int64_t)stack->amount.weight;
	list_add(&labels, label(pprof, "process", stack->thread.process));
	list_add(&labels, label(pprof, "thread", stack->thread.name));
	SET_REPEATED(message, label, labels);
	return message;
}

/*
 * Addresses are the file's own, not a process's. A mapping that spans all memory from offset 0 is
 * how pprof is told so. has_functions keeps a viewer from naming them after some other build.
 */
static Pprof__Mapping *mapping_of(struct pprof *pprof, const struct image *image)
{
	bool added;
	Pprof__Mapping *message =
		map_obtain(&pprof->mappings, &image, sizeof(void *), sizeof(*message), &added);

	if (added) {
		pprof__mapping__init(message);
		message->id = pprof->mappings.values.count;
		message->memory_limit = UINT64_MAX;
		message->filename = string_index(pprof, image->path);
		message->build_id = string_index(pprof, image->build_id);
		message->has_functions = true;
	}
	return message;
}

static uint64_t function_id(struct pprof *pprof, const struct image *image, const struct line *line)
{
	const void *key[] = { image, line->symbol, line->file };
	bool added;
	Pprof__Function *message =
		map_obtain(&pprof->functions, key, sizeof(key), sizeof(*message), &added);

	if (added) {
		pprof__function__init(message);
		message->id = pprof->functions.values.count;
		message->name = string_index(pprof, places_caption(image, line));
		message->system_name = string_index(pprof, line->symbol);
		message->filename = string_index(pprof, line->file);
	}
	return message->id;
}

static Pprof__Location *location_message(struct pprof *pprof, const struct location *location)
{
	Pprof__Location *message = pool_alloc(1, sizeof(*message));
	Pprof__Mapping *mapping = mapping_of(pprof, location->image);
	struct list lines = { 0 };

	pprof__location__init(message);
	message->id = location->id;
	message->mapping_id = mapping->id;
	message->address = location->address;
	for (const struct line *line = location->line; line; line = line->caller) {
		Pprof__Line *entry = pool_alloc(1, sizeof(*entry));

		pprof__line__init(entry);
		entry->function_id = function_id(pprof, location->image, line);
		entry->line = (int64_t)line->number;
		list_add(&lines, entry);
		if (line->file)
			mapping->has_filenames = mapping->has_line_numbers =
				mapping->has_inline_frames = true;
	}
	SET_REPEATED(message, line, lines);

	return message;
}

/* The first mapping must be the main program; the busiest one stands for it. */
static void add_main_mapping(struct pprof *pprof, const struct list *images)
{
	const struct image *busiest = NULL;

	for (size_t i = 0; i < images->count; i++) {
		const struct image *image = images->items[i];

		if (image->path[0] == '/' && !strstr(image->name, ".so") &&
		    (!busiest || image->samples > busiest->samples))
			busiest = image;
	}
	if (busiest)
		mapping_of(pprof, busiest);
}

static void set_heading(Pprof__Profile *message, struct pprof *pprof, const struct profile *profile)
{
	struct list items = heading_items(profile, SIDE_CURRENT);
	struct summary sum = profile_summary(profile, SIDE_CURRENT);

	message->time_nanos = sum.started;
	message->duration_nanos = (int64_t)sum.duration;
	message->comment = pool_alloc(items.count, sizeof(*message->comment));
	for (; message->n_comment < items.count; message->n_comment++) {
		const struct heading_item *item = items.items[message->n_comment];

		message->comment[message->n_comment] = string_index(
			pprof, pool_take(heap_format("%s: %s", item->label, item->text)));
	}
	if (profile->events.count) {
		const struct event *first = profile->events.items[0];
		const struct tally *tally = &first->tallies[SIDE_CURRENT];
		struct amount all = tally->selected;

		message->period_type = value_type(pprof, first, "", first->unit);
		message->default_sample_type = message->period_type->type;
		message->period = (int64_t)(all.samples ? all.weight / all.samples : tally->period);
	}
}

static void write_gzip(FILE *stream, uint8_t *bytes, size_t size)
{
	enum { GZIP_WRAPPER = 16, MEMORY_LEVEL = 8 };
	z_stream zip = { .next_in = bytes, .avail_in = (uInt)size };
	uint8_t piece[1 << 16];
	int result;

	if (deflateInit2(&zip, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, MEMORY_LEVEL,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		heap_check(NULL);
	do {
		zip.next_out = piece;
		zip.avail_out = sizeof(piece);
		result = deflate(&zip, Z_FINISH);
		fwrite(piece, 1, sizeof(piece) - zip.avail_out, stream);
	} while (result == Z_OK);
	deflateEnd(&zip);
}

void pprof_write(FILE *stream, struct pprof *pprof, const struct profile *profile)
{
	const struct list *found = &profile->places.locations.values;
	struct list samples = { 0 }, locations = { 0 }, strings = { 0 };
	Pprof__Profile message = PPROF__PROFILE__INIT;

	string_index(pprof, "");

	struct list types = sample_types(pprof, &profile->events);

	set_heading(&message, pprof, profile);
	add_main_mapping(pprof, &profile->places.images.values);
	for (size_t i = 0; i < found->count; i++)
		list_add(&locations, location_message(pprof, found->items[i]));
	for (size_t i = 0; i < pprof->stacks.values.count; i++)
		list_add(&samples, sample_message(pprof, pprof->stacks.values.items[i],
						  profile->events.count));
	for (size_t i = 0; i < pprof->strings.values.count; i++)
		list_add(&strings,
			 (void *)((struct pprof_string *)pprof->strings.values.items[i])->text);

	SET_REPEATED(&message, sample_type, types);
	SET_REPEATED(&message, sample, samples);
	SET_REPEATED(&message, mapping, pprof->mappings.values);
	SET_REPEATED(&message, location, locations);
	SET_REPEATED(&message, function, pprof->functions.values);
	SET_REPEATED(&message, string_table, strings);

	uint8_t *bytes = pool_alloc(pprof__profile__get_packed_size(&message), 1);

	write_gzip(stream, bytes, pprof__profile__pack(&message, bytes));
}
