/* pmudb metrics */
#include "cli.h"
#include "command.h"
#include "formula_text.h"
#include "json_out.h"
#include "pattern.h"
#include "printable.h"
#include "runs.h"
#include "text.h"
#include "text_table.h"

struct metric_list chosen_metrics(const struct command_line *line, const struct pmudb_cpu *cpu)
{
	struct metric_list metrics = { 0 };

	VECTOR_EACH(names, line->metrics.list) {
		char *problem = metric_list_add(&metrics, cpu, *names);

		if (problem)
			cli_fail(CLI_NO, "%s", problem);
	}
	return metrics;
}

size_t metric_runs(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric,
		   const struct pmudb_options *options)
{
	struct plan_input input = { .cpu = cpu };
	struct run_plan plan;

	plan_input_add_metric(&input, metric);
	free(run_plan_make(&plan, &input, options));
	run_plan_free(&plan);
	plan_input_free(&input);
	return plan.summary.run_count;
}

static size_t usual_runs(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric)
{
	return metric_runs(cpu, metric, &(struct pmudb_options){ .simulator = true });
}

static json_object *describe_metric(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric)
{
	struct text names = text_of(pmudb_text(cpu, metric->groups));
	json_object *object = json_object_new_object();
	json_object *groups = json_object_new_array();
	json_object *events = json_object_new_array();
	json_object *inputs = json_object_new_array();

	for (struct text name; metric->groups && text_next_item(&names, &name);) {
		char *copy = arena_copy(HEAP, name.start, name.length);

		json_out_add(groups, json_out_text(copy));
		free(copy);
	}
	for (size_t i = 0; i < metric->operand_count; i++)
		json_out_add(i < metric->event_count ? events : inputs,
			     json_out_text(pmudb_metric_operand(cpu, metric, i)));
	json_out_set_text(object, "name", pmudb_text(cpu, metric->name));
	json_out_set(object, "groups", groups);
	json_out_set_text(object, "formula", pmudb_text(cpu, metric->formula));
	json_out_set(object, "scale", json_object_new_double(metric_scale(metric)));
	json_out_set_text(object, "unit", pmudb_text(cpu, metric->unit));
	json_out_set(object, "events", events);
	json_out_set(object, "inputs", inputs);
	json_out_set_number(object, "runs", usual_runs(cpu, metric));
	json_out_set_text(object, "accuracy", pmudb_accuracy_name(metric->accuracy));
	json_out_set_text(object, "description", pmudb_text(cpu, metric->description));
	return object;
}

static void add_row(struct text_table *table, const struct pmudb_cpu *cpu,
		    const struct pmudb_metric *metric)
{
	const char *description = pmudb_text(cpu, metric->description);

	if (!table->cell_count)
		table_header(table, "METRIC GROUPS RUNS UNIT DESCRIPTION");
	table_text(table, pmudb_text(cpu, metric->name));
	table_text(table, pmudb_text(cpu, metric->groups));
	table_number(table, usual_runs(cpu, metric));
	table_text(table, pmudb_text(cpu, metric->unit));
	if (metric->accuracy)
		table_format(table, "[%s] %s", pmudb_accuracy_name(metric->accuracy), description);
	else
		table_text(table, description);
}

static void print_formula(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric)
{
	const char *name = pmudb_text(cpu, metric->name);
	const char *formula = pmudb_text(cpu, metric->formula);

	putchar('\n');
	if (metric_scale(metric) == 1)
		printable_print(stdout, "%s = %s\n", name, formula);
	else
		printable_print(stdout, "%s = %g * (%s)\n", name, metric_scale(metric), formula);
}

int command_metrics(const struct command_line *line)
{
	const struct pmudb_cpu *cpu = database_open_cpu(&line->database);
	const char *pattern = line->operand_count ? line->operands[0] : NULL;
	const struct pmudb_metric *named = pattern ? pmudb_find_metric(cpu, pattern) : NULL;
	struct json_out_array array = { .stream = stdout };
	struct text_table table = { .columns = 5 };
	const struct pmudb_metric *metric;
	size_t count = 0;

	for (size_t i = 0; (metric = pmudb_metric_at(cpu, i)); i++) {
		if (pattern && !pattern_matches(pattern, pmudb_text(cpu, metric->name)) &&
		    !strcasestr(pmudb_text(cpu, metric->groups), pattern) &&
		    !strcasestr(pmudb_text(cpu, metric->description), pattern))
			continue;
		count++;
		if (line->json)
			json_out_item(&array, describe_metric(cpu, metric));
		else
			add_row(&table, cpu, metric);
	}
	if (line->json)
		json_out_end(&array);
	table_print(&table, stdout);
	if (named && !line->json)
		print_formula(cpu, named);
	if (count)
		return CLI_YES;

	/* What -M would say, with its suggestions. */
	struct metric_list none = { 0 };
	char *problem = metric_list_add(&none, cpu, pattern ? pattern : "*");

	cli_message("%s", problem ? problem : "give one pattern");
	free(problem);
	free(none.items);
	return pattern ? CLI_NO : CLI_YES;
}
