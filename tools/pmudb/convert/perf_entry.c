/* One entry of perf's JSON: its keys, and what all architectures share. */
#include <inttypes.h>
#include <string.h>

#include "perf.h"
#include "suggest.h"

static const char *const keys[] = { [KEY_NAME] = "EventName",
				    [KEY_STANDARD] = "ArchStdEvent",
				    [KEY_BRIEF] = "BriefDescription",
				    [KEY_PUBLIC] = "PublicDescription",
				    [KEY_CODE] = "EventCode",
				    [KEY_CONFIG] = "ConfigCode",
				    [KEY_COUNTER] = "Counter",
				    [KEY_PERIOD] = "SampleAfterValue",
				    [KEY_ERRATA] = "Errata",
				    [KEY_DEPRECATED] = "Deprecated",
				    [KEY_UMASK] = "UMask",
				    [KEY_EXT_SEL] = "ExtSel",
				    [KEY_CMASK] = "CounterMask",
				    [KEY_INVERT] = "Invert",
				    [KEY_EDGE] = "EdgeDetect",
				    [KEY_ANY] = "AnyThread",
				    [KEY_MSR_INDEX] = "MSRIndex",
				    [KEY_MSR_VALUE] = "MSRValue",
				    [KEY_PEBS] = "PEBS",
				    [KEY_ALONE] = "TakenAlone",
				    /* The rest change nothing about what is counted. */
				    "CounterHTOff",
				    "Offcore",
				    "CollectPEBSRecord",
				    "PEBScounters",
				    "Speculative",
				    "Data_LA",
				    "Unit",
				    "PDIR_COUNTER",
				    "PDISTCounter",
				    "L1_Hit_Indication",
				    "PRECISE_STORE",
				    "Precise",
				    "ELLC",
				    "CounterType",
				    "Experimental",
				    "RetirementLatencyMean",
				    "RetirementLatencyMin",
				    "RetirementLatencyMax",
				    "MetricName",
				    "MetricExpr",
				    "MetricGroup" };

static _Noreturn void fail_unknown_key(struct file_line place, const char *key)
{
	struct suggestions near = { .typed = key };

	for (size_t i = 0; i < LENGTH(keys); i++)
		suggestions_offer(&near, keys[i], keys[i]);
	input_fail(place, "this core event has the unknown key '%.80s'%s", key,
		   suggestions_text(&near));
}

static void take_values(struct perf_entry *entry, json_object *object)
{
	json_object_iter field;

	json_object_object_foreachC(object, field)
	{
		size_t key = 0;

		while (key < LENGTH(keys) &&
		       (*keys[key] != *field.key || strcmp(keys[key], field.key) != 0))
			key++;
		if (key == LENGTH(keys))
			fail_unknown_key(entry->place, field.key);
		if (key >= KEY_COUNT || !field.val)
			continue;

		const char *value = json_object_get_string(field.val);

		if (!json_object_is_type(field.val, json_type_int) &&
		    (!json_object_is_type(field.val, json_type_string) ||
		     strlen(value) != (size_t)json_object_get_string_len(field.val)))
			input_fail(entry->place, "%s must be text or a whole number", field.key);
		if (*value)
			entry->values[key] = value;
	}
}

uint64_t perf_entry_item(const struct perf_entry *entry, enum perf_key key, size_t index,
			 uint64_t highest)
{
	struct text list = entry->values[key] ? text_of(entry->values[key]) : (struct text){ 0 };
	struct text item;
	uint64_t chosen = 0;

	for (size_t i = 0; text_next_item(&list, &item); i++) {
		uint64_t value;

		if (text_to_number(item, 10, highest, &value) != TEXT_NUMBER_OK)
			input_fail(entry->place, "%s is '%.80s', not a number from 0 to %#" PRIx64,
				   keys[key], entry->values[key], highest);
		if (i <= index)
			chosen = value;
	}
	return chosen;
}

uint64_t perf_entry_number(const struct perf_entry *entry, enum perf_key key, uint64_t highest)
{
	if (entry->values[key] && strchr(entry->values[key], ','))
		input_fail(entry->place, "%s is '%.80s', but takes one number, without commas",
			   keys[key], entry->values[key]);
	return perf_entry_item(entry, key, 0, highest);
}

static void read_counters(struct draft_event *event, const char *list)
{
	if (!list || event->is_fixed)
		return;
	event->traits.counters = text_to_counters(text_of(list));
	if (!event->traits.counters)
		input_fail(event->place, "Counter is '%.80s', not a list such as 0,1,2,3", list);
}

void perf_entry_add(struct draft *draft, json_object *object, json_object *standard,
		    struct file_line place)
{
	struct perf_entry entry = { .place = place };
	const char **values = entry.values;

	if (standard)
		take_values(&entry, standard);

	const char *standard_code = values[KEY_CODE];

	take_values(&entry, object);
	/* As in perf, an entry may rename or describe a standard event but not renumber it. */
	if (standard_code)
		values[KEY_CODE] = standard_code;
	if (!values[KEY_NAME])
		input_fail(place, "this entry has no EventName, ArchStdEvent or MetricExpr");

	const char *description = values[KEY_BRIEF] ? values[KEY_BRIEF] : values[KEY_PUBLIC];
	struct draft_event *event =
		draft_add(draft, place, values[KEY_NAME], description ? description : "");

	event->code =
		perf_entry_item(&entry, values[KEY_CONFIG] ? KEY_CONFIG : KEY_CODE, 0, UINT64_MAX);
	event->period = (uint32_t)perf_entry_number(&entry, KEY_PERIOD, UINT32_MAX);
	perf_x86_read(event, &entry);
	if (!values[KEY_CODE] && !values[KEY_CONFIG] && !event->is_fixed)
		input_fail(place, "%s has no EventCode", event->name);
	read_counters(event, values[KEY_COUNTER]);
	if (perf_entry_number(&entry, KEY_DEPRECATED, 1))
		draft_note(event, "Its vendor has deprecated this name", "");
	if (values[KEY_ERRATA] && strcmp(values[KEY_ERRATA], "null") != 0 &&
	    strcmp(values[KEY_ERRATA], "0") != 0)
		draft_note(event, "Errata: ", values[KEY_ERRATA]);
}
