/* The unit_masks file. */
#include "fields.h"
#include "mask_flags.h"
#include "text_value.h"

enum { NAME, TYPE, DEFAULT, TAG_COUNT };

static const struct tag tags[] = {
	[NAME] = { "name", TAG_REQUIRED | TAG_BY_PREFIX },
	[TYPE] = { "type", TAG_REQUIRED | TAG_BY_PREFIX },
	[DEFAULT] = { "default", TAG_BY_PREFIX },
};

const char *load_mask_type_name(enum pmudb_mask_type type)
{
	static const char names[][10] = { [PMUDB_MASK_MANDATORY] = "mandatory",
					  [PMUDB_MASK_EXCLUSIVE] = "exclusive",
					  [PMUDB_MASK_BITMASK] = "bitmask" };

	return names[type];
}

static enum pmudb_mask_type read_type(struct loader *loader, struct text word)
{
	for (enum pmudb_mask_type type = 0; type <= PMUDB_MASK_BITMASK; type++)
		if (text_starts_with(word, load_mask_type_name(type)))
			return type;
	if (word.start)
		diagnose(loader, word.start, DIAG_BAD_VALUE,
			 "a type is mandatory, exclusive or bitmask, not '%.*s'", TEXT_ARGS(word));
	return PMUDB_MASK_BITMASK;
}

static void read_table(struct loader *loader, const struct record *record, void *state)
{
	struct model *model = state;
	struct text values[TAG_COUNT];

	FIELDS_SORT(loader, record, tags, values);

	struct mask_decl mask = {
		.name = values[NAME].start ? values[NAME] : (struct text){ record->at, 0 },
		.default_text = values[DEFAULT],
		.first_entry = (uint32_t)model->entries.count,
		.type = read_type(loader, values[TYPE]),
		.packed = NO_ROW,
	};
	bool is_new;
	uint32_t *row = map_obtain(&loader->arena, &model->mask_names, mask.name.start,
				   mask.name.length, sizeof(*row), &is_new);

	if (is_new)
		*row = (uint32_t)model->masks.count;
	else if (mask.name.length)
		diagnose(loader, mask.name.start, DIAG_REDEFINED,
			 "unit mask '%.*s' is already defined at %s", TEXT_ARGS(mask.name),
			 diagnose_place(loader, model->masks.items[*row].name.start));
	*VECTOR_ADD(&loader->arena, model->masks) = mask;
}

static void read_flag(struct loader *loader, struct text flag, struct entry_decl *entry)
{
	uint64_t cmask = 0;

	for (size_t i = 0; i < LENGTH(mask_flags); i++) {
		if (text_is(flag, mask_flags[i].name)) {
			entry->extra |= mask_flags[i].bit;
			return;
		}
	}
	if (text_starts_with(flag, "cmask=")) {
		entry->cmask = text_after(flag, strlen("cmask="));
		field_hex(loader, entry->cmask, 0xff, &cmask);
		entry->extra |= (uint32_t)cmask << X86_CMASK_SHIFT;
	} else if (flag.length) {
		diagnose(loader, flag.start, DIAG_BAD_VALUE,
			 "a flag is edge, pebs, any, inv or cmask=HEX, not '%.*s'",
			 TEXT_ARGS(flag));
	}
}

/* To a spec, a name that is a number is that number. */
static void check_entry_name(struct loader *loader, const struct entry_decl *entry)
{
	struct text name = entry->name;
	uint64_t number;

	if (name.length && field_name(loader, name) &&
	    text_to_number(name, *name.start == '0' ? 8 : 10, UINT32_MAX, &number) ==
		    TEXT_NUMBER_OK &&
	    number != entry->value)
		diagnose(loader, name.start, DIAG_BAD_VALUE,
			 "in a spec, '%.*s' would be a mask's value, not this entry's name",
			 TEXT_ARGS(name));
}

static void read_entry(struct loader *loader, const struct mask_line *line, void *state)
{
	struct model *model = state;
	struct entry_decl entry = {
		.at = line->value.start,
		.name = line->name,
		.description =
			line->text.start ? field_description(loader, line->text) : line->name,
	};
	struct text flags = line->flags;
	struct text flag;
	uint64_t value = 0;

	field_hex(loader, line->value, UINT32_MAX, &value);
	entry.value = (uint32_t)value;
	check_entry_name(loader, &entry);
	while (text_next_item(&flags, &flag))
		read_flag(loader, flag, &entry);

	if (!model->masks.count) {
		diagnose(loader, entry.at, DIAG_BAD_MASK, "this entry comes before any table");
		return;
	}
	model->masks.items[model->masks.count - 1].entry_count++;
	*VECTOR_ADD(&loader->arena, model->entries) = entry;
}

/* A default is a number with 0x, or an entry's name, or a digit, which is the same in any base. */
static void settle_default(struct loader *loader, struct mask_decl *mask)
{
	const struct entry_decl *entries = loader->model.entries.items + mask->first_entry;
	struct text text = mask->default_text;
	uint64_t value = 0;

	if (!text.start)
		return;
	for (size_t i = 0; i < mask->entry_count; i++) {
		if (text_equals(entries[i].name, text)) {
			mask->default_name = text;
			mask->default_value = entries[i].value;
			return;
		}
	}
	if (text_starts_with(text, "0x") || text.length == 1)
		field_number(loader, text, UINT32_MAX, &value);
	else
		diagnose(loader, text.start, DIAG_BAD_MASK,
			 "the default '%.*s' names no entry; a number needs 0x", TEXT_ARGS(text));
	mask->default_value = (uint32_t)value;
}

void read_masks(struct loader *loader)
{
	struct model *model = &loader->model;
	const struct reader reader = { SYNTAX_MASKS, "unit_masks", read_table, read_entry, model };

	parse_source(loader, source_read_optional(loader, model->at->directory, "unit_masks"),
		     &reader);
	VECTOR_EACH(mask, model->masks) {
		if (mask->entry_count)
			settle_default(loader, mask);
		else if (!text_equals(mask->name, text_of("zero")))
			diagnose(loader, mask->name.start, DIAG_BAD_MASK,
				 "unit mask '%.*s' has no entries", TEXT_ARGS(mask->name));
	}
}
