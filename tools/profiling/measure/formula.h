/* A metric as a recording keeps it. */
#ifndef MEASURE_FORMULA_H
#define MEASURE_FORMULA_H

#include "inputs.h"
#include "selection.h"

/* In terms of the selected events' names, with the inputs that are known filled in. */
const char *selected_metric_formula(struct arena *arena, const struct selection *selection,
				    const struct selected_metric *chosen,
				    const struct metric_inputs *inputs);

#endif
