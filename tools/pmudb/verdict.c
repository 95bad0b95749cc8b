#include "verdict.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "counter_text.h"
#include "describe.h"
#include "heap.h"
#include "other_tools.h"
#include "phrase.h"
#include "printable.h"
#include "refusal.h"
#include "text_table.h"

static bool encode_perf(const struct verdict *verdict, size_t index, struct pmudb_perf *perf)
{
	return pmudb_encode_perf(verdict->cpu, &verdict->requests[index],
				 &verdict->run.placements[index], perf) == PMUDB_OK;
}

static bool find_preload(const struct verdict *verdict, size_t index, uint64_t *preload)
{
	return pmudb_preload(verdict->cpu, verdict->requests[index].count, preload) == PMUDB_OK;
}

/* Add @text, which is then freed, unless it is NULL. */
static void set_owned_text(json_object *object, const char *key, char *text)
{
	if (text)
		json_out_set_text(object, key, text);
	free(text);
}

/* A raw config that has no name goes by its own. */
static json_object *name_json(const struct pmudb_cpu *cpu, const struct pmudb_request *request)
{
	char *label = request->event->name ? NULL : spec_label(cpu, request);
	json_object *name = json_out_text(label ? label : pmudb_event_name(cpu, request->event));

	free(label);
	return name;
}

static json_object *event_json(const struct verdict *verdict, size_t index)
{
	const struct pmudb_cpu *cpu = verdict->cpu;
	const struct pmudb_request *request = &verdict->requests[index];
	const struct pmudb_placement *placement = &verdict->run.placements[index];
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, request->event);
	json_object *object = json_object_new_object();
	struct pmudb_perf perf;
	uint64_t preload;

	json_out_set(object, "name", name_json(cpu, request));
	json_out_set(object, "counters", describe_counters(placement->counters));
	describe_add_perf(object, encode_perf(verdict, index, &perf) ? &perf : NULL);
	json_out_set_hex(object, "code", placement->code);
	set_owned_text(object, "spec", spec_text(cpu, request));
	if (traits->mask)
		json_out_set_hex(object, "unit_mask", request->unit_mask);
	if (find_preload(verdict, index, &preload))
		json_out_set_hex(object, "preload", preload);
	if (traits->scale)
		json_out_set_number(object, "scale", traits->scale);
	describe_add_notes(object, notes_on_event(cpu, request->event));
	return object;
}

json_object *verdict_json(const struct verdict *verdict)
{
	const struct pmudb_run *run = &verdict->run;
	json_object *object = json_object_new_object();
	json_object *events = json_object_new_array();
	json_object *registers = json_object_new_object();
	json_object *order = json_object_new_array();

	for (size_t i = 0; i < run->count; i++) {
		json_out_add(events, event_json(verdict, i));
		json_out_add(order, json_object_new_int(run->open_order[i]));
	}
	for (size_t i = 0; i < run->register_count; i++)
		json_out_set_hex(registers, run->registers[i].name, run->registers[i].value);

	json_out_set(object, "fits", json_object_new_boolean(true));
	json_out_set(object, "events", events);
	json_out_set(object, "registers", registers);
	json_out_set(object, "open_order", order);
	set_owned_text(object, "perf", perf_group_text(verdict->cpu, verdict->requests, run));
	set_owned_text(object, "ggml_hexagon_profile", code_list_text(verdict->cpu, run));
	describe_add_notes(object, notes_on_cpu(verdict->cpu));
	return object;
}

static void print_events(const struct verdict *verdict)
{
	struct text_table table = { .columns = 4, .indent = 2 };

	for (size_t i = 0; i < verdict->run.count; i++) {
		const struct pmudb_placement *placement = &verdict->run.placements[i];
		char *label = spec_label(verdict->cpu, &verdict->requests[i]);
		bool several = placement->counters & (placement->counters - 1);
		struct counter_text counters;
		uint64_t preload;

		table_text(&table, label);
		table_format(&table, "counter%s %s", several ? "s" : "",
			     counters_text(placement->counters, &counters));
		table_format(&table, "code 0x%" PRIx64, placement->code);
		if (find_preload(verdict, i, &preload))
			table_format(&table, "preload 0x%" PRIx64, preload);
		else
			table_text(&table, "");
		free(label);
	}
	table_print(&table, stdout);
}

static void print_event_notes(const struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->run.count; i++) {
		const struct pmudb_event *event = verdict->requests[i].event;
		const char *name = pmudb_text(verdict->cpu, event->name);
		unsigned scale = pmudb_traits_of(verdict->cpu, event)->scale;
		struct notes notes = notes_on_event(verdict->cpu, event);

		if (scale)
			printable_print(stdout, "  Note on %s: Multiply its counts by %u.\n", name,
					scale);
		for (size_t j = 0; j < notes.count; j++)
			printable_print(stdout, "  Note on %s: %s\n", name, notes.texts[j]);
	}
}

void verdict_print(const struct verdict *verdict)
{
	const struct pmudb_run *run = &verdict->run;
	char *perf = perf_group_text(verdict->cpu, verdict->requests, run);
	char *hexagon = code_list_text(verdict->cpu, run);
	size_t per_counter = pmudb_kind_info(verdict->cpu->kind)->registers_per_counter;
	size_t per_line = per_counter ? per_counter : 4;

	print_events(verdict);
	for (size_t i = 0; i < run->register_count; i++)
		printf("%s%s=0x%08" PRIx64 "%s", i % per_line ? " " : "  ", run->registers[i].name,
		       run->registers[i].value,
		       (i + 1) % per_line && i + 1 < run->register_count ? "" : "\n");
	if (perf)
		printf("  perf stat -e '%s'\n", perf);
	if (hexagon)
		printf("  " CODE_LIST_VARIABLE "=%s\n", hexagon);
	print_event_notes(verdict);
	free(hexagon);
	free(perf);
}

void verdict_print_cpu_notes(const struct pmudb_cpu *cpu)
{
	struct notes notes = notes_on_cpu(cpu);

	for (size_t i = 0; i < notes.count; i++)
		printable_print(stdout, "Note: %s\n", notes.texts[i]);
}

void verdict_print_perf(const struct verdict *verdict)
{
	char *perf = perf_group_text(verdict->cpu, verdict->requests, &verdict->run);

	if (!perf)
		cli_fail(CLI_NO, "no perf encoding is known for these events of %s",
			 pmudb_cpu_id(verdict->cpu));
	puts(perf);
	free(perf);
}

static void print_refusal_json(json_object *names, const char *reason, const char *rule)
{
	json_object *object = json_object_new_object();

	json_out_set(object, "fits", json_object_new_boolean(false));
	json_out_set(object, "conflict", names);
	json_out_set_text(object, "reason", reason);
	json_out_set_text(object, "rule", rule);
	json_out_print(stdout, object);
}

void verdict_refuse(const struct command_line *line, const struct pmudb_cpu *cpu,
		    const struct pmudb_request *requests, const struct pmudb_conflict *conflict)
{
	char *reason = refusal_reason(cpu, requests, &line->options, conflict);

	if (line->json) {
		json_object *names = json_object_new_array();

		for (uint64_t left = conflict->events; left; left &= left - 1)
			json_out_add(names, name_json(cpu, &requests[__builtin_ctzll(left)]));
		print_refusal_json(names, reason, pmudb_rule_name(conflict->rule));
	} else if (line->perf) {
		cli_message("%s", reason);
	} else {
		printable_print(stdout, "Does not fit on %s: %s\n", pmudb_cpu_id(cpu), reason);
	}
	free(reason);
}

char *verdict_join(const char *const *texts, size_t count)
{
	struct phrase all;

	phrase_start(&all, 0, "");
	for (size_t i = 0; i < count; i++)
		phrase_add(&all, "%s ", texts[i]);
	return phrase_finish(&all);
}

bool verdict_parse_spec(const struct command_line *line, const struct pmudb_cpu *cpu,
			const char *spec, size_t length, struct pmudb_request *request)
{
	enum pmudb_status status = pmudb_parse_raw_spec(cpu, spec, length, request);

	if (status == PMUDB_OK)
		return true;

	char *problem = spec_problem(cpu, spec, length, status, request);

	if (line->json) {
		json_object *names = json_object_new_array();
		char *name = heap_check(strndup(spec, length));

		*strchrnul(name, ':') = '\0';
		json_out_add(names, json_out_text(name));
		print_refusal_json(names, problem, "spec");
		free(name);
	}
	cli_message("%s", problem);
	free(problem);
	return false;
}
