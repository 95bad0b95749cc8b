/* The groups file: IBM's event groups, from which oprofile's names for POWER6 are derived. */
#include <inttypes.h>

#include "fields.h"

#define MAX_GROUP	 4095
#define CODES_PER_GROUP	 16
#define HIGHEST_RAW_CODE 0x4fffff

struct member_decl {
	struct text name;
	uint64_t code;
	uint64_t group;
	uint64_t counter;
};

struct groups_state {
	VECTOR(struct member_decl) members;
	uint16_t rows[MAX_GROUP + 1]; /* By number: the group's index plus one. */
};

static bool read_members(struct loader *loader, struct text events, struct text codes,
			 struct pmudb_group *row)
{
	const char *at = events.start;
	struct text name;
	struct text code;
	bool valid = true;

	for (size_t i = 0; i < PMUDB_GROUP_SIZE; i++) {
		uint64_t value = 0;

		if (!text_next_item(&events, &name) || !text_next_item(&codes, &code) ||
		    (i + 1 == PMUDB_GROUP_SIZE && (events.start || codes.start))) {
			diagnose(loader, at, DIAG_BAD_VALUE, "a group has %d events and %d codes",
				 PMUDB_GROUP_SIZE, PMUDB_GROUP_SIZE);
			return false;
		}
		valid &= field_hex(loader, code, HIGHEST_RAW_CODE, &value);
		row->codes[i] = (uint32_t)value;
		row->events[i] = model_find_event(&loader->model, name);
		if (row->events[i] == NO_ROW) {
			diagnose(loader, name.start, DIAG_UNKNOWN_EVENT, "there is no event '%.*s'",
				 TEXT_ARGS(name));
			valid = false;
		}
	}
	return valid;
}

static void read_group(struct loader *loader, const struct record *record,
		       struct groups_state *state)
{
	enum { NUMBER, MMCR0, MMCR1, MMCRA, NAME, EVENTS, CODES };
	static const struct tag tags[] = {
		{ "number", TAG_REQUIRED }, { "mmcr0", TAG_REQUIRED }, { "mmcr1", TAG_REQUIRED },
		{ "mmcra", TAG_REQUIRED },  { "name", TAG_REQUIRED },  { "events", TAG_REQUIRED },
		{ "codes", TAG_REQUIRED },
	};
	static const uint64_t highest[NAME] = { MAX_GROUP, UINT32_MAX, UINT64_MAX, UINT32_MAX };
	struct text values[LENGTH(tags)];
	uint64_t numbers[NAME] = { 0 };
	bool valid = FIELDS_SORT(loader, record, tags, values);

	for (size_t i = 0; i < NAME; i++)
		valid &= field_number(loader, values[i], highest[i], &numbers[i]);

	struct group_decl group = { values[NAME],
				    { .number = (uint32_t)numbers[NUMBER],
				      .mmcr0 = (uint32_t)numbers[MMCR0],
				      .mmcr1 = numbers[MMCR1],
				      .mmcra = (uint32_t)numbers[MMCRA] } };

	if (!valid || !read_members(loader, values[EVENTS], values[CODES], &group.row))
		return;
	if (!group.row.number || state->rows[group.row.number]) {
		diagnose(loader, values[NUMBER].start, DIAG_REDEFINED,
			 "each group needs a number of its own, from 1");
		return;
	}
	*VECTOR_ADD(&loader->arena, loader->model.groups) = group;
	state->rows[group.row.number] = (uint16_t)loader->model.groups.count;
}

static void read_member(struct loader *loader, const struct record *record,
			struct groups_state *state)
{
	enum { NAME, CODE, GROUP, COUNTER };
	static const struct tag tags[] = { { "name", TAG_REQUIRED },
					   { "code", TAG_REQUIRED },
					   { "group", TAG_REQUIRED },
					   { "counter", TAG_REQUIRED } };
	struct text values[LENGTH(tags)];
	struct member_decl member = { 0 };

	if (FIELDS_SORT(loader, record, tags, values) && field_name(loader, values[NAME]) &&
	    field_hex(loader, values[CODE], CODES_PER_GROUP - 1, &member.code) &&
	    field_number(loader, values[GROUP], MAX_GROUP, &member.group) &&
	    field_number(loader, values[COUNTER], PMUDB_GROUP_SIZE - 1, &member.counter)) {
		member.name = values[NAME];
		*VECTOR_ADD(&loader->arena, state->members) = member;
	}
}

static void read_record(struct loader *loader, const struct record *record, void *state)
{
	if (!model_has(&loader->model, PMUDB_HAS_GROUPS))
		diagnose(loader, record->at, DIAG_BAD_VALUE,
			 "only a PMU of kind power6 has groups");
	else if (text_is(record->keyword, "group"))
		read_group(loader, record, state);
	else if (text_is(record->keyword, "member"))
		read_member(loader, record, state);
	else
		fields_unknown_keyword(loader, record, "group and member");
}

static const struct event_decl *native_of(const struct model *model, uint32_t group,
					  uint64_t counter)
{
	return &model->events.items[model->groups.items[group - 1].row.events[counter]];
}

static void add_member(struct loader *loader, const struct member_decl *member, uint32_t group)
{
	struct model *model = &loader->model;
	const struct event_decl *native = native_of(model, group, member->counter);
	struct event_decl event = {
		.name = member->name,
		.description = native->description,
		.code = member->code,
		.listed_counters = 1U << member->counter,
		.counters = 1U << member->counter,
		.minimum = native->minimum,
		.mask = NO_ROW,
		.group = group,
		.flags = native->flags & PMUDB_EVENT_MARKED,
	};

	*VECTOR_ADD(&loader->arena, model->events) = event;
}

static void derive_members(struct loader *loader, const struct groups_state *state)
{
	struct model *model = &loader->model;

	VECTOR_EACH(member, state->members) {
		if (state->rows[member->group])
			add_member(loader, member, state->rows[member->group]);
		else
			diagnose(loader, member->name.start, DIAG_BAD_VALUE,
				 "there is no group %" PRIu64, member->group);
	}
	for (uint32_t group = 1; group <= model->groups.count; group++) {
		uint32_t number = model->groups.items[group - 1].row.number;

		for (uint64_t counter = 0; counter < PMUDB_GROUP_SIZE; counter++) {
			struct text native = native_of(model, group, counter)->name;
			const char *name = arena_format(&loader->arena, "%.*s_GRP%" PRIu32,
							(int)native.length, native.start, number);
			struct member_decl member = { text_of(name),
						      number * CODES_PER_GROUP + counter, number,
						      counter };

			add_member(loader, &member, group);
		}
	}
}

void read_groups(struct loader *loader)
{
	struct source *source = source_read_optional(loader, loader->model.at->directory, "groups");

	if (!source)
		return;

	struct groups_state state = { 0 };
	const struct reader reader = { SYNTAX_COMPANION, NULL, read_record, NULL, &state };

	parse_source(loader, source, &reader);
	derive_members(loader, &state);
	resolve_names(loader);
}
