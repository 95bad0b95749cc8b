#include "pprof.h"

#include <string.h>
#include <zlib.h>

#include "heading.h"
#include "heap.h"
#include "length.h"
#include "pprof.pb-c.h"
#include "utf8.h"

/* Pyroscope's default limits, on a profile before it is compressed. */
enum { MOST_STACKS = 16000, MOST_BYTES = 4 << 20 };

/* The samples of one event that share their names and their stack. */
struct pprof_stack {
	const struct event *event;
	const char *labels[3];
	struct amount amount;
	size_t depth; /* Its key starts with so many locations. */
};

static const char *const label_keys[] = { "process", "thread", "cgroup" };

/* protobuf-c wants arrays of pointers to messages. */
#define SET_REPEATED(message, field, vector) \
	((message)->field = (void *)(vector).items, (message)->n_##field = (vector).count)

/* Give @field room for @count items. */
#define MAKE_REPEATED(message, field, count) \
	((message)->n_##field = (count),     \
	 (message)->field = arena_zeroed(&pool, (count) * sizeof(__typeof__(*(message)->field))))

static void add_stack(struct pprof *pprof, struct pprof_stack wanted,
		      struct location *const *frames)
{
	pprof->key.count = 0;
	for (size_t i = 0; i < wanted.depth; i++)
		*VECTOR_ADD(&pool, pprof->key) = frames[i];
	*VECTOR_ADD(&pool, pprof->key) = wanted.event;
	for (size_t i = 0; i < LENGTH(label_keys); i++)
		*VECTOR_ADD(&pool, pprof->key) = wanted.labels[i];

	struct pprof_stack *stack =
		map_obtain(&pool, &pprof->stacks, pprof->key.items,
			   pprof->key.count * sizeof(void *), sizeof(*stack), NULL);

	amount_add(&wanted.amount, stack->amount);
	*stack = wanted;
}

static void take_sample(void *report, const struct sample *sample)
{
	struct pprof *pprof = report;
	const struct store_thread *thread = sample->thread;
	const struct pprof_stack stack = {
		sample->event,
		{ thread->process, pprof->compact ? NULL : thread->name,
		  thread->cgroup[0] == '/' ? thread->cgroup : NULL },
		sample->amount,
		sample->depth,
	};

	add_stack(pprof, stack, sample->stack);
}

void pprof_attach(struct pprof *pprof, struct profile *profile)
{
	profile->take = take_sample;
	profile->report = pprof;
	profile->wants_stacks = true;
	profile->places.detail = pprof->compact ? DETAIL_FUNCTION : DETAIL_LINE;
}

static int64_t string_index(struct pprof *pprof, const char *text)
{
	char *repaired = text ? utf8_repair(text) : NULL;
	bool added;

	text = repaired ? repaired : text ? text : "";

	int64_t *index =
		map_obtain(&pool, &pprof->strings, text, strlen(text), sizeof(*index), &added);

	if (added)
		*index = (int64_t)pprof->strings.values.count - 1;
	free(repaired);
	return *index;
}

/* Pyroscope and Parca join a type with others by colons, so it must hold none. */
static Pprof__ValueType *value_type(struct pprof *pprof, const struct event *event,
				    const char *suffix, const char *unit)
{
	Pprof__ValueType *message = NEW(Pprof__ValueType);
	char *type = arena_format(&pool, "%s%s", event->label, suffix);

	for (char *colon = type; (colon = strchr(colon, ':'));)
		*colon = '_';

	pprof__value_type__init(message);
	message->type = string_index(pprof, type);
	message->unit = string_index(pprof, unit);
	return message;
}

/* First each event's samples; then each event's own units, the sum of the samples' periods. */
static void set_sample_types(Pprof__Profile *message, struct pprof *pprof,
			     const struct profile *profile)
{
	size_t count = profile->events.count;

	MAKE_REPEATED(message, sample_type, 2 * count);
	for (size_t i = 0; i < count; i++) {
		const struct event *event = profile->events.items[i];

		message->sample_type[i] = value_type(pprof, event, "", "count");
		message->sample_type[count + i] = value_type(pprof, event, "_total", event->unit);
	}
}

static Pprof__Label *label(struct pprof *pprof, const char *key, const char *text)
{
	Pprof__Label *message = NEW(Pprof__Label);

	pprof__label__init(message);
	message->key = string_index(pprof, key);
	message->str = string_index(pprof, text);
	return message;
}

/*
 * Addresses are the file's own, not a process's. A mapping that spans all memory from offset 0 is
 * how pprof is told so. has_functions keeps a viewer from naming them after some other build.
 */
static Pprof__Mapping *mapping_of(struct pprof *pprof, const struct image *image)
{
	bool added;
	Pprof__Mapping *message = OBTAIN(Pprof__Mapping, &pprof->mappings, image, &added);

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
	Pprof__Function *message = OBTAIN(Pprof__Function, &pprof->functions, key, &added);

	if (added) {
		pprof__function__init(message);
		message->id = pprof->functions.values.count;
		message->name = string_index(pprof, places_caption(image, line));
		message->system_name = string_index(pprof, line->symbol);
		message->filename = string_index(pprof, line->file);
	}
	return message->id;
}

static uint64_t location_id(struct pprof *pprof, const struct location *location)
{
	Pprof__Location *message = OBTAIN(Pprof__Location, &pprof->locations, location, NULL);

	if (message->id)
		return message->id;

	Pprof__Mapping *mapping = mapping_of(pprof, location->image);
	VECTOR(Pprof__Line *) lines = { 0 };

	pprof__location__init(message);
	message->id = pprof->locations.values.count;
	message->mapping_id = mapping->id;
	message->address = location->address;
	for (const struct line *line = location->line; line; line = line->caller) {
		Pprof__Line *entry = NEW(Pprof__Line);

		pprof__line__init(entry);
		entry->function_id = function_id(pprof, location->image, line);
		entry->line = (int64_t)line->number;
		*VECTOR_ADD(&pool, lines) = entry;
		if (line->file)
			mapping->has_filenames = mapping->has_line_numbers =
				mapping->has_inline_frames = true;
	}
	SET_REPEATED(message, line, lines);
	return message->id;
}

static Pprof__Sample *sample_message(struct pprof *pprof, const struct pprof_stack *stack,
				     size_t events)
{
	const struct location *const *frames = map_key(stack);
	Pprof__Sample *message = NEW(Pprof__Sample);

	pprof__sample__init(message);
	MAKE_REPEATED(message, location_id, stack->depth);
	for (size_t i = 0; i < stack->depth; i++)
		message->location_id[i] = location_id(pprof, frames[i]);
	MAKE_REPEATED(message, value, 2 * events);
	message->value[stack->event->index] = (int64_t)stack->amount.samples;
	message->value[events + stack->event->index] = (int64_t)stack->amount.weight;
	MAKE_REPEATED(message, label, LENGTH(label_keys));
	message->n_label = 0;
	for (size_t i = 0; i < LENGTH(label_keys); i++)
		if (stack->labels[i])
			message->label[message->n_label++] =
				label(pprof, label_keys[i], stack->labels[i]);
	return message;
}

/* The first mapping must be the main program; the busiest one stands for it. */
static void add_main_mapping(struct pprof *pprof, const struct map *locations)
{
	const struct image *busiest = NULL;
	struct map images = { 0 }; /* Their samples. */
	uint64_t most = 0;

	VECTOR_EACH(each, locations->values) {
		const struct location *location = *each;
		const struct image *image = location->image;
		const uint64_t samples = *OBTAIN(uint64_t, &images, image, NULL) +=
			location->samples;

		if (samples >= most && image->path[0] == '/' && !strstr(image->name, ".so")) {
			busiest = image;
			most = samples;
		}
	}
	if (busiest)
		mapping_of(pprof, busiest);
}

static void set_heading(Pprof__Profile *message, struct pprof *pprof, const struct profile *profile)
{
	struct map items = heading_items(profile, SIDE_CURRENT);
	struct summary sum = profile_summary(profile, SIDE_CURRENT);

	message->time_nanos = sum.started;
	message->duration_nanos = (int64_t)sum.duration;
	MAKE_REPEATED(message, comment, items.values.count);
	for (size_t i = 0; i < items.values.count; i++) {
		const struct heading_item *item = items.values.items[i];

		message->comment[i] =
			string_index(pprof, pool_format("%s: %s", item->label, item->text));
	}
	if (profile->events.count) {
		const struct event *first = profile->events.items[0];
		const struct event_tally *tally = &first->tallies[SIDE_CURRENT];
		struct amount all = tally->selected;

		message->period_type = value_type(pprof, first, "", first->unit);
		message->default_sample_type = message->sample_type[profile->events.count]->type;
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

static Pprof__Profile profile_message(struct pprof *pprof, const struct profile *profile)
{
	Pprof__Profile message = PPROF__PROFILE__INIT;

	string_index(pprof, "");
	set_sample_types(&message, pprof, profile);
	set_heading(&message, pprof, profile);
	add_main_mapping(pprof, &profile->places.locations);
	MAKE_REPEATED(&message, sample, pprof->stacks.values.count);
	for (size_t i = 0; i < message.n_sample; i++)
		message.sample[i] =
			sample_message(pprof, pprof->stacks.values.items[i], profile->events.count);
	MAKE_REPEATED(&message, string_table, pprof->strings.values.count);
	for (size_t i = 0; i < message.n_string_table; i++)
		message.string_table[i] = (char *)map_key(pprof->strings.values.items[i]);
	SET_REPEATED(&message, mapping, pprof->mappings.values);
	SET_REPEATED(&message, location, pprof->locations.values);
	SET_REPEATED(&message, function, pprof->functions.values);
	return message;
}

static int compare_shares(const void *left, const void *right)
{
	const struct pprof_stack *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(
		percent_of(b->amount.weight, b->event->tallies[SIDE_CURRENT].selected.weight),
		percent_of(a->amount.weight, a->event->tallies[SIDE_CURRENT].selected.weight));
}

/*
 * Every sample stays. The lighter half of the stacks keep only their process and innermost
 * function, under @other; those that were so already keep nothing but @other.
 */
static void merge_light_stacks(struct pprof *pprof, struct location *other)
{
	struct map old = pprof->stacks;
	size_t kept = old.values.count / 2;

	*pprof = (struct pprof){ .compact = true };
	VECTOR_SORT(old.values, compare_shares);
	for (size_t i = 0; i < old.values.count; i++) {
		struct pprof_stack stack = *(struct pprof_stack *)old.values.items[i];
		struct location *const *frames = map_key(old.values.items[i]);
		struct location *const merged[] = { frames[0], other };

		if (i >= kept && frames[stack.depth - 1] == other) {
			stack = (struct pprof_stack){ stack.event, { 0 }, stack.amount, 1 };
			frames = merged + 1;
		} else if (i >= kept) {
			stack.depth = 2;
			frames = merged;
		}
		add_stack(pprof, stack, frames);
	}
}

void pprof_write(FILE *stream, struct pprof *pprof, const struct profile *profile)
{
	static struct image image = { .path = "[other]", .name = "[other]" };
	static const struct line line = { .symbol = "[other stacks]", .name = "[other stacks]" };
	static struct location other = { .image = &image, .line = &line };

	while (pprof->compact && pprof->stacks.values.count > MOST_STACKS)
		merge_light_stacks(pprof, &other);

	Pprof__Profile message = profile_message(pprof, profile);

	while (pprof->compact && pprof__profile__get_packed_size(&message) > MOST_BYTES &&
	       message.n_sample > 2 * profile->events.count) {
		merge_light_stacks(pprof, &other);
		message = profile_message(pprof, profile);
	}

	uint8_t *bytes = arena_resize(&pool, NULL, pprof__profile__get_packed_size(&message), 1);

	write_gzip(stream, bytes, pprof__profile__pack(&message, bytes));
}
