/* pmudb plan */
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "heap.h"
#include "pattern.h"
#include "printable.h"
#include "runs.h"
#include "verdict.h"

struct plan_job {
	const struct command_line *line;
	const struct pmudb_cpu *cpu;
	struct plan_input input;
	struct spec_reader reader;
	struct spec_list braced; /* What the open braces have so far. */
	size_t simulated;	 /* Events that globs passed over. */
};

static void add_request(struct plan_job *job, const struct pmudb_request *request)
{
	if (job->reader.in_braces)
		spec_list_append(&job->braced, request);
	else
		plan_input_add(&job->input, request);
}

static bool add_spec(struct plan_job *job, const char *spec, size_t length)
{
	struct pmudb_request request;
	bool valid = verdict_parse_spec(job->line, job->cpu, spec, length, &request);

	if (valid)
		add_request(job, &request);
	return valid;
}

/* A later row of a name may stand for an earlier one. Any other is spared the look-up. */
static bool add_row(struct plan_job *job, const struct pmudb_event *event, bool is_repeat,
		    const char *settings)
{
	struct pmudb_request request;

	if (!is_repeat && !*settings &&
	    pmudb_request_event(job->cpu, event, &request) == PMUDB_OK) {
		add_request(job, &request);
		return true;
	}

	char *spec = heap_format("%s%s", spec_name(job->cpu, event), settings);
	bool valid = add_spec(job, spec, strlen(spec));

	free(spec);
	return valid;
}

/* Add the rows whose names match, each with the rest of the spec. Counts them in *@matches. */
static bool add_rows(struct plan_job *job, const char *glob, const char *settings, size_t first,
		     size_t count, size_t *matches)
{
	const struct pmudb_cpu *cpu = job->cpu;
	bool *is_repeat = heap_zeroed(cpu->event_count + cpu->member_count, sizeof(bool));
	bool valid = true;

	for (size_t i = first; valid && i < first + count; i++) {
		const struct pmudb_event *event = pmudb_event_at(cpu, i);

		if (strcmp(glob, "*") != 0 && !pattern_matches(glob, pmudb_text(cpu, event->name)))
			continue;
		++*matches;
		if (event->link)
			is_repeat[i + (size_t)event->link] = true;
		if (pmudb_traits_of(cpu, event)->flags & PMUDB_EVENT_SIMULATOR &&
		    !job->line->options.simulator)
			job->simulated++;
		else
			valid = add_row(job, event, is_repeat[i], settings);
	}
	free(is_repeat);
	return valid;
}

static bool add_glob(struct plan_job *job, const char *spec, size_t length)
{
	const struct pmudb_cpu *cpu = job->cpu;
	char *whole = heap_check(strndup(spec, length));
	const char *settings = strchrnul(whole, ':');
	char *glob = heap_check(strndup(whole, (size_t)(settings - whole)));
	size_t matches = 0;
	bool valid = true;

	/* A name may hold a bracket. */
	if (pattern_is_glob(glob) && !pmudb_find_event(cpu, glob)) {
		valid = add_rows(job, glob, settings, 0, cpu->event_count, &matches);
		if (!matches)
			valid = add_rows(job, glob, settings, cpu->event_count, cpu->member_count,
					 &matches);
	}
	if (!matches)
		valid = add_spec(job, spec, length);
	free(glob);
	free(whole);
	return valid;
}

static bool add_texts(struct plan_job *job, const char *const *texts, size_t count)
{
	char *text = verdict_join(texts, count);
	struct spec_reader *reader = &job->reader;
	bool valid = true;

	*reader = (struct spec_reader){ .text = text };
	while (spec_read(reader) && (valid = add_glob(job, reader->spec, reader->length))) {
		if (!reader->ends_braces)
			continue;
		plan_input_add_set(&job->input, job->braced.requests, job->braced.count);
		job->braced.count = 0;
	}
	free(text);
	if (reader->problem)
		cli_fail(CLI_TROUBLE, "%s", reader->problem);
	return valid;
}

/* Which run has each metric; null, with the runs that it needs, for one that is spread. */
static void print_metrics_json(const struct plan_job *job, const struct run_plan *plan)
{
	struct json_out_array array = { .stream = stdout };

	fputs(",\"metrics\":", stdout);
	VECTOR_EACH(set, job->input.sets) {
		if (!set->metric)
			continue;

		size_t run = run_plan_run_of(plan, (size_t)(set - job->input.sets.items));
		json_object *object = json_object_new_object();

		json_out_set_text(object, "name", pmudb_text(job->cpu, set->metric->name));
		json_out_set(object, "run",
			     run == RUN_SEVERAL || !set->count ? NULL
							       : json_object_new_uint64(run));
		json_out_set_number(object, "runs",
				    metric_runs(job->cpu, set->metric, &job->line->options));
		json_out_item(&array, object);
	}
	json_out_end(&array);
}

static void print_run_heading(const struct plan_job *job, const struct run_plan *plan, size_t run)
{
	const char *joint = ", for ";

	printf("\nRun %zu", run + 1);
	for (size_t i = 0; i < job->input.sets.count; i++) {
		const struct pmudb_metric *metric = job->input.sets.items[i].metric;

		if (metric && run_plan_run_of(plan, i) == run) {
			printable_print(stdout, "%s%s", joint, pmudb_text(job->cpu, metric->name));
			joint = ", ";
		}
	}
	puts(":");
}

static void note_spread_metrics(const struct plan_job *job, const struct run_plan *plan,
				FILE *stream)
{
	for (size_t i = 0; i < job->input.sets.count; i++) {
		if (run_plan_run_of(plan, i) != RUN_SEVERAL)
			continue;

		const struct pmudb_metric *metric = job->input.sets.items[i].metric;
		size_t runs = metric_runs(job->cpu, metric, &job->line->options);

		printable_print(
			stream,
			"Note: %s needs %zu runs%s, so it holds only if they do the same work.\n",
			pmudb_text(job->cpu, metric->name), runs > 1 ? runs : 2,
			runs > 1 ? "" : " or more with these options");
	}
}

static void print_heading(const struct plan_job *job, const struct pmudb_plan *plan)
{
	size_t events = job->input.requests.count;

	printable_print(stdout, "%zu event%s on %s in %zu run%s", events, events == 1 ? "" : "s",
			pmudb_cpu_id(job->cpu), plan->run_count, plan->run_count == 1 ? "" : "s");
	if (plan->run_count == plan->lower_bound)
		puts(", proven to be the fewest.");
	else
		printf(", not proven to be the fewest: the lower bound is %zu.\n",
		       plan->lower_bound);
	if (job->simulated)
		printf("%zu events that only the simulator counts are left out; --simulator adds them.\n",
		       job->simulated);
	verdict_print_cpu_notes(job->cpu);
}

static void print_plan(const struct plan_job *job, const struct run_plan *plan)
{
	const struct command_line *line = job->line;
	struct json_out_array runs = { .stream = stdout };
	struct run_members members;
	struct verdict verdict = { .cpu = job->cpu, .requests = members.requests };

	/* The runs are printed one by one, so that a long plan needs little memory. */
	if (line->json)
		printf("{\"lower_bound\":%zu,\"proven_shortest\":%s,\"runs\":",
		       plan->summary.lower_bound,
		       plan->summary.run_count == plan->summary.lower_bound ? "true" : "false");
	else if (!line->perf)
		print_heading(job, &plan->summary);
	if (!line->json)
		note_spread_metrics(job, plan, line->perf ? stderr : stdout);
	for (size_t i = 0; i < plan->summary.run_count; i++) {
		run_plan_members(plan, i, &members);
		/* In a long list they lie far apart, so wait for all of them at once. */
		for (size_t j = 0; j < members.count; j++)
			__builtin_prefetch(pmudb_event_name(job->cpu, members.requests[j].event));
		if (pmudb_check(verdict.cpu, members.requests, members.count, &line->options,
				&verdict.run, NULL) != PMUDB_OK)
			cli_fail(CLI_TROUBLE, "internal error: run %zu does not fit", i + 1);
		if (line->json) {
			json_out_item(&runs, verdict_json(&verdict));
		} else if (line->perf) {
			verdict_print_perf(&verdict);
		} else {
			print_run_heading(job, plan, i);
			verdict_print(&verdict);
		}
	}
	if (line->json) {
		json_out_end(&runs);
		if (line->metrics.list.count)
			print_metrics_json(job, plan);
		puts("}");
	}
}

static int make_plan(struct plan_job *job)
{
	const struct command_line *line = job->line;
	const char *everything = "*";

	if (!add_texts(job, line->always.list.items, line->always.list.count))
		return CLI_NO;

	job->input.always = job->input.requests.count;
	if (line->all)
		index_reserve(&job->input.known, HEAP, job->cpu->event_count);
	if (!add_texts(job, (const char *const *)line->operands, line->operand_count) ||
	    !add_texts(job, &everything, line->all && job->cpu->event_count))
		return CLI_NO;

	struct metric_list metrics = chosen_metrics(line, job->cpu);

	VECTOR_EACH(metric, metrics)
		plan_input_add_metric(&job->input, *metric);
	free(metrics.items);
	if (!job->input.requests.count && job->simulated)
		cli_fail(CLI_NO, "only the simulator counts these events; --simulator allows them");
	chain_apply(line, job->cpu, &job->input.requests);

	struct run_plan plan;
	char *problem = run_plan_make(&plan, &job->input, &line->options);
	int status = problem ? CLI_NO : CLI_YES;

	if (!problem)
		print_plan(job, &plan);
	else if (plan.conflict.events)
		verdict_refuse(line, job->cpu, plan.refused.requests, &plan.conflict);
	else
		cli_message("%s", problem);
	free(problem);
	run_plan_free(&plan);
	return status;
}

int command_plan(const struct command_line *line)
{
	if (!line->operand_count && !line->all && !line->metrics.list.count)
		cli_fail(CLI_TROUBLE, "name the events to plan, or give -M or --all");

	const struct pmudb_cpu *cpu = chosen_cpu(line);
	struct plan_job job = { .line = line, .cpu = cpu, .input = { .cpu = cpu } };
	int status = make_plan(&job);

	spec_list_free(&job.braced);
	plan_input_free(&job.input);
	return status;
}
