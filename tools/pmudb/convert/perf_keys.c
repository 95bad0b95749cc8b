/* The keys of an entry in perf's JSON, next year's included. */
#include <ctype.h>

#include "map.h"
#include "perf.h"
#include "suggest.h"

const char *const perf_keys[] = { [KEY_NAME] = "EventName",
				  [KEY_STANDARD] = "ArchStdEvent",
				  [KEY_BRIEF] = "BriefDescription",
				  [KEY_PUBLIC] = "PublicDescription",
				  [KEY_PERIOD] = "SampleAfterValue",
				  [KEY_ERRATA] = "Errata",
				  [KEY_DEPRECATED] = "Deprecated",
				  [KEY_UNIT] = "Unit",
				  [KEY_FORMULA] = "MetricExpr",
				  [KEY_CODE] = "EventCode",
				  [KEY_CONFIG] = "ConfigCode",
				  [KEY_COUNTER] = "Counter",
				  [KEY_COMPAT] = "Compat",
				  [KEY_UMASK] = "UMask",
				  [KEY_UMASK_EXT] = "UMaskExt",
				  [KEY_EXT_SEL] = "ExtSel",
				  [KEY_CMASK] = "CounterMask",
				  [KEY_INVERT] = "Invert",
				  [KEY_EDGE] = "EdgeDetect",
				  [KEY_ANY] = "AnyThread",
				  [KEY_EQUAL] = "Equal",
				  [KEY_MSR_INDEX] = "MSRIndex",
				  [KEY_MSR_VALUE] = "MSRValue",
				  [KEY_PEBS] = "PEBS",
				  [KEY_ALONE] = "TakenAlone",
				  /* The rest change nothing about what is counted. */
				  "CounterHTOff",
				  "Offcore",
				  "Offmodule",
				  "CollectPEBSRecord",
				  "PEBScounters",
				  "Speculative",
				  "Data_LA",
				  "PDIR_COUNTER",
				  "PDISTCounter",
				  "L1_Hit_Indication",
				  "PRECISE_STORE",
				  "Precise",
				  "ELLC",
				  "CounterType",
				  "ProgrammingRestriction",
				  "Experimental",
				  "RetirementLatencyMean",
				  "RetirementLatencyMin",
				  "RetirementLatencyMax",
				  "MetricName",
				  "MetricGroup" };

/* LENGTH(perf_keys) for an unknown one. */
static size_t find_key(const char *name)
{
	size_t key = 0;

	while (key < LENGTH(perf_keys) &&
	       (*perf_keys[key] != *name || strcmp(perf_keys[key], name) != 0))
		key++;
	return key;
}

static bool selects(size_t key)
{
	return key >= KEY_CODE && key < KEY_COUNT;
}

static bool is_among(const char *text, const char *const *words, bool whole)
{
	for (; *words; words++)
		if (whole ? strcasecmp(text, *words) == 0 : strcasestr(text, *words) != NULL)
			return true;
	return false;
}

/* Whatever selects an event is a number, a switch or a term, and does nothing at zero. */
static bool may_select(const char *key, json_object *value)
{
	static const char *const nothing[] = { "", "null", "false", "no", "none", "na", NULL };
	static const char *const switches[] = { "true", "yes", "on", NULL };
	static const char *const prose[] = { "desc", "comment", "note", NULL };
	static const char *const fields[] = { "mask", "filter", "code", "config", "sel",
					      "msr",  "thresh", "mode", NULL };
	const char *text = json_object_get_string(value);
	uint64_t number;

	if (!text || is_among(text, nothing, true) || is_among(key, prose, false) ||
	    (input_number(text_of(text), 10, &number) && !number))
		return false;
	return !json_object_is_type(value, json_type_string) || isdigit((unsigned char)*text) ||
	       strchr(text, '=') || is_among(text, switches, true) || is_among(key, fields, false);
}

static void judge_unknown(struct draft_event *event, const char *key, json_object *value)
{
	static struct map warned;
	struct suggestions near = { .typed = key };

	for (size_t i = 0; i < LENGTH(perf_keys); i++)
		suggestions_offer(&near, perf_keys[i], perf_keys[i]);

	/* A slip of one letter in a harmless key is harmless. */
	size_t meant = near.count && near.distances[0] < 2 ? find_key(near.names[0]) : KEY_CODE;

	if (selects(meant) && may_select(key, value)) {
		draft_fault(event, "its unknown key '%.80s' may change what is counted%s", key,
			    suggestions_text(&near));
		return;
	}
	if (map_add_text(KEPT, &warned, key))
		input_warn(event->place, "the unknown key '%.80s' is skipped, here and below%s",
			   key, suggestions_text(&near));
}

/* Whether @value is text without a NUL, or a whole number. */
static bool is_plain(json_object *value)
{
	if (!json_object_is_type(value, json_type_string))
		return json_object_is_type(value, json_type_int);
	return strlen(json_object_get_string(value)) == (size_t)json_object_get_string_len(value);
}

void perf_keys_take(struct perf_entry *entry, json_object *object)
{
	json_object_iter field;

	json_object_object_foreachC(object, field)
	{
		size_t key = find_key(field.key);

		entry->is_odd |= key == LENGTH(perf_keys);
		if (key >= KEY_COUNT || !field.val)
			continue;

		const char *value = json_object_get_string(field.val);

		entry->is_odd |= !is_plain(field.val);
		if (*value && !entry->values[key])
			entry->values[key] = value;
	}
}

void perf_keys_judge(struct draft_event *event, json_object *object)
{
	json_object_iter field;

	json_object_object_foreachC(object, field)
	{
		size_t key = find_key(field.key);

		if (key == LENGTH(perf_keys))
			judge_unknown(event, field.key, field.val);
		/* A flaw in a description is not worth the event. */
		else if ((key == KEY_NAME || selects(key)) && field.val && !is_plain(field.val))
			draft_fault(event, "%s must be text or a whole number", field.key);
	}
}
