#include "reader.h"

#include <linux/perf_event.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { ATTR = 64, EXTRA = 65, EVENT_UPDATE = 78, UPDATE_NAME = 2 };
enum { FIRMWARE = 0x706d7502, METRIC = 0x706d7504, REGION = 0x706d7507 };

static void read_attr(struct stream_summary *summary, const uint64_t *body)
{
	struct perf_event_attr attr = { 0 };

	memcpy(&attr, body, PERF_ATTR_SIZE_VER0);
	assert_int_equal(attr.size, PERF_ATTR_SIZE_VER0);
	assert_int_equal(attr.sample_type, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_ID |
						   PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN);
	assert_int_equal(attr.read_format, PERF_FORMAT_GROUP | PERF_FORMAT_ID);
	summary->excludes_kernel[summary->event_count++] = attr.exclude_kernel;
	assert_int_equal(body[8], summary->event_count * 0x0100000000000001);
}

/* The tests' PCs only grow, so a slot that was sent twice or overwritten shows. */
static void read_sample(struct stream_summary *summary, const uint64_t *body)
{
	const uint64_t *chain = body + 4 + 2 * summary->event_count;

	assert_true(body[0] > summary->pc);
	assert_int_equal(body[3], summary->event_count);
	for (size_t i = 0; i < summary->event_count; i++)
		summary->totals[i] = body[4 + 2 * i];
	assert_int_equal(chain[2], body[0]);
	summary->pc = body[0];
	summary->caller = chain[0] == 3 ? chain[3] : 0;
	summary->samples++;
}

static const char *text_after(const char *text)
{
	return text + strlen(text) + 1;
}

static void read_extra(struct stream_summary *summary, const uint64_t *body)
{
	if (body[0] == FIRMWARE) {
		summary->cpu = (const char *)(body + 2);
	} else if (body[0] == METRIC) {
		summary->formula = text_after(text_after((const char *)(body + 1)));
	} else {
		assert_int_equal(body[0], REGION);
		summary->entries += body[1];
		for (size_t i = 0; i < summary->event_count; i++)
			summary->region_totals[i] += body[2 + i];
		summary->region = (const char *)(body + 2 + summary->event_count);
	}
}

struct stream_summary read_stream(const uint64_t *words, size_t bytes)
{
	struct stream_summary summary = { 0 };
	struct perf_event_header header;
	size_t at = 2;

	assert_int_equal(words[1], 16);
	for (; at * 8 < bytes; at += header.size / 8) {
		const uint64_t *body = words + at + 1;

		memcpy(&header, words + at, sizeof(header));
		assert_true(header.size && header.size % 8 == 0);
		if (header.type == ATTR)
			read_attr(&summary, body);
		else if (header.type == EVENT_UPDATE && body[0] == UPDATE_NAME)
			summary.names[(uint8_t)body[1] - 1] = (const char *)(body + 2);
		else if (header.type == EXTRA)
			read_extra(&summary, body);
		else if (header.type == PERF_RECORD_SAMPLE)
			read_sample(&summary, body);
		else if (header.type == PERF_RECORD_LOST)
			summary.lost += body[1];
	}
	assert_int_equal(at * 8, bytes);
	return summary;
}
