/* pmudb plan */
#include <stdlib.h>
#include <string.h>

#include "chain.h"
#include "cli.h"
#include "heap.h"
#include "pattern.h"
#include "runs.h"
#include "verdict.h"

#define NO_REQUEST UINT32_MAX

/* The events to plan, each once. */
struct selection {
	const struct command_line *line;
	const struct pmudb_cpu *cpu;
	struct spec_list list;
	uint32_t *latest;  /* By row: its latest request. */
	uint32_t *earlier; /* By request: the one before it for the same row. */
	size_t capacity;
	size_t simulated; /* Events that globs passed over. */
};

static bool add_spec(struct selection *selection, const char *spec, size_t length)
{
	struct spec_list *list = &selection->list;
	size_t added = list->count;

	if (!verdict_add_spec(selection->line, selection->cpu, list, spec, length))
		return false;

	uint32_t *latest =
		&selection->latest[list->requests[added].event - pmudb_event_at(selection->cpu, 0)];

	selection->earlier =
		cli_grow(selection->earlier, &selection->capacity, added, sizeof(uint32_t));
	for (uint32_t i = *latest; i != NO_REQUEST; i = selection->earlier[i]) {
		if (spec_same(&list->requests[i], &list->requests[added])) {
			list->count--;
			return true;
		}
	}
	selection->earlier[added] = *latest;
	*latest = (uint32_t)added;
	return true;
}

/* Add the rows whose names match, each with the rest of the spec. Counts them in *@matches. */
static bool add_rows(struct selection *selection, const char *glob, const char *settings,
		     size_t first, size_t count, size_t *matches)
{
	const struct pmudb_cpu *cpu = selection->cpu;
	bool valid = true;

	for (size_t i = first; valid && i < first + count; i++) {
		const struct pmudb_event *event = pmudb_event_at(cpu, i);

		if (strcmp(glob, "*") != 0 && !pattern_matches(glob, pmudb_text(cpu, event->name)))
			continue;
		++*matches;
		if (pmudb_traits_of(cpu, event)->flags & PMUDB_EVENT_SIMULATOR &&
		    !selection->line->options.simulator) {
			selection->simulated++;
			continue;
		}

		char *spec = heap_format("%s%s", spec_name(cpu, event), settings);

		valid = add_spec(selection, spec, strlen(spec));
		free(spec);
	}
	return valid;
}

static bool add_glob(struct selection *selection, const char *spec, size_t length)
{
	const struct pmudb_cpu *cpu = selection->cpu;
	char *whole = heap_check(strndup(spec, length));
	const char *settings = strchrnul(whole, ':');
	char *glob = heap_check(strndup(whole, (size_t)(settings - whole)));
	size_t matches = 0;
	bool valid = true;

	/* A name may hold a bracket. */
	if (pattern_is_glob(glob) && !pmudb_find_event(cpu, glob)) {
		valid = add_rows(selection, glob, settings, 0, cpu->event_count, &matches);
		if (!matches)
			valid = add_rows(selection, glob, settings, cpu->event_count,
					 cpu->member_count, &matches);
	}
	if (!matches)
		valid = add_spec(selection, spec, length);
	free(glob);
	free(whole);
	return valid;
}

static bool add_texts(struct selection *selection, const char *const *texts, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *text = texts[i];
		const char *spec;

		for (size_t length; (length = spec_next(&text, &spec));)
			if (!add_glob(selection, spec, length))
				return false;
	}
	return true;
}

static void print_heading(const struct selection *selection, const struct pmudb_plan *plan)
{
	size_t events = selection->list.count;

	printf("%zu event%s on %s in %zu run%s", events, events == 1 ? "" : "s",
	       pmudb_text(selection->cpu, selection->cpu->id), plan->run_count,
	       plan->run_count == 1 ? "" : "s");
	if (plan->run_count == plan->lower_bound)
		puts(", proven to be the fewest.");
	else
		printf(", not proven to be the fewest: the lower bound is %zu.\n",
		       plan->lower_bound);
	if (selection->simulated)
		printf("%zu events that only the simulator counts are left out; --simulator adds them.\n",
		       selection->simulated);
	verdict_print_cpu_notes(selection->cpu);
}

static void print_plan(const struct selection *selection, const struct run_plan *plan)
{
	const struct command_line *line = selection->line;
	struct json_out_array runs = { .stream = stdout };
	struct run_members members;
	struct verdict verdict = { .cpu = selection->cpu, .requests = members.requests };

	/* The runs are printed one by one, so that a long plan needs little memory. */
	if (line->json)
		printf("{\"lower_bound\":%zu,\"proven_shortest\":%s,\"runs\":",
		       plan->summary.lower_bound,
		       plan->summary.run_count == plan->summary.lower_bound ? "true" : "false");
	else if (!line->perf)
		print_heading(selection, &plan->summary);
	for (size_t i = 0; i < plan->summary.run_count; i++) {
		run_plan_members(plan, i, &members);
		if (pmudb_check(verdict.cpu, members.requests, members.count, &line->options,
				&verdict.run, NULL) != PMUDB_OK)
			cli_fail(CLI_TROUBLE, "internal error: run %zu does not fit", i + 1);
		if (line->json) {
			json_out_item(&runs, verdict_json(&verdict));
		} else if (line->perf) {
			verdict_print_perf(&verdict);
		} else {
			printf("\nRun %zu:\n", i + 1);
			verdict_print(&verdict);
		}
	}
	if (line->json) {
		json_out_end(&runs);
		puts("}");
	}
}

static int plan_selection(struct selection *selection)
{
	const struct command_line *line = selection->line;
	const char *everything = "*";

	if (!add_texts(selection, line->always.list.items, line->always.list.count))
		return CLI_NO;

	size_t always = selection->list.count;

	if (!add_texts(selection, (const char *const *)line->operands, line->operand_count) ||
	    !add_texts(selection, &everything, line->all && selection->cpu->event_count))
		return CLI_NO;
	if (!selection->list.count && selection->simulated)
		cli_fail(CLI_NO, "only the simulator counts these events; --simulator allows them");
	chain_apply(line, selection->cpu, &selection->list);

	struct run_plan plan;
	char *problem = run_plan_make(&plan, selection->cpu, selection->list.requests,
				      selection->list.count, always, &line->options);
	int status = problem ? CLI_NO : CLI_YES;

	if (!problem)
		print_plan(selection, &plan);
	else if (plan.conflict.events)
		verdict_refuse(line, selection->cpu, plan.refused.requests, &plan.conflict);
	else
		cli_message("%s", problem);
	free(problem);
	run_plan_free(&plan);
	return status;
}

int command_plan(const struct command_line *line)
{
	if (!line->operand_count && !line->all)
		cli_fail(CLI_TROUBLE, "name the events to plan, or give --all");

	struct selection selection = { .line = line, .cpu = database_open_cpu(&line->database) };
	size_t rows = (size_t)selection.cpu->event_count + selection.cpu->member_count;

	selection.latest =
		memset(heap_zeroed(rows, sizeof(uint32_t)), 0xff, rows * sizeof(uint32_t));

	int status = plan_selection(&selection);

	spec_list_free(&selection.list);
	free(selection.earlier);
	free(selection.latest);
	return status;
}
