#include "counts.h"

#include "length.h"
#include "specs.h"

/* Frees @key. */
static size_t column_of(struct count_table *counts, char *key)
{
	bool added;
	size_t *column = map_obtain(&counts->arena, &counts->columns, key, strlen(key),
				    sizeof(*column), &added);

	if (added)
		*column = counts->columns.values.count - 1;
	free(key);
	return *column;
}

size_t counts_event_column(struct count_table *counts, const struct pmudb_request *request)
{
	const struct pmudb_cpu *cpu = counts->cpu;
	const struct pmudb_event *native = pmudb_native_event(cpu, request->event);
	const struct pmudb_event *first = pmudb_find_event(cpu, pmudb_event_name(cpu, native));
	struct pmudb_request plain = *request;

	/* A name with a code for each set of counters is one event; a hidden row is another. */
	if (!first ||
	    pmudb_traits_of(cpu, first)->counters & pmudb_traits_of(cpu, native)->counters ||
	    pmudb_mask_of(cpu, first) != pmudb_mask_of(cpu, native))
		first = native;
	plain.event = first;
	plain.code = first->name ? first->code : request->code;
	plain.count = 0;
	return column_of(counts, spec_text(cpu, &plain));
}

size_t counts_input_column(struct count_table *counts, const char *name)
{
	return column_of(counts, arena_lower(HEAP, name, strlen(name)));
}

size_t counts_time_column(struct count_table *counts, const char *name)
{
	static const char *const times[][2] = {
		{ "duration_time", "#seconds" },
		{ "user_time", "#user_seconds" },
		{ "system_time", "#system_seconds" },
	};

	for (size_t i = 0; i < LENGTH(times); i++)
		if (strcmp(name, times[i][0]) == 0)
			return counts_input_column(counts, times[i][1]);
	return NO_COLUMN;
}

struct run_tally *counts_tally(struct count_table *counts, struct text name)
{
	struct count_region *region = map_obtain(&counts->arena, &counts->regions, name.start,
						 name.length, sizeof(*region), NULL);
	size_t known = region->tallies.count;

	if (known && region->tallies.items[known - 1]->run == counts->run)
		return region->tallies.items[known - 1];

	struct run_tally *tally = arena_zeroed(&counts->arena, sizeof(*tally));

	tally->run = counts->run;
	return *VECTOR_ADD(&counts->arena, region->tallies) = tally;
}

void counts_add(struct count_table *counts, struct run_tally *tally, size_t column, double value,
		const char *flaw)
{
	if (column == NO_COLUMN)
		return;
	while (tally->columns.count <= column)
		*VECTOR_ADD(&counts->arena, tally->columns) = (struct count){ 0 };

	struct count *count = &tally->columns.items[column];

	*count = (struct count){ count->value + value, flaw ? flaw : count->flaw, true };
	counts->added++;
}

double counts_scale(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	unsigned scale = pmudb_traits_of(cpu, event)->scale;

	return scale ? scale : 1;
}
