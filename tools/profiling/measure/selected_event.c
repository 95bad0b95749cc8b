#include "selected_event.h"

#include <errno.h>

#include "heap.h"
#include "machine.h"
#include "refusal.h"

bool selected_event_is_native(const struct selected_event *event)
{
	return event->cpu && !pmudb_has(event->cpu, PMUDB_HAS_PERF_TYPES);
}

bool selected_event_needs_counter(const struct selected_event *event)
{
	return event->attr.type != PERF_TYPE_SOFTWARE && event->attr.type != PERF_TYPE_TRACEPOINT;
}

static bool is_either(const struct selected_event *event, uint64_t config, uint64_t other)
{
	return event->attr.type == PERF_TYPE_SOFTWARE &&
	       (event->attr.config == config || event->attr.config == other);
}

bool selected_event_is_clock(const struct selected_event *event)
{
	return is_either(event, PERF_COUNT_SW_CPU_CLOCK, PERF_COUNT_SW_TASK_CLOCK);
}

const char *selected_event_unit(const struct selected_event *event)
{
	if (event->unit)
		return event->unit;
	return selected_event_is_clock(event) ? "nanoseconds" : "count";
}

const char *selected_event_cause(const struct selected_event *event)
{
	return event->error ? perf_cause(event->error) : event->problem;
}

static void use_device(struct selected_event *event, const char *name)
{
	struct pmu_device device;

	if (!machine_find_device(name, &device)) {
		event->problem = heap_format("%s needs the PMU %s, which this machine lacks",
					     event->name, name);
		return;
	}
	free(event->cores.items);
	event->cores = device.cpus;
	event->attr.type = device.type;
}

void selected_event_encode(struct selected_event *event, const struct pmudb_options *options)
{
	const struct pmudb_cpu *cpu = event->cpu;
	const struct pmudb_request *request = &event->request;
	struct perf_event_attr *attr = &event->attr;
	struct pmudb_conflict conflict;
	struct pmudb_perf perf;
	struct pmudb_run run;

	if (pmudb_check(cpu, request, 1, options, &run, &conflict) != PMUDB_OK) {
		event->problem = refusal_reason(cpu, request, options, &conflict);
		return;
	}
	if (pmudb_encode_perf(cpu, request, &run.placements[0], &perf) != PMUDB_OK) {
		event->problem = heap_format("Linux has no driver that counts %s on %s",
					     event->name, pmudb_text(cpu, cpu->id));
		return;
	}
	attr->type = perf.type;
	attr->config = perf.config;
	attr->config1 = perf.config1;
	attr->sample_period = perf.sample_period;
	/* Linux refuses PEBS for an event that is only counted. */
	if (perf.precise && options->sampling && !attr->precise_ip)
		attr->precise_ip = 1;
	if (cpu->device)
		use_device(event, pmudb_text(cpu, cpu->device));
}

static int try_open(const struct selected_event *event, int cpu)
{
	return perf_probe_on(&event->attr, event->shared ? -1 : 0, cpu);
}

/* Apple's PMU cannot count in guests and must be told not to; others refuse to be told. */
static int try_on(struct selected_event *event, int cpu)
{
	int error = try_open(event, cpu);

	if ((error != EOPNOTSUPP && error != EINVAL) || event->attr.exclude_guest)
		return error;
	event->attr.exclude_guest = 1;

	int again = try_open(event, cpu);

	event->attr.exclude_guest = !again;
	return again == ENOENT || !again ? again : error;
}

/* Opened on a CPU, a generic or raw event goes to that CPU's own PMU, which may lack it. */
static int try_each_kind(struct selected_event *event)
{
	int error = 0;

	VECTOR_EACH(kind, *machine_core_kinds()) {
		int refusal = kind->count ? try_on(event, kind->items[0]) : 0;

		for (size_t i = 0; !refusal && i < kind->count; i++)
			*VECTOR_ADD(HEAP, event->cores) = kind->items[i];
		error = refusal ? refusal : error;
	}
	if (error)
		return event->cores.count ? 0 : error;
	event->cores.count = 0;
	return 0;
}

static int try_everywhere(struct selected_event *event)
{
	const uint32_t type = event->attr.type;

	if (event->cores.count)
		return try_on(event, event->cores.items[0]);
	if ((type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE || type == PERF_TYPE_RAW) &&
	    machine_core_kinds()->count > 1)
		return try_each_kind(event);
	return try_on(event, -1);
}

void selected_event_probe(struct selected_event *event, bool per_task)
{
	if (event->shared && per_task) {
		event->problem = heap_format("%s cannot follow a task; add -s", event->name);
		return;
	}
	event->error = try_everywhere(event);

	/* These happen in kernel mode, and would count 0; some PMUs cannot leave that mode out. */
	bool needs_kernel =
		is_either(event, PERF_COUNT_SW_CONTEXT_SWITCHES, PERF_COUNT_SW_CPU_MIGRATIONS) ||
		(event->error == EINVAL && !event->cpu && event->attr.type >= PERF_TYPE_MAX);

	if (needs_kernel && event->attr.exclude_kernel && machine_forbids_kernel())
		event->error = EACCES;
	if (event->error)
		event->problem = perf_explain(event->name, event->error);
}

void selected_event_free(struct selected_event *event)
{
	free(event->name);
	free(event->unit);
	free(event->problem);
	free(event->cores.items);
}
