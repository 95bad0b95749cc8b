#include "relay.h"

#include <string.h>

#include "heap.h"
#include "measure/clock.h"
#include "preamble.h"
#include "records/wire.h"

struct event_drops {
	uint64_t unreported; /* By a LOST record. */
	uint64_t unread;     /* By a READ record. */
};

void relay_init(struct relay *relay, struct link *link, struct record_decoder *decoder)
{
	*relay = (struct relay){
		.link = link,
		.decoder = decoder,
		.kernel = { .link = link },
		.programs = { .link = link },
		.drops = heap_zeroed(decoder->events.count, sizeof(*relay->drops)),
	};
}

static void send_copy(struct relay *relay, const uint8_t *bytes, const struct perf_record *record)
{
	const size_t size = record->header.size;
	const uint64_t id = stream_id(record->event);
	const size_t place = record->header.type == PERF_RECORD_SAMPLE ? sizeof(record->header)
								       : size - sizeof(id);
	uint8_t *copy = memcpy(link_extend(relay->link, size), bytes, size);

	memcpy(copy + place, &id, sizeof(id));
}

static void report_drops(struct relay *relay, const struct perf_record *record)
{
	uint64_t *count = &relay->drops[record->event].unreported;
	const uint64_t words[] = { stream_id(record->event), *count };

	if (*count)
		link_add(relay->link, PERF_RECORD_LOST, 0, words, sizeof(words), NULL,
			 &(struct record_trailer){ .time = record->time, .id = words[0] });
	*count = 0;
}

static bool has_room(struct relay *relay)
{
	if (link_is_crowded(relay->link))
		link_flush(relay->link, 0);
	return relay->patient || !link_is_crowded(relay->link);
}

static void relay_sample(struct relay *relay, const uint8_t *bytes,
			 const struct perf_record *record)
{
	/* By the time of its description, a process may have been another program. */
	if (record->time < relay->described || relay->link_is_full) {
		relay->drops[record->event].unreported++;
		relay->drops[record->event].unread++;
		relay->dropped++;
		relay->crowded_out += relay->link_is_full;
		return;
	}
	report_drops(relay, record);
	kernel_names_send(&relay->kernel, record);
	send_copy(relay, bytes, record);
	relay->sent++;
	relay->link_is_full = !has_room(relay);
}

/* The reader takes counts that have neither a sample nor a loss for tasks that were too short. */
static void relay_reading(struct relay *relay, const struct perf_record *record)
{
	const struct record_reading *reading = &record->reading;
	uint64_t *unread = &relay->drops[record->event].unread;
	const uint64_t words[] = { UINT64_MAX, reading->count, reading->enabled, reading->running,
				   reading->lost + *unread };

	report_drops(relay, record);
	link_add(relay->link, PERF_RECORD_READ, 0, words, sizeof(words), NULL,
		 &(struct record_trailer){ -1, -1, record->time, .id = stream_id(record->event) });
	relay->lost_counted += reading->lost;
	*unread = 0;
}

static void relay_record(struct relay *relay, const uint8_t *bytes,
			 const struct perf_record *record)
{
	switch (record->header.type) {
	case PERF_RECORD_SAMPLE:
		if (record->event != NO_EVENT)
			relay_sample(relay, bytes, record);
		return;
	case PERF_RECORD_READ:
		if (record->event != NO_EVENT)
			relay_reading(relay, record);
		return;
	case PERF_RECORD_MMAP2:
		programs_send(&relay->programs, record);
		break;
	case PERF_RECORD_LOST:
		relay->lost_reported += record->lost;
		break;
	default:
		break;
	}
	send_copy(relay, bytes, record);
}

void relay_records(struct relay *relay, const struct record_queue *queue)
{
	struct perf_record record;

	relay->link_is_full = !has_room(relay);
	for (size_t at = 0; at < queue->count && record_decode(relay->decoder, queue->items + at,
							       queue->count - at, &record);
	     at += record.header.size)
		relay_record(relay, queue->items + at, &record);
}

void relay_description(void *context, const struct record_queue *queue)
{
	struct relay *relay = context;

	relay_records(relay, queue);
	relay->described = (uint64_t)clock_now(CLOCK_MONOTONIC);
}

uint64_t relay_lost(const struct relay *relay)
{
	/* A ring reports a loss only with its next record, and old kernels count none. */
	return relay->dropped + (relay->lost_counted > relay->lost_reported ? relay->lost_counted
									    : relay->lost_reported);
}

void relay_free(struct relay *relay)
{
	kernel_names_free(&relay->kernel);
	programs_free(&relay->programs);
	free(relay->drops);
}
