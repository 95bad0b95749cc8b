#include "metrics.h"

#include <math.h>
#include <string.h>

#include "formula_text.h"

void metrics_add(struct profile *profile, const struct store_view *view)
{
	VECTOR_EACH(stored, view->metrics) {
		const struct store_metric key = { pool_text(stored->name), pool_text(stored->unit),
						  pool_text(stored->formula) };
		struct metric_column *metric =
			OBTAIN(struct metric_column, &profile->metrics_read, key, NULL);

		metric->stored = key;
		metric->recordings++;
	}
}

/* An event that took turns on a counter stands for more than it saw. */
static struct metric_operand find_operand(const struct profile *profile, const char *name)
{
	VECTOR_EACH(each, profile->events) {
		const struct event *event = *each;
		const struct event_tally *tally = &event->tallies[SIDE_CURRENT];
		double turns = tally->time_running
				       ? (double)tally->time_enabled / (double)tally->time_running
				       : 1;

		if (strcasecmp(name, event->label) == 0 ||
		    strcasecmp(name, event_full_label(event)) == 0)
			return (struct metric_operand){ event, turns };
	}
	return (struct metric_operand){ 0 };
}

/* NULL, or why it cannot be shown. */
static const char *prepare(struct metric_column *metric, const struct profile *profile)
{
	struct load_result result = { 0 };

	if (load_formula(metric->stored.formula, &result) != LOAD_OK)
		return "its formula cannot be read";
	metric->compiled = result.db;

	const struct pmudb_cpu *cpu = pmudb_cpu_at(result.db, 0);
	const struct pmudb_metric *formula = pmudb_metric_at(cpu, 0);

	for (size_t i = 0; i < formula->operand_count; i++) {
		const char *name = pmudb_metric_operand(cpu, formula, i);
		struct metric_operand operand = find_operand(profile, name);

		/* An input such as #seconds belongs to a whole run, not to a row. */
		if (!operand.event)
			return pool_format("it needs %s", name);
		if (operand.event->tallies[SIDE_CURRENT].recordings != metric->recordings)
			return "the recordings differ in it";

		*VECTOR_ADD(&pool, metric->operands) = operand;
	}
	return NULL;
}

void metrics_finish(struct profile *profile)
{
	VECTOR_EACH(each, profile->metrics_read.values) {
		struct metric_column *metric = *each;
		const char *problem = prepare(metric, profile);

		if (!problem)
			*VECTOR_ADD(&pool, profile->metrics) = metric;
		else if (!profile->filter.events.list.count)
			profile_note(profile, pool_format("the metric %s is left out: %s",
							  metric->stored.name, problem));
	}
}

double metric_value(const struct metric_column *metric, const struct amount *amounts, bool exact)
{
	const struct pmudb_cpu *cpu = pmudb_cpu_at(metric->compiled, 0);
	double values[PMUDB_MAX_OPERANDS];

	for (size_t i = 0; i < metric->operands.count; i++) {
		const struct metric_operand *operand = &metric->operands.items[i];
		const struct amount *amount = &amounts[operand->event->index];

		values[i] = exact || amount->samples >= METRIC_FEWEST_SAMPLES
				    ? (double)amount->weight * operand->scale
				    : PMUDB_MISSING;
	}
	return pmudb_evaluate(cpu, pmudb_metric_at(cpu, 0), values).value;
}

double metric_overall(const struct metric_column *metric, const struct profile *profile)
{
	struct amount *amounts = arena_zeroed(&pool, profile->events.count * sizeof(*amounts));

	VECTOR_EACH(event, profile->events)
		amounts[(*event)->index] = (*event)->tallies[SIDE_CURRENT].selected;
	return metric_value(metric, amounts, false);
}

const char *metric_text(double value)
{
	if (isnan(value))
		return "-";
	if (fabs(value) >= 1000)
		return pool_format("%.0f", value);
	return fabs(value) >= 0.1 || value == 0 ? pool_format("%.2f", value)
						: pool_format("%.3g", value);
}
