/* pmudb check */
#include "cli.h"
#include "printable.h"
#include "verdict.h"

/* An event that is named twice takes two counters, but braces and metrics share theirs. */
static bool read_specs(const struct command_line *line, const struct pmudb_cpu *cpu,
		       const struct metric_list *metrics, struct spec_list *list)
{
	char *text = verdict_join((const char *const *)line->operands, line->operand_count);
	struct spec_reader reader = { .text = text };
	bool valid = true;

	for (struct pmudb_request request; valid && spec_read(&reader);)
		if ((valid = verdict_parse_spec(line, cpu, reader.spec, reader.length, &request)))
			(reader.in_braces ? spec_list_include : spec_list_append)(list, &request);
	free(text);
	if (reader.problem)
		cli_fail(CLI_TROUBLE, "%s", reader.problem);
	VECTOR_EACH(metric, *metrics)
		spec_list_add_metric(list, cpu, *metric);
	if (valid && !list->count && !metrics->count)
		cli_fail(CLI_TROUBLE, "name the events to check, or give -M");
	if (valid)
		chain_apply(line, cpu, list);
	return valid;
}

/* What would help a set that was refused. */
static void advise(const struct command_line *line, const struct pmudb_cpu *cpu,
		   const struct metric_list *metrics, const struct spec_list *list)
{
	struct pmudb_options options = line->options;

	options.per_task = true;
	if (pmudb_check(cpu, list->requests, list->count, &options, NULL, NULL) == PMUDB_OK)
		puts("They do fit when one task is measured: see --scope task.");
	VECTOR_EACH(metric, *metrics) {
		size_t runs = metric_runs(cpu, *metric, &line->options);

		if (runs > 1)
			printable_print(stdout, "%s alone needs %zu runs: see 'pmudb plan'.\n",
					pmudb_text(cpu, (*metric)->name), runs);
	}
}

static int judge(const struct command_line *line, const struct pmudb_cpu *cpu,
		 const struct metric_list *metrics, const struct spec_list *list)
{
	struct verdict verdict = { .cpu = cpu, .requests = list->requests };
	struct pmudb_conflict conflict;
	enum pmudb_status status = pmudb_check(cpu, list->requests, list->count, &line->options,
					       &verdict.run, &conflict);

	if (status == PMUDB_ERR_LIMIT)
		cli_fail(CLI_NO, "a run holds %d events at most", PMUDB_MAX_COUNTERS);
	if (status != PMUDB_OK) {
		verdict_refuse(line, cpu, list->requests, &conflict);
		if (!line->json && !line->perf)
			advise(line, cpu, metrics, list);
		return CLI_NO;
	}

	if (line->json) {
		json_out_print(stdout, verdict_json(&verdict));
	} else if (line->perf) {
		verdict_print_perf(&verdict);
	} else {
		printable_print(stdout, "Fits on %s:\n", pmudb_cpu_id(cpu));
		verdict_print(&verdict);
		verdict_print_cpu_notes(cpu);
	}
	return CLI_YES;
}

int command_check(const struct command_line *line)
{
	const struct pmudb_cpu *cpu = chosen_cpu(line);
	struct metric_list metrics = chosen_metrics(line, cpu);
	struct spec_list list = { 0 };
	int status =
		read_specs(line, cpu, &metrics, &list) ? judge(line, cpu, &metrics, &list) : CLI_NO;

	free(metrics.items);
	spec_list_free(&list);
	return status;
}
