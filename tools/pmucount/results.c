#include "results.h"

#include <math.h>
#include <string.h>

#include "heap.h"
#include "measure/clock.h"
#include "metric_list.h"

/* The results for one CPU, or for all. */
struct result_source {
	const struct result_plan *plan;
	const struct cpu_tally *tally;
	uint64_t repeats;
	int cpu;
};

static struct result *add_result(struct results *results, const struct result_source *source,
				 enum result_kind kind, const char *name, const char *unit)
{
	struct result *result = VECTOR_ADD(HEAP, *results);

	*result = (struct result){
		.kind = kind, .name = name, .unit = unit, .cpu = source->cpu, .spread = NAN
	};
	return result;
}

static struct estimate estimate_of(const struct result_source *source, size_t number)
{
	const struct selected_event *event = &source->plan->selection->events[number];
	struct estimate estimate = tally_estimate(source->tally, number, source->cpu);

	estimate.count = event->problem ? NAN : estimate.count * event->scale / source->repeats;
	estimate.reading.count /= source->repeats;
	estimate.reading.enabled /= source->repeats;
	estimate.reading.running /= source->repeats;
	return estimate;
}

static bool is_on_cpu(const struct result_source *source, size_t number)
{
	const struct number_list *cores = &source->plan->selection->events[number].cores;

	return source->cpu == ALL_CPUS || !cores->count || number_list_has(cores, source->cpu);
}

static void add_event(struct results *results, const struct result_source *source, size_t number)
{
	const struct selected_event *event = &source->plan->selection->events[number];

	if (event->original != number || (event->optional && event->problem) ||
	    !is_on_cpu(source, number))
		return;

	const struct estimate estimate = estimate_of(source, number);
	struct result *result =
		add_result(results, source, RESULT_EVENT, event->name, selected_event_unit(event));

	result->event = event;
	result->value = estimate.count;
	result->reading = estimate.reading;
	if (isnan(result->value))
		result->reason =
			heap_copy(event->problem ? selected_event_cause(event) : "never scheduled");
}

static double time_of(const struct result_source *source, enum run_time time)
{
	const bool known =
		time == TIME_ELAPSED || (source->tally->has_cpu_times && source->cpu == ALL_CPUS);

	return known ? (double)source->tally->times[time] / (double)source->repeats : NAN;
}

static double input_of(const struct result_source *source, const char *name)
{
	static const char *const times[TIME_COUNT] = { "seconds", "user_seconds",
						       "system_seconds" };

	for (enum run_time time = 0; time < TIME_COUNT; time++)
		if (strcmp(name, times[time]) == 0)
			return time_of(source, time) / SECOND;
	return metric_input(source->plan->inputs, name);
}

static void add_metric(struct results *results, const struct result_source *source,
		       const struct selected_metric *chosen)
{
	const struct pmudb_metric *metric = chosen->metric;
	double operands[PMUDB_MAX_OPERANDS];

	for (size_t i = 0; i < metric->operand_count; i++) {
		const char *operand = pmudb_metric_operand(chosen->cpu, metric, i);

		if (chosen->events[i] == NOT_AN_EVENT)
			operands[i] =
				*operand == '#' ? input_of(source, operand + 1) : PMUDB_MISSING;
		else if (is_on_cpu(source, chosen->events[i]))
			operands[i] = (double)estimate_of(source, chosen->events[i]).count;
		else
			return;
	}

	const struct pmudb_value value = pmudb_evaluate(chosen->cpu, metric, operands);
	struct result *result = add_result(results, source, RESULT_METRIC, chosen->name,
					   pmudb_text(chosen->cpu, metric->unit));

	result->value = value.value;
	result->reason = value.reason ? metric_reason(chosen->cpu, metric, value) : NULL;
	result->accuracy = metric->accuracy ? pmudb_accuracy_name(metric->accuracy) : NULL;
}

static void add_counts(struct results *results, const struct result_source *source)
{
	const struct selection *selection = source->plan->selection;

	for (size_t i = 0; i < selection->count; i++)
		add_event(results, source, i);
	VECTOR_EACH(chosen, selection->metrics)
		add_metric(results, source, chosen);
}

struct results results_of(const struct result_plan *plan, const struct cpu_tally *tally,
			  uint64_t repeats)
{
	/* As perf calls them. */
	static const char *const times[TIME_COUNT] = { "duration_time", "user_time",
						       "system_time" };
	const struct result_source all = { plan, tally, repeats, ALL_CPUS };
	struct results results = { 0 };

	if (!plan->per_cpu)
		add_counts(&results, &all);
	for (size_t i = 0; plan->per_cpu && i < tally->cpus.count; i++)
		add_counts(&results,
			   &(struct result_source){ plan, tally, repeats, tally->cpus.items[i] });
	for (enum run_time time = 0; plan->times && time < TIME_COUNT; time++)
		if (!isnan(time_of(&all, time)))
			add_result(&results, &all, RESULT_TIME, times[time], "nanoseconds")->value =
				time_of(&all, time);
	return results;
}

void results_free(struct results *results)
{
	VECTOR_EACH(result, *results)
		free(result->reason);
	free(results->items);
	*results = (struct results){ 0 };
}

/* Unless CPUs have come or gone, it is at @hint. */
static struct spread *find_spread(const struct spreads *spreads, const struct result *result,
				  size_t hint)
{
	for (size_t i = 0; i < spreads->count; i++) {
		struct spread *spread = &spreads->items[(hint + i) % spreads->count];

		if (spread->name == result->name && spread->cpu == result->cpu)
			return spread;
	}
	return NULL;
}

/* Welford's method, which does not lose the small differences of large counts. */
void spreads_add(struct spreads *spreads, const struct results *results)
{
	for (size_t i = 0; i < results->count; i++) {
		const struct result *result = &results->items[i];
		struct spread *spread = find_spread(spreads, result, i);
		const double value = (double)result->value;

		if (!spread) {
			spread = VECTOR_ADD(HEAP, *spreads);
			*spread = (struct spread){ .name = result->name, .cpu = result->cpu };
		}
		if (isnan(value))
			continue;

		const double distance = value - spread->mean;

		spread->mean += distance / ++spread->count;
		spread->squares += distance * (value - spread->mean);
	}
}

void spreads_apply(const struct spreads *spreads, struct results *results)
{
	for (size_t i = 0; i < results->count; i++) {
		const struct spread *spread = find_spread(spreads, &results->items[i], i);

		if (!spread || spread->count < 2 || isnan(results->items[i].value))
			continue;

		const double error = sqrt(spread->squares / (spread->count - 1) / spread->count);

		results->items[i].spread = error > 0 ? 100 * error / fabs(spread->mean) : 0;
	}
}
