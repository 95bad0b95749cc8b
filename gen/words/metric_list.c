#include "metric_list.h"

#include <fnmatch.h>
#include <stdio.h>

#include "heap.h"
#include "suggest.h"
#include "text.h"
#include "vector.h"

static void add_once(struct metric_list *list, const struct pmudb_metric *metric)
{
	VECTOR_EACH(other, *list)
		if (*other == metric)
			return;
	*VECTOR_ADD(HEAP, *list) = metric;
}

static bool add_name(struct metric_list *list, const struct pmudb_cpu *cpu, const char *name)
{
	const struct pmudb_metric *metric = NULL;
	size_t selected = 0;
	size_t matched = 0;

	for (; (metric = pmudb_select_metric(cpu, name, strlen(name), metric)); selected++)
		add_once(list, metric);
	for (size_t i = 0; !selected && (metric = pmudb_metric_at(cpu, i)); i++) {
		if (fnmatch(name, pmudb_text(cpu, metric->name), FNM_CASEFOLD) == 0) {
			add_once(list, metric);
			matched++;
		}
	}
	return selected || matched;
}

static char *unknown_name(const struct pmudb_cpu *cpu, const char *name)
{
	struct suggestions near = { .typed = name };
	const struct pmudb_metric *metric;
	struct arena arena = { 0 };

	if (!pmudb_metric_at(cpu, 0))
		return heap_format("%s has no metrics", pmudb_cpu_id(cpu));
	for (size_t i = 0; (metric = pmudb_metric_at(cpu, i)); i++) {
		struct text groups = text_of(pmudb_text(cpu, metric->groups));

		suggestions_offer(&near, pmudb_text(cpu, metric->name),
				  pmudb_text(cpu, metric->name));
		for (struct text group; metric->groups && text_next_item(&groups, &group);) {
			const char *copy = arena_format(&arena, "%.*s", TEXT_ARGS(group));

			suggestions_offer(&near, copy, copy);
		}
	}

	char *problem = heap_format("%s has no metric or group '%s'%s", pmudb_cpu_id(cpu), name,
				    suggestions_text(&near));

	arena_clear(&arena);
	return problem;
}

char *metric_list_add(struct metric_list *list, const struct pmudb_cpu *cpu, const char *names)
{
	const char *start;
	size_t length = spec_next(&names, &start);
	char *problem = length ? NULL : heap_copy("name a metric or a group");

	for (; length && !problem; length = spec_next(&names, &start)) {
		char *name = heap_check(strndup(start, length));

		if (!add_name(list, cpu, name))
			problem = unknown_name(cpu, name);
		free(name);
	}
	return problem;
}

/* An event that is sampled is counted too, so a metric needs no second counter for it. */
static bool is_counted(const struct spec_list *list, const struct pmudb_request *request)
{
	for (size_t i = 0; i < list->count; i++) {
		struct pmudb_request counted = list->requests[i];

		counted.count = 0;
		if (spec_same(&counted, request))
			return true;
	}
	return false;
}

void spec_list_add_metric(struct spec_list *list, const struct pmudb_cpu *cpu,
			  const struct pmudb_metric *metric)
{
	struct pmudb_request request;

	for (size_t i = 0; pmudb_metric_request(cpu, metric, i, &request) == PMUDB_OK; i++)
		if (!is_counted(list, &request))
			spec_list_append(list, &request);
}

char *metric_reason(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric,
		    struct pmudb_value value)
{
	if (value.reason != PMUDB_REASON_MISSING)
		return heap_copy(pmudb_reason_text(value.reason));
	return heap_format("no %s of %s", value.operand < metric->event_count ? "count" : "value",
			   pmudb_metric_operand(cpu, metric, value.operand));
}

const char *metric_value_text(struct pmudb_value value, char buffer[METRIC_TEXT_BYTES])
{
	double size = __builtin_fabs(value.value);

	if (value.reason)
		return "-";
	snprintf(buffer, METRIC_TEXT_BYTES, size >= 1000 && size < 1e20 ? "%.0f" : "%.4g",
		 value.value);
	return buffer;
}
