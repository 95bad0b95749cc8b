/* A tree that stock oprofile reads, with the companions that it ignores. */
#include <inttypes.h>
#include <string.h>

#include "convert.h"
#include "cpu_files.h"
#include "destination.h"
#include "formula_text.h"
#include "input.h"

#define STOCK_COUNTERS	   32
#define STOCK_MASK_ENTRIES 64
/* With the rest of its line, this stays below LOAD_MAX_LINE_BYTES. */
#define MAX_METRIC_BYTES 60000

struct oprofile_export {
	const struct pmudb_cpu *cpu;
	struct cpu_files files;
	bool for_stock;	    /* Stock oprofile has this CPU type, so its limits apply. */
	const char **names; /* By row: the name that was written, or NULL. */
	struct map respelt; /* From each changed name to the one it stands for. */
	uint32_t first_mask;
	const struct pmudb_group *group;
};

static bool is_stock_type(const char *id)
{
	char known[LOAD_MAX_TYPE_ID];

	for (uint64_t number = 0; load_type_id(number, known); number++)
		if (strcmp(known, id) == 0)
			return true;
	return false;
}

/* Stock oprofile would cut these short or ignore a register, and count something else. */
static bool stock_can_count(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, event);

	return event->code <= UINT32_MAX && !traits->config1 &&
	       !(traits->counters >> STOCK_COUNTERS) &&
	       pmudb_mask_of(cpu, event)->entry_count <= STOCK_MASK_ENTRIES;
}

/* Stock oprofile refuses '.' and '/'. NULL if the name with '_' for them is taken. */
static char *stock_name(struct oprofile_export *export, const char *own)
{
	char *name = kept_copy(own);

	if (!strpbrk(name, "./"))
		return name;
	for (char *letter = name; (letter = strpbrk(letter, "./"));)
		*letter = '_';

	const char **holder =
		map_obtain(KEPT, &export->respelt, name, strlen(name), sizeof(*holder), NULL);

	if (!*holder && !pmudb_find_event(export->cpu, name))
		*holder = own;
	return *holder && strcmp(*holder, own) == 0 ? name : NULL;
}

static void write_table(struct oprofile_export *export, const char *name,
			const struct pmudb_mask *mask)
{
	const struct pmudb_cpu *cpu = export->cpu;
	const struct pmudb_mask_entry *entry = pmudb_entries_of(cpu, mask);

	if (!cpu_files_add_table(&export->files, name, mask, pmudb_text(cpu, mask->default_name)))
		return;
	for (size_t left = mask->entry_count; left; left--, entry++)
		cpu_files_add_entry(&export->files,
				    &(struct entry_line){ entry->value, entry->extra,
							  pmudb_text(cpu, entry->name),
							  pmudb_text(cpu, entry->description) });
}

static void write_mapping(struct oprofile_export *export, const struct pmudb_event *event)
{
	const struct pmudb_group *group = pmudb_group_of(export->cpu, event);

	if (!group || !export->files.mappings)
		return;
	if (group->number && group != export->group)
		fprintf(export->files.events, "# Group %" PRIu32 " %s\n", group->number,
			pmudb_text(export->cpu, group->name));
	export->group = group;
	fprintf(export->files.mappings,
		"event:0x%" PRIx64 " mmcr0:0x%08" PRIx32 " mmcr1:0x%016" PRIx64
		" mmcra:0x%08" PRIx32 "\n",
		event->code, group->mmcr0, group->mmcr1, group->mmcra);
}

static void write_event(struct oprofile_export *export, const struct pmudb_event *event,
			const char *name)
{
	const struct pmudb_cpu *cpu = export->cpu;
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, event);
	char table[sizeof("mask_4294967295")];
	struct event_lines lines = {
		.name = name,
		.description = pmudb_text(cpu, event->description),
		.ext = pmudb_text(cpu, traits->ext),
		.strings = pmudb_text(cpu, 0),
		.note = pmudb_text(cpu, traits->note),
		.code = event->code,
		.minimum = event->minimum,
		.traits = *traits,
		.words = pmudb_words_of(cpu, traits),
	};

	if (traits->flags & PMUDB_EVENT_ANY_COUNTER || !traits->counters)
		lines.traits.counters = traits->listed_counters;
	if (traits->mask) {
		/* Counted within the CPU, so that its files do not depend on the other CPUs. */
		if (!export->first_mask)
			export->first_mask = traits->mask;
		snprintf(table, sizeof(table), "mask_%" PRIu32, traits->mask - export->first_mask);
		lines.table = table;
		write_table(export, table, pmudb_mask_of(cpu, event));
	}
	write_mapping(export, event);
	cpu_files_add_event(&export->files, &lines);
}

static void write_alias(const struct oprofile_export *export, const char *alias,
			const struct pmudb_event *event)
{
	const char *name = export->names[event - pmudb_event_at(export->cpu, 0)];

	if (name && strcmp(name, alias) != 0)
		cpu_files_add_alias(&export->files,
				    &(struct alias_line){ alias, name, event->code });
}

/* For a few of its types, oprofile's own default has a count that their files refuse. */
static const char *usable_default(const struct pmudb_cpu *cpu)
{
	const char *spec = pmudb_text(cpu, cpu->default_spec);
	struct pmudb_request request = { 0 };

	if (pmudb_parse_spec(cpu, spec, strlen(spec), &request) == PMUDB_OK || !request.event)
		return spec;

	const char *count = strchrnul(spec, ':');

	return kept_format("%.*s:%" PRIu32 "%s", (int)(count - spec), spec, request.event->minimum,
			   *count ? strchrnul(count + 1, ':') : "");
}

static struct identity_lines identity_of(const struct pmudb_cpu *cpu)
{
	struct identity_lines identity = {
		.numbers = *cpu,
		.kind = pmudb_kind_info(cpu->kind)->name,
		.has_mappings = cpu->member_count || pmudb_has(cpu, PMUDB_HAS_MAPPINGS),
		.title = pmudb_text(cpu, cpu->title),
		.default_spec = usable_default(cpu),
		.device = pmudb_text(cpu, cpu->device),
		.detect = pmudb_text(cpu, cpu->detect),
		.manual = pmudb_text(cpu, cpu->manual),
		.note = pmudb_text(cpu, cpu->note),
	};

	/* oprofile's own x86 files have 8-bit masks, and get them again by naming no kind. */
	if (cpu->mask_bits < pmudb_kind_info(cpu->kind)->mask_bits)
		identity.kind = NULL;
	if (cpu->member_count) {
		identity.numbers = (struct pmudb_cpu){ .counter_count = PMUDB_GROUP_SIZE };
		identity.kind = "power-groups";
	}
	return identity;
}

/* Returns whether the row was written. */
static bool export_row(struct oprofile_export *export, size_t row)
{
	const struct pmudb_event *event = pmudb_event_at(export->cpu, row);
	const char *own = pmudb_text(export->cpu, event->name);

	if (!export->for_stock)
		export->names[row] = own;
	else if (stock_can_count(export->cpu, event))
		export->names[row] = stock_name(export, own);
	if (!export->names[row])
		return false;
	write_event(export, event, export->names[row]);
	if (pmudb_find_event(export->cpu, own) == event)
		write_alias(export, own, event);
	return true;
}

/* Returns whether all its events were written, and it fits a line. */
static bool export_metric(struct oprofile_export *export, const struct pmudb_metric *metric)
{
	const struct pmudb_cpu *cpu = export->cpu;
	struct pmudb_request request;
	struct metric_line line = {
		.name = pmudb_text(cpu, metric->name),
		.groups = pmudb_text(cpu, metric->groups),
		.unit = pmudb_text(cpu, metric->unit),
		.accuracy = metric->accuracy ? pmudb_accuracy_name(metric->accuracy) : NULL,
		.formula = formula_text(KEPT, cpu, metric, NULL, false),
		.description = pmudb_text(cpu, metric->description),
		.scale = metric_scale(metric),
	};

	for (size_t i = 0; i < metric->event_count; i++)
		if (pmudb_metric_request(cpu, metric, i, &request) != PMUDB_OK ||
		    !export->names[request.event - pmudb_event_at(cpu, 0)])
			return false;
	if (strlen(line.formula) + strlen(line.description) > MAX_METRIC_BYTES)
		return false;
	cpu_files_add_metric(&export->files, &line);
	return true;
}

static void export_metrics(struct oprofile_export *export, FILE *report)
{
	size_t written = 0;
	size_t count = 0;

	for (const struct pmudb_metric *metric; (metric = pmudb_metric_at(export->cpu, count));
	     count++)
		written += export_metric(export, metric);
	if (written < count)
		fprintf(report, "  left out: %zu of %zu metrics, with their events\n",
			count - written, count);
}

static void export_cpu(const struct pmudb_cpu *cpu, const char *root, FILE *report)
{
	const char *id = pmudb_cpu_id(cpu);
	char *directory = kept_format("%s/%s", root, id);
	struct identity_lines identity = identity_of(cpu);
	/* Where there are groups, oprofile knows only their members. */
	size_t first = cpu->member_count ? cpu->event_count : 0;
	size_t end = (size_t)cpu->event_count + cpu->member_count;
	size_t written = 0;
	struct oprofile_export export = { .cpu = cpu,
					  .for_stock = is_stock_type(id),
					  .names = arena_zeroed(KEPT, end * sizeof(char *)) };

	cpu_files_open(&export.files, directory, &identity);
	for (size_t row = first; row < end; row++)
		written += export_row(&export, row);
	for (size_t i = 0; i < cpu->alias_count; i++) {
		const struct pmudb_event *alias = pmudb_event_at(cpu, end + i);

		write_alias(&export, pmudb_text(cpu, alias->name), alias + alias->link);
	}
	fprintf(report, "%s: %zu events", directory, written);
	if (written < end - first)
		fprintf(report, "; left out: %zu that oprofile cannot express",
			end - first - written);
	fputs(export.for_stock ? "\n" : "; stock oprofile has no such CPU type\n", report);
	export_metrics(&export, report);
	cpu_files_close(&export.files);
}

bool export_oprofile(const struct pmudb_cpu *const *cpus, size_t count, const char *root,
		     FILE *report)
{
	destination_forbid(root, "events", NULL);
	for (size_t i = 0; i < count; i++)
		export_cpu(cpus[i], root, report);
	return count;
}
