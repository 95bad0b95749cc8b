/* Finding metrics and their operands. */
#include <pmudb/metric.h>

#include "name.h"

const struct pmudb_metric *pmudb_metric_at(const struct pmudb_cpu *cpu, size_t index)
{
	if (index >= cpu->metric_count)
		return NULL;
	return PMUDB_ARRAY(cpu, struct pmudb_metric, metrics) + cpu->first_metric + index;
}

static const struct pmudb_metric *find_name(const struct pmudb_cpu *cpu, const char *name,
					    size_t length)
{
	const struct pmudb_metric *found = NULL;
	const struct pmudb_metric *metric;

	for (size_t i = 0; (metric = pmudb_metric_at(cpu, i)); i++) {
		const char *known = pmudb_text(cpu, metric->name);

		if (!pmudb__name_matches(known, name, length))
			continue;
		if (pmu_name_equals(known, name, length))
			return metric;
		if (!found)
			found = metric;
	}
	return found;
}

const struct pmudb_metric *pmudb_find_metric(const struct pmudb_cpu *cpu, const char *name)
{
	return find_name(cpu, name, strlen(name));
}

static bool lists_group(const char *groups, const char *name, size_t length)
{
	while (*groups) {
		size_t used = 0;
		bool same = true;

		for (; groups[used] && groups[used] != ','; used++)
			same = same && used < length &&
			       pmudb__name_matches((const char[]){ groups[used], 0 }, name + used,
						   1);
		if (same && used == length)
			return true;
		groups += used + (groups[used] == ',');
	}
	return false;
}

const struct pmudb_metric *pmudb_select_metric(const struct pmudb_cpu *cpu, const char *name,
					       size_t length, const struct pmudb_metric *previous)
{
	const struct pmudb_metric *metric = previous;

	if (memchr(name, '\0', length))
		return NULL;
	if (previous && pmudb__name_matches(pmudb_text(cpu, previous->name), name, length))
		return NULL;
	if (!previous && (metric = find_name(cpu, name, length)))
		return metric;

	size_t next = previous ? (size_t)(previous - pmudb_metric_at(cpu, 0)) + 1 : 0;

	while ((metric = pmudb_metric_at(cpu, next)) &&
	       !lists_group(pmudb_text(cpu, metric->groups), name, length))
		next++;
	return metric;
}

const char *pmudb_metric_operand(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric,
				 size_t index)
{
	return pmudb_text(cpu, PMUDB_ARRAY(cpu, uint32_t, steps)[metric->first_step + index]);
}

enum pmudb_status pmudb_metric_request(const struct pmudb_cpu *cpu,
				       const struct pmudb_metric *metric, size_t index,
				       struct pmudb_request *request)
{
	if (index >= metric->event_count)
		return PMUDB_ERR_RANGE;

	const char *spec = pmudb_metric_operand(cpu, metric, index);

	return pmudb_parse_spec(cpu, spec, strlen(spec), request);
}

const char *pmudb_accuracy_name(enum pmudb_accuracy accuracy)
{
	static const char names[][12] = { "exact", "approximate", "assumed" };

	return (unsigned)accuracy <= PMUDB_ASSUMED ? names[accuracy] : "";
}

const char *pmudb_reason_text(enum pmudb_reason reason)
{
	static const char texts[][24] = { "", "a count is missing", "division by zero",
					  "a number is too large" };

	return (unsigned)reason <= PMUDB_REASON_RANGE ? texts[reason] : "";
}
