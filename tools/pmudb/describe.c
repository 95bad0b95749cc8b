#include "describe.h"

#include "heap.h"
#include "load.h"
#include "specs.h"

static void add_note(struct notes *notes, bool applies, const char *text)
{
	if (applies && *text)
		notes->texts[notes->count++] = text;
}

struct notes notes_on_cpu(const struct pmudb_cpu *cpu)
{
	struct notes notes = { 0 };

	add_note(&notes, cpu->layout_assumed,
		 "The register layout is assumed from a related core; no source confirms it.");
	add_note(
		&notes, !pmudb_has(cpu, PMUDB_HAS_RULES),
		"Only counter numbers were checked: this CPU's registers and rules are not known.");
	add_note(&notes, true, pmudb_text(cpu, cpu->note));
	return notes;
}

struct notes notes_on_event(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, pmudb_native_event(cpu, event));
	struct notes notes = { 0 };

	add_note(&notes, traits->flags & PMUDB_EVENT_SIMULATOR, "Only the simulator counts it.");
	add_note(&notes, traits->flags & PMUDB_EVENT_CORE_WIDE,
		 "It counts for the whole core, other threads included.");
	add_note(&notes, traits->flags & PMUDB_EVENT_VPE_WIDE,
		 "It counts for the whole VPE, other threads included.");
	add_note(&notes, traits->flags & PMUDB_EVENT_ALONE,
		 "No other general-purpose counter may run beside it.");
	add_note(&notes, traits->counters & ~traits->listed_counters && traits->listed_counters,
		 "Its file lists the wrong counters; those that its code needs are used.");
	add_note(&notes, true, pmudb_text(cpu, traits->note));
	return notes;
}

bool describe_perf(const struct pmudb_cpu *cpu, const struct pmudb_event *event,
		   struct pmudb_perf *perf)
{
	struct pmudb_request request;

	return pmudb_request_event(cpu, event, &request) == PMUDB_OK &&
	       pmudb_encode_perf(cpu, &request, NULL, perf) == PMUDB_OK;
}

uint64_t describe_hardware(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, event);

	return traits->flags & PMUDB_EVENT_SIMULATOR ? 0 : traits->counters;
}

json_object *describe_counters(uint64_t counters)
{
	json_object *array =
		heap_check(json_object_new_array_ext(__builtin_popcountll(counters) + 1));

	for (; counters; counters &= counters - 1)
		json_out_add(array, json_object_new_int(__builtin_ctzll(counters)));
	return array;
}

void describe_add_perf(json_object *object, const struct pmudb_perf *perf)
{
	json_out_set(object, "perf_config", perf ? json_out_hex(perf->config) : NULL);
	if (perf && perf->type != SPEC_PERF_TYPE_RAW)
		json_out_set(object, "perf_type",
			     perf->type == PMUDB_PERF_TYPE_OF_DEVICE
				     ? NULL
				     : json_object_new_int64(perf->type));
	if (perf && perf->config1)
		json_out_set_hex(object, "perf_config1", perf->config1);
}

static json_object *describe_masks(const struct pmudb_cpu *cpu, const struct pmudb_mask *mask)
{
	const struct pmudb_mask_entry *entry = pmudb_entries_of(cpu, mask);
	json_object *object = json_object_new_object();
	json_object *entries = json_object_new_array();

	json_out_set_text(object, "type", load_mask_type_name(mask->type));
	json_out_set_hex(object, "default", mask->default_value);
	if (mask->default_name)
		json_out_set_text(object, "default_name", pmudb_text(cpu, mask->default_name));
	for (size_t left = mask->entry_count; left; left--, entry++) {
		json_object *item = json_object_new_object();

		json_out_set_hex(item, "value", entry->value);
		json_out_set(item, "name",
			     entry->name ? json_out_text(pmudb_text(cpu, entry->name)) : NULL);
		if (entry->extra)
			json_out_set_hex(item, "extra", entry->extra);
		json_out_set_text(item, "description", pmudb_text(cpu, entry->description));
		json_out_add(entries, item);
	}
	json_out_set(object, "entries", entries);
	return object;
}

static void add_group(json_object *object, const struct pmudb_cpu *cpu,
		      const struct pmudb_event *event)
{
	const struct pmudb_group *group = pmudb_group_of(cpu, event);
	json_object *registers = json_object_new_object();

	if (group->number) {
		json_out_set_number(object, "group", group->number);
		json_out_set_text(object, "group_name", pmudb_text(cpu, group->name));
		json_out_set_text(object, "native",
				  pmudb_text(cpu, pmudb_native_event(cpu, event)->name));
	}
	json_out_set_hex(registers, "MMCR0", group->mmcr0);
	json_out_set_hex(registers, "MMCR1", group->mmcr1);
	json_out_set_hex(registers, "MMCRA", group->mmcra);
	json_out_set(object, "registers", registers);
}

/* Add @item to the array under @key, which is there only if it has items. */
static void add_to(json_object *object, const char *key, json_object *item)
{
	json_object *array = json_object_object_get(object, key);

	if (!array)
		json_out_set(object, key, array = json_object_new_array());
	json_out_add(array, item);
}

void describe_add_notes(json_object *object, struct notes notes)
{
	for (size_t i = 0; i < notes.count; i++)
		add_to(object, "notes", json_out_text(notes.texts[i]));
}

/* Keys that say nothing of an event are left out. */
static void add_details(json_object *object, const struct pmudb_cpu *cpu,
			const struct pmudb_event *event)
{
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, event);

	if (traits->flags & PMUDB_EVENT_SIMULATOR)
		json_out_set(object, "simulator_only", json_object_new_boolean(true));
	if (traits->flags & PMUDB_EVENT_MARKED)
		json_out_set(object, "marked", json_object_new_boolean(true));
	if (traits->part_count)
		json_out_set_number(object, "parts", traits->part_count);
	if (traits->scale)
		json_out_set_number(object, "scale", traits->scale);
	if (traits->ext)
		json_out_set_text(object, "ext", pmudb_text(cpu, traits->ext));
	if (traits->mask)
		json_out_set(object, "unit_masks", describe_masks(cpu, pmudb_mask_of(cpu, event)));
	if (event->group)
		add_group(object, cpu, event);
	for (size_t i = 0; i < traits->alternative_count; i++)
		add_to(object, "alternatives", json_out_hex(pmudb_words_of(cpu, traits)[i]));
	for (const struct pmudb_event *alias = NULL; (alias = spec_next_alias(cpu, event, alias));)
		add_to(object, "aliases", json_out_text(pmudb_text(cpu, alias->name)));
	describe_add_notes(object, notes_on_event(cpu, event));
}

json_object *describe_event(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	json_object *object = json_object_new_object();
	struct pmudb_perf perf;

	json_out_set_text(object, "name", pmudb_text(cpu, event->name));
	json_out_set_hex(object, "code", event->code);
	json_out_set(object, "counters", describe_counters(describe_hardware(cpu, event)));
	json_out_set_number(object, "minimum", event->minimum);
	json_out_set_text(object, "description", pmudb_text(cpu, event->description));
	describe_add_perf(object, describe_perf(cpu, event, &perf) ? &perf : NULL);
	add_details(object, cpu, event);
	return object;
}
