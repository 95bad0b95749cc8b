/* Metrics in perf's JSON, over the events that were written. */
#include "export_perf.h"
#include "formula_text.h"
#include "input.h"

/* What perf calls one of our inputs, or NULL. */
static const char *input_name(const char *input)
{
	static const char *const names[][2] = {
		{ "#seconds", "duration_time" },
		{ "#user_seconds", "user_time" },
		{ "#system_seconds", "system_time" },
		{ "#cycles", "cycles" },
		{ "#tsc", "msr@tsc@" },
	};
	static const char literals[] =
		" #smt_on #core_wide #num_cpus #num_cpus_online #num_cores #num_dies #num_packages #system_tsc_freq #has_pmem #slots ";

	for (size_t i = 0; i < LENGTH(names); i++)
		if (strcmp(input, names[i][0]) == 0)
			return names[i][1];
	return strstr(literals, kept_format(" %s ", input)) ? input : NULL;
}

/* NULL where operand @index was not written. */
static const char *operand_name(const struct perf_export *export, const struct pmudb_metric *metric,
				size_t index)
{
	struct pmudb_request request;
	struct pmudb_perf perf;

	if (pmudb_metric_request(export->cpu, metric, index, &request) != PMUDB_OK)
		return input_name(pmudb_metric_operand(export->cpu, metric, index));
	if (!export_perf_encode(export->cpu, &request, &perf) ||
	    pmudb_traits_of(export->cpu, request.event)->scale > 1)
		return NULL;

	struct exported_event key = { perf.config, request.event->name };
	const char *const *name = map_find(&export->names, &key, sizeof(key));

	if (!name || request.kernel == request.user)
		return name ? *name : NULL;
	return kept_format("%s:%c", *name, request.kernel ? 'k' : 'u');
}

/* Returns whether perf has all its operands. */
static bool add_metric(struct perf_export *export, const struct pmudb_metric *metric)
{
	const struct pmudb_cpu *cpu = export->cpu;
	const char *names[PMUDB_MAX_OPERANDS];
	const char *unit = pmudb_text(cpu, metric->unit);
	char *groups = kept_copy(pmudb_text(cpu, metric->groups));
	double scale = metric_scale(metric);

	for (size_t i = 0; i < metric->operand_count; i++)
		if (!(names[i] = operand_name(export, metric, i)))
			return false;
	for (char *comma = groups; (comma = strchr(comma, ','));)
		*comma = ';';

	json_object *object = json_object_new_object();

	json_out_set_text(object, "MetricName", pmudb_text(cpu, metric->name));
	json_out_set_text(object, "MetricExpr", formula_text(KEPT, cpu, metric, names, false));
	json_out_set_text(object, "MetricGroup", groups);
	if (*unit || scale != 1)
		json_out_set_text(object, "ScaleUnit",
				  kept_format("%.15g%s%s", scale,
					      *unit && strchr("0123456789.", *unit) ? " " : "",
					      unit));
	export_perf_set_unit(object, cpu);
	json_out_set_text(object, "BriefDescription", pmudb_text(cpu, metric->description));
	json_out_item(&export->array, object);
	return true;
}

void export_perf_metrics(struct perf_export *export, FILE *report)
{
	size_t written = 0;
	size_t count = 0;

	for (const struct pmudb_metric *metric; (metric = pmudb_metric_at(export->cpu, count));
	     count++)
		written += add_metric(export, metric);
	if (count)
		fprintf(report, "  %zu metrics", written);
	if (written < count)
		fprintf(report, "; left out: %zu with an event or input that perf lacks",
			count - written);
	fputs(count ? "\n" : "", report);
}
