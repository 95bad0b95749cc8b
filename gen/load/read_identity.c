/* The cpu file, and the same records for the CPU types of stock oprofile, which has none. */
#include <inttypes.h>
#include <stdio.h>

#include "fields.h"
#include "name.h"
#include "path.h"

/* Built from events/oprofile-types. */
extern const char oprofile_types[];

static void read_model(struct loader *loader, const struct record *record,
		       struct identity *identity)
{
	enum { COUNTERS, FIXED, DEFAULT, ORDER };
	static const struct tag tags[] = {
		{ "counters", 0 }, { "fixed", 0 }, { "default", 0 }, { "order", 0 }
	};
	struct text values[LENGTH(tags)];

	FIELDS_SORT(loader, record, tags, values);
	if (field_number(loader, values[COUNTERS], PMUDB_MAX_COUNTERS, &identity->counter_count))
		identity->counters_at = values[COUNTERS].start;
	if (field_counters(loader, values[FIXED], &identity->fixed_counters))
		identity->fixed_at = values[FIXED].start;
	identity->default_spec = values[DEFAULT];
	identity->title = text_trim(record->text);
	identity->sort_by_code = text_is(values[ORDER], "code");
	if (values[ORDER].start && !identity->sort_by_code)
		diagnose(loader, values[ORDER].start, DIAG_BAD_VALUE, "the only order is 'code'");
}

static void read_pmu(struct loader *loader, const struct record *record, struct identity *identity)
{
	enum { KIND, EVENT_BITS, ASSUMED, DEVICE };
	static const struct tag tags[] = {
		{ "kind", TAG_REQUIRED }, { "event_bits", 0 }, { "assumed", 0 }, { "device", 0 }
	};
	struct text values[LENGTH(tags)];
	const struct pmudb_kind_info *info;
	unsigned kind = 0;

	if (!FIELDS_SORT(loader, record, tags, values))
		return;
	while ((info = pmudb_kind_info(kind)) && !text_is(values[KIND], info->name))
		kind++;
	if (!info) {
		diagnose(
			loader, values[KIND].start, DIAG_BAD_VALUE,
			"there is no kind of PMU called '%.*s'; the manual's page on file formats lists them",
			TEXT_ARGS(values[KIND]));
		return;
	}
	identity->kind = kind;
	identity->has_kind = true;
	identity->event_bits = info->event_bits;
	field_number(loader, values[EVENT_BITS], identity->event_bits ? identity->event_bits : 63,
		     &identity->event_bits);
	if (!identity->event_bits && info->event_bits)
		diagnose(loader, values[EVENT_BITS].start, DIAG_BAD_VALUE,
			 "an event field has at least one bit");
	field_flag(loader, values[ASSUMED], &identity->layout_assumed);
	identity->device = values[DEVICE];
}

/* Stored as lib/detect.c reads it. */
static void read_detect(struct loader *loader, const struct record *record,
			struct identity *identity)
{
	if (!record->count)
		diagnose(loader, record->at, DIAG_MISSING_TAG, "this line has no FIELD:PATTERN");
	for (size_t i = 0; i < record->count; i++) {
		const struct record_field *field = &record->fields[i];
		char *next = VECTOR_EXTEND(&loader->arena, identity->detect,
					   field->tag.length + field->value.length + 2);

		next = mempcpy(next, field->tag.start, field->tag.length);
		*next++ = ':';
		for (size_t j = 0; j < field->value.length; j++)
			if (!text_is_blank(field->value.start[j]))
				*next++ = field->value.start[j];
		*next++ = i + 1 < record->count ? ' ' : '\n';
		identity->detect.count = (size_t)(next - identity->detect.items);
	}
}

/* A second line of these would silently undo the first. */
static void refuse_repeat(struct loader *loader, const struct record *record,
			  struct identity *identity)
{
	static const char *const single[] = { "model", "pmu", "manual", "note" };

	for (size_t i = 0; i < LENGTH(single); i++) {
		if (!text_is(record->keyword, single[i]))
			continue;
		if (identity->lines_read >> i & 1)
			diagnose(loader, record->at, DIAG_REDEFINED,
				 "a cpu file has one '%s' line; join this to the earlier one",
				 single[i]);
		identity->lines_read |= 1U << i;
	}
}

static void read_record(struct loader *loader, const struct record *record, void *state)
{
	struct identity *identity = state;

	refuse_repeat(loader, record, identity);
	if (text_is(record->keyword, "model")) {
		read_model(loader, record, identity);
	} else if (text_is(record->keyword, "pmu")) {
		read_pmu(loader, record, identity);
	} else if (text_is(record->keyword, "detect")) {
		read_detect(loader, record, identity);
	} else {
		if (text_is(record->keyword, "manual"))
			identity->manual = text_trim(record->text);
		else if (text_is(record->keyword, "note"))
			identity->note = text_trim(record->text);
		else if (text_is(record->keyword, "fragment"))
			identity->is_fragment = true;
		else
			fields_unknown_keyword(loader, record,
					       "model, pmu, detect, manual, note and fragment");
		fields_sort(loader, record, NULL, 0, NULL);
	}
}

/* The records of one of oprofile's types, which run from its "type" line to the next; or none. */
static struct text find_type(struct loader *loader, const char *id)
{
	const char *line = strstr(oprofile_types, arena_format(&loader->arena, "type id:%s ", id));
	const char *start = line && !strchr(id, ' ') ? strchr(line, '\n') : NULL;
	const char *end = start ? strstr(start, "\ntype ") : NULL;

	if (!start)
		return (struct text){ 0 };
	return end ? (struct text){ start, (size_t)(end - start) } : text_of(start);
}

bool load_type_id(uint64_t number, char id[LOAD_MAX_TYPE_ID])
{
	char ending[sizeof(" number:18446744073709551615\n")];

	snprintf(ending, sizeof(ending), " number:%" PRIu64 "\n", number);

	const char *end = strstr(oprofile_types, ending);

	if (!end)
		return false;

	const char *colon = memrchr(oprofile_types, ':', (size_t)(end - oprofile_types));

	snprintf(id, LOAD_MAX_TYPE_ID, "%.*s", (int)(end - colon - 1), colon + 1);
	return true;
}

const char *identity_full_id(struct loader *loader, const char *name)
{
	const char *found = name;
	size_t matches = 0;
	char id[LOAD_MAX_TYPE_ID];

	for (uint64_t number = 0; load_type_id(number, id); number++) {
		if (pmudb__name_matches(strchr(name, '/') ? id : path_name(id), name,
					strlen(name))) {
			found = arena_format(&loader->lasting, "%s", id);
			matches++;
		}
	}
	return matches == 1 ? found : name;
}

void read_identity(struct loader *loader)
{
	struct model *model = &loader->model;
	const struct reader reader = { SYNTAX_COMPANION, NULL, read_record, NULL,
				       &model->identity };
	struct source *source = source_read_optional(loader, model->at->directory, "cpu");
	struct text known = source ? (struct text){ 0 } : find_type(loader, model->id);

	parse_source(loader, known.start ? source_of_text(loader, "oprofile-types", known) : source,
		     &reader);
	model->identity.has_own_default = source && model->identity.default_spec.start;
	if (known.start) {
		/* That order mends our own includes; a stock file keeps its own. */
		model->identity.sort_by_code = false;
		model->keeps_blanks = loader->options->oprofile_blanks;
	}
}
