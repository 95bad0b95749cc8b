#include "queue.h"

#include <limits.h>
#include <string.h>

void record_queue_add(struct record_queue *queue, struct perf_event_header header,
		      const void *fields, size_t size, const char *text,
		      const struct record_trailer *trailer)
{
	const size_t task_size = offsetof(struct record_trailer, time);
	const size_t length = text ? strnlen(text, PATH_MAX) : 0;
	const size_t text_size = text ? (length + 8) & ~(size_t)7 : 0;

	header.size = (uint16_t)(sizeof(header) + task_size + size + text_size + sizeof(*trailer));

	uint8_t *next = memset(VECTOR_EXTEND(HEAP, *queue, header.size), 0, header.size);

	next = mempcpy(next, &header, sizeof(header));
	next = mempcpy(next, trailer, task_size);
	next = mempcpy(next, size ? fields : "", size);
	memcpy(next, text ? text : "", length);
	memcpy(next + text_size, trailer, sizeof(*trailer));
}
