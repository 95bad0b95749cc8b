/* Each metric can be found, counted and worked out, and its text compiles to the same values. */
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "exercise.h"
#include "formula_text.h"

#define ROUNDS 4

/* By name, so that it does not depend on the order of the operands. */
static struct pmudb_value evaluate(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric,
				   unsigned round)
{
	double operands[PMUDB_MAX_OPERANDS];

	assert(metric->event_count <= metric->operand_count);
	assert(metric->operand_count <= PMUDB_MAX_OPERANDS);
	for (size_t i = 0; i < metric->operand_count; i++) {
		uint32_t hash = round;

		for (const char *name = pmudb_metric_operand(cpu, metric, i); *name; name++)
			hash = (hash ^ (unsigned char)*name) * 2654435761U;
		hash >>= round % 2 ? 30 : 4;
		operands[i] = round == 3 && hash == 3 ? PMUDB_MISSING : hash;
	}

	struct pmudb_value value = pmudb_evaluate(cpu, metric, operands);

	assert(value.reason ? isnan(value.value) && *pmudb_reason_text(value.reason)
			    : isfinite(value.value));
	assert(value.reason != PMUDB_REASON_MISSING || isnan(operands[value.operand]));
	return value;
}

static void compile_again(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric)
{
	char *text = formula_text(HEAP, cpu, metric, NULL, true);
	struct load_result again;
	enum load_status status = load_formula(text, &again);

	assert(status == LOAD_OK);

	const struct pmudb_cpu *lone = pmudb_cpu_at(again.db, 0);

	for (unsigned round = 0; round < ROUNDS; round++) {
		struct pmudb_value first = evaluate(cpu, metric, round);
		struct pmudb_value second = evaluate(lone, pmudb_metric_at(lone, 0), round);

		assert(first.reason == second.reason);
		assert(first.reason || first.value == second.value);
	}
	free(again.db);
	free(text);
}

/* With a number for each operand, the text alone gives the value. */
static void compile_with_numbers(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric)
{
	const char *names[PMUDB_MAX_OPERANDS] = { "first" };
	double factors[PMUDB_MAX_OPERANDS];
	struct load_result again;

	for (size_t i = 0; i < PMUDB_MAX_OPERANDS; i++)
		factors[i] = 1.5 * (double)(i + 1);

	char *text = formula_text_with(HEAP, cpu, metric, names, factors);
	struct pmudb_value first = pmudb_evaluate(cpu, metric, factors);

	/* The factor's product may take a long formula over a limit. */
	if (load_formula(text, &again) == LOAD_OK) {
		const struct pmudb_cpu *lone = pmudb_cpu_at(again.db, 0);
		struct pmudb_value second =
			pmudb_evaluate(lone, pmudb_metric_at(lone, 0), &(double){ 1 });

		assert(first.reason == second.reason &&
		       (first.reason || first.value == second.value));
	} else {
		assert(strlen(text) > LOAD_MAX_FORMULA_DEPTH / 2);
	}
	free(again.db);
	free(text);
}

void exercise_metrics(const struct pmudb_cpu *cpu)
{
	const struct pmudb_metric *metric;

	for (size_t i = 0; (metric = pmudb_metric_at(cpu, i)); i++) {
		const char *name = pmudb_text(cpu, metric->name);
		const char *groups = pmudb_text(cpu, metric->groups);
		struct pmudb_request request;

		assert(pmudb_find_metric(cpu, name) == metric);
		assert(pmudb_select_metric(cpu, name, strlen(name), NULL) == metric);
		assert(!pmudb_select_metric(cpu, name, strlen(name), metric));
		assert(!*groups || pmudb_select_metric(cpu, groups, strcspn(groups, ","), NULL));
		for (size_t j = 0; cpu->event_count && j < metric->operand_count; j++)
			assert((pmudb_metric_request(cpu, metric, j, &request) == PMUDB_OK) ==
			       (j < metric->event_count));
		compile_again(cpu, metric);
		compile_with_numbers(cpu, metric);
	}
}
