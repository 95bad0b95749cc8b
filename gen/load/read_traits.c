/* The traits file: aliases, and what oprofile's syntax cannot say of an event. */
#include "fields.h"
#include "sized_number.h"

#define MAX_CODES 7
#define MAX_PARTS 8

enum { EVENT_NAME, EVENT_CODE, FIRST_TRAIT };

struct traits_state {
	struct map alias_names;
	struct tag tags[RECORD_MAX_FIELDS]; /* Of an "event" line. */
	size_t tag_count;
	const struct trait *parts;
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

static void add_value(struct loader *loader, struct event_decl *event, struct trait_value value)
{
	struct event_extras *extras = extras_of(loader, event);

	*VECTOR_ADD(&loader->arena, extras->values) = value;
}

static uint16_t read_choice(struct loader *loader, const struct trait *trait, struct text word)
{
	for (size_t i = 0; i < TRAIT_CHOICES && trait->choices[i].word; i++)
		if (text_is(word, trait->choices[i].word))
			return trait->choices[i].flag;
	diagnose(loader, word.start, DIAG_BAD_VALUE, "write %s%s%s or %s, not '%.*s'",
		 trait->choices[2].word ? trait->choices[2].word : "",
		 trait->choices[2].word ? ", " : "", trait->choices[0].word, trait->choices[1].word,
		 TEXT_ARGS(word));
	return 0;
}

/* Returns the number of codes, of which the event had @count before. */
static uint64_t read_codes(struct loader *loader, struct event_decl *event,
			   const struct trait *trait, struct text list, uint64_t count)
{
	for (struct text item; text_next_item(&list, &item); count++) {
		struct trait_value code = { .trait = trait };

		if (count == MAX_CODES) {
			diagnose(loader, item.start, DIAG_LIMIT, "more than %d codes", MAX_CODES);
			break;
		}
		field_hex(loader, item, UINT32_MAX, &code.word);
		add_value(loader, event, code);
	}
	return count;
}

static void read_trait(struct loader *loader, struct event_decl *event, const struct trait *trait,
		       struct text text)
{
	struct pmudb_traits *row = &extras_of(loader, event)->row;
	uint64_t value = sized_number((char *)row + trait->offset, trait->size);
	uint64_t highest = UINT64_MAX >> (64 - 8 * trait->size);

	if (trait->type == TRAIT_CHOICE)
		event->flags |= value = read_choice(loader, trait, text);
	else if (trait->type == TRAIT_TEXT)
		add_value(loader, event, (struct trait_value){ trait, text, 0 });
	else if (trait->type == TRAIT_CODES)
		value = read_codes(loader, event, trait, text, value);
	else
		(trait->type == TRAIT_HEX ? field_hex : field_number)(loader, text, highest,
								      &value);
	trait_set(row, trait, value);
	if (value && trait->ability && !model_has(&loader->model, trait->ability))
		diagnose(loader, text.start, DIAG_BAD_VALUE, "a PMU of kind %s has no '%s:'",
			 model_kind(&loader->model)->name, trait->tag);
}

static void read_event(struct loader *loader, const struct record *record,
		       const struct traits_state *state)
{
	struct text values[RECORD_MAX_FIELDS];

	if (!fields_sort(loader, record, state->tags, state->tag_count, values))
		return;

	struct event_decl *event = find_event(loader, values[EVENT_NAME], values[EVENT_CODE]);

	for (size_t i = FIRST_TRAIT; event && i < state->tag_count; i++)
		if (values[i].start)
			read_trait(loader, event, &trait_table[i - FIRST_TRAIT], values[i]);
	if (event && record->text.start)
		extras_of(loader, event)->note = text_trim(record->text);
}

static void read_part(struct loader *loader, const struct record *record, const struct trait *trait)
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

	if (!model_has(&loader->model, PMUDB_HAS_PARTS))
		diagnose(loader, record->at, DIAG_BAD_VALUE, "only NVIDIA events have parts");
	else if (extras->row.part_count++ == MAX_PARTS)
		diagnose(loader, record->at, DIAG_LIMIT, "more than %d parts", MAX_PARTS);
	else
		for (size_t i = 0; i < PMUDB_PART_WORDS; i++)
			add_value(loader, event, (struct trait_value){ trait, .word = words[i] });
}

static void read_alias(struct loader *loader, const struct record *record,
		       struct traits_state *state)
{
	enum { NAME, OF, CODE };
	static const struct tag tags[] = { { "name", TAG_REQUIRED },
					   { "of", TAG_REQUIRED },
					   { "code", 0 } };
	struct model *model = &loader->model;
	struct text values[LENGTH(tags)];

	if (!FIELDS_SORT(loader, record, tags, values) || !field_name(loader, values[NAME]))
		return;

	struct event_decl *event = find_event(loader, values[OF], values[CODE]);

	if (!event)
		return;

	struct alias_decl alias = { values[NAME], (uint32_t)(event - model->events.items) };
	bool is_new;

	map_obtain(&loader->arena, &state->alias_names, alias.name.start, alias.name.length, 0,
		   &is_new);
	if (!is_new || model_find_event(model, alias.name) != NO_ROW)
		diagnose(loader, alias.name.start, DIAG_REDEFINED,
			 "the name '%.*s' is already taken", TEXT_ARGS(alias.name));
	*VECTOR_ADD(&loader->arena, model->aliases) = alias;
	event->has_alias = true;
}

static void read_record(struct loader *loader, const struct record *record, void *state)
{
	if (text_is(record->keyword, "event"))
		read_event(loader, record, state);
	else if (text_is(record->keyword, "alias"))
		read_alias(loader, record, state);
	else if (text_is(record->keyword, "part"))
		read_part(loader, record, ((const struct traits_state *)state)->parts);
	else
		fields_unknown_keyword(loader, record, "event, alias and part");
}

void read_traits(struct loader *loader)
{
	struct traits_state state = { .tags = { { "name", TAG_REQUIRED }, { "code", 0 } },
				      .tag_count = FIRST_TRAIT };
	const struct reader reader = { SYNTAX_COMPANION, NULL, read_record, NULL, &state };

	for (const struct trait *trait = trait_table; trait->tag; trait++) {
		state.tags[state.tag_count++].name = trait->tag;
		state.parts = trait->type == TRAIT_PARTS ? trait : state.parts;
	}
	parse_companions(loader, "traits", &reader);
}
