/* Selected metrics as a recording keeps them: formulas over its own events. */
#ifndef PMUD_METRICS_H
#define PMUD_METRICS_H

#include "measure/inputs.h"
#include "measure/selection.h"
#include "store/writer.h"

/* Add them to @writer's recording, with the events' scales and the known @inputs as numbers. */
void metrics_store(struct store_writer *writer, const struct selection *selection,
		   const struct metric_inputs *inputs);

#endif
