/* One entry of perf's JSON: what all architectures share. */
#include <inttypes.h>
#include <string.h>

#include "perf.h"

uint64_t perf_entry_item(const struct perf_entry *entry, enum perf_key key, size_t index,
			 uint64_t highest)
{
	if (!entry->values[key])
		return 0;

	struct text list = text_of(entry->values[key]);
	struct text item;
	uint64_t chosen = 0;

	for (size_t i = 0; text_next_item(&list, &item); i++) {
		uint64_t value = 0;

		if (text_to_number(item, 10, highest, &value) != TEXT_NUMBER_OK)
			draft_fault(entry->event, "%s is '%.80s', not a number from 0 to %#" PRIx64,
				    perf_keys[key], entry->values[key], highest);
		if (i <= index)
			chosen = value;
	}
	return chosen;
}

uint64_t perf_entry_number(const struct perf_entry *entry, enum perf_key key, uint64_t highest)
{
	if (entry->values[key] && strchr(entry->values[key], ','))
		draft_fault(entry->event, "%s is '%.80s', but takes one number, without commas",
			    perf_keys[key], entry->values[key]);
	return perf_entry_item(entry, key, 0, highest);
}

/* A number that is not worth an event: 0 unless it is sound. */
static uint64_t advice(const char *text)
{
	uint64_t value = 0;

	if (text)
		text_to_number(text_trim(text_of(text)), 10, UINT32_MAX, &value);
	return value;
}

/* Intel writes some names as A:request=B:response=C, which Linux has as A.B.C. */
static const char *spellable(const char *name)
{
	const char *colon = strchr(name, ':');
	const char *equals = colon ? strchr(colon, '=') : NULL;

	if (!equals ||
	    (!text_starts_with(text_of(colon), ":request=") &&
	     !text_starts_with(text_of(colon), ":response=")) ||
	    strlen(name) > MAX_NAME_BYTES)
		return name;
	return spellable(kept_format("%.*s.%s", (int)(colon - name), name, equals + 1));
}

static void read_counters(struct draft_event *event, const char *list)
{
	if (!list || event->is_fixed)
		return;
	event->traits.counters = text_to_counters(text_of(list));
	if (!event->traits.counters)
		draft_fault(event, "Counter is '%.80s', not a list such as 0,1,2,3", list);
}

void perf_entry_add(struct draft *draft, struct perf_entry *entry, struct file_line place)
{
	struct draft_event *event = entry->event = draft_add(draft, place);
	const char *standard_code = json_text(entry->standard, perf_keys[KEY_CODE]);
	const char **values = entry->values;

	if (entry->is_odd && entry->standard)
		perf_keys_judge(event, entry->standard);
	if (entry->is_odd)
		perf_keys_judge(event, entry->object);
	/* As in perf, an entry may rename or describe a standard event but not renumber it. */
	if (standard_code && *standard_code)
		values[KEY_CODE] = standard_code;
	if (!values[KEY_NAME])
		draft_fault(event, "it has no EventName, ArchStdEvent or MetricExpr");

	const char *description = values[KEY_BRIEF] ? values[KEY_BRIEF] : values[KEY_PUBLIC];

	draft_name(event, values[KEY_NAME] ? spellable(values[KEY_NAME]) : "",
		   description ? description : "");
	event->code =
		perf_entry_item(entry, values[KEY_CONFIG] ? KEY_CONFIG : KEY_CODE, 0, UINT64_MAX);
	event->period = (uint32_t)advice(values[KEY_PERIOD]);
	perf_x86_read(entry);
	if (!values[KEY_CODE] && !values[KEY_CONFIG] && !event->is_fixed)
		draft_fault(event, "it has no EventCode");
	read_counters(event, values[KEY_COUNTER]);
	if (advice(values[KEY_DEPRECATED]))
		draft_note(event, "Its vendor has deprecated this name", "");
	if (values[KEY_ERRATA] && strcmp(values[KEY_ERRATA], "null") != 0 &&
	    strcmp(values[KEY_ERRATA], "0") != 0)
		draft_note(event, "Errata: ", values[KEY_ERRATA]);
}
