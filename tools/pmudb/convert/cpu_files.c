#include "cpu_files.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "counter_text.h"
#include "destination.h"
#include "input.h"
#include "load.h"
#include "trait_words.h"
#include "traits.h"

static bool is_given(const char *text)
{
	return text && *text;
}

/* Each event has several, and fprintf() is slow. */
static void put_tag(FILE *stream, const char *tag, const char *value)
{
	if (!is_given(value))
		return;
	putc_unlocked(' ', stream);
	fputs_unlocked(tag, stream);
	putc_unlocked(':', stream);
	fputs_unlocked(value, stream);
}

static inline void put_number(FILE *stream, const char *label, uint64_t value, unsigned base)
{
	fputs_unlocked(label, stream);
	text_put_number(stream, value, base);
}

static void end_line(FILE *stream, const char *text)
{
	if (is_given(text)) {
		fputs_unlocked(" : ", stream);
		fputs_unlocked(text, stream);
	}
	putc_unlocked('\n', stream);
}

static void put_identity(FILE *stream, const struct identity_lines *identity)
{
	const struct pmudb_cpu *cpu = &identity->numbers;
	struct counter_text counters;

	fputs("model", stream);
	if (cpu->counter_count)
		fprintf(stream, " counters:%u", cpu->counter_count);
	put_tag(stream, "fixed", counters_list(cpu->fixed_counters, &counters));
	put_tag(stream, "default", identity->default_spec);
	end_line(stream, identity->title);
	if (identity->kind) {
		fprintf(stream, "pmu kind:%s", identity->kind);
		if (cpu->event_bits)
			fprintf(stream, " event_bits:%u", cpu->event_bits);
		put_tag(stream, "assumed", cpu->layout_assumed ? "yes" : NULL);
		put_tag(stream, "device", identity->device);
		end_line(stream, NULL);
	}
	for (const char *rule = identity->detect; is_given(rule); rule = strchr(rule, '\n') + 1)
		fprintf(stream, "detect %.*s\n", (int)strcspn(rule, "\n"), rule);
	if (is_given(identity->manual))
		fprintf(stream, "manual : %s\n", identity->manual);
	if (is_given(identity->note))
		fprintf(stream, "note : %s\n", identity->note);
}

void cpu_files_open(struct cpu_files *files, const char *directory,
		    const struct identity_lines *identity)
{
	/* An events file here would hide a tree of CPUs below it. */
	destination_forbid(directory, "*/events", NULL);
	destination_forbid(directory, "*/*/events", NULL);
	*files = (struct cpu_files){ .directory = directory };
	files->events = destination_open_marked(directory, "events");
	files->masks = destination_open_marked(directory, "unit_masks");
	files->traits = destination_open_marked(directory, "traits");
	if (identity->has_mappings)
		files->mappings = destination_open_marked(directory, "event_mappings");
	else
		destination_drop(directory, "event_mappings");
	destination_drop(directory, "groups");

	FILE *cpu = destination_open_marked(directory, "cpu");

	put_identity(cpu, identity);
	destination_close(cpu);
}

bool cpu_files_add_table(struct cpu_files *files, const char *name, const struct pmudb_mask *mask,
			 const char *default_name)
{
	if (!map_add_text(KEPT, &files->tables, name))
		return false;
	fprintf(files->masks, "name:%s type:%s default:", name, load_mask_type_name(mask->type));
	if (is_given(default_name))
		fprintf(files->masks, "%s\n", default_name);
	else
		fprintf(files->masks, "0x%" PRIx32 "\n", mask->default_value);
	return true;
}

static void put_extra(FILE *stream, uint32_t extra)
{
	const char *comma = "";

	fputs(" extra:", stream);
	for (size_t i = 0; i < LENGTH(mask_flags); i++) {
		if (extra & mask_flags[i].bit) {
			fprintf(stream, "%s%s", comma, mask_flags[i].name);
			comma = ",";
		}
	}
	if (extra >> X86_CMASK_SHIFT)
		fprintf(stream, "%scmask=%" PRIx32, comma, extra >> X86_CMASK_SHIFT);
}

void cpu_files_add_entry(struct cpu_files *files, const struct entry_line *entry)
{
	fprintf(files->masks, "\t0x%02" PRIx32, entry->value);
	if (is_given(entry->name)) {
		put_extra(files->masks, entry->extra);
		fprintf(files->masks, " %s", entry->name);
	}
	fprintf(files->masks, " %s\n", entry->description);
}

static void put_traits(FILE *stream, const struct event_lines *event)
{
	if (!traits_write(NULL, &event->traits, event->words, event->strings) &&
	    !is_given(event->note))
		return;
	fputs_unlocked("event", stream);
	put_tag(stream, "name", event->name);
	put_number(stream, " code:", event->code, 16);
	traits_write(stream, &event->traits, event->words, event->strings);
	end_line(stream, event->note);
}

static void put_parts(FILE *stream, const struct event_lines *event)
{
	const struct pmudb_traits *traits = &event->traits;

	for (size_t i = 0; i < traits->part_count; i++) {
		const uint64_t *part = event->words + part_word(traits, i);

		fprintf(stream,
			"part name:%s signal:0x%" PRIx64 " source:0x%" PRIx64
			" source_mask:0x%" PRIx64 " function:0x%" PRIx64 " mode:%" PRIu64 "\n",
			event->name, part[0], part[1], part[2], part[3] >> 4, part[3] & 0xf);
	}
}

void cpu_files_add_event(struct cpu_files *files, const struct event_lines *event)
{
	static const struct pmudb_mask zero = { .type = PMUDB_MASK_MANDATORY };
	struct counter_text counters;

	/* Stock oprofile wants this table if an event uses it, and only then. */
	if (!event->table && cpu_files_add_table(files, "zero", &zero, NULL))
		cpu_files_add_entry(files, &(struct entry_line){ .description = "No unit mask" });
	put_number(files->events, "event:", event->code, 16);
	put_tag(files->events, "counters", counters_list(event->traits.counters, &counters));
	put_tag(files->events, "ext", event->ext);
	put_tag(files->events, "um", event->table ? event->table : "zero");
	put_number(files->events, " minimum:", event->minimum, 10);
	put_tag(files->events, "name", event->name);

	fputs_unlocked(" : ", files->events);
	fputs_unlocked(event->description, files->events);
	putc_unlocked('\n', files->events);
	put_traits(files->traits, event);
	put_parts(files->traits, event);
}

void cpu_files_add_alias(const struct cpu_files *files, const struct alias_line *alias)
{
	fprintf(files->traits, "alias name:%s of:%s code:0x%" PRIx64 "\n", alias->name,
		alias->event, alias->code);
}

static void declare_inputs(struct cpu_files *files, const char *formula)
{
	for (const char *name = formula; (name = strchr(name, '#'));) {
		size_t length = 0;
		bool added;

		if (name++ > formula && name[-2] == '\\')
			continue;
		while (isalnum((unsigned char)name[length]) || name[length] == '_')
			length++;
		map_obtain(KEPT, &files->inputs, name, length, 0, &added);
		if (added)
			fprintf(files->metrics, "input name:%.*s\n", (int)length, name);
	}
}

void cpu_files_add_metric(struct cpu_files *files, const struct metric_line *metric)
{
	if (!files->metrics)
		files->metrics = destination_open_marked(files->directory, "metrics");
	declare_inputs(files, metric->formula);
	fprintf(files->metrics, "metric name:%s", metric->name);
	put_tag(files->metrics, "groups", metric->groups);
	put_tag(files->metrics, "accuracy", metric->accuracy);
	if (is_given(metric->unit))
		fprintf(files->metrics, " unit:\"%s\"", metric->unit);
	if (metric->scale != 1)
		fprintf(files->metrics, " scale:%.15g", metric->scale);
	fprintf(files->metrics, " = %s", metric->formula);
	end_line(files->metrics, metric->description);
}

void cpu_files_close(struct cpu_files *files)
{
	if (files->metrics)
		destination_close(files->metrics);
	else
		destination_drop(files->directory, "metrics");
	destination_close(files->events);
	destination_close(files->masks);
	destination_close(files->traits);
	if (files->mappings)
		destination_close(files->mappings);
}
