#include "rings.h"

#include <limits.h>
#include <string.h>

#include "heap.h"

enum { LEAST_WITH_STACK = 512, SAMPLE_TIME_OFFSET = 32, LONGEST_MAPPING = PATH_MAX + 256 };

/* Records are multiples of eight bytes, so a header or a time never wraps around. */
static const void *word_at(const struct ring *ring, uint64_t position)
{
	return ring->data + (position & (ring->size - 1));
}

static size_t size_at(const struct ring *ring, uint64_t position)
{
	return ((const struct perf_event_header *)word_at(ring, position))->size;
}

static uint64_t time_at(const struct ring *ring, uint64_t position)
{
	const struct perf_event_header *header = word_at(ring, position);
	size_t offset = header->type == PERF_RECORD_SAMPLE
				? SAMPLE_TIME_OFFSET
				: header->size - sizeof(struct record_trailer) +
					  offsetof(struct record_trailer, time);

	return *(const uint64_t *)word_at(ring, position + offset);
}

/*
 * The kernel's positions are as wide as its long. Their low halves are enough, and 32-bit machines
 * can read those in one step.
 */
static uint32_t *low_half(__u64 *position)
{
	return (uint32_t *)position + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

/* The kernel reports a loss late, with its next record, or never. A crowded ring tells at once. */
static void read_head(struct ring *ring)
{
	uint32_t head = __atomic_load_n(low_half(&ring->control->data_head), __ATOMIC_ACQUIRE);

	ring->head = ring->tail + (uint32_t)(head - (uint32_t)ring->tail);

	const size_t margin = ring->size / 4 < LONGEST_MAPPING ? ring->size / 4 : LONGEST_MAPPING;
	const uint64_t roomy = ring->released + ring->size - margin;

	if (ring->head <= roomy)
		return;
	if (ring->tail >= ring->crowded_end)
		ring->crowded_start = roomy;
	ring->crowded_end = ring->head;
}

static void release_space(struct ring *ring)
{
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	*(volatile __u64 *)&ring->control->data_tail = ring->tail;
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	read_head(ring);
	ring->released = ring->tail;
}

/* The time of the latest record; with *@more, of one that leaves each ring about a portion. */
static uint64_t find_horizon(struct rings *rings, bool *more)
{
	uint64_t latest = 0;
	uint64_t limit = UINT64_MAX;

	VECTOR_EACH(ring, *rings) {
		uint64_t at = ring->tail;
		uint64_t own = 0;

		for (read_head(ring);
		     at < ring->head && at - ring->tail < ring->size / PORTIONS_IN_RING;
		     at += size_at(ring, at))
			if (time_at(ring, at) > own)
				own = time_at(ring, at);
		if (own > latest)
			latest = own;
		if (at < ring->head && own < limit)
			limit = own;
	}
	*more = limit != UINT64_MAX;
	return *more ? limit : latest;
}

bool rings_are_filling(struct rings *rings)
{
	VECTOR_EACH(ring, *rings) {
		read_head(ring);
		if (ring->head - ring->tail > ring->size / 8)
			return true;
	}
	return false;
}

static bool has_record(struct ring *ring, uint64_t horizon)
{
	if (ring->tail == ring->head)
		return false;
	ring->time = time_at(ring, ring->tail);
	return ring->time <= horizon;
}

void rings_mark_gap(struct rings *rings, struct record_queue *queue, uint64_t time)
{
	if (!rings->blind)
		record_queue_add(queue, (struct perf_event_header){ .type = PERF_RECORD_LOST },
				 &(uint64_t){ 0 }, sizeof(uint64_t), NULL,
				 &(struct record_trailer){ .time = time });
	rings->blind = true;
}

/* The record at the tail: in the ring or, if it wraps around, in the room after @queue's end. */
static const uint8_t *whole_record(const struct ring *ring, size_t size, struct record_queue *queue)
{
	const size_t first = ring->size - (size_t)(ring->tail & (ring->size - 1));

	VECTOR_EXPECT(HEAP, *queue, size);
	if (size <= first)
		return word_at(ring, ring->tail);
	memcpy(mempcpy(queue->items + queue->count, word_at(ring, ring->tail), first), ring->data,
	       size - first);
	return queue->items + queue->count;
}

/* The stack copy comes last, between the words that give its room and how much was filled. */
static void copy_record(struct rings *rings, const struct ring *ring, size_t size,
			struct record_queue *queue)
{
	const uint8_t *bytes = whole_record(ring, size, queue);
	uint8_t *copy = queue->items + queue->count;
	struct perf_record record;

	if (ring->tracking || size < LEAST_WITH_STACK ||
	    !record_decode(&rings->decoder, bytes, size, &record) ||
	    record.header.type != PERF_RECORD_SAMPLE || record.event == NO_EVENT ||
	    !record.sample.stack) {
		memmove(copy, bytes, size);
		queue->count += size;
		return;
	}

	const size_t start = (size_t)(record.sample.stack - bytes);
	const uint64_t filled = record.sample.stack_size;
	const uint64_t room = filled ? (filled + 7) & ~(uint64_t)7 : 8;

	record.header.size = (uint16_t)(start + room + sizeof(filled));
	memmove(copy, bytes, start + (size_t)room);
	memcpy(copy, &record.header, sizeof(record.header));
	memcpy(copy + start - sizeof(room), &room, sizeof(room));
	memcpy(copy + start + room, &filled, sizeof(filled));
	queue->count += record.header.size;
}

static void move_record(struct rings *rings, struct ring *ring, struct record_queue *queue)
{
	const struct perf_event_header *header = word_at(ring, ring->tail);

	if (!rings->blind || header->type != PERF_RECORD_MMAP2)
		copy_record(rings, ring, header->size, queue);
	ring->tail += header->size;

	const bool crowded = ring->tail > ring->crowded_start && ring->tail <= ring->crowded_end;

	if (ring->tracking && (crowded || header->type == PERF_RECORD_LOST))
		rings_mark_gap(rings, queue, ring->time);
}

/* On a coarse clock times can be equal; a mapping then comes before the samples in it. */
static bool is_earlier(const struct ring *a, const struct ring *b)
{
	return a->time != b->time ? a->time < b->time : a->tracking > b->tracking;
}

static void sift_down(struct ring **heap, size_t count, size_t at)
{
	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		struct ring *parent = heap[at];

		child += child + 1 < count && is_earlier(heap[child + 1], heap[child]);
		if (!is_earlier(heap[child], parent))
			return;
		heap[at] = heap[child];
		heap[child] = parent;
	}
}

/*
 * A record can depend on one in another ring: a sample on the mapping that it is in. That one was
 * written first, but perhaps after we looked at its ring. So we look twice, and from the second
 * look take only what is no later than a record of the first.
 */
bool rings_drain(struct rings *rings, struct record_queue *queue)
{
	bool more;
	const uint64_t horizon = find_horizon(rings, &more);
	struct ring **heap = heap_zeroed(rings->count, sizeof(struct ring *));
	size_t waiting = 0;

	VECTOR_EACH(ring, *rings) {
		read_head(ring);
		if (has_record(ring, horizon))
			heap[waiting++] = ring;
	}
	for (size_t i = waiting / 2; i--;)
		sift_down(heap, waiting, i);
	while (waiting && (!rings->longest_drain || queue->count < rings->longest_drain)) {
		move_record(rings, heap[0], queue);
		if (!has_record(heap[0], horizon)) {
			release_space(heap[0]);
			heap[0] = heap[--waiting];
		}
		sift_down(heap, waiting, 0);
	}
	for (size_t i = 0; i < waiting; i++)
		release_space(heap[i]);
	free(heap);
	return more || waiting;
}
