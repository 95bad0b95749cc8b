#include "arm_json.h"

#include <inttypes.h>

#include "cpuid.h"
#include "json_out.h"

struct arm_file {
	json_object *document;
	struct file_line place;
	json_entry_reader *reader;
	void *context;
};

/* The member @key of @object if it has @type, or NULL. */
static json_object *member(json_object *object, const char *key, json_type type)
{
	json_object *value = json_object_object_get(object, key);

	return json_object_is_type(value, type) ? value : NULL;
}

static void pass_event(const struct arm_file *file, const char *name, json_object *event)
{
	const char *title = json_text(event, "title");
	json_object *entry = json_object_new_object();

	json_out_set_text(entry, "EventName", name);
	json_out_set_text(entry, "EventCode", json_text(event, "code"));
	json_out_set_text(entry, "BriefDescription",
			  title ? title : json_text(event, "description"));
	file->reader(entry, file->place, file->context);
	json_object_put(entry);
}

static const char *groups_of(const struct arm_file *file, const char *metric)
{
	json_object *groups = member(json_object_object_get(file->document, "groups"), "metrics",
				     json_type_object);
	const char *list = "";
	json_object_iter group;

	if (!groups)
		return list;
	json_object_object_foreachC(groups, group)
	{
		json_object *names = member(group.val, "metrics", json_type_array);

		for (size_t i = 0; names && i < json_object_array_length(names); i++) {
			const char *name =
				json_object_get_string(json_object_array_get_idx(names, i));

			if (name && strcmp(name, metric) == 0)
				list = kept_format("%s;%s", list, group.key);
		}
	}
	return list;
}

static void pass_metric(const struct arm_file *file, const char *name, json_object *metric)
{
	const char *unit = json_text(metric, "units");
	json_object *entry = json_object_new_object();

	json_out_set_text(entry, "MetricName", name);
	json_out_set_text(entry, "MetricExpr", json_text(metric, "formula"));
	json_out_set_text(entry, "MetricGroup", groups_of(file, name));
	json_out_set_text(entry, "ScaleUnit", kept_format("1 %s", unit ? unit : ""));
	json_out_set_text(entry, "BriefDescription", json_text(metric, "description"));
	file->reader(entry, file->place, file->context);
	json_object_put(entry);
}

static void pass_members(const struct arm_file *file, const char *key,
			 void (*pass)(const struct arm_file *, const char *, json_object *))
{
	json_object *members = member(file->document, key, json_type_object);
	json_object_iter field;

	if (!members)
		return;
	json_object_object_foreachC(members, field)
	{
		pass(file, field.key, field.val);
	}
}

static uint64_t number_of(json_object *object, const char *key)
{
	const char *text = json_text(object, key);
	uint64_t value;

	return text && input_number(text_of(text), 10, &value) ? value : 0;
}

struct arm_core arm_json_read(json_object *document, const char *path, json_entry_reader *reader,
			      void *context)
{
	const struct arm_file file = { document, { path, 0 }, reader, context };
	json_object *product = json_object_object_get(document, "product_configuration");
	json_object *list = member(document, "events", json_type_array);
	const char *version = json_text(product ? product : document, "pmu_architecture");
	uint64_t id =
		product ? number_of(product, "implementer") << 12 | number_of(product, "part_num")
			: number_of(document, "cpuid");
	uint64_t counters = number_of(document, "counters");

	/* Specifications of interconnects have the same form, and no such version. */
	if (product ? !version : !list || !json_text(document, "implementer"))
		return (struct arm_core){ 0 };
	for (size_t i = 0; list && i < json_object_array_length(list); i++) {
		json_object *event = json_object_array_get_idx(list, i);
		const char *name = json_text(event, "name");

		/* One with no code is a signal for tracing. Some manuals give no names. */
		if (json_text(event, "code"))
			pass_event(&file,
				   name ? name
					: kept_format("EVENT_0x%" PRIx64, number_of(event, "code")),
				   event);
	}
	pass_members(&file, "events", pass_event);
	pass_members(&file, "metrics", pass_metric);
	return (struct arm_core){ version && strstr(version, "v3") ? "arm64" : "raw",
				  id ? cpuid_arm_rule(id >> 12, id) : NULL,
				  counters < PMUDB_MAX_COUNTERS ? (unsigned)counters : 0 };
}

enum { FIELD_VALUES = 16, REVISIONS = FIELD_VALUES * FIELD_VALUES, NO_REVISION = REVISIONS };

/* The revision at the end of "CORE-rXpY", or NO_REVISION. */
static unsigned revision_of(const char *name, struct text *core)
{
	unsigned major;
	unsigned minor;

	*core = text_of(name);
	for (const char *mark = name; (mark = strstr(mark, "-r")); mark++) {
		if (sscanf(mark, "-r%2up%2u", &major, &minor) == 2 &&
		    (major | minor) < FIELD_VALUES) {
			core->length = (size_t)(mark - name);
			return major * FIELD_VALUES + minor;
		}
	}
	return NO_REVISION;
}

const char *arm_revision_rules(const char *detect, const char *name,
			       const struct perf_models *models)
{
	struct text core;
	struct text other_core;
	const unsigned own = revision_of(name, &core);
	unsigned first = 0;
	unsigned end = REVISIONS;
	const char *rules = "";

	VECTOR_EACH(model, models->list) {
		unsigned other = revision_of(model->name, &other_core);

		if (text_equals(core, other_core) && other < own)
			first = own;
		else if (text_equals(core, other_core) && other > own && other < end)
			end = other;
	}
	if (!first && end == REVISIONS)
		return detect;
	for (unsigned at = first; at < end; at++) {
		bool opens = at == first || at % FIELD_VALUES == 0;
		bool closes = at + 1 == end || (at + 1) % FIELD_VALUES == 0;

		if (opens)
			rules = kept_format("%s%.*s CPU_variant:0x%x CPU_revision:", rules,
					    (int)strcspn(detect, "\n"), detect, at / FIELD_VALUES);
		rules = kept_format("%s%u%c", rules, at % FIELD_VALUES, closes ? '\n' : ',');
	}
	return rules;
}
