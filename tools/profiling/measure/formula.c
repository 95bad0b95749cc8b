#include "formula.h"

#include <math.h>
#include <string.h>

#include "formula_text.h"
#include "modes.h"

/* Events of one name are told apart by their modes. */
static const char *operand_name(struct arena *arena, const struct selection *selection,
				const struct selected_event *event)
{
	const char *mode = mode_suffix(!event->attr.exclude_kernel, !event->attr.exclude_user);

	for (const struct selected_event *other = selection->events;
	     other < selection->events + selection->count; other++)
		if (other != event && strcmp(other->name, event->name) == 0)
			return arena_format(arena, "%s%s", event->name, mode);
	return event->name;
}

const char *selected_metric_formula(struct arena *arena, const struct selection *selection,
				    const struct selected_metric *chosen,
				    const struct metric_inputs *inputs)
{
	const size_t count = chosen->metric->operand_count;
	const char **names = arena_resize(arena, NULL, count + 1, sizeof(*names));
	double *factors = arena_resize(arena, NULL, count + 1, sizeof(*factors));

	for (size_t i = 0; i < count; i++) {
		if (chosen->events[i] != NOT_AN_EVENT) {
			names[i] = operand_name(arena, selection,
						&selection->events[chosen->events[i]]);
			factors[i] = selection->events[chosen->events[i]].scale;
			continue;
		}

		const char *input = pmudb_metric_operand(chosen->cpu, chosen->metric, i);
		const double value = metric_input(inputs, input + 1);

		names[i] = isnan(value) ? input : NULL;
		factors[i] = isnan(value) ? 1 : value;
	}
	return formula_text_with(arena, chosen->cpu, chosen->metric, names, factors);
}
