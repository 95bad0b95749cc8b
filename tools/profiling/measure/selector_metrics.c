/* The events of metrics. */
#include <string.h>

#include "heap.h"
#include "metric_list.h"
#include "selector.h"

static bool has_metric(const struct pmudb_cpu *cpu, const char *name)
{
	struct metric_list list = { 0 };

	free(metric_list_add(&list, cpu, name));
	free(list.items);
	return list.count;
}

/* Where a table has no event for #cycles, Linux's driver may. */
static size_t add_cycles(struct selector *selector, const struct pmudb_cpu *cpu)
{
	struct pmudb_request request;

	if (!pmudb_find_event(cpu, "CYCLES"))
		cpu = selector_generic_cpu();
	if (!cpu || pmudb_parse_spec(cpu, "CYCLES", strlen("CYCLES"), &request) != PMUDB_OK)
		return NOT_AN_EVENT;
	return selector_add_request(selector, cpu, &request, false);
}

/* No value is better than one over the wrong time. */
static size_t withhold_clock(const struct selector *selector, const struct selected_metric *chosen,
			     const char *why)
{
	if (!selector->request->metrics_optional)
		selection_add_note(selector->selection,
				   heap_format("%s cannot use the clock: %s", chosen->name, why));
	return NOT_AN_EVENT;
}

static size_t add_operand(struct selector *selector, const struct selected_metric *chosen,
			  size_t operand)
{
	const char *text = pmudb_metric_operand(chosen->cpu, chosen->metric, operand);
	struct pmudb_request request;

	if (pmudb_metric_request(chosen->cpu, chosen->metric, operand, &request) != PMUDB_OK)
		return strcmp(text, "#cycles") == 0 ? add_cycles(selector, chosen->cpu)
						    : NOT_AN_EVENT;

	if (selector->request->includes_idle && strcmp(text, "TASK_CLOCK") == 0)
		return withhold_clock(selector, chosen, "on whole CPUs it includes idle time");
	return selector_add_request(selector, chosen->cpu, &request,
				    !request.kernel || !request.user);
}

static void add_metric(struct selector *selector, const struct pmudb_cpu *cpu,
		       const struct pmudb_metric *metric)
{
	struct selection *selection = selector->selection;
	const size_t earlier = selector->events.count;
	struct event_set set = { 0 };

	VECTOR_EACH(known, selection->metrics)
		if (known->cpu == cpu && known->metric == metric)
			return;

	struct selected_metric chosen = {
		.name = selector_qualify(selector, cpu, heap_copy(pmudb_text(cpu, metric->name))),
		.cpu = cpu,
		.metric = metric,
		.events = heap_zeroed(metric->operand_count + 1, sizeof(size_t)),
	};

	for (size_t i = 0; i < metric->operand_count; i++) {
		chosen.events[i] = add_operand(selector, &chosen, i);
		if (chosen.events[i] != NOT_AN_EVENT)
			*VECTOR_ADD(HEAP, set.members) = (int)chosen.events[i];
	}
	for (size_t i = earlier; i < selector->events.count; i++)
		selector->events.items[i].optional = selector->request->metrics_optional;
	*VECTOR_ADD(HEAP, selector->sets) = set;
	*VECTOR_ADD(HEAP, selection->metrics) = chosen;
}

static char *add_named(struct selector *selector, const char *name)
{
	const struct pmudb_cpu *cpus[MOST_CORE_KINDS];
	size_t count = selector_find_tables(selector, has_metric, name, cpus);
	char *error = NULL;

	/* The table then says what might be meant. */
	if (!count && !selector->request->metrics_optional)
		cpus[count++] = selector->request->cpus[0];
	for (size_t i = 0; !error && i < count; i++) {
		struct metric_list list = { 0 };

		error = metric_list_add(&list, cpus[i], name);
		for (size_t j = 0; !error && j < list.count; j++)
			add_metric(selector, cpus[i], list.items[j]);
		free(list.items);
	}
	return error;
}

char *selector_add_metrics(struct selector *selector, const char *names)
{
	char *copy = heap_copy(names);
	char *rest = copy;
	char *error = NULL;

	for (const char *name; !error && (name = strsep(&rest, ", \t\r\n"));)
		error = *name ? add_named(selector, name) : NULL;
	free(copy);
	return error;
}

static void check_clock(const struct selector *selector, struct selected_metric *chosen)
{
	size_t *clock = NULL;
	bool user_only = false;

	for (size_t i = 0; i < chosen->metric->operand_count; i++) {
		if (chosen->events[i] == NOT_AN_EVENT)
			continue;

		const struct selected_event *event = &selector->events.items[chosen->events[i]];

		clock = selected_event_is_clock(event) ? &chosen->events[i] : clock;
		user_only |= selected_event_needs_counter(event) && event->attr.exclude_kernel;
	}
	if (clock && user_only && selector->selection->narrowed)
		*clock = withhold_clock(selector, chosen,
					"it includes kernel mode, and the counts do not");
}

/* Returns whether all its events are available. */
static bool bind_metric(const struct selector *selector, struct selected_metric *chosen)
{
	const size_t count = chosen->metric->operand_count;
	struct number_list members = { 0 };
	bool available = true;

	for (size_t i = 0; i < count; i++) {
		if (chosen->events[i] == NOT_AN_EVENT) {
			available &= i >= chosen->metric->event_count;
			continue;
		}

		const struct selected_event *event = &selector->events.items[chosen->events[i]];

		available &= !event->problem;
		if (!event->problem && selected_event_needs_counter(event) &&
		    !number_list_has(&members, (int)event->original))
			*VECTOR_ADD(HEAP, members) = (int)event->original;
	}

	const uint32_t group = selector_find_group(selector, &members);

	VECTOR_EACH(event, selector->events)
		for (size_t i = 0; group && event->group == group && i < count; i++)
			if (chosen->events[i] == event->original)
				chosen->events[i] = (size_t)(event - selector->events.items);
	if (available && members.count && !group)
		selection_add_note(
			selector->selection,
			heap_format("the events of %s do not fit the counters at once, so "
				    "it holds only for a steady load",
				    chosen->name));
	free(members.items);
	return available;
}

void selector_bind_metrics(struct selector *selector)
{
	struct selection *selection = selector->selection;
	size_t kept = 0;

	VECTOR_EACH(chosen, selection->metrics) {
		check_clock(selector, chosen);
		if (bind_metric(selector, chosen) || !selector->request->metrics_optional) {
			selection->metrics.items[kept++] = *chosen;
		} else {
			free(chosen->name);
			free(chosen->events);
		}
	}
	selection->metrics.count = kept;
}
