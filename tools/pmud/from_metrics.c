/* Metrics over the events that a stream happens to have. */
#include "formula_text.h"
#include "from.h"
#include "heap.h"
#include "measure/inputs.h"
#include "measure/modes.h"
#include "metric_list.h"
#include "text.h"

/* Events of one name are told apart by their modes. */
static const char *name_in_formula(struct importer *importer, const struct store_event *event)
{
	VECTOR_EACH(other, importer->events)
		if (other != event && strcmp(other->name, event->name) == 0)
			return arena_format(&importer->arena, "%s%s", event->name,
					    mode_suffix(event->kernel, event->user));
	return event->name;
}

/* A metric that asks for both modes takes what was recorded. */
static const char *find_event(struct importer *importer, const char *name, bool kernel, bool user)
{
	const struct store_event *found = NULL;

	VECTOR_EACH(event, importer->events)
		if (strcasecmp(event->name, name) == 0 &&
		    ((event->kernel == kernel && event->user == user) ||
		     (kernel && user && !found)))
			found = event;
	return found ? name_in_formula(importer, found) : NULL;
}

/* Sets *@name, or for a number only *@factor. False if the stream lacks it. */
static bool bind_input(struct importer *importer, const char *input, const struct strings *inputs,
		       const char **name, double *factor)
{
	if (metric_given_input(inputs, input + 1, factor))
		return true;
	*name = find_event(importer, input, true, true);
	if (!*name && strcmp(input, "#cycles") == 0)
		*name = find_event(importer, "CYCLES", true, true);
	if (!*name && strcmp(input, "#seconds") == 0) {
		*name = find_event(importer, "CPU_CLOCK", true, true);
		*factor = 1e-9;
	}
	return *name;
}

/* Returns NULL, or the operand that is missing. */
static const char *add_metric(struct importer *importer, const struct pmudb_cpu *cpu,
			      const struct pmudb_metric *metric, const struct strings *inputs)
{
	struct arena *arena = &importer->arena;
	const size_t count = metric->operand_count;
	const char **names = arena_zeroed(arena, (count + 1) * sizeof(*names));
	double *factors = arena_zeroed(arena, (count + 1) * sizeof(*factors));
	const char *name = pmudb_text(cpu, metric->name);

	for (size_t i = 0; i < count; i++) {
		const char *operand = pmudb_metric_operand(cpu, metric, i);
		struct pmudb_request request;

		factors[i] = 1;
		if (pmudb_metric_request(cpu, metric, i, &request) != PMUDB_OK) {
			if (!bind_input(importer, operand, inputs, &names[i], &factors[i]))
				return operand;
			continue;
		}

		char *label = spec_label(cpu, &request);

		names[i] = find_event(importer, label, request.kernel, request.user);
		free(label);
		if (!names[i])
			return operand;
	}

	struct store_metric *stored = NULL;

	VECTOR_EACH(known, importer->metrics)
		stored = strcmp(known->name, name) == 0 ? known : stored;
	*(stored ? stored : VECTOR_ADD(arena, importer->metrics)) =
		(struct store_metric){ name, pmudb_text(cpu, metric->unit),
				       formula_text_with(arena, cpu, metric, names, factors) };
	return NULL;
}

static char *add_named(struct importer *importer, const struct pmudb_cpu *cpu, const char *name,
		       const struct strings *inputs)
{
	struct metric_list list = { 0 };
	char *error = metric_list_add(&list, cpu, name);

	for (size_t i = 0; !error && i < list.count; i++) {
		const char *missing = add_metric(importer, cpu, list.items[i], inputs);

		if (missing)
			error = heap_format("the metric %s needs %s, which %s",
					    pmudb_text(cpu, list.items[i]->name), missing,
					    *missing == '#' ? "--input can give"
							    : "was not recorded");
	}
	free(list.items);
	return error;
}

/* perf's generic events have metrics on any CPU. The CPU's own message is the one to show. */
static char *add_from_either(struct importer *importer, const char *name,
			     const struct strings *inputs)
{
	char *error = add_named(importer, importer->cpu, name, inputs);

	if (!error || !importer->generic || importer->generic == importer->cpu)
		return error;

	char *again = add_named(importer, importer->generic, name, inputs);

	free(again ? again : error);
	return again ? error : NULL;
}

/* The writer leaves open the inputs that it cannot know, such as #seconds. */
static void add_sent(struct importer *importer, struct store_metric sent,
		     const struct strings *inputs)
{
	struct load_result loaded = { 0 };

	if (strchr(sent.formula, '#') && load_formula(sent.formula, &loaded) == LOAD_OK) {
		const struct pmudb_cpu *cpu = pmudb_cpu_at(loaded.db, 0);
		const struct pmudb_metric *metric = pmudb_metric_at(cpu, 0);
		const char *names[PMUDB_MAX_OPERANDS] = { 0 };
		double factors[PMUDB_MAX_OPERANDS];

		for (size_t i = 0; i < metric->operand_count; i++) {
			const char *operand = pmudb_metric_operand(cpu, metric, i);

			factors[i] = 1;
			if (*operand != '#' ||
			    !bind_input(importer, operand, inputs, &names[i], &factors[i])) {
				names[i] = operand;
				factors[i] = 1;
			}
		}
		sent.formula = formula_text_with(&importer->arena, cpu, metric, names, factors);
	}
	free(loaded.db);
	*VECTOR_ADD(&importer->arena, importer->metrics) = sent;
}

/* PAPI's names would only repeat the events. */
static void add_all_that_fit(struct importer *importer, const struct strings *inputs)
{
	const struct pmudb_cpu *cpu = importer->cpu;
	const struct pmudb_metric *metric;

	for (size_t i = 0; (metric = pmudb_metric_at(cpu, i)); i++)
		if (!text_starts_with(text_of(pmudb_text(cpu, metric->name)), "papi_"))
			add_metric(importer, cpu, metric, inputs);
}

char *from_choose_metrics(struct importer *importer, const struct strings *inputs)
{
	const struct stream_header *header = &importer->stream.header;
	char *error = NULL;

	VECTOR_EACH(sent, header->metrics)
		add_sent(importer, *sent, inputs);
	if (!importer->cpu)
		return importer->from->metrics ? heap_copy("-M needs -c CPU") : NULL;

	char *rest = importer->from->metrics
			     ? arena_format(&importer->arena, "%s", importer->from->metrics)
			     : NULL;

	for (const char *name; !error && (name = strsep(&rest, ", \t\r\n"));)
		error = *name ? add_from_either(importer, name, inputs) : NULL;

	/* Firmware that carries no formulas gets each one that its events allow. */
	if (header->writer == WRITTEN_BY_FIRMWARE && !importer->metrics.count)
		add_all_that_fit(importer, inputs);
	return error;
}
