#include "fields.h"

#include <inttypes.h>

#include "text_value.h"

/* Fields mostly come in the order of @tags, so the search starts at @guess. */
static size_t find_tag(struct text word, const struct tag *tags, size_t count, size_t guess)
{
	for (size_t tried = 0, i = guess; tried < count; tried++, i++) {
		if (i >= count)
			i = 0;
		if (tags[i].flags & TAG_BY_PREFIX ? text_starts_with(word, tags[i].name)
						  : text_is(word, tags[i].name))
			return i;
	}
	return count;
}

static void report_unknown_tag(struct loader *loader, struct text word, const struct tag *tags,
			       size_t count)
{
	const char *known = count ? "" : " none";

	for (size_t i = 0; i < count; i++)
		if (*tags[i].name)
			known = arena_format(&loader->arena, "%s %s:", known, tags[i].name);
	diagnose(loader, word.start, DIAG_UNKNOWN_TAG, "unknown tag '%.*s:'; this line takes%s",
		 TEXT_ARGS(word), known);
}

bool fields_sort(struct loader *loader, const struct record *record, const struct tag *tags,
		 size_t count, struct text *values)
{
	bool valid = true;
	size_t found = count;

	for (size_t i = 0; i < count; i++)
		values[i] = (struct text){ 0 };
	for (const struct record_field *field = record->fields;
	     field < record->fields + record->count; field++) {
		found = find_tag(field->tag, tags, count, found + 1);
		if (found == count) {
			report_unknown_tag(loader, field->tag, tags, count);
			valid = false;
		} else if (values[found].start && !(tags[found].flags & TAG_REPEATS)) {
			diagnose(loader, field->tag.start, DIAG_REPEATED_TAG,
				 "'%s:' is given twice on this line", tags[found].name);
			valid = false;
		} else {
			values[found] = field->value;
		}
	}
	for (size_t i = 0; i < count; i++) {
		if (tags[i].flags & TAG_REQUIRED && !values[i].start) {
			diagnose(loader, record->at, DIAG_MISSING_TAG, "this line has no '%s:'",
				 tags[i].name);
			valid = false;
		}
	}
	return valid;
}

static bool parse_number(struct loader *loader, struct text text, unsigned base, uint64_t highest,
			 uint64_t *value)
{
	enum text_number status = text_to_number(text, base, highest, value);

	if (status == TEXT_NUMBER_OK)
		return true;

	bool is_hex = base == 16 || text_starts_with(text, "0x");

	if (status == TEXT_NUMBER_MALFORMED)
		diagnose(loader, text.start, DIAG_BAD_NUMBER,
			 "'%.*s' is not a %s number; write digits only", TEXT_ARGS(text),
			 is_hex ? "hexadecimal" : "decimal");
	else
		diagnose(loader, text.start, DIAG_BAD_NUMBER,
			 is_hex ? "'%.*s' is above the highest value here, %#" PRIx64
				: "'%.*s' is above the highest value here, %" PRIu64,
			 TEXT_ARGS(text), highest);
	return false;
}

bool field_hex(struct loader *loader, struct text text, uint64_t highest, uint64_t *value)
{
	return !text.start || parse_number(loader, text, 16, highest, value);
}

bool field_number(struct loader *loader, struct text text, uint64_t highest, uint64_t *value)
{
	return !text.start || parse_number(loader, text, 10, highest, value);
}

bool field_counters(struct loader *loader, struct text text, uint64_t *value)
{
	if (text.start)
		*value = 0;
	for (struct text item; text_next_item(&text, &item);) {
		uint64_t added = text_to_counter_range(item);
		bool after_last_comma = !item.length && !text.start && *value;

		if (!added && !after_last_comma) {
			bool is_range = item.length && memchr(item.start + 1, '-', item.length - 1);

			diagnose(loader, item.start, is_range ? DIAG_BAD_VALUE : DIAG_BAD_NUMBER,
				 "'%.*s' is not a counter from 0 to %d, or a rising range of them",
				 TEXT_ARGS(item), PMUDB_MAX_COUNTERS - 1);
			return false;
		}
		if (*value & added)
			diagnose(loader, item.start, DIAG_COUNTER_REPEATED,
				 "counter %.*s is listed twice; another may have been meant",
				 TEXT_ARGS(item));
		*value |= added;
	}
	return true;
}

bool field_flag(struct loader *loader, struct text text, bool *value)
{
	if (!text.start)
		return true;

	*value = text_is(text, "yes");
	if (*value || text_is(text, "no"))
		return true;
	diagnose(loader, text.start, DIAG_BAD_VALUE, "write yes or no, not '%.*s'",
		 TEXT_ARGS(text));
	return false;
}

bool field_name(struct loader *loader, struct text text)
{
	const char *wrong = text_unspellable(text);

	if (wrong)
		diagnose(loader, wrong, DIAG_BAD_VALUE,
			 "a name cannot hold ':', ',', a brace or a control character, "
			 "which a spec could not spell");
	return !wrong;
}

/* Text that is pasted from a web page has no-break spaces. Sources are ours to write to. */
struct text field_prose(struct text text)
{
	text.length = text_plain_spaces((char *)text.start, text.length);
	return text_trim(text);
}

struct text field_description(const struct loader *loader, struct text text)
{
	text.length = text_plain_spaces((char *)text.start, text.length);

	struct text trimmed = text_trim(text);

	if (loader->model.keeps_blanks && trimmed.length)
		return text_after(text, (size_t)(trimmed.start - text.start));
	return trimmed;
}

void fields_unknown_keyword(struct loader *loader, const struct record *record, const char *known)
{
	diagnose(loader, record->at, DIAG_SYNTAX, "unknown keyword '%.*s'; this file takes %s",
		 TEXT_ARGS(record->keyword), known);
}
