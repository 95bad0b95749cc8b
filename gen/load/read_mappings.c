/* The event_mappings file: the POWER registers that go with each code. */
#include "fields.h"

enum { CODE, MMCR0, MMCR1, MMCRA, TAG_COUNT };

static const struct tag tags[] = {
	[CODE] = { "event", TAG_REQUIRED },
	[MMCR0] = { "mmcr0", TAG_REQUIRED },
	[MMCR1] = { "mmcr1", TAG_REQUIRED },
	[MMCRA] = { "mmcra", TAG_REQUIRED },
};

/* The lines of a group follow each other, and share one row. */
static uint32_t add_group(struct loader *loader, const uint64_t *numbers)
{
	struct model *model = &loader->model;
	struct group_decl group = { .row = { .mmcr0 = (uint32_t)numbers[MMCR0],
					     .mmcr1 = numbers[MMCR1],
					     .mmcra = (uint32_t)numbers[MMCRA] } };
	size_t count = model->groups.count;

	if (!count ||
	    memcmp(&model->groups.items[count - 1].row, &group.row, sizeof(group.row)) != 0)
		*VECTOR_ADD(&loader->arena, model->groups) = group;
	return (uint32_t)model->groups.count;
}

static void read_mapping(struct loader *loader, const struct record *record, void *state)
{
	struct text values[TAG_COUNT];
	uint64_t numbers[TAG_COUNT] = { 0 };

	FIELDS_SORT(loader, record, tags, values);
	for (size_t i = 0; i < TAG_COUNT; i++)
		field_hex(loader, values[i], i == MMCR0 || i == MMCRA ? UINT32_MAX : UINT64_MAX,
			  &numbers[i]);

	uint32_t *group = map_obtain(&loader->arena, state, &numbers[CODE], sizeof(*numbers),
				     sizeof(*group), NULL);

	/* The first line for a code wins. */
	if (!*group)
		*group = add_group(loader, numbers);
}

void read_mappings(struct loader *loader)
{
	struct model *model = &loader->model;
	struct identity *identity = &model->identity;
	struct map groups = { 0 }; /* By code. */
	const struct reader reader = { SYNTAX_MAPPINGS, NULL, read_mapping, NULL, &groups };

	if (loader->options->no_mappings ||
	    (identity->has_kind && !model_has(model, PMUDB_HAS_MAPPINGS)))
		return;

	struct source *source =
		source_read_optional(loader, model->at->directory, "event_mappings");

	if (!source)
		return;

	/* Where no cpu file names the kind, this file shows it. */
	while (!model_has(model, PMUDB_HAS_MAPPINGS))
		identity->kind++;
	identity->has_kind = true;
	index_reserve(&groups.index, &loader->arena, model->events.count);
	parse_source(loader, source, &reader);
	VECTOR_EACH(event, model->events) {
		const uint32_t *group = map_find(&groups, &event->code, sizeof(event->code));

		if (group)
			event->group = *group;
		else if (event->code_at)
			diagnose(loader, event->code_at, DIAG_MISSING_MAPPING,
				 "event_mappings has no registers for %.*s",
				 TEXT_ARGS(event->name));
	}
}
