/* pmudb list */
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "command.h"
#include "counter_text.h"
#include "describe.h"
#include "heap.h"
#include "measure/availability.h"
#include "pattern.h"
#include "specs.h"
#include "text_table.h"

struct listing {
	const struct pmudb_cpu *cpu;
	const char *pattern;
	bool json;
	bool only_available;
	size_t unavailable;
	char *first_cause;
	size_t count;
	struct json_out_array array;
	struct text_table table;
};

static bool is_wanted(const struct listing *listing, const struct pmudb_event *event)
{
	const struct pmudb_cpu *cpu = listing->cpu;

	if (!listing->pattern || pattern_matches(listing->pattern, pmudb_text(cpu, event->name)) ||
	    strcasestr(pmudb_text(cpu, event->description), listing->pattern))
		return true;
	for (const struct pmudb_event *alias = NULL; (alias = spec_next_alias(cpu, event, alias));)
		if (pattern_matches(listing->pattern, pmudb_text(cpu, alias->name)))
			return true;
	return false;
}

static bool is_available(struct listing *listing, const struct pmudb_event *event)
{
#ifdef __linux__
	char *cause = availability_check(listing->cpu, event);
#else
	char *cause = heap_format("only Linux can be asked for %s",
				  pmudb_text(listing->cpu, event->name));
#endif

	if (!cause)
		return true;
	if (listing->unavailable++)
		free(cause);
	else
		listing->first_cause = cause;
	return false;
}

static void add_row(struct listing *listing, const struct pmudb_event *event)
{
	const struct pmudb_cpu *cpu = listing->cpu;
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, event);
	const char *description = pmudb_text(cpu, event->description);
	struct text_table *table = &listing->table;
	struct counter_text counters;

	if (!table->cell_count)
		table_header(table, "EVENT CODE COUNTERS DESCRIPTION");
	table_text(table, pmudb_text(cpu, event->name));
	table_hex(table, event->code);
	table_text(table, counters_text(describe_hardware(cpu, event), &counters));
	if (traits->flags & PMUDB_EVENT_SIMULATOR)
		table_format(table, "[simulator only] %s", description);
	else
		table_text(table, description);
}

static void list_rows(struct listing *listing, size_t first, size_t count)
{
	for (size_t i = first; i < first + count; i++) {
		const struct pmudb_event *event = pmudb_event_at(listing->cpu, i);

		if (!is_wanted(listing, event))
			continue;
		listing->count++;
		if (listing->only_available && !is_available(listing, event))
			continue;
		if (listing->json)
			json_out_item(&listing->array, describe_event(listing->cpu, event));
		else
			add_row(listing, event);
	}
}

int command_list(const struct command_line *line)
{
	const struct pmudb_cpu *cpu = chosen_cpu(line);
	struct listing listing = { .cpu = cpu,
				   .pattern = line->operand_count ? line->operands[0] : NULL,
				   .json = line->json,
				   .only_available = line->available,
				   .array = { .stream = stdout },
				   .table = { .columns = 4 } };

	if (!line->groups)
		list_rows(&listing, 0, cpu->event_count);
	/* Group members would repeat most of a listing, so they come only if nothing else does. */
	if (!listing.count)
		list_rows(&listing, cpu->event_count, cpu->member_count);
	if (line->json)
		json_out_end(&listing.array);
	table_print(&listing.table, stdout);
	fflush(stdout);
	if (listing.unavailable)
		cli_message("%zu of %zu events are unavailable; the first: %s", listing.unavailable,
			    listing.count, listing.first_cause);
	free(listing.first_cause);
	if (cpu->note && listing.count && !line->json)
		cli_message("%s", pmudb_text(cpu, cpu->note));
	database_advise_import(&line->database, cpu);
	if (!cpu->event_count)
		cli_message("the files of %s define no event", pmudb_cpu_id(cpu));
	if (listing.count || !listing.pattern)
		return CLI_YES;

	char *problem = spec_unknown_name(cpu, listing.pattern);

	cli_message("%s", problem);
	free(problem);
	return CLI_NO;
}
