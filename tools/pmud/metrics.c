#include "metrics.h"

#include "measure/formula.h"

void metrics_store(struct store_writer *writer, const struct selection *selection,
		   const struct metric_inputs *inputs)
{
	struct arena arena = { 0 };

	VECTOR_EACH(chosen, selection->metrics)
		store_add_metric(
			writer,
			&(struct store_metric){
				chosen->name, pmudb_text(chosen->cpu, chosen->metric->unit),
				selected_metric_formula(&arena, selection, chosen, inputs) });
	arena_clear(&arena);
}
