#include "sampler.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>

#include "describe.h"
#include "heap.h"
#include "measure/clock.h"

/* How long samples wait, and how long mappings wait when they come in a burst. */
#define SAMPLE_DELAY   (50 * MILLISECOND)
#define TRACKING_DELAY (10 * MILLISECOND)

enum { TRACKER, FIRST_EVENT };

struct counter_state {
	uint64_t id;	     /* Of any one of its places. */
	struct reading last; /* As its last READ record left it. */
};

/*
 * Counts of lost records came with Linux 6.0. Never ask for build ids: many kernels from 5.12 on
 * then mislabel the records of every other profiler, which crashes perf.
 */
static struct perf_event_attr tracker_event(void)
{
	struct perf_event_attr attr = collector_dummy_event();

	attr.mmap = 1;
	attr.mmap2 = 1;
	attr.comm = 1;
	attr.comm_exec = 1;
	attr.task = 1;
	attr.read_format = COUNTER_READ_FORMAT | READ_FORMAT_LOST;
	if (perf_probe(&attr) == EINVAL)
		attr.read_format = COUNTER_READ_FORMAT;
	return attr;
}

static void add_counters(struct sampler *sampler, const struct selection *selection,
			 bool call_graph)
{
	const struct counter tracker = { .name = "the events",
					 .attr = tracker_event(),
					 .number = selection->count };
	struct counters *counters = &sampler->counters;

	counters_add(counters, &tracker);
	for (size_t i = 0; i < selection->count; i++) {
		struct perf_event_attr *attr =
			&counters_add_selected(counters, selection, selection->open_order[i])->attr;

		/* Asked for its period, a software event with a count would sample every time. */
		attr->sample_type = RECORD_SAMPLE_TYPE | (attr->freq ? PERF_SAMPLE_PERIOD : 0) |
				    (call_graph ? PERF_SAMPLE_CALLCHAIN : 0);
		attr->exclude_callchain_kernel = attr->exclude_kernel;
		attr->read_format = tracker.attr.read_format;
		attr->sample_id_all = 1;
		attr->use_clockid = 1;
		attr->clockid = tracker.attr.clockid;
	}

	struct perf_event_attr *events =
		VECTOR_EXTEND(HEAP, sampler->decoder.events, counters->count);

	VECTOR_EACH(counter, *counters)
		events[counter->number] = counter->attr;
	sampler->states = heap_zeroed(counters->count, sizeof(*sampler->states));
}

static char *connect_rings(struct sampler *sampler)
{
	const struct counters *counters = &sampler->counters;

	for (size_t place = 0; place < counters->cpus.count; place++) {
		for (size_t i = 0; i < counters->count; i++) {
			int fd = counters_fd(counters, place, i);
			int ring = collector_ring_fd(&sampler->collector,
						     counters->cpus.items[place], i == TRACKER);

			if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring) ||
			    ioctl(fd, PERF_EVENT_IOC_ID, &sampler->states[i].id))
				return heap_format("cannot give %s a ring: %s",
						   counters->items[i].name, strerror(errno));
			record_decoder_add_id(&sampler->decoder, sampler->states[i].id,
					      (uint32_t)counters->items[i].number);
		}
	}
	return NULL;
}

char *sampler_open(struct sampler *sampler, const struct selection *selection,
		   const struct target *target, bool call_graph)
{
	struct number_list cpus = { 0 };
	char *error = system_online_cpus(&cpus);

	sampler->target = target;
	add_counters(sampler, selection, call_graph);
	if (!error)
		error = collector_open(&sampler->collector, &cpus);
	if (!error)
		error = counters_open(&sampler->counters, target, &cpus);
	free(cpus.items);
	return error ? error : connect_rings(sampler);
}

static void describe_target(const struct target *target, struct record_queue *queue)
{
	struct number_list pids = { 0 };

	if (target->request->kind == TARGET_SYSTEM)
		system_list_tasks(&pids, "/proc");
	else
		*VECTOR_ADD(HEAP, pids) = target->pid;
	VECTOR_EACH(pid, pids)
		describe_process(queue, *pid);
	free(pids.items);
}

const struct record_queue *sampler_start(struct sampler *sampler)
{
	const struct counters *counters = &sampler->counters;

	/* In this order, whatever changes during the scan is replayed before the first sample. */
	if (sampler->target->request->kind != TARGET_COMMAND) {
		counters_switch(counters, TRACKER, FIRST_EVENT, true);
		describe_target(sampler->target, &sampler->collector.taken);
		counters_switch(counters, FIRST_EVENT, counters->count, true);
		sampler->states[TRACKER].last = counters_read(counters, TRACKER);
	}
	return &sampler->collector.taken;
}

void sampler_wait(struct sampler *sampler, struct target *target, int64_t until)
{
	const int64_t now = clock_now(CLOCK_MONOTONIC);

	if (now < sampler->news_due)
		target_wait(target, earlier_of(until, sampler->news_due), NULL);
	else if (target_wait(target, earlier_of(until, now + SAMPLE_DELAY),
			     &sampler->collector.news))
		sampler->news_due = clock_now(CLOCK_MONOTONIC) + TRACKING_DELAY;
}

const struct record_queue *sampler_take(struct sampler *sampler, bool *more)
{
	bool describe;
	struct record_queue *queue = collector_take(&sampler->collector, more, &describe);

	if (describe)
		describe_target(sampler->target, queue);
	return queue;
}

static struct reading advance(struct sampler *sampler, size_t index)
{
	struct reading before = sampler->states[index].last;

	sampler->states[index].last = counters_read(&sampler->counters, index);
	return reading_since(sampler->states[index].last, before);
}

/*
 * A task's event for one CPU counts as enabled while the task runs on any other. The tracker never
 * waits for a counter, so its running time is what the events could have had. It is read a moment
 * apart from them, so a small difference means nothing.
 */
static uint64_t time_wanted(const struct counter *counter, uint64_t running, uint64_t tracked)
{
	bool waited = counter->attr.type != PERF_TYPE_SOFTWARE && running < tracked - tracked / 100;

	return waited ? tracked : running;
}

void sampler_queue_readings(struct sampler *sampler)
{
	struct record_trailer trailer = { -1, -1, .time = (uint64_t)clock_now(CLOCK_MONOTONIC) };
	struct record_queue readings = { 0 };
	uint64_t tracked = 0;

	for (size_t i = 0; i < sampler->counters.count; i++) {
		const struct counter *counter = &sampler->counters.items[i];
		const struct reading gain = advance(sampler, i);

		if (i == TRACKER)
			tracked = gain.running;

		const uint64_t fields[] = { gain.count, time_wanted(counter, gain.running, tracked),
					    gain.running, gain.lost };
		const size_t count = counter->attr.read_format & READ_FORMAT_LOST ? 4 : 3;

		trailer.id = sampler->states[i].id;
		record_queue_add(&readings, (struct perf_event_header){ .type = PERF_RECORD_READ },
				 fields, count * sizeof(*fields), NULL, &trailer);
	}
	collector_append(&sampler->collector, &readings);
	free(readings.items);
}

void sampler_stop(struct sampler *sampler)
{
	counters_switch(&sampler->counters, 0, sampler->counters.count, false);
}

void sampler_close(struct sampler *sampler)
{
	counters_close(&sampler->counters);
	collector_close(&sampler->collector);
	record_decoder_free(&sampler->decoder);
	free(sampler->states);
}
