#include "decoder.h"

#include <string.h>
#include <sys/sysmacros.h>

#include "wire.h"

enum { WORD = 8, BUILD_ID_ROOM = 20 };

/* Later additions to branch_sample_type, each of which adds words to a sample. */
enum { BRANCH_HW_INDEX = 1 << 17, BRANCH_COUNTERS = 1 << 19 };

struct field_cursor {
	struct record_decoder *decoder;
	const uint8_t *next;
	size_t left;
	bool damaged;
};

/* Past the end, zeros stand in for a field of up to 32 bytes. */
static inline const void *take(struct field_cursor *cursor, uint64_t size)
{
	static const uint64_t zeros[4];

	if (size > cursor->left) {
		cursor->damaged = true;
		return zeros;
	}
	cursor->left -= (size_t)size;
	return (cursor->next += size) - size;
}

static inline uint32_t take_half(struct field_cursor *cursor)
{
	uint32_t half;

	memcpy(&half, take(cursor, sizeof(half)), sizeof(half));
	return cursor->decoder->swapped ? __builtin_bswap32(half) : half;
}

static inline uint64_t take_word_if(struct field_cursor *cursor, uint64_t present)
{
	uint64_t word = 0;

	if (present)
		memcpy(&word, take(cursor, WORD), WORD);
	return cursor->decoder->swapped ? __builtin_bswap64(word) : word;
}

static inline uint64_t take_word(struct field_cursor *cursor)
{
	return take_word_if(cursor, true);
}

static struct record_words take_words(struct field_cursor *cursor, uint64_t count)
{
	cursor->damaged |= count > cursor->left / WORD || cursor->left % WORD;
	if (cursor->damaged)
		return (struct record_words){ 0 };
	if (!cursor->decoder->swapped)
		return (struct record_words){ take(cursor, count * WORD), (size_t)count };

	uint64_t *words = VECTOR_EXTEND(HEAP, cursor->decoder->swapped_words, (size_t)count);

	for (size_t i = 0; i < count; i++)
		words[i] = take_word(cursor);
	return (struct record_words){ words, (size_t)count };
}

static const char *take_text(struct field_cursor *cursor)
{
	cursor->damaged |= !memchr(cursor->next, '\0', cursor->left);
	return (const char *)cursor->next;
}

static inline void take_task(struct field_cursor *cursor, struct perf_record *record)
{
	record->pid = (int32_t)take_half(cursor);
	record->tid = (int32_t)take_half(cursor);
}

static size_t fields_in(uint64_t type)
{
	return (size_t)__builtin_popcountll(type);
}

/* Who, when and where: a sample starts with these, and any other record ends with them. */
static inline void take_origin(struct field_cursor *cursor, uint64_t type,
			       struct perf_record *record)
{
	if (type & PERF_SAMPLE_TID)
		take_task(cursor, record);
	record->time = take_word_if(cursor, type & PERF_SAMPLE_TIME);
	take_word_if(cursor, type & PERF_SAMPLE_ADDR);
	take_word_if(cursor, type & PERF_SAMPLE_ID);
	take_word_if(cursor, type & PERF_SAMPLE_STREAM_ID);
	if (type & PERF_SAMPLE_CPU) {
		record->cpu = take_half(cursor);
		take_half(cursor);
	}
}

static struct record_words take_readings(struct field_cursor *cursor, uint64_t format)
{
	const uint64_t times = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	const size_t each = 1 + fields_in(format & (PERF_FORMAT_ID | READ_FORMAT_LOST));
	struct field_cursor ahead = *cursor;
	uint64_t values = format & PERF_FORMAT_GROUP ? take_word(&ahead) : 1;

	cursor->damaged |= values > UINT16_MAX;
	return take_words(cursor, values * each + fields_in(format & (times | PERF_FORMAT_GROUP)));
}

static void skip_branches(struct field_cursor *cursor, uint64_t type)
{
	uint64_t count = take_word(cursor);

	cursor->damaged |= count > UINT16_MAX;
	take_word_if(cursor, type & BRANCH_HW_INDEX);
	take(cursor, count * WORD * (type & BRANCH_COUNTERS ? 4 : 3));
}

static void take_sample(struct field_cursor *cursor, const struct perf_event_attr *attr,
			struct perf_record *record)
{
	const uint64_t type = attr->sample_type;
	struct record_sample *sample = &record->sample;

	take_word_if(cursor, type & PERF_SAMPLE_IDENTIFIER);
	*sample = (struct record_sample){ .ip = take_word_if(cursor, type & PERF_SAMPLE_IP) };
	take_origin(cursor, type, record);
	sample->period = take_word_if(cursor, type & PERF_SAMPLE_PERIOD);
	if (type & PERF_SAMPLE_READ)
		sample->readings = take_readings(cursor, attr->read_format);
	if (type & PERF_SAMPLE_CALLCHAIN)
		sample->chain = take_words(cursor, take_word(cursor));
	if (type & PERF_SAMPLE_RAW)
		take(cursor, take_half(cursor));
	if (type & PERF_SAMPLE_BRANCH_STACK)
		skip_branches(cursor, attr->branch_sample_type);
	sample->abi = take_word_if(cursor, type & PERF_SAMPLE_REGS_USER);
	if (sample->abi)
		sample->registers = take_words(cursor, fields_in(attr->sample_regs_user));

	const uint64_t room = take_word_if(cursor, type & PERF_SAMPLE_STACK_USER);

	if (room) {
		sample->stack = take(cursor, room);

		const uint64_t filled = take_word(cursor);

		cursor->damaged |= filled > room;
		sample->stack_size = (size_t)filled;
	}
}

/*
 * Many kernels from 5.12 on set this flag for every listener once one has asked for build ids, so
 * it counts only if our event asked. Older headers lack the flag, and that bit of the attr.
 */
static bool has_build_id(const struct perf_event_attr *attr, uint16_t misc)
{
	enum { MISC_BUILD_ID = 1 << 14, ATTR_BIT = 34 };
	const uint8_t *bits = (const uint8_t *)&attr->read_format + WORD;
	const int shift = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 7 - ATTR_BIT % 8 : ATTR_BIT % 8;

	return misc & MISC_BUILD_ID && bits[ATTR_BIT / 8] >> shift & 1;
}

static void take_mapping(struct field_cursor *cursor, const struct perf_event_attr *attr,
			 struct perf_record *record)
{
	struct record_mapping *mapping = &record->mapping;

	*mapping = (struct record_mapping){ .start = take_word(cursor) };
	mapping->size = take_word(cursor);
	mapping->offset = take_word(cursor);
	mapping->executable = !(record->header.misc & PERF_RECORD_MISC_MMAP_DATA);
	if (record->header.type == PERF_RECORD_MMAP2) {
		if (has_build_id(attr, record->header.misc)) {
			const uint8_t *field = take(cursor, 4 + BUILD_ID_ROOM);

			mapping->build_id_size = *field <= BUILD_ID_ROOM ? *field : 0;
			mapping->build_id = field + 4;
		} else {
			const uint32_t major = take_half(cursor);
			const uint32_t minor = take_half(cursor);

			/* musl's macro evaluates its arguments twice. */
			mapping->device = makedev(major, minor);
			mapping->inode = take_word(cursor);
			take_word(cursor);
		}
		take_word(cursor);
	}
	mapping->path = take_text(cursor);
	record->header.type = PERF_RECORD_MMAP2;
}

static void take_reading(struct field_cursor *cursor, uint64_t format,
			 struct record_reading *reading)
{
	*reading = (struct record_reading){ 0 };
	if (format & PERF_FORMAT_GROUP)
		return;
	reading->count = take_word(cursor);
	reading->enabled = take_word_if(cursor, format & PERF_FORMAT_TOTAL_TIME_ENABLED);
	reading->running = take_word_if(cursor, format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	take_word_if(cursor, format & PERF_FORMAT_ID);
	reading->lost = take_word_if(cursor, format & READ_FORMAT_LOST);
}

static void take_other(struct field_cursor *cursor, const struct perf_event_attr *attr,
		       struct perf_record *record)
{
	const uint64_t origin = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
				PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
	const uint64_t type = attr->sample_id_all ? attr->sample_type & origin : 0;
	struct field_cursor body = *cursor;

	body.left -= WORD * fields_in(type);
	take(cursor, body.left);
	take_origin(cursor, type, record);
	if (cursor->damaged)
		return;
	switch (record->header.type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		take_task(&body, record);
		take_mapping(&body, attr, record);
		break;
	case PERF_RECORD_COMM:
		take_task(&body, record);
		record->name = take_text(&body);
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		record->pid = (int32_t)take_half(&body);
		record->parent.pid = (int32_t)take_half(&body);
		record->tid = (int32_t)take_half(&body);
		record->parent.tid = (int32_t)take_half(&body);
		break;
	case PERF_RECORD_READ:
		take_task(&body, record);
		take_reading(&body, attr->read_format, &record->reading);
		break;
	case PERF_RECORD_LOST:
		take_word(&body);
		record->lost = take_word(&body);
		break;
	default:
		break;
	}
	cursor->damaged = body.damaged;
}

/* All of a stream's events keep the id in one place, counted from the start or from the end. */
static inline uint32_t event_of(struct field_cursor cursor, bool is_sample)
{
	const struct record_decoder *decoder = cursor.decoder;
	const uint64_t type = decoder->events.items->sample_type;
	const uint64_t before =
		PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;
	const uint64_t others = is_sample ? before : PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
	const size_t distance = type & PERF_SAMPLE_IDENTIFIER ? 0 : WORD * fields_in(type & others);

	if (decoder->events.count == 1)
		return 0;
	if (!is_sample && !decoder->events.items->sample_id_all)
		return NO_EVENT;
	take(&cursor, is_sample ? distance : cursor.left - distance - WORD);

	const uint64_t id = take_word(&cursor);
	const uint32_t *event = map_find(&decoder->ids, &id, sizeof(id));

	return event ? *event : NO_EVENT;
}

bool record_decode(struct record_decoder *decoder, const void *bytes, size_t size,
		   struct perf_record *record)
{
	struct field_cursor cursor = { decoder, bytes, size, false };
	struct perf_event_header *header = &record->header;

	memcpy(header, take(&cursor, sizeof(*header)), sizeof(*header));
	if (decoder->swapped) {
		*header = (struct perf_event_header){ __builtin_bswap32(header->type),
						      __builtin_bswap16(header->misc),
						      __builtin_bswap16(header->size) };
		decoder->swapped_words.count = 0;
		VECTOR_EXPECT(HEAP, decoder->swapped_words, header->size / WORD);
	}
	if (header->size < sizeof(*header) || header->size > size)
		return false;
	if (header->type >= WIRE_FIRST_OF_PERF)
		return true;
	cursor.left = header->size - sizeof(*header);
	record->event = event_of(cursor, header->type == PERF_RECORD_SAMPLE);
	record->pid = record->tid = 0;
	record->cpu = 0;
	if (header->type != PERF_RECORD_SAMPLE)
		take_other(&cursor,
			   &decoder->events.items[record->event == NO_EVENT ? 0 : record->event],
			   record);
	else if (record->event != NO_EVENT)
		take_sample(&cursor, &decoder->events.items[record->event], record);
	return !cursor.damaged;
}

void record_decoder_add_id(struct record_decoder *decoder, uint64_t id, uint32_t event)
{
	*(uint32_t *)map_obtain(HEAP, &decoder->ids, &id, sizeof(id), sizeof(event), NULL) = event;
}

void record_decoder_free(struct record_decoder *decoder)
{
	free(decoder->events.items);
	free(decoder->swapped_words.items);
	map_free(&decoder->ids);
}
