/* A tree in the form of Linux's tools/perf/pmu-events/arch. */
#include <inttypes.h>
#include <string.h>

#include "convert.h"
#include "counter_text.h"
#include "cpu_files.h"
#include "cpuid.h"
#include "destination.h"
#include "export_perf.h"
#include "path.h"
#include "perf.h"
#include "specs.h"
#include "trait_words.h"

/* JSON has no comments, so the name marks the file as ours. */
#define FILE_NAME "pmudb.json"

bool export_perf_encode(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
			struct pmudb_perf *perf)
{
	return spec_encode_raw(cpu, request, perf) &&
	       pmudb_traits_of(cpu, request->event)->counters;
}

/* perf's JSON has numbers as text, and leaves out those that are 0. */
static void set_field(json_object *object, const char *key, uint64_t value)
{
	if (value)
		json_out_set_text(object, key, kept_format("%" PRIu64, value));
}

static void set_x86(json_object *object, const struct pmudb_cpu *cpu,
		    const struct pmudb_traits *traits, const struct pmudb_perf *perf)
{
	uint64_t config = perf->config;

	json_out_set_hex(object, "EventCode", (config & 0xff) | (config >> 24 & 0xf00));
	json_out_set_hex(object, "UMask", (config >> 8 & 0xff) | (config >> 32 & 0xff00));
	set_field(object, "CounterMask", config >> X86_CMASK_SHIFT & 0xff);
	set_field(object, "Invert", !!(config & X86_INVERT));
	set_field(object, "EdgeDetect", !!(config & X86_EDGE));
	set_field(object, "AnyThread", !!(config & X86_ANY));
	set_field(object, "PEBS", perf->precise ? 2 : 0);
	set_field(object, "TakenAlone", !!(traits->flags & PMUDB_EVENT_ALONE));
	if (!traits->msr_count)
		return;

	const uint64_t *registers = pmudb_words_of(cpu, traits) + first_register_word(traits);
	const char *list = "";

	for (size_t i = 0; i < traits->msr_count; i++)
		list = kept_format("%s%s0x%" PRIx64, list, i ? "," : "", registers[i]);
	json_out_set_text(object, "MSRIndex", list);
	json_out_set_hex(object, "MSRValue", perf->config1);
}

static const char *counter_value(const struct pmudb_cpu *cpu, uint64_t counters,
				 struct counter_text *buffer)
{
	uint64_t fixed = pmudb_has(cpu, PMUDB_HAS_EVENT_SELECT) ? cpu->fixed_counters : 0;

	if (counters & ~fixed)
		return counters_list(counters & ~fixed, buffer);
	return kept_format("Fixed counter %d", __builtin_ctzll(counters) - __builtin_ctzll(fixed));
}

void export_perf_set_unit(json_object *object, const struct pmudb_cpu *cpu)
{
	const char *device = pmudb_text(cpu, cpu->device);

	if (*device)
		json_out_set_text(object, "Unit",
				  strcmp(device, S390_DEVICE) == 0 ? S390_UNIT : device);
}

static void add_request(struct perf_export *export, const struct pmudb_request *request,
			const char *name, uint32_t description)
{
	const struct pmudb_cpu *cpu = export->cpu;
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, request->event);
	struct pmudb_perf perf;

	if (!export_perf_encode(cpu, request, &perf) || (perf.config1 && !traits->msr_count)) {
		export->left_out++;
		return;
	}

	struct exported_event key = { perf.config, request->event->name };
	const char **known =
		map_obtain(KEPT, &export->names, &key, sizeof(key), sizeof(name), NULL);
	json_object *object = json_object_new_object();

	*known = *known ? *known : name;
	json_out_set_text(object, "EventName", name);
	if (pmudb_has(cpu, PMUDB_HAS_EVENT_SELECT))
		set_x86(object, cpu, traits, &perf);
	else
		json_out_set_hex(object, "EventCode", perf.config);
	json_out_set_text(object, "Counter",
			  counter_value(cpu, traits->counters, &(struct counter_text){ 0 }));
	export_perf_set_unit(object, cpu);
	json_out_set_text(object, "BriefDescription", pmudb_text(cpu, description));
	json_out_item(&export->array, object);
}

/* Whether @entry is the first with its name, or without one with its value. */
static bool is_reachable(const struct pmudb_cpu *cpu, const struct pmudb_mask_entry *entry,
			 struct map *seen)
{
	const char *key = entry->name ? kept_lower(pmudb_text(cpu, entry->name))
				      : kept_format(":%" PRIx32, entry->value);

	return map_add_text(KEPT, seen, key);
}

/* perf has no choice of unit masks, so each is an event: NAME.ENTRY. */
static void add_entries(struct perf_export *export, const struct pmudb_event *event,
			const char *name)
{
	const struct pmudb_cpu *cpu = export->cpu;
	const struct pmudb_mask *mask = pmudb_mask_of(cpu, event);
	const struct pmudb_mask_entry *entries = pmudb_entries_of(cpu, mask);
	struct map seen = { 0 };

	for (size_t i = 0; mask->entry_count > 1 && i < mask->entry_count; i++) {
		const struct pmudb_mask_entry *entry = &entries[i];
		struct pmudb_request request = { .event = event,
						 .entry = entry,
						 .code = event->code,
						 .unit_mask = entry->value };
		char *full = entry->name ? kept_format("%s.%s", name, pmudb_text(cpu, entry->name))
					 : kept_format("%s.mask_%02" PRIx32, name, entry->value);

		if (is_reachable(cpu, entry, &seen) && input_is_name(full))
			add_request(export, &request, full, entry->description);
		else
			export->left_out++;
	}
}

/* A row that an earlier one of its name hides goes by its alias; NULL if it has none. */
static const char *name_of(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	const char *name = pmudb_text(cpu, event->name);

	for (const struct pmudb_event *row = pmudb_find_event(cpu, name); row && row != event;
	     row = pmudb_next_choice(row)) {
		if (pmudb_traits_of(cpu, row)->counters & pmudb_traits_of(cpu, event)->counters) {
			const struct pmudb_event *alias = spec_next_alias(cpu, event, NULL);

			return alias ? pmudb_text(cpu, alias->name) : NULL;
		}
	}
	return name;
}

static void add_event(struct perf_export *export, const struct pmudb_event *event)
{
	const char *name = name_of(export->cpu, event);
	struct pmudb_request request;

	if (name && pmudb_request_event(export->cpu, event, &request) == PMUDB_OK)
		add_request(export, &request, name, event->description);
	else
		export->left_out++;
	if (name)
		add_entries(export, event, name);
}

static bool is_expressible(const struct pmudb_cpu *cpu)
{
	struct pmudb_request request;
	struct pmudb_perf perf;

	for (size_t i = 0; i < cpu->event_count; i++)
		if (pmudb_request_event(cpu, pmudb_event_at(cpu, i), &request) == PMUDB_OK &&
		    export_perf_encode(cpu, &request, &perf))
			return true;
	return false;
}

static const char *model_of(const struct pmudb_cpu *cpu)
{
	return path_name(pmudb_cpu_id(cpu));
}

/* NULL for a CPU that cannot be exported. */
static char *arch_directory(const struct pmudb_cpu *cpu, const char *root)
{
	const char *id = pmudb_cpu_id(cpu);

	if (!is_expressible(cpu))
		return NULL;

	char *own = kept_text(id, strcspn(id, "/"));
	const char *arch = perf_arch_name(pmudb_has(cpu, PMUDB_HAS_EVENT_SELECT) ? "x86" : own);

	return kept_format("%s/%s", root, arch ? arch : own);
}

static void export_cpu(const struct pmudb_cpu *cpu, const char *arch, FILE *report)
{
	char *directory = kept_format("%s/%s", arch, model_of(cpu));
	struct perf_export export = { .cpu = cpu };

	destination_forbid(directory, "*.json", FILE_NAME);
	export.array.stream = destination_open(directory, FILE_NAME);
	for (size_t i = 0; i < cpu->event_count; i++)
		add_event(&export, pmudb_event_at(cpu, i));
	fprintf(report, "%s: %zu events", directory, export.array.count);
	if (export.left_out)
		fprintf(report, "; left out: %zu with no perf encoding or no name of their own",
			export.left_out);
	fputc('\n', report);
	export_perf_metrics(&export, report);
	json_out_end(&export.array);
	destination_close(export.array.stream);
}

static void forget_rows(const struct pmudb_cpu *cpu, struct mapfile *mapfile)
{
	size_t kept = 0;

	VECTOR_EACH(row, mapfile->rows)
		if (strcmp(row->directory, model_of(cpu)) != 0)
			mapfile->rows.items[kept++] = *row;
	mapfile->rows.count = kept;
}

bool export_perf(const struct pmudb_cpu *const *cpus, size_t count, const char *root, FILE *report)
{
	struct map mapfiles = { 0 }; /* From an architecture's directory to its new mapfile. */

	for (size_t i = 0; i < count; i++) {
		const char *arch = arch_directory(cpus[i], root);

		if (!arch) {
			fprintf(report,
				"%s: left out, since none of its events has a raw perf encoding\n",
				pmudb_cpu_id(cpus[i]));
			continue;
		}

		FILE **stream =
			map_obtain(KEPT, &mapfiles, arch, strlen(arch), sizeof(void *), NULL);

		if (!*stream)
			*stream = destination_open_marked(arch, CPUID_MAPFILE);
		export_cpu(cpus[i], arch, report);
		cpuid_write_rows(*stream, cpus[i], model_of(cpus[i]));
		forget_rows(cpus[i], mapfile_read(arch));
	}
	/* Earlier exports keep their rows. */
	VECTOR_EACH(value, mapfiles.values) {
		FILE *stream = *(FILE **)*value;
		struct mapfile *old = mapfile_read(map_key(*value));

		VECTOR_EACH(row, old->rows)
			fprintf(stream, "%s,%s,%s,core\n", row->pattern, row->version,
				row->directory);
		destination_close(stream);
	}
	return mapfiles.values.count;
}
