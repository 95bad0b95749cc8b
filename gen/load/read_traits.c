/* The traits file: aliases, and what oprofile's syntax cannot say of an event. */
#include "fields.h"

#define MAX_PARTS 8

struct traits_state {
	struct model *model;
	struct index alias_names;
	struct text wanted;
};

/* The first row called @name, with @code if that is given; or NULL. */
static struct event_decl *find_event(struct loader *loader, struct text name, struct text code)
{
	struct event_decl *events = loader->model.events.items;
	uint32_t row = model_find_event(&loader->model, name);
	uint64_t value = 0;

	if (!field_hex(loader, code, UINT64_MAX, &value))
		return NULL;
	while (code.start && row != NO_ROW && events[row].code != value)
		row = events[row].next;
	if (row != NO_ROW)
		return &events[row];
	diagnose(loader, name.start, DIAG_UNKNOWN_EVENT, "there is no event '%.*s'%s",
		 TEXT_ARGS(name), code.start ? " with that code" : "");
	return NULL;
}

static struct event_extras *extras_of(struct loader *loader, struct event_decl *event)
{
	if (!event->extras)
		event->extras = arena_zeroed(&loader->arena, sizeof(*event->extras));
	return event->extras;
}

static void read_codes(struct loader *loader, struct text list, struct code_list *codes)
{
	struct text item;

	while (text_next_item(&list, &item)) {
		if (codes->count == MAX_CODES) {
			diagnose(loader, item.start, DIAG_LIMIT, "more than %d codes", MAX_CODES);
			return;
		}

		uint64_t code = 0;

		field_hex(loader, item, UINT32_MAX, &code);
		codes->items[codes->count++] = (uint32_t)code;
	}
}

static uint16_t read_flag(struct loader *loader, struct text text, uint16_t flag)
{
	bool set = false;

	field_flag(loader, text, &set);
	return set ? flag : 0;
}

static uint16_t read_scope(struct loader *loader, struct text scope)
{
	if (text_is(scope, "core"))
		return PMUDB_EVENT_CORE_WIDE;
	if (text_is(scope, "vpe"))
		return PMUDB_EVENT_VPE_WIDE;
	if (scope.start && !text_is(scope, "thread"))
		diagnose(loader, scope.start, DIAG_BAD_VALUE, "a scope is thread, vpe or core");
	return 0;
}

static void read_event(struct loader *loader, const struct record *record)
{
	enum {
		NAME,
		CODE,
		SIMULATOR,
		MARKED,
		ALONE,
		SCOPE,
		ALTERNATIVES,
		OTHER,
		MSR,
		CONFIG1,
		PERF,
		SCALE,
		PAIRED
	};
	static const struct tag tags[] = {
		{ "name", TAG_REQUIRED }, { "code", 0 },	{ "simulator", 0 },
		{ "marked", 0 },	  { "alone", 0 },	{ "scope", 0 },
		{ "alternatives", 0 },	  { "other_codes", 0 }, { "msr", 0 },
		{ "config1", 0 },	  { "perf", 0 },	{ "scale", 0 },
		{ "paired", 0 },
	};
	struct text values[LENGTH(tags)];

	if (!FIELDS_SORT(loader, record, tags, values))
		return;

	struct event_decl *event = find_event(loader, values[NAME], values[CODE]);

	if (!event)
		return;
	event->flags |= read_flag(loader, values[SIMULATOR], PMUDB_EVENT_SIMULATOR) |
			read_flag(loader, values[MARKED], PMUDB_EVENT_MARKED) |
			read_flag(loader, values[ALONE], PMUDB_EVENT_ALONE) |
			read_flag(loader, values[PAIRED], PMUDB_EVENT_PAIRED) |
			read_scope(loader, values[SCOPE]);

	struct event_extras *extras = extras_of(loader, event);

	if (values[PAIRED].start && event->flags & PMUDB_EVENT_PAIRED &&
	    loader->model.identity.kind != PMUDB_KIND_X86)
		diagnose(loader, values[PAIRED].start, DIAG_BAD_VALUE,
			 "only x86 events can be paired");
	read_codes(loader, values[ALTERNATIVES], &extras->alternatives);
	read_codes(loader, values[OTHER], &extras->other_codes);
	read_codes(loader, values[MSR], &extras->msrs);
	field_hex(loader, values[CONFIG1], UINT64_MAX, &extras->config1);
	field_number(loader, values[SCALE], UINT16_MAX, &extras->scale);
	if (values[PERF].start)
		extras->perf_name = values[PERF];
	if (record->text.start)
		extras->note = text_trim(record->text);
}

static void read_part(struct loader *loader, const struct record *record)
{
	enum { SIGNAL, SOURCE, SOURCE_MASK, FUNCTION, UNIT, MODE, NAME };
	static const struct tag tags[] = {
		{ "signal", TAG_REQUIRED }, { "source", 0 }, { "source_mask", 0 },
		{ "function", 0 },	    { "unit", 0 },   { "mode", 0 },
		{ "name", TAG_REQUIRED },
	};
	static const uint32_t highest[NAME] = { 0xff, UINT32_MAX, UINT32_MAX, 0xffff, 0xf, 0xf };
	struct text values[LENGTH(tags)];
	uint64_t numbers[NAME] = { 0 };

	if (!FIELDS_SORT(loader, record, tags, values))
		return;
	for (size_t i = 0; i < NAME; i++)
		field_number(loader, values[i], highest[i], &numbers[i]);

	struct event_decl *event = find_event(loader, values[NAME], (struct text){ 0 });

	if (!event)
		return;

	struct event_extras *extras = extras_of(loader, event);
	/* Tesla has a unit where later generations have a function. */
	const uint64_t words[PMUDB_PART_WORDS] = { numbers[SIGNAL], numbers[SOURCE],
						   numbers[SOURCE_MASK],
						   (numbers[FUNCTION] | numbers[UNIT]) << 4 |
							   numbers[MODE] };

	if (loader->model.identity.kind < PMUDB_KIND_TESLA)
		diagnose(loader, record->at, DIAG_BAD_VALUE, "only NVIDIA events have parts");
	else if (extras->parts.count == MAX_PARTS * PMUDB_PART_WORDS)
		diagnose(loader, record->at, DIAG_LIMIT, "more than %d parts", MAX_PARTS);
	else
		memcpy(VECTOR_EXTEND(&loader->arena, extras->parts, PMUDB_PART_WORDS), words,
		       sizeof(words));
}

static bool is_alias(const void *key, uint32_t row)
{
	const struct traits_state *state = key;

	return text_equals(state->model->aliases.items[row].name, state->wanted);
}

static void read_alias(struct loader *loader, const struct record *record,
		       struct traits_state *state)
{
	enum { NAME, OF, CODE };
	static const struct tag tags[] = { { "name", TAG_REQUIRED },
					   { "of", TAG_REQUIRED },
					   { "code", 0 } };
	struct model *model = state->model;
	struct text values[LENGTH(tags)];

	if (!FIELDS_SORT(loader, record, tags, values) || !field_name(loader, values[NAME]))
		return;

	struct event_decl *event = find_event(loader, values[OF], values[CODE]);

	if (!event)
		return;

	struct alias_decl alias = { values[NAME], (uint32_t)(event - model->events.items) };

	state->wanted = alias.name;

	uint32_t *row = index_put(&state->alias_names, &loader->arena,
				  index_hash(alias.name.start, alias.name.length), is_alias, state);

	if (*row != NO_ROW || model_find_event(model, alias.name) != NO_ROW)
		diagnose(loader, alias.name.start, DIAG_REDEFINED,
			 "the name '%.*s' is already taken", TEXT_ARGS(alias.name));
	*row = (uint32_t)model->aliases.count;
	*VECTOR_ADD(&loader->arena, model->aliases) = alias;
	event->has_alias = true;
}

static void read_record(struct loader *loader, const struct record *record, void *state)
{
	if (text_is(record->keyword, "event"))
		read_event(loader, record);
	else if (text_is(record->keyword, "alias"))
		read_alias(loader, record, state);
	else if (text_is(record->keyword, "part"))
		read_part(loader, record);
	else
		fields_unknown_keyword(loader, record, "event, alias and part");
}

void read_traits(struct loader *loader)
{
	struct model *model = &loader->model;
	struct traits_state state = { .model = model };
	const struct reader reader = { SYNTAX_COMPANION, NULL, read_record, NULL, &state };

	parse_companions(loader, "traits", &reader);
}
