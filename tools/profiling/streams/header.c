#include "header.h"

#include <stdio.h>

#include "records/wire.h"

enum { MOST_EVENTS = 4096, MOST_IDS = 1 << 22, MOST_BUILD_IDS = 1 << 18, MOST_METRICS = 1024 };
enum { LONGEST_TEXT = 4096 };

static const char *verdict(const struct wire_cursor *cursor)
{
	return cursor->damaged ? "a part of the header is too short for what it holds" : NULL;
}

/* The first that is given stays, which bounds memory. */
static void keep(struct stream_header *header, const char **field, const char *text)
{
	if (!*field && *text)
		*field = arena_format(&header->arena, "%.*s", LONGEST_TEXT, text);
}

/* Compilers for the two byte orders fill a byte with bit fields from opposite ends. */
static uint8_t mirrored(uint8_t byte)
{
	uint8_t result = 0;

	for (int bit = 0; bit < 8; bit++)
		result |= (uint8_t)((byte >> bit & 1) << (7 - bit));
	return result;
}

/* The fields up to clockid, after which nothing bears on the layout that we read. */
static void read_attr(struct wire_cursor cursor, struct perf_event_attr *attr)
{
	uint8_t *flags = (uint8_t *)&attr->read_format + sizeof(uint64_t);

	*attr = (struct perf_event_attr){ .type = wire_u32(&cursor) };
	attr->size = wire_u32(&cursor);
	attr->config = wire_u64(&cursor);
	attr->sample_period = wire_u64(&cursor);
	attr->sample_type = wire_u64(&cursor);
	attr->read_format = wire_u64(&cursor);
	wire_copy(&cursor, flags, sizeof(uint64_t));
	for (size_t i = 0; cursor.swapped && i < sizeof(uint64_t); i++)
		flags[i] = mirrored(flags[i]);
	wire_u64(&cursor);
	attr->config1 = wire_u64(&cursor);
	attr->config2 = wire_u64(&cursor);
	attr->branch_sample_type = wire_u64(&cursor);
	attr->sample_regs_user = wire_u64(&cursor);
	attr->sample_stack_user = wire_u32(&cursor);
	attr->clockid = (int32_t)wire_u32(&cursor);
}

/* The fields that say where a record keeps its event's id; 0 if it has none. */
static uint64_t place_of_id(const struct perf_event_attr *attr)
{
	const uint64_t around = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
				PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
				PERF_SAMPLE_CPU;

	if (attr->sample_type & PERF_SAMPLE_IDENTIFIER)
		return PERF_SAMPLE_IDENTIFIER;
	return attr->sample_type & PERF_SAMPLE_ID ? attr->sample_type & around : 0;
}

const char *header_take_event(struct stream_header *header, struct wire_cursor *attr)
{
	struct record_decoder *decoder = &header->decoder;
	struct wire_cursor ahead = *attr;
	struct perf_event_attr event;

	wire_u32(&ahead);

	const uint32_t size = wire_u32(&ahead);

	read_attr(wire_part(attr, size ? size : PERF_ATTR_SIZE_VER0), &event);
	if (attr->damaged || (size && size < PERF_ATTR_SIZE_VER0))
		return "an event has an impossible size";
	if (decoder->events.count == MOST_EVENTS)
		return "there are more than 4096 events";
	if (decoder->events.count && !header->is_counts &&
	    (!place_of_id(&event) || place_of_id(&event) != place_of_id(decoder->events.items)))
		return "the records of its events cannot be told apart";
	*VECTOR_ADD(HEAP, decoder->events) = event;
	*VECTOR_ADD(&header->arena, header->labels) = (struct event_label){ 0 };
	return NULL;
}

const char *header_take_ids(struct stream_header *header, struct wire_cursor ids)
{
	struct record_decoder *decoder = &header->decoder;

	if (decoder->ids.values.count + ids.left / sizeof(uint64_t) > MOST_IDS)
		return "the events have more than 4 million ids";
	while (ids.left >= sizeof(uint64_t))
		record_decoder_add_id(decoder, wire_u64(&ids), (uint32_t)decoder->events.count - 1);
	return NULL;
}

const char *header_take_build_id(struct stream_header *header, uint16_t misc,
				 struct wire_cursor body)
{
	const unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct stream_build_id id = { 0 };

	wire_u32(&body);
	wire_copy(&body, &id, sizeof(id));
	wire_part(&body, 3);
	if (!(misc & WIRE_BUILD_ID_HAS_SIZE) || id.size > sizeof(id.bytes))
		id.size = sizeof(id.bytes);

	const char *path = wire_text(&body);

	if (header->build_ids.values.count == MOST_BUILD_IDS)
		return "there are more than 262,144 build ids";
	if (strlen(path) < LONGEST_TEXT && mode != PERF_RECORD_MISC_GUEST_KERNEL &&
	    mode != PERF_RECORD_MISC_GUEST_USER)
		memcpy(map_obtain(&header->arena, &header->build_ids, path, strlen(path),
				  sizeof(id), NULL),
		       &id, sizeof(id));
	return verdict(&body);
}

const struct stream_build_id *header_build_id(const struct stream_header *header, const char *path)
{
	return map_find(&header->build_ids, path, strlen(path));
}

static const char *take_build_ids(struct stream_header *header, struct wire_cursor table)
{
	const char *problem = NULL;

	while (!problem && table.left) {
		wire_u32(&table);

		const uint16_t misc = wire_u16(&table);
		const uint64_t size = wire_u16(&table) - sizeof(struct perf_event_header);

		problem = header_take_build_id(header, misc, wire_part(&table, size));
	}
	return problem;
}

/* They are in the order of the events. */
static void take_event_names(struct stream_header *header, struct wire_cursor *body)
{
	const uint32_t count = wire_u32(body);
	const uint32_t attr_size = wire_u32(body);

	for (size_t i = 0; count == header->labels.count && i < count && !body->damaged; i++) {
		wire_part(body, attr_size);

		const uint64_t ids = wire_u32(body);

		keep(header, &header->labels.items[i].name, wire_sized_text(body));
		wire_part(body, ids * sizeof(uint64_t));
	}
}

static void take_command_line(struct stream_header *header, struct wire_cursor *body)
{
	char line[LONGEST_TEXT] = "";
	size_t length = 0;

	for (uint32_t left = wire_u32(body); left && !body->damaged && length < sizeof(line);
	     left--)
		length += (size_t)snprintf(line + length, sizeof(line) - length, "%s%s",
					   length ? " " : "", wire_sized_text(body));
	keep(header, &header->target, line);
}

static const char **text_of_feature(struct stream_header *header, uint64_t feature)
{
	switch (feature) {
	case WIRE_FEATURE_HOSTNAME:
		return &header->host;
	case WIRE_FEATURE_OSRELEASE:
		return &header->release;
	case WIRE_FEATURE_ARCH:
		return &header->arch;
	case WIRE_FEATURE_CPUDESC:
		return &header->cpu_description;
	case WIRE_FEATURE_CPUID:
		return &header->cpuid;
	default:
		return NULL;
	}
}

const char *header_take_feature(struct stream_header *header, uint64_t feature,
				struct wire_cursor body)
{
	const char **text = text_of_feature(header, feature);

	header->is_counts |= feature == WIRE_FEATURE_STAT;
	header->is_directory |= feature == WIRE_FEATURE_DIR_FORMAT;
	if (!body.left)
		return NULL;
	if (feature == WIRE_FEATURE_BUILD_ID)
		return take_build_ids(header, body);
	if (text) {
		keep(header, text, wire_sized_text(&body));
	} else if (feature == WIRE_FEATURE_CMDLINE) {
		take_command_line(header, &body);
	} else if (feature == WIRE_FEATURE_EVENT_DESC) {
		take_event_names(header, &body);
	} else if (feature == WIRE_FEATURE_SAMPLE_TIME) {
		wire_u64(&body);
		header->last_time = wire_u64(&body);
	} else if (feature == WIRE_FEATURE_CLOCK_DATA) {
		wire_u64(&body);
		header->clock_to_wall = wire_u64(&body);
		header->clock_to_wall -= wire_u64(&body);
		header->has_clock = true;
	}
	return verdict(&body);
}

const char *header_take_update(struct stream_header *header, struct wire_cursor body)
{
	const uint64_t kind = wire_u64(&body);
	const uint64_t id = wire_u64(&body);
	const uint32_t *event = map_find(&header->decoder.ids, &id, sizeof(id));

	if (event && kind == WIRE_UPDATE_NAME)
		keep(header, &header->labels.items[*event].name, wire_text(&body));
	if (event && kind == WIRE_UPDATE_UNIT)
		keep(header, &header->labels.items[*event].unit, wire_text(&body));
	return verdict(&body);
}

const char *header_take_extra(struct stream_header *header, struct wire_cursor body)
{
	const uint64_t kind = wire_u64(&body);

	if (kind == WIRE_AGENT) {
		header->writer = WRITTEN_BY_AGENT;
		header->kernel_forbidden = wire_u64(&body);
		keep(header, &header->cpu, wire_text(&body));
		keep(header, &header->target, wire_text(&body));
		keep(header, &header->arch, wire_text(&body));
		keep(header, &header->host, wire_text(&body));
		keep(header, &header->release, wire_text(&body));
	} else if (kind == WIRE_FIRMWARE) {
		header->writer = WRITTEN_BY_FIRMWARE;
		header->anchor_address = wire_u64(&body);
		keep(header, &header->cpu, wire_text(&body));
		keep(header, &header->anchor, wire_text(&body));
	} else if (kind == WIRE_METRIC) {
		if (header->metrics.count == MOST_METRICS)
			return "there are more than 1024 metrics";

		struct store_metric *metric = VECTOR_ADD(&header->arena, header->metrics);

		metric->name = arena_format(&header->arena, "%s", wire_text(&body));
		metric->unit = arena_format(&header->arena, "%s", wire_text(&body));
		metric->formula = arena_format(&header->arena, "%s", wire_text(&body));
	}
	return verdict(&body);
}

bool header_is_big_endian(const struct stream_header *header)
{
	return header->decoder.swapped != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

void header_free(struct stream_header *header)
{
	record_decoder_free(&header->decoder);
	arena_clear(&header->arena);
}
