/* Tying a model together: order, names, unit masks and the counters that events can really use. */
#include <inttypes.h>

#include "bits.h"
#include "loader.h"

#define ODD_COUNTERS 0xaaaaaaaaaaaaaaaaU

/* Events for more counters first, as oprofile lists the MIPS cores. */
static int compare_events(const void *left, const void *right)
{
	const struct event_decl *a = left;
	const struct event_decl *b = right;
	int wider = (int)count_bits(b->listed_counters) - (int)count_bits(a->listed_counters);

	if (wider)
		return wider;
	if (a->code != b->code)
		return a->code < b->code ? -1 : 1;
	return a->next < b->next ? -1 : 1;
}

void resolve_order(struct loader *loader)
{
	struct model *model = &loader->model;

	if (!model->identity.sort_by_code)
		return;

	/* The position in the file breaks ties, so that every C library sorts alike. */
	for (size_t i = 0; i < model->events.count; i++)
		model->events.items[i].next = (uint32_t)i;
	VECTOR_SORT(model->events, compare_events);
}

/* Backwards, so that the index ends up with the first event of each name. */
void resolve_names(struct loader *loader)
{
	struct model *model = &loader->model;

	model->event_names = (struct index){ 0 };
	index_reserve(&model->event_names, &loader->arena, model->events.count);
	for (size_t i = model->events.count; i--;) {
		struct event_decl *event = &model->events.items[i];
		uint32_t *first = model_event_slot(model, &loader->arena, event->name);

		if (i >= INDEX_LOOKAHEAD)
			index_prefetch(&model->event_names, event[-INDEX_LOOKAHEAD].name.start,
				       event[-INDEX_LOOKAHEAD].name.length);
		event->next = *first;
		if (*first != NO_ROW)
			model->events.items[*first].is_repeat = true;
		*first = (uint32_t)i;
	}
}

static uint32_t find_table(struct loader *loader, struct text name)
{
	uint32_t row = model_find_mask(&loader->model, name);

	if (row == NO_ROW)
		diagnose(loader, name.start, DIAG_UNKNOWN_MASK, "unit_masks does not define '%.*s'",
			 TEXT_ARGS(name));
	return row;
}

static bool append_table(struct loader *loader, struct mask_decl *merged, struct text name)
{
	struct model *model = &loader->model;
	uint32_t row = find_table(loader, name);

	if (row == NO_ROW)
		return false;

	const struct mask_decl *part = &model->masks.items[row];

	if (part->type == PMUDB_MASK_MANDATORY ||
	    (merged->entry_count && part->type != merged->type)) {
		diagnose(loader, name.start, DIAG_BAD_MASK,
			 "merged unit masks must be all bitmask or all exclusive");
		return false;
	}
	if (model->entries.count + part->entry_count > LOAD_MAX_EVENTS) {
		diagnose(loader, name.start, DIAG_LIMIT, "more than %d unit mask entries",
			 LOAD_MAX_EVENTS);
		loader->over_limit = true;
		return false;
	}

	struct entry_decl *added = VECTOR_EXTEND(&loader->arena, model->entries, part->entry_count);

	memcpy(added, model->entries.items + part->first_entry, part->entry_count * sizeof(*added));
	merged->type = part->type;
	merged->entry_count += part->entry_count;
	/* As in oprofile, a default that is given by name does not carry over. */
	if (!part->default_name.start)
		merged->default_value |= part->default_value;
	return true;
}

static uint32_t merge_tables(struct loader *loader, struct text names)
{
	struct model *model = &loader->model;
	struct mask_decl merged = { .name = names,
				    .first_entry = (uint32_t)model->entries.count,
				    .is_merged = true,
				    .packed = NO_ROW };
	struct text name;

	while (text_next_item(&names, &name))
		if (!append_table(loader, &merged, name))
			return NO_ROW;

	uint32_t row = (uint32_t)model->masks.count;

	*(uint32_t *)map_obtain(&loader->arena, &model->mask_names, merged.name.start,
				merged.name.length, sizeof(row), NULL) = row;
	*VECTOR_ADD(&loader->arena, model->masks) = merged;
	return row;
}

/* The table "zero" needs no definition, and its usual one is the built-in table. */
static uint32_t find_zero(const struct model *model)
{
	uint32_t row = model_find_mask(model, text_of("zero"));

	for (size_t i = 0; row != NO_ROW && i < model->masks.items[row].entry_count; i++) {
		const struct entry_decl *entry =
			&model->entries.items[model->masks.items[row].first_entry + i];

		if (entry->value || entry->extra)
			return row;
	}
	return NO_ROW;
}

void resolve_masks(struct loader *loader)
{
	struct model *model = &loader->model;
	uint32_t zero = find_zero(model);

	VECTOR_EACH(event, model->events) {
		struct text name = event->mask_name;

		if (!name.start)
			event->mask = NO_ROW;
		else if (text_equals(name, text_of("zero")))
			event->mask = zero;
		else if (!memchr(name.start, ',', name.length))
			event->mask = find_table(loader, name);
		else if ((event->mask = model_find_mask(model, name)) == NO_ROW)
			event->mask = merge_tables(loader, name);
	}
}

/* On these cores a code's flag says which counters count it, whatever its line lists. */
static uint64_t mend_parity(struct loader *loader, const struct event_decl *event, uint64_t all)
{
	const struct model *model = &loader->model;
	bool known = model_kind(model)->odd_flag;
	bool flagged = event->code / PMUDB_MIPS_ODD_FLAG == 1 &&
		       text_starts_with(text_of(model->id), "mips/");
	bool odd = event->code & PMUDB_MIPS_ODD_FLAG;
	uint64_t right = all & (odd ? ODD_COUNTERS : ~ODD_COUNTERS);

	/* A few unflagged events run on every counter. */
	if (!(known || flagged) || !(event->counters & ~right) || (!odd && event->counters & right))
		return event->counters;

	diagnose(loader, event->counters_at ? event->counters_at : event->code_at,
		 DIAG_WRONG_COUNTERS,
		 "%.*s has code %#" PRIx64 ", which only the %s counters count, but lists %s ones",
		 TEXT_ARGS(event->name), event->code, odd ? "odd" : "even", odd ? "even" : "odd");
	return known ? right : event->counters;
}

void resolve_counters(struct loader *loader)
{
	struct model *model = &loader->model;
	uint64_t all = low_bits(model->identity.counter_count);
	uint64_t general = all & ~model->identity.fixed_counters;

	for (size_t i = 0; i < model->native_count; i++) {
		struct event_decl *event = &model->events.items[i];

		if (event->all_counters)
			event->listed_counters = general;
		event->counters = event->counters_at ? event->listed_counters & all : general;
		if (event->listed_counters & ~all)
			diagnose(loader, event->counters_at, DIAG_COUNTER_BEYOND,
				 "%.*s lists counter %u, but %s has only counters 0 to %" PRIu64,
				 TEXT_ARGS(event->name), lowest_bit(event->listed_counters & ~all),
				 model->id, model->identity.counter_count - 1);
		event->counters = mend_parity(loader, event, all);
	}
}
