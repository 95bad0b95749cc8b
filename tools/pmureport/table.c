#include "table.h"

#include <string.h>

#include "metrics.h"
#include "names.h"

#define FIELDS_OF_TASK (FIELD_CPU | FIELD_CGROUP | FIELD_PROCESS)

struct row_key {
	uint64_t address;
	const void *image;
	const void *function;
	const void *line;
	struct store_thread thread;
	uint32_t cpu;
	uint32_t role;
};

static void key_thread(struct row_key *key, const struct table_layout *layout,
		       const struct store_thread *thread)
{
	if (layout->fields & FIELD_CGROUP)
		key->thread.cgroup = thread->cgroup;
	if (layout->fields & FIELD_PROCESS)
		key->thread.process = thread->process;
	if (layout->fields & FIELD_PID && !layout->compares)
		key->thread.pid = thread->pid;
	if (layout->fields & FIELD_THREAD) {
		key->thread.name = thread->name;
		key->thread.tid = layout->compares ? 0 : thread->tid;
	}
}

static void key_place(struct row_key *key, const struct table_layout *layout,
		      const struct location *location)
{
	const struct function *function = location->function;

	if (layout->fields & FIELD_IMAGE)
		key->image =
			layout->compares ? (const void *)location->image->name : location->image;
	if (layout->fields & FIELD_SYMBOL)
		key->function = layout->compares ? (const void *)function->name : function;
	if (layout->fields & FIELD_ADDRESS)
		key->address = location->address;
}

/* The line of @location that lies in the function @wanted, inlined or not; or NULL. */
static const struct line *line_in(const struct location *location, const char *wanted)
{
	const struct line *line = location->line;

	while (line && !name_matches(line->name, wanted))
		line = line->caller;
	return line;
}

/* An annotated line is one row, wherever its function was inlined or cloned to. */
static void key_annotated_line(struct row_key *key, const struct line *line)
{
	key->function = line->name;
	key->line = line->file;
	key->address = line->number;
}

static struct table_row *row_for(struct table *table, const struct sample *sample,
				 const struct location *location, const struct line *line,
				 enum role role)
{
	const struct table_layout *layout = &table->layout;
	struct row_key key;
	bool added;

	memset(&key, 0, sizeof(key));
	key.role = role;
	key.cpu = layout->fields & FIELD_CPU ? sample->cpu : 0;
	key.line = layout->fields & FIELD_LINE ? line : NULL;
	key_thread(&key, layout, sample->thread);
	key_place(&key, layout, location);
	if (layout->annotated && !layout->assembly)
		key_annotated_line(&key, line);

	struct table_row *row = OBTAIN(struct table_row, &table->found, key, &added);

	if (added)
		*row = (struct table_row){ .location = location,
					   .line = line,
					   .thread = *sample->thread,
					   .cpu = sample->cpu,
					   .role = role,
					   .processes = 1,
					   .order = table->found.values.count };
	if (layout->fields & FIELD_PROCESS && sample->thread->pid != row->thread.pid) {
		const uintptr_t pair[] = { (uintptr_t)row, (uintptr_t)sample->thread->pid };

		OBTAIN(char, &table->pids, pair, &added);
		row->processes += added;
	}
	return row;
}

struct cell *row_writable_cell(struct table_row *row, const struct event *event, enum side side)
{
	size_t index = event->index * SIDES + side;

	if (index >= row->cell_count) {
		struct cell *cells = arena_zeroed(&pool, (index + 1) * sizeof(*cells));

		if (row->cells)
			memcpy(cells, row->cells, row->cell_count * sizeof(*cells));
		row->cells = cells;
		row->cell_count = index + 1;
	}
	return &row->cells[index];
}

static bool is_in(const struct location *location, const char *wanted)
{
	return wanted && name_matches(location->function->name, wanted);
}

static struct seen_location *see(struct table *table, const struct location *location)
{
	const struct table_layout *layout = &table->layout;

	while (table->locations.count <= location->id)
		*VECTOR_ADD(&pool, table->locations) = (struct seen_location){ 0 };

	struct seen_location *seen = &table->locations.items[location->id];

	if (!seen->known)
		*seen = (struct seen_location){
			.known = true,
			.wants_callers = is_in(location, layout->callers_of),
			.wants_callees = is_in(location, layout->callees_of),
			.line = layout->annotated ? line_in(location, layout->annotated)
						  : location->line,
		};
	return seen;
}

static void count_frame(struct table *table, const struct sample *sample, size_t depth,
			enum role role, bool self)
{
	const struct table_layout *layout = &table->layout;
	const struct location *location = sample->stack[depth];
	struct seen_location *seen = see(table, location);

	/* Unattributed samples have no place to list; the heading counts them. */
	if (!seen->line || (!location->image->kind && layout->fields & FIELD_IMAGE && !role))
		return;

	/* Mostly a location has one row, or the same as last time. */
	if (layout->fields & FIELDS_OF_TASK &&
	    ((layout->fields & FIELD_CPU && seen->cpu != sample->cpu) ||
	     memcmp(&seen->thread, sample->thread, sizeof(seen->thread)) != 0)) {
		memset(seen->rows, 0, sizeof(seen->rows));
		seen->thread = *sample->thread;
		seen->cpu = sample->cpu;
	}
	if (!seen->rows[role])
		seen->rows[role] = row_for(table, sample, location, seen->line, role);

	struct table_row *row = seen->rows[role];
	struct cell *cell = row_writable_cell(row, sample->event, sample->side);

	if (self)
		amount_add(&cell->self, sample->amount);
	if (row->last_sample != table->sample_count)
		amount_add(&cell->total, sample->amount);
	row->last_sample = table->sample_count;
}

/* A caller's own samples are those that the function took when called from it. */
static void count_calls(struct table *table, const struct sample *sample, size_t depth)
{
	const struct seen_location *seen = see(table, sample->stack[depth]);
	bool callers = seen->wants_callers, callees = seen->wants_callees;

	if (callers || callees)
		count_frame(table, sample, depth, ROLE_FUNCTION, depth == 0);
	if (callers && depth + 1 < sample->depth)
		count_frame(table, sample, depth + 1, ROLE_CALLER, depth == 0);
	if (callees && depth > 0)
		count_frame(table, sample, depth - 1, ROLE_CALLEE, depth == 1);
}

static void take_sample(void *report, const struct sample *sample)
{
	struct table *table = report;

	table->sample_count++;
	for (size_t depth = 0; depth < sample->depth; depth++) {
		if (table->layout.fields & FIELD_ROLE)
			count_calls(table, sample, depth);
		else
			count_frame(table, sample, depth, ROLE_NONE, depth == 0);
	}
}

static void take_region(void *report, const struct sample *sample)
{
	struct table *table = report;
	bool added;
	struct table_row *row = OBTAIN(struct table_row, &table->found, sample->region, &added);

	if (added)
		*row = (struct table_row){ .region = sample->region,
					   .order = table->found.values.count };

	struct cell *cell = row_writable_cell(row, sample->event, sample->side);

	amount_add(&cell->self, sample->amount);
	cell->total = cell->self;
}

void table_attach(struct table *table, struct profile *profile)
{
	const struct table_layout *layout = &table->layout;

	if (layout->fields & FIELD_REGION)
		profile->take_region = take_region;
	else
		profile->take = take_sample;
	profile->report = table;
	profile->wants_stacks = layout->totals;
	profile->wants_only_places =
		profile->take && !layout->totals && !(layout->fields & FIELDS_OF_TASK);
	profile->unfolds_inlined =
		layout->inlined && layout->fields & FIELD_SYMBOL && !layout->annotated;
	profile->places.detail = layout->fields & FIELD_LINE || profile->unfolds_inlined
					 ? DETAIL_LINE
				 : layout->fields & FIELD_SYMBOL ? DETAIL_FUNCTION
								 : DETAIL_IMAGE;
}

struct cell row_cell(const struct table_row *row, const struct event *event, enum side side)
{
	size_t index = event->index * SIDES + side;

	return index < row->cell_count ? row->cells[index] : (struct cell){ 0 };
}

void row_add(struct table_row *row, const struct table_row *more, const struct profile *profile)
{
	VECTOR_EACH(event, profile->events)
		for (enum side side = 0; side < SIDES; side++) {
			struct cell *cell = row_writable_cell(row, *event, side);

			amount_add(&cell->self, row_cell(more, *event, side).self);
			amount_add(&cell->total, row_cell(more, *event, side).total);
		}
}

double share_of(struct amount amount, const struct event *event, enum side side)
{
	return percent_of(amount.weight, event->tallies[side].selected.weight);
}

struct amount table_measure(const struct table *table, struct cell cell)
{
	return table->layout.totals ? cell.total : cell.self;
}

double table_change(const struct table *table, const struct table_row *row,
		    const struct event *event)
{
	struct amount after = table_measure(table, row_cell(row, event, SIDE_CURRENT));
	struct amount before = table_measure(table, row_cell(row, event, SIDE_BASELINE));

	return share_of(after, event, SIDE_CURRENT) - share_of(before, event, SIDE_BASELINE);
}

double table_share_of_function(const struct table *table, const struct table_row *row,
			       const struct event *event)
{
	return percent_of(
		table_measure(table, row_cell(row, event, SIDE_CURRENT)).weight,
		table_measure(table, row_cell(row->function, event, SIDE_CURRENT)).weight);
}

double table_metric(const struct table *table, const struct profile *profile,
		    const struct table_row *row, const struct metric_column *metric)
{
	static VECTOR(struct amount) amounts;

	amounts.count = 0;
	VECTOR_EACH(event, profile->events)
		*VECTOR_ADD(&pool, amounts) =
			table_measure(table, row_cell(row, *event, SIDE_CURRENT));
	return metric_value(metric, amounts.items, row->region);
}

const char *role_name(enum role role)
{
	static const char *const names[] = { NULL, "caller", "function", "callee" };

	return names[role];
}
