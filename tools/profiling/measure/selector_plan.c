/* Splitting the selected events into groups, which the kernel counts at once, and into runs. */
#include <unistd.h>

#include "heap.h"
#include "machine.h"
#include "runs.h"
#include "selector.h"

/* How many counters --repeat-runs assumes where no table says. */
enum { ASSUMED_COUNTERS = 4 };

struct grouping {
	struct selector *selector;
	uint32_t groups;
	uint32_t run;
	size_t counters_used; /* In that run, by events that no table plans. */
};

static struct selected_event *event_at(const struct grouping *grouping, size_t number)
{
	return &grouping->selector->events.items[number];
}

static void copy_numbers(struct number_list *copy, const struct number_list *list)
{
	*copy = (struct number_list){ 0 };
	VECTOR_EACH(number, *list)
		*VECTOR_ADD(HEAP, *copy) = *number;
}

static size_t repeat_event(struct grouping *grouping, size_t number,
			   const struct number_list *cores)
{
	struct selected_event copy = *event_at(grouping, number);
	size_t copies = 1;

	VECTOR_EACH(event, grouping->selector->events)
		copies += event->original == number;
	copy.name = heap_format("%s@%zu", copy.name, copies);
	copy.unit = copy.unit ? heap_copy(copy.unit) : NULL;
	copy_numbers(&copy.cores, cores);
	*VECTOR_ADD(HEAP, grouping->selector->events) = copy;
	return grouping->selector->events.count - 1;
}

/* Add an event to the last group or a new one; or a copy, if it is taken or has further @cores. */
static struct selected_event *place(struct grouping *grouping, size_t number, bool follows,
				    const struct number_list *cores)
{
	const struct selected_event *original = event_at(grouping, number);

	if (!cores)
		cores = &original->cores;
	if (original->group || original->cores.count != cores->count)
		number = repeat_event(grouping, number, cores);

	struct selected_event *event = event_at(grouping, number);

	event->follows = follows;
	event->group = grouping->groups += !follows;
	event->run = grouping->run;
	*VECTOR_ADD(HEAP, grouping->selector->open_order) = number;
	return event;
}

/* List the members of @set that compete for counters. Returns whether a table plans them all. */
static bool list_competitors(const struct grouping *grouping, const struct event_set *set,
			     struct number_list *members)
{
	bool native = true;

	members->count = 0;
	VECTOR_EACH(number, set->members) {
		const struct selected_event *event = event_at(grouping, (size_t)*number);

		if (event->problem || !selected_event_needs_counter(event) ||
		    number_list_has(members, *number))
			continue;
		*VECTOR_ADD(HEAP, *members) = *number;
		native &= selected_event_is_native(event);
	}
	return native;
}

static void add_native_set(const struct grouping *grouping, const struct event_set *set,
			   struct plan_input *input)
{
	struct number_list members = { 0 };
	VECTOR(struct pmudb_request) requests = { 0 };
	struct pmudb_run run;

	if (list_competitors(grouping, set, &members))
		VECTOR_EACH(number, members)
			if (event_at(grouping, (size_t)*number)->cpu == input->cpu)
				*VECTOR_ADD(HEAP, requests) =
					event_at(grouping, (size_t)*number)->request;
	if (requests.count &&
	    (set->required || pmudb_check(input->cpu, requests.items, requests.count,
					  &grouping->selector->options, &run, NULL) == PMUDB_OK))
		plan_input_add_set(input, requests.items, requests.count);
	free(requests.items);
	free(members.items);
}

/* @numbers leads from the plan's requests to our events. */
static char *add_native_run(struct grouping *grouping, const struct pmudb_cpu *cpu,
			    const struct run_members *members, const int *numbers)
{
	struct pmudb_run run;

	if (pmudb_check(cpu, members->requests, members->count, &grouping->selector->options, &run,
			NULL))
		return heap_format("a planned run does not fit the counters");
	for (size_t i = 0; i < members->count; i++) {
		const size_t member = run.open_order[i];
		struct selected_event *event =
			place(grouping, (size_t)numbers[members->indexes[member]], i, NULL);
		struct pmudb_perf perf;

		/* Beside others, it may need an alternative code. */
		if (pmudb_encode_perf(cpu, &event->request, &run.placements[member], &perf))
			return heap_format("Linux cannot count %s beside the others", event->name);
		event->attr.config = perf.config;
		event->attr.config1 = perf.config1;
	}
	grouping->run++;
	return NULL;
}

static char *plan_native(struct grouping *grouping, const struct pmudb_cpu *cpu)
{
	struct plan_input input = { .cpu = cpu };
	struct number_list numbers = { 0 };
	struct run_plan plan = { 0 };

	VECTOR_EACH(event, grouping->selector->events) {
		if (event->cpu == cpu && selected_event_is_native(event) && !event->problem) {
			plan_input_add(&input, &event->request);
			*VECTOR_ADD(HEAP, numbers) = (int)event->original;
		}
	}
	VECTOR_EACH(set, grouping->selector->sets)
		add_native_set(grouping, set, &input);

	char *error =
		numbers.count ? run_plan_make(&plan, &input, &grouping->selector->options) : NULL;

	for (size_t run = 0; numbers.count && !error && run < plan.summary.run_count; run++) {
		struct run_members members;

		run_plan_members(&plan, run, &members);
		error = add_native_run(grouping, cpu, &members, numbers.items);
	}
	run_plan_free(&plan);
	plan_input_free(&input);
	free(numbers.items);
	return error;
}

uint32_t selector_find_group(const struct selector *selector, const struct number_list *members)
{
	VECTOR_EACH(first, selector->events) {
		size_t found = 0;

		if (!members->count || (int)first->original != members->items[0] || !first->group)
			continue;
		VECTOR_EACH(event, selector->events)
			found += event->group == first->group &&
				 number_list_has(members, (int)event->original);
		if (found == members->count)
			return first->group;
	}
	return 0;
}

/* Find the CPUs that have all of @members. Returns false if there is none. */
static bool share_cores(const struct grouping *grouping, const struct number_list *members,
			struct number_list *cores)
{
	VECTOR_EACH(number, *members) {
		const struct number_list *own = &event_at(grouping, (size_t)*number)->cores;

		if (!own->count)
			continue;
		if (!cores->count)
			copy_numbers(cores, own);
		number_list_keep(cores, own);
		if (!cores->count)
			return false;
	}
	return true;
}

static bool fits_on(const struct grouping *grouping, const struct number_list *members, int cpu)
{
	struct number_list fds = { 0 };

	VECTOR_EACH(number, *members) {
		const struct selected_event *event = event_at(grouping, (size_t)*number);
		struct perf_event_attr attr = event->attr;

		attr.disabled = !fds.count;

		int fd = perf_open(&attr, event->shared ? -1 : 0, cpu,
				   fds.count ? fds.items[0] : -1);

		if (fd >= 0)
			*VECTOR_ADD(HEAP, fds) = fd;
	}
	VECTOR_EACH(fd, fds)
		close(*fd);
	free(fds.items);
	return fds.count == members->count;
}

/* How many events fit where no table says, only the kernel knows. */
static bool kernel_takes(const struct grouping *grouping, const struct number_list *members,
			 const struct number_list *cores)
{
	const struct core_kinds *kinds = machine_core_kinds();
	bool fits = true;

	if (cores->count || kinds->count < 2)
		return fits_on(grouping, members, cores->count ? cores->items[0] : -1);
	VECTOR_EACH(kind, *kinds)
		fits &= !kind->count || fits_on(grouping, members, kind->items[0]);
	return fits;
}

static void take_counters(struct grouping *grouping, size_t count)
{
	if (grouping->counters_used && grouping->counters_used + count > ASSUMED_COUNTERS) {
		grouping->run++;
		grouping->counters_used = 0;
	}
	grouping->counters_used += count;
}

static char *plan_other_set(struct grouping *grouping, const struct event_set *set)
{
	struct number_list members = { 0 };
	struct number_list cores = { 0 };
	const bool settled = list_competitors(grouping, set, &members) ||
			     selector_find_group(grouping->selector, &members);
	char *error = NULL;

	if (!settled && share_cores(grouping, &members, &cores) &&
	    kernel_takes(grouping, &members, &cores)) {
		take_counters(grouping, members.count);
		for (size_t i = 0; i < members.count; i++)
			place(grouping, (size_t)members.items[i], i, &cores);
	} else if (!settled && set->required) {
		error = heap_format("the kernel cannot count the group of %s at once",
				    event_at(grouping, (size_t)members.items[0])->name);
	}
	free(cores.items);
	free(members.items);
	return error;
}

/* A group that nobody asked for might never run, so these take turns singly. */
static void plan_the_rest(struct grouping *grouping, bool on_counters)
{
	for (size_t i = 0; i < grouping->selector->events.count; i++) {
		const struct selected_event *event = event_at(grouping, i);

		if (event->group || event->problem ||
		    selected_event_needs_counter(event) != on_counters)
			continue;
		take_counters(grouping, on_counters);
		place(grouping, i, false, NULL);
	}
}

char *selector_plan(struct selector *selector)
{
	const struct selection_request *request = selector->request;
	struct grouping grouping = { .selector = selector };
	uint32_t runs = 0;
	char *error = NULL;

	/* Kinds of core do not compete. */
	for (size_t i = 0; !error && i < request->cpu_count; i++) {
		grouping.run = 0;
		error = plan_native(&grouping, request->cpus[i]);
		runs = grouping.run > runs ? grouping.run : runs;
	}
	grouping.run = runs;
	for (size_t i = 0; !error && i < selector->sets.count; i++)
		error = plan_other_set(&grouping, &selector->sets.items[i]);
	plan_the_rest(&grouping, true);
	runs = grouping.run + (grouping.counters_used > 0);
	selector->selection->run_count = runs ? runs : 1;

	/* Software events never take turns. */
	grouping.run = 0;
	grouping.counters_used = 0;
	plan_the_rest(&grouping, false);
	return error;
}
