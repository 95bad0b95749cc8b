/* Splitting the selected events into runs, each of which the kernel gets as one group. */
#include <stdlib.h>

#include "heap.h"
#include "runs.h"
#include "selection.h"

/* Events that compete for counters only with each other, as far as the tables know. */
enum family { FAMILY_NATIVE, FAMILY_GENERIC, FAMILY_SOFTWARE };

struct planner {
	struct selection *selection;
	const struct pmudb_options *options;
	size_t ordered;
};

static enum family family_of(const struct selected_event *event)
{
	struct pmudb_perf perf;

	if (!pmudb_has(event->cpu, PMUDB_HAS_PERF_TYPES))
		return FAMILY_NATIVE;
	if (pmudb_encode_perf(event->cpu, &event->request, NULL, &perf) == PMUDB_OK &&
	    perf.type == PERF_TYPE_SOFTWARE)
		return FAMILY_SOFTWARE;
	return FAMILY_GENERIC;
}

/* Linux numbers the PMUs of a hybrid chip at boot. */
static bool find_device(const char *device, uint32_t *type, struct number_list *cores)
{
	char *number = system_read("/sys/bus/event_source/devices/%s/type", device);
	char *list = system_read("/sys/bus/event_source/devices/%s/cpus", device);
	bool found = number && list && cpu_list_parse(cores, list);

	if (found)
		*type = (uint32_t)strtoul(number, NULL, 10);
	free(number);
	free(list);
	return found;
}

static char *encode(struct planner *planner, size_t index, const struct pmudb_placement *placement)
{
	struct selected_event *event = &planner->selection->events[index];
	struct pmudb_perf perf;

	if (pmudb_encode_perf(event->cpu, &event->request, placement, &perf) != PMUDB_OK)
		return heap_format("Linux has no driver that counts %s on %s", event->name,
				   pmudb_text(event->cpu, event->cpu->id));

	const char *device = pmudb_text(event->cpu, event->cpu->device);

	if (*device && !find_device(device, &perf.type, &event->cores))
		return heap_format("%s needs the PMU %s, which this machine lacks", event->name,
				   device);
	event->attr = (struct perf_event_attr){
		.type = perf.type,
		.config = perf.config,
		.config1 = perf.config1,
		.sample_period = perf.sample_period,
		.exclude_user = perf.exclude_user,
		.exclude_kernel = perf.exclude_kernel,
		.exclude_hv = perf.exclude_kernel,
		/* Linux refuses PEBS for an event that is only counted. */
		.precise_ip = perf.precise && planner->options->sampling,
	};
	planner->selection->open_order[planner->ordered++] = index;
	return NULL;
}

static char *add_run(struct planner *planner, const struct pmudb_cpu *cpu,
		     const struct run_members *members, const size_t *indexes)
{
	struct selection *selection = planner->selection;
	struct pmudb_run run;
	char *error = NULL;

	if (pmudb_check(cpu, members->requests, members->count, planner->options, &run, NULL))
		return heap_format("a planned run does not fit the counters");
	for (size_t i = 0; !error && i < members->count; i++) {
		size_t member = run.open_order[i];
		size_t index = indexes[members->indexes[member]];

		/* How many generic events fit, only the kernel knows; a group might never run. */
		selection->events[index].follows = i && !pmudb_has(cpu, PMUDB_HAS_PERF_TYPES);
		selection->events[index].run = selection->run_count;
		error = encode(planner, index, &run.placements[member]);
	}
	selection->run_count++;
	return error;
}

static char *plan_family(struct planner *planner, enum family family)
{
	const struct selection *selection = planner->selection;
	struct pmudb_request *requests = heap_zeroed(selection->count, sizeof(*requests));
	size_t *indexes = heap_zeroed(selection->count, sizeof(*indexes));
	const struct pmudb_cpu *cpu = NULL;
	struct run_plan plan = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < selection->count; i++) {
		if (family_of(&selection->events[i]) == family) {
			cpu = selection->events[i].cpu;
			requests[count] = selection->events[i].request;
			indexes[count++] = i;
		}
	}

	char *error = cpu ? run_plan_make(&plan, cpu, requests, count, 0, planner->options) : NULL;

	for (size_t run = 0; cpu && !error && run < plan.summary.run_count; run++) {
		struct run_members members;

		run_plan_members(&plan, run, &members);
		error = add_run(planner, cpu, &members, indexes);
	}
	run_plan_free(&plan);
	free(indexes);
	free(requests);
	return error;
}

char *selection_plan(struct selection *selection, const struct pmudb_options *options)
{
	struct planner planner = { selection, options, 0 };

	selection->open_order = heap_zeroed(selection->count, sizeof(*selection->open_order));

	char *error = plan_family(&planner, FAMILY_NATIVE);

	if (!error)
		error = plan_family(&planner, FAMILY_GENERIC);

	/* Software events need no counter, so they never take turns. */
	for (size_t i = 0; !error && i < selection->count; i++)
		if (family_of(&selection->events[i]) == FAMILY_SOFTWARE)
			error = encode(&planner, i, NULL);
	if (!selection->run_count)
		selection->run_count = 1;
	return error;
}
