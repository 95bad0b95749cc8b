#include "sets.h"

#include <ctype.h>
#include <string.h>

#include "cli.h"
#include "heap.h"
#include "refusal.h"

static struct checked_set *new_set(struct checked_sets *sets)
{
	struct checked_set *set = VECTOR_ADD(HEAP, sets->list);

	*set = (struct checked_set){ .name = "metrics" };
	return set;
}

void sets_add(struct checked_sets *sets, const char *name_and_specs)
{
	int length = (int)strcspn(name_and_specs, "=");
	char *name = heap_format("%.*s", length, name_and_specs);
	bool awaits_name = sets->list.count == 1 && !sets->list.items->specs;

	for (int i = 0; i < length || !i; i++)
		if (!isalnum((unsigned char)name[i]) && (!i || !strchr("_-", name[i])))
			cli_fail(
				CLI_TROUBLE,
				"--set takes NAME=SPEC,..., with a NAME of letters, digits and '_'");
	VECTOR_EACH(set, sets->list)
		if (set->specs && strcasecmp(set->name, name) == 0)
			cli_fail(CLI_TROUBLE, "there are two sets called '%s'", name);

	struct checked_set *set = awaits_name ? sets->list.items : new_set(sets);

	set->name = name;
	set->specs = name_and_specs + length + (name_and_specs[length] == '=');
}

void sets_add_metrics(struct checked_sets *sets, const char *names)
{
	struct checked_set *set =
		sets->list.count ? &sets->list.items[sets->list.count - 1] : new_set(sets);

	*VECTOR_ADD(HEAP, set->metric_names) = names;
}

static void require(const struct checked_set *set, const char *problem)
{
	if (problem)
		cli_fail(CLI_NO, "set %s: %s", set->name, problem);
}

static void gather(struct checked_set *set, const struct pmudb_cpu *cpu)
{
	struct spec_reader reader = { .text = set->specs ? set->specs : "" };

	while (spec_read(&reader)) {
		char *word = heap_format("%.*s", (int)reader.length, reader.spec);
		bool is_metric = !pmudb_find_event(cpu, word) &&
				 pmudb_select_metric(cpu, word, reader.length, NULL);

		require(set, is_metric ? metric_list_add(&set->metrics, cpu, word)
				       : spec_list_add(&set->events, cpu, word));
		free(word);
	}
	require(set, reader.problem);
	VECTOR_EACH(names, set->metric_names)
		require(set, metric_list_add(&set->metrics, cpu, *names));
	VECTOR_EACH(metric, set->metrics)
		spec_list_add_metric(&set->events, cpu, *metric);
	if (!set->events.count)
		cli_fail(CLI_TROUBLE, "set %s has no events; write --set NAME=SPEC,...", set->name);
}

void sets_check(struct checked_sets *sets, const struct pmudb *db)
{
	const struct pmudb_cpu *cpu = pmudb_cpu_at(db, 0);

	if (sets->list.count && db->cpu_count > 1)
		cli_fail(CLI_TROUBLE, "a set is for one CPU; choose it with --cpu");
	VECTOR_EACH(set, sets->list) {
		struct pmudb_conflict conflict;

		gather(set, cpu);

		enum pmudb_status status = pmudb_check(cpu, set->events.requests, set->events.count,
						       &sets->options, &set->run, &conflict);

		if (status != PMUDB_OK)
			cli_fail(CLI_NO, "set %s does not fit on %s: %s", set->name,
				 pmudb_cpu_id(cpu),
				 status == PMUDB_ERR_CONFLICT
					 ? refusal_reason(cpu, set->events.requests, &sets->options,
							  &conflict)
					 : pmudb_status_text(status));
	}
}
