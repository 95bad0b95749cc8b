/* pmudb show */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "command.h"
#include "counter_text.h"
#include "describe.h"
#include "phrase.h"
#include "printable.h"
#include "specs.h"
#include "text_table.h"

static struct text_table *labelled(struct text_table *table, const char *label)
{
	table_text(table, label);
	return table;
}

static void add_group(struct text_table *table, const struct pmudb_cpu *cpu,
		      const struct pmudb_event *event)
{
	const struct pmudb_group *group = pmudb_group_of(cpu, event);

	if (group->number) {
		table_format(labelled(table, "Group"), "%" PRIu32 " (%s)", group->number,
			     pmudb_text(cpu, group->name));
		table_text(labelled(table, "Native event"),
			   pmudb_text(cpu, pmudb_native_event(cpu, event)->name));
	}
	table_format(labelled(table, "Registers"),
		     "MMCR0=0x%" PRIx32 " MMCR1=0x%" PRIx64 " MMCRA=0x%" PRIx32, group->mmcr0,
		     group->mmcr1, group->mmcra);
}

static void add_memberships(struct text_table *table, const struct pmudb_cpu *cpu,
			    const struct pmudb_event *event)
{
	struct phrase groups;
	uint32_t last = 0;

	phrase_start(&groups, 0, "");
	for (size_t i = 0; i < cpu->member_count; i++) {
		const struct pmudb_event *member = pmudb_event_at(cpu, cpu->event_count + i);
		uint32_t number = pmudb_group_of(cpu, member)->number;

		if (pmudb_native_event(cpu, member) == event && number != last) {
			phrase_add(&groups, "%s%" PRIu32, last ? " " : "", number);
			last = number;
		}
	}

	char *text = phrase_finish(&groups);

	if (*text)
		table_text(labelled(table, "Groups"), text);
	free(text);
}

static void add_traits(struct text_table *table, const struct pmudb_cpu *cpu,
		       const struct pmudb_event *event)
{
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, event);
	struct notes notes = notes_on_event(cpu, event);

	for (size_t i = 0; i < traits->alternative_count; i++)
		table_hex(labelled(table, i ? "" : "Other codes"), pmudb_words_of(cpu, traits)[i]);
	for (const struct pmudb_event *alias = NULL; (alias = spec_next_alias(cpu, event, alias));)
		table_text(labelled(table, "Also called"), pmudb_text(cpu, alias->name));
	if (traits->part_count > 1)
		table_format(labelled(table, "Takes"), "%u counters", traits->part_count);
	if (traits->scale)
		table_format(labelled(table, "Scale"), "multiply counts by %u", traits->scale);
	if (traits->flags & PMUDB_EVENT_MARKED)
		table_text(labelled(table, "Marked"), "yes: it needs instruction sampling");
	if (traits->ext)
		table_text(labelled(table, "Extension"), pmudb_text(cpu, traits->ext));
	for (size_t i = 0; i < notes.count; i++)
		table_text(labelled(table, "Note"), notes.texts[i]);
}

static void print_masks(const struct pmudb_cpu *cpu, const struct pmudb_mask *mask)
{
	const struct pmudb_mask_entry *entry = pmudb_entries_of(cpu, mask);
	struct text_table table = { .columns = 3, .indent = 4 };

	for (size_t left = mask->entry_count; left; left--, entry++) {
		table_hex(&table, entry->value);
		table_text(&table, pmudb_text(cpu, entry->name));
		table_text(&table, pmudb_text(cpu, entry->description));
	}
	table_print(&table, stdout);
}

static void print_event(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, event);
	const struct pmudb_mask *mask = pmudb_mask_of(cpu, event);
	struct text_table table = { .columns = 2, .indent = 2 };
	struct counter_text counters;
	struct pmudb_perf perf;

	printable_print(stdout, "%s on %s\n", pmudb_text(cpu, event->name), pmudb_cpu_id(cpu));
	table_text(labelled(&table, "Counts"), pmudb_text(cpu, event->description));
	table_hex(labelled(&table, "Code"), event->code);
	table_text(labelled(&table, "Counters"),
		   counters_text(describe_hardware(cpu, event), &counters));
	table_number(labelled(&table, "Minimum count"), event->minimum);
	if (describe_perf(cpu, event, &perf)) {
		table_hex(labelled(&table, "perf config"), perf.config);
		if (perf.config1)
			table_hex(labelled(&table, "perf config1"), perf.config1);
	}
	if (event->group)
		add_group(&table, cpu, event);
	add_memberships(&table, cpu, event);
	add_traits(&table, cpu, event);
	if (traits->mask)
		table_format(labelled(&table, "Unit masks"), "%s, default 0x%" PRIx32 "%s%s",
			     load_mask_type_name(mask->type), mask->default_value,
			     mask->default_name ? " " : "", pmudb_text(cpu, mask->default_name));
	table_print(&table, stdout);
	if (traits->mask)
		print_masks(cpu, mask);
}

int command_show(const struct command_line *line)
{
	const struct pmudb_cpu *cpu = chosen_cpu(line);
	struct json_out_array array = { .stream = stdout };
	int status = CLI_YES;
	size_t shown = 0;

	for (size_t i = 0; i < line->operand_count; i++) {
		const char *name = line->operands[i];
		struct pmudb_request request;

		/* A fault in the rest of a spec is a reason to look the event up. */
		pmudb_parse_spec(cpu, name, strlen(name), &request);
		if (!request.event) {
			char *problem = spec_unknown_name(cpu, name);

			cli_message("%s", problem);
			free(problem);
			status = CLI_NO;
		}
		for (const struct pmudb_event *row = request.event; row;
		     row = pmudb_next_choice(row)) {
			if (line->json) {
				json_out_item(&array, describe_event(cpu, row));
				continue;
			}
			if (shown++)
				putchar('\n');
			print_event(cpu, row);
		}
	}
	if (line->json)
		json_out_end(&array);
	return status;
}
