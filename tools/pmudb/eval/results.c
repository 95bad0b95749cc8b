#include "results.h"

struct metric_columns results_prepare(struct count_table *counts, const struct pmudb_metric *metric)
{
	struct metric_columns wanted = { .metric = metric };

	for (int modes = 0; modes < MODE_CHOICES; modes++) {
		size_t *columns =
			arena_zeroed(&counts->arena, (metric->operand_count + 1) * sizeof(size_t));

		wanted.columns[modes] = columns;
		for (size_t i = 0; i < metric->operand_count; i++) {
			struct pmudb_request request;

			if (pmudb_metric_request(counts->cpu, metric, i, &request) != PMUDB_OK) {
				columns[i] = counts_input_column(
					counts, pmudb_metric_operand(counts->cpu, metric, i));
				continue;
			}
			request.kernel &= modes != USER_MODE;
			request.user &= modes != KERNEL_MODE;
			columns[i] = counts_event_column(counts, &request);
		}
	}
	return wanted;
}

static bool has_events(const struct run_tally *tally, const struct run_tally *given,
		       const size_t *columns, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct count *found = tally_find(tally, columns[i]);

		if ((!found || found->flaw) && !tally_find(given, columns[i]))
			return false;
	}
	return true;
}

struct count_sum {
	double total;
	size_t runs;
	const char *flaw;
};

static void add_run(struct count_sum *sum, const struct count *count)
{
	if (count && count->flaw) {
		sum->flaw = count->flaw;
	} else if (count) {
		sum->total += count->value;
		sum->runs++;
	}
}

/*
 * Runs repeat the same work, so an operand is its mean: over the runs that have all the metric's
 * events, and else over any that have it. A whole file's input, such as its time, serves its
 * regions.
 */
static struct metric_result evaluate(const struct count_table *counts,
				     const struct pmudb_metric *metric, const size_t *columns,
				     const struct count_region *region,
				     const struct run_tally *given)
{
	const struct count_region *whole = map_find(&counts->regions, "", 0);
	struct count_sum sums[PMUDB_MAX_OPERANDS];
	double operands[PMUDB_MAX_OPERANDS];
	struct metric_result result = { .is_merged = region->tallies.count > 1 };

	memset(sums, 0, metric->operand_count * sizeof(*sums));
	VECTOR_EACH(tally, region->tallies) {
		if (!has_events(*tally, given, columns, metric->event_count))
			continue;
		result.is_merged = false;
		for (size_t i = 0; i < metric->operand_count; i++)
			add_run(&sums[i], tally_find(*tally, columns[i]));
	}
	for (size_t i = 0; i < metric->operand_count; i++) {
		const struct count_region *sources[] = { region,
							 i < metric->event_count ? NULL : whole };

		if (tally_find(given, columns[i]))
			sums[i] =
				(struct count_sum){ tally_find(given, columns[i])->value, 1, NULL };
		for (size_t j = 0; j < 2 && !sums[i].runs && sources[j]; j++)
			VECTOR_EACH(tally, sources[j]->tallies)
				add_run(&sums[i], tally_find(*tally, columns[i]));
		operands[i] = sums[i].runs ? sums[i].total / (double)sums[i].runs : PMUDB_MISSING;
	}
	result.value = pmudb_evaluate(counts->cpu, metric, operands);
	if (result.value.reason == PMUDB_REASON_MISSING)
		result.flaw = sums[result.value.operand].flaw;
	return result;
}

struct metric_result results_find(const struct count_table *counts,
				  const struct metric_columns *wanted,
				  const struct count_region *region, const struct run_tally *given)
{
	struct metric_result best =
		evaluate(counts, wanted->metric, wanted->columns[ALL_MODES], region, given);

	for (int modes = USER_MODE;
	     modes < MODE_CHOICES && best.value.reason == PMUDB_REASON_MISSING; modes++) {
		struct metric_result result =
			evaluate(counts, wanted->metric, wanted->columns[modes], region, given);

		/* Where all fail, the one that got furthest names what is really missing. */
		if (result.value.reason != PMUDB_REASON_MISSING ||
		    (!best.flaw && (result.flaw || result.value.operand > best.value.operand))) {
			best = result;
			best.modes = modes;
		}
	}
	return best;
}
