#include "sampler.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "heap.h"

enum { TRACKER, FIRST_EVENT };

/* Build ids came with Linux 5.12, and counts of lost records with 6.0. */
static struct perf_event_attr tracker_event(void)
{
	struct perf_event_attr attr = collector_dummy_event();

	attr.mmap = 1;
	attr.mmap2 = 1;
	attr.comm = 1;
	attr.comm_exec = 1;
	attr.task = 1;
	attr.build_id = 1;
	attr.read_format = COUNTER_READ_FORMAT | PERF_FORMAT_LOST;
	if (perf_probe(&attr) == EINVAL)
		attr.read_format = COUNTER_READ_FORMAT;
	if (perf_probe(&attr) == EINVAL)
		attr.build_id = 0;
	return attr;
}

static void add_counters(struct counters *counters, const struct selection *selection,
			 bool call_graph)
{
	const struct counter tracker = { .name = "the events", .attr = tracker_event() };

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
}

static char *connect_rings(const struct sampler *sampler)
{
	const struct counters *counters = &sampler->counters;

	for (size_t place = 0; place < counters->cpus.count; place++) {
		for (size_t i = 0; i < counters->count; i++) {
			int ring = collector_ring_fd(&sampler->collector,
						     counters->cpus.numbers[place], i == TRACKER);

			if (ioctl(counters_fd(counters, place, i), PERF_EVENT_IOC_SET_OUTPUT, ring))
				return heap_format("cannot give %s a ring: %s",
						   counters->list[i].name, strerror(errno));
		}
	}
	return NULL;
}

char *sampler_open(struct sampler *sampler, const struct selection *selection,
		   const struct target *target, bool call_graph)
{
	struct number_list cpus = { 0 };
	char *error = system_online_cpus(&cpus);

	add_counters(&sampler->counters, selection, call_graph);
	sampler->readings = heap_zeroed(sampler->counters.count, sizeof(*sampler->readings));
	if (!error)
		error = collector_open(&sampler->collector, &cpus);
	if (!error)
		error = counters_open(&sampler->counters, target, &cpus);
	free(cpus.numbers);
	return error ? error : connect_rings(sampler);
}

static void scan_tasks(const struct target *target, struct tasks *tasks)
{
	struct number_list pids = { 0 };

	if (target->request->kind == TARGET_SYSTEM)
		system_list_tasks(&pids, "/proc");
	else
		number_list_add(&pids, target->pid);
	for (size_t i = 0; i < pids.count; i++)
		tasks_scan(tasks, pids.numbers[i]);
	free(pids.numbers);
}

void sampler_start(struct sampler *sampler, const struct target *target, struct profile *profile)
{
	const struct counters *counters = &sampler->counters;
	uint64_t id;

	for (size_t place = 0; place < counters->cpus.count; place++)
		for (size_t i = FIRST_EVENT; i < counters->count; i++)
			if (ioctl(counters_fd(counters, place, i), PERF_EVENT_IOC_ID, &id) == 0)
				profile_add_id(profile, id, counters->list[i].number);
	if (target->request->kind == TARGET_COMMAND)
		return;

	/* In this order, whatever changes during the scan is replayed before the first sample. */
	counters_switch(counters, TRACKER, FIRST_EVENT, true);
	scan_tasks(target, &profile->tasks);
	counters_switch(counters, FIRST_EVENT, counters->count, true);
	sampler->readings[TRACKER] = counters_read(counters, TRACKER);
}

void sampler_stop(struct sampler *sampler)
{
	counters_switch(&sampler->counters, 0, sampler->counters.count, false);
}

static struct reading advance(struct sampler *sampler, size_t index)
{
	struct reading before = sampler->readings[index];

	sampler->readings[index] = counters_read(&sampler->counters, index);
	return reading_since(sampler->readings[index], before);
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

uint64_t sampler_end_batch(struct sampler *sampler, struct profile *profile)
{
	const uint64_t tracked = advance(sampler, TRACKER).running;
	const uint64_t before = sampler->lost;
	uint64_t counted = sampler->readings[TRACKER].lost;
	uint64_t reported = profile->lost_samples + profile->lost_tracking;

	for (size_t i = FIRST_EVENT; i < sampler->counters.count; i++) {
		const struct counter *counter = &sampler->counters.list[i];
		struct store_tally *tally = &profile->tallies[counter->number];

		tally->time_running = advance(sampler, i).running;
		tally->time_enabled = time_wanted(counter, tally->time_running, tracked);
		counted += sampler->readings[i].lost;
	}

	/* A ring reports a loss only with its next record, which may never come. */
	sampler->lost = counted > reported ? counted : reported;
	return sampler->lost - before;
}

void sampler_close(struct sampler *sampler)
{
	counters_close(&sampler->counters);
	collector_close(&sampler->collector);
	free(sampler->readings);
}
