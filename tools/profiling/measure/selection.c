#include "selection.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "cli.h"
#include "heap.h"
#include "machine.h"
#include "selector.h"

#define FALLBACK_SPEC "CPU_CLOCK:1000000"

enum { DEFAULT_FREQUENCY = 1000 };

void selection_add_note(struct selection *selection, char *note)
{
	char *earlier = selection->notes;

	selection->notes = heap_format("%s%s%s", earlier ? earlier : "", earlier ? "\n" : "", note);
	free(earlier);
	free(note);
}

void selection_print_notes(const struct selection *selection)
{
	for (const char *line = selection->notes; line && *line; line += *line == '\n') {
		int length = (int)strcspn(line, "\n");

		cli_message("%.*s", length, line);
		line += length;
	}
}

/* A raw code means something else on every other CPU, and the kernel would count that. */
static char *check_host(struct selector *selector, struct selected_event *event, bool *warned)
{
	const enum machine_match match = machine_find_cores(event->cpu, &event->cores);
	const char *id = pmudb_text(event->cpu, event->cpu->id);

	if (match == MACHINE_IS_CPU || *warned)
		return NULL;
	if (match == MACHINE_IS_ANOTHER && !selector->request->force_cpu)
		return heap_format("this machine is not %s, so that CPU's codes would count "
				   "something else; if it is, add --force-cpu",
				   id);
	*warned = true;
	selection_add_note(selector->selection,
			   heap_format("this machine was not recognised as %s; if it is not, the "
				       "codes count something else",
				       id));
	return NULL;
}

static char *choose_frequency(uint64_t *frequency)
{
	uint64_t highest = (uint64_t)system_setting("perf_event_max_sample_rate");

	if (highest && *frequency > highest)
		return heap_format("%" PRIu64 " samples a second is above "
				   "kernel.perf_event_max_sample_rate, which is %" PRIu64,
				   *frequency, highest);
	if (!*frequency)
		*frequency = highest && highest < DEFAULT_FREQUENCY ? highest : DEFAULT_FREQUENCY;
	return NULL;
}

static void try_event(struct selector *selector, struct selected_event *event, uint64_t frequency)
{
	if (event->cpu)
		selected_event_encode(event, &selector->options);
	if (event->problem)
		return;
	if (selector->request->sampling && !event->attr.sample_period) {
		event->attr.freq = 1;
		event->attr.sample_freq = frequency;
	}

	const bool was_restricted = event->cores.count;

	selected_event_probe(event, selector->request->per_task);
	if (!event->problem && event->cores.count && !was_restricted)
		selection_add_note(selector->selection,
				   heap_format("only some kinds of core count %s", event->name));
}

/* Try each event alone. */
static char *try_events(struct selector *selector)
{
	const struct selection_request *request = selector->request;
	uint64_t frequency = request->frequency;
	char *error = request->sampling ? choose_frequency(&frequency) : NULL;
	const char *problem = NULL;
	bool any_available = false;
	bool warned = false;

	VECTOR_EACH(event, selector->events) {
		if (!error && selected_event_is_native(event))
			error = check_host(selector, event, &warned);
		if (error)
			return error;
		try_event(selector, event, frequency);
		any_available |= !event->problem;
		problem = problem ? problem : event->problem;
	}
	return problem && !(any_available && request->keep_unavailable) ? heap_copy(problem)
									: error;
}

/* @usual replaces the request's specs, unless it is NULL. */
static char *select_events(struct selection *selection, const struct selection_request *request,
			   const char *usual)
{
	struct selector selector = {
		.selection = selection,
		.request = request,
		.options = { .per_task = request->per_task, .sampling = request->sampling },
	};
	const char *specs = usual ? usual : request->specs;
	char *error = specs ? selector_add_specs(&selector, specs, usual) : NULL;

	if (!error && request->metrics)
		error = selector_add_metrics(&selector, request->metrics);
	if (!error && !selector.events.count && !selection->timed && !selection->metrics.count)
		error = heap_format("no event was named");
	if (!error)
		error = try_events(&selector);
	if (!error)
		error = selector_plan(&selector);
	if (!error)
		selector_bind_metrics(&selector);
	if (!error && selection->narrowed)
		selection_add_note(selection,
				   heap_format("measuring user mode only: kernel mode needs "
					       "root, or kernel.perf_event_paranoid at 1"));
	selection->cpu = request->cpus[0];
	selection->events = selector.events.items;
	selection->count = selector.events.count;
	selection->open_order = selector.open_order.items;
	selection->open_count = selector.open_order.count;
	VECTOR_EACH(set, selector.sets)
		free(set->members.items);
	free(selector.sets.items);
	return error;
}

static const char *usual_spec(const struct selection_request *request)
{
	const struct pmudb_cpu *cpu = request->cpus[0];

	/* One kind's own event would leave the others out. */
	if (!request->cpu_was_named && (request->cpu_count > 1 || machine_core_kinds()->count > 1))
		return "CYCLES";
	return cpu->default_spec ? pmudb_text(cpu, cpu->default_spec) : "CYCLES";
}

char *selection_make(struct selection *selection, const struct selection_request *request)
{
	const bool named = request->specs || request->metrics;

	*selection = (struct selection){ 0 };

	char *error = select_events(selection, request, named ? NULL : usual_spec(request));
	const struct selected_event *first = selection->events;

	if (named || !first || !first->problem || first->error == EACCES || first->error == EPERM)
		return error;

	char *note = heap_format("%s is not available on this machine; using the CPU clock "
				 "(CPU_CLOCK) instead",
				 first->name);

	free(error);
	selection_free(selection);
	selection_add_note(selection, note);
	return select_events(selection, request, FALLBACK_SPEC);
}

bool selection_includes_kernel(const struct selection *selection)
{
	for (size_t i = 0; i < selection->count; i++)
		if (!selection->events[i].attr.exclude_kernel)
			return true;
	return false;
}

bool selection_needs_each_cpu(const struct selection *selection)
{
	for (size_t i = 0; i < selection->open_count; i++) {
		const struct selected_event *event = &selection->events[selection->open_order[i]];

		/* Arm's only PMU names its CPUs too. */
		if (event->cores.count && (event->cpu || machine_core_kinds()->count != 1))
			return true;
		if (selected_event_needs_counter(event) && machine_core_kinds()->count > 1)
			return true;
	}
	return false;
}

void selection_free(struct selection *selection)
{
	for (size_t i = 0; i < selection->count; i++)
		selected_event_free(&selection->events[i]);
	VECTOR_EACH(metric, selection->metrics) {
		free(metric->name);
		free(metric->events);
	}
	free(selection->metrics.items);
	free(selection->events);
	free(selection->open_order);
	free(selection->notes);
	memset(selection, 0, sizeof(*selection));
}
