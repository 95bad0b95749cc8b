#include "sampler.h"

#include <errno.h>
#include <string.h>

#include "cli.h"
#include "describe.h"
#include "heap.h"
#include "measure/clock.h"
#include "sizes.h"
#include "unwind/request.h"

/* How long samples wait, and how long mappings wait when they come in a burst. */
#define SAMPLE_DELAY   (100 * MILLISECOND)
#define STACK_DELAY    (50 * MILLISECOND) /* More would queue megabytes of copies. */
#define TRACKING_DELAY (10 * MILLISECOND)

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
	const size_t ring_size = sampler->collector.ring_size;
	const uint32_t stack_size = call_graph ? sizes_choose_stack(ring_size) : 0;
	struct perf_event_attr *events =
		VECTOR_EXTEND(HEAP, sampler->decoder->events, selection->count + 1);

	events[tracker.number] = counters_add(&sampler->tracker, &tracker)->attr;
	for (size_t i = 0; i < selection->count; i++) {
		struct counter *counter = counters_add_selected(&sampler->counters, selection,
								selection->open_order[i]);
		struct perf_event_attr *attr = &counter->attr;

		/* Asked for its period, a software event with a count would sample every time. */
		attr->sample_type = RECORD_SAMPLE_TYPE | (attr->freq ? PERF_SAMPLE_PERIOD : 0);
		if (call_graph)
			unwind_request(attr, stack_size);
		attr->read_format = tracker.attr.read_format;
		attr->inherit = sampler->target->request->kind != TARGET_SYSTEM;
		attr->sample_id_all = 1;
		attr->use_clockid = 1;
		attr->clockid = tracker.attr.clockid;
		events[counter->number] = *attr;
	}
	sampler->states = heap_zeroed(selection->count + 1, sizeof(*sampler->states));
	sampler->delay = call_graph ? STACK_DELAY : SAMPLE_DELAY;
	sampler->patience = earlier_of(sampler->delay,
				       sizes_time_to_fill(selection, ring_size, stack_size) / 4);
}

static char *connect_places(struct sampler *sampler, const struct counters *counters, size_t first)
{
	for (size_t place = first; place < counters->cpus.count; place++) {
		for (size_t i = 0; i < counters->count; i++) {
			const struct counter *counter = &counters->items[i];
			const int cpu = counters->cpus.items[place];
			const int error = collector_connect(
				&sampler->collector, counters_fd(counters, place, i), cpu,
				(uint32_t)counter->number, &sampler->states[counter->number].id);

			if (error)
				return heap_format("cannot give %s a ring on CPU %d: %s",
						   counter->name, cpu, strerror(error));
		}
	}
	return NULL;
}

/* A process may map its code on a CPU, or in a cgroup, where it is not sampled. */
static struct target widen(const struct target *target, struct target_request *request)
{
	struct target wide = *target;

	*request = *target->request;
	request->cpus = request->cgroup = NULL;
	wide.request = request;
	wide.cgroup = -1;
	return wide;
}

static char *open_counters(struct sampler *sampler, struct counters *counters,
			   const struct target *target)
{
	struct number_list cpus = { 0 };
	char *error = target_list_cpus(target, &cpus);

	if (!error)
		error = counters_open(counters, target, &cpus);
	free(cpus.items);
	return error ? error : connect_places(sampler, counters, 0);
}

char *sampler_open(struct sampler *sampler, const struct selection *selection,
		   const struct target *target, bool call_graph)
{
	struct target_request request;
	const struct target wide = widen(target, &request);
	struct number_list cpus = { 0 };
	char *error = target_list_cpus(&wide, &cpus);

	sampler->target = target;
	sampler->decoder = &sampler->collector.rings.decoder;
	if (!error)
		error = collector_open(&sampler->collector, &cpus,
				       sizes_choose_ring(selection, cpus.count, call_graph),
				       sampler->sink);
	free(cpus.items);
	if (error)
		return error;
	add_counters(sampler, selection, call_graph);
	error = open_counters(sampler, &sampler->tracker, &wide);
	return error ? error : open_counters(sampler, &sampler->counters, target);
}

static void describe_target(const struct sampler *sampler, struct record_queue *queue)
{
	struct number_list pids = { 0 };

	target_list_processes(sampler->target, &pids);
	VECTOR_EACH(pid, pids) {
		describe_process(queue, *pid);
		if (sampler->sink) {
			sampler->sink(sampler->sink_context, queue);
			queue->count = 0;
		}
	}
	free(pids.items);
}

/*
 * A task's event for one CPU counts as enabled while the task runs on any other. The tracker never
 * waits for a counter, so its running time on @counter's CPUs is what that could have had.
 */
static struct reading read_counter(const struct sampler *sampler, size_t index)
{
	const struct counter *counter = &sampler->counters.items[index];
	const struct number_list *tracked = &sampler->tracker.cpus;
	struct reading total = counters_read(&sampler->counters, index);

	if (sampler->target->request->kind == TARGET_SYSTEM)
		return total;
	total.enabled = 0;
	for (size_t place = 0; counter->attr.type != PERF_TYPE_SOFTWARE && place < tracked->count;
	     place++)
		if (counter_is_on(counter, tracked->items[place]) &&
		    number_list_has(&sampler->counters.cpus, tracked->items[place]))
			total.enabled += counters_read_place(&sampler->tracker, place, 0).running;
	return total;
}

const struct record_queue *sampler_start(struct sampler *sampler)
{
	struct record_queue *queue = &sampler->collector.taken;

	if (sampler->target->request->kind == TARGET_COMMAND)
		return queue;

	/* In this order, whatever changes during the scan is replayed before the first sample. */
	counters_switch(&sampler->tracker, 0, 1, true);
	describe_target(sampler, queue);
	for (size_t i = 0; i < sampler->counters.count; i++)
		sampler->states[sampler->counters.items[i].number].last = read_counter(sampler, i);
	counters_switch(&sampler->counters, 0, sampler->counters.count, true);
	return queue;
}

static bool follow_cpus(struct sampler *sampler, struct counters *counters,
			const struct target *target)
{
	const size_t known = counters->cpus.count;

	if (!counters_follow_cpus(counters, target))
		return false;

	char *error = connect_places(sampler, counters, known);

	if (error)
		cli_message("%s", error);
	free(error);
	counters_switch(counters, 0, counters->count, true);
	return true;
}

void sampler_wait(struct sampler *sampler, struct target *target, int64_t until)
{
	const int64_t now = clock_now(CLOCK_MONOTONIC);
	struct target_request request;
	const struct target wide = widen(target, &request);

	/* The tracker is on every CPU, so the counters need to look only when it has found one. */
	const bool more_cpus = follow_cpus(sampler, &sampler->tracker, &wide);

	if (more_cpus) {
		collector_mark_gap(&sampler->collector);
		sampler->counters.next_look = now;
	}
	if (more_cpus || sampler->counters.failed_looks)
		follow_cpus(sampler, &sampler->counters, target);

	/* Waking costs as much as a dozen stacks, so the collector's thread is left to it. */
	const bool hurried = sampler->busy && !sampler->collector.running;

	until = earlier_of(until, sampler->tracker.next_look);
	until = earlier_of(until, now + (hurried ? sampler->patience : sampler->delay));
	sampler->busy = false;
	if (now < sampler->news_due)
		target_wait(target, earlier_of(until, sampler->news_due), NULL);
	else if (target_wait(target, until, &sampler->collector.news))
		sampler->news_due = clock_now(CLOCK_MONOTONIC) + TRACKING_DELAY;
}

const struct record_queue *sampler_take(struct sampler *sampler, bool *more)
{
	bool describe;
	struct record_queue *queue = collector_take(&sampler->collector, more, &describe);

	if (describe)
		describe_target(sampler, queue);
	sampler->busy |= queue->count > 0;
	return queue;
}

static void add_reading(struct sampler *sampler, const struct counter *counter,
			struct reading total, struct record_queue *queue)
{
	struct counter_state *state = &sampler->states[counter->number];
	const struct reading gain = reading_since(total, state->last);
	const struct record_trailer trailer = { -1, -1, (uint64_t)clock_now(CLOCK_MONOTONIC),
						.id = state->id };

	/* The two times are read a moment apart, so a small difference means nothing. */
	const bool waited = gain.running < gain.enabled - gain.enabled / 100;
	const uint64_t fields[] = { gain.count, waited ? gain.enabled : gain.running, gain.running,
				    gain.lost };

	record_queue_add(queue, (struct perf_event_header){ .type = PERF_RECORD_READ }, fields,
			 sizeof(*fields) * (counter->attr.read_format & READ_FORMAT_LOST ? 4 : 3),
			 NULL, &trailer);
	state->last = total;
}

void sampler_queue_readings(struct sampler *sampler)
{
	struct record_queue readings = { 0 };

	add_reading(sampler, sampler->tracker.items, counters_read(&sampler->tracker, 0),
		    &readings);
	for (size_t i = 0; i < sampler->counters.count; i++)
		add_reading(sampler, &sampler->counters.items[i], read_counter(sampler, i),
			    &readings);
	collector_append(&sampler->collector, &readings);
	free(readings.items);
}

void sampler_stop(struct sampler *sampler)
{
	counters_switch(&sampler->counters, 0, sampler->counters.count, false);
	counters_switch(&sampler->tracker, 0, 1, false);
}

void sampler_close(struct sampler *sampler)
{
	counters_close(&sampler->counters);
	counters_close(&sampler->tracker);
	collector_close(&sampler->collector);
	free(sampler->states);
}
