/* The events file. */
#include <inttypes.h>

#include "fields.h"

enum { CODE, COUNTERS, MASK, MINIMUM, NAME, EXT, FILTER, DESC, TAG_COUNT };

static const struct tag tags[] = {
	[CODE] = { "event", TAG_REQUIRED },
	[COUNTERS] = { "counters", 0 },
	[MASK] = { "um", 0 },
	[MINIMUM] = { "minimum", 0 },
	[NAME] = { "name", TAG_REQUIRED },
	[EXT] = { "ext", 0 },
	[FILTER] = { "filter", TAG_REPEATS },
	[DESC] = { "desc", 0 },
};

static void read_code(struct loader *loader, struct text text, uint64_t *code)
{
	if (text.start && field_hex(loader, text, UINT64_MAX, code) && *code > 9 &&
	    !text_starts_with(text, "0x"))
		diagnose(loader, text.start, DIAG_HEX_PREFIX,
			 "'%.*s' lacks 0x; it is read as hexadecimal, %" PRIu64, TEXT_ARGS(text),
			 *code);
}

static void read_event(struct loader *loader, const struct record *record, void *state)
{
	struct model *model = state;
	struct text values[TAG_COUNT];
	uint64_t minimum = 0;
	uint64_t filter;

	FIELDS_SORT(loader, record, tags, values);

	struct event_decl event = {
		.name = values[NAME],
		.description =
			record->text.start ? field_description(loader, record->text) : values[DESC],
		.mask_name = values[MASK],
		.ext = values[EXT],
		.code_at = values[CODE].start,
		.counters_at = values[COUNTERS].start,
		.flags = values[COUNTERS].start ? 0 : PMUDB_EVENT_ANY_COUNTER,
		.all_counters = text_is(values[COUNTERS], "cpuid"),
	};

	read_code(loader, values[CODE], &event.code);
	if (!event.all_counters)
		field_counters(loader, values[COUNTERS], &event.listed_counters);
	field_number(loader, values[MINIMUM], UINT32_MAX, &minimum);
	/* A filter asks about the host's CPUID, which never changes our answer. */
	field_number(loader, values[FILTER], 31, &filter);
	field_name(loader, event.name);

	if (record->text.start && event.description.length &&
	    event.description.start == record->text.start)
		diagnose(loader, record->text.start, DIAG_TOUCHES_COLON,
			 "oprofile drops a description's first word where it touches the colon");
	if (model->events.count == LOAD_MAX_EVENTS) {
		diagnose(loader, record->at, DIAG_LIMIT, "more than %d events", LOAD_MAX_EVENTS);
		loader->over_limit = true;
	} else if (event.name.start) {
		/* A faulty event stays, so that what refers to it draws no second error. */
		event.minimum = (uint32_t)minimum;
		*VECTOR_ADD(&loader->arena, model->events) = event;
	}
}

void read_events(struct loader *loader)
{
	struct model *model = &loader->model;
	const struct reader reader = { SYNTAX_EVENTS, "events", read_event, NULL, model };
	struct source *source = source_read(loader, model->at->events_path, NULL);

	/* A usual line has some 100 bytes, and the vector takes twice what it is told. */
	if (source)
		VECTOR_EXPECT(&loader->arena, model->events, source->size / 128);
	parse_source(loader, source, &reader);
	model->native_count = model->events.count;
}
