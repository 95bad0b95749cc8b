/* pmudb cpus */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "command.h"
#include "json_out.h"
#include "text_table.h"

static json_object *describe_cpu(const struct pmudb_cpu *cpu)
{
	json_object *object = json_object_new_object();

	json_out_set_text(object, "cpu", pmudb_cpu_id(cpu));
	json_out_set_text(object, "name", pmudb_text(cpu, cpu->title));
	json_out_set_number(object, "counters", cpu->counter_count);
	json_out_set_number(object, "events", cpu->event_count);
	json_out_set_text(object, "default", pmudb_text(cpu, cpu->default_spec));
	json_out_set_text(object, "kind", pmudb_kind_info(cpu->kind)->name);
	return object;
}

const struct pmudb_cpu *chosen_cpu(const struct command_line *line)
{
	const struct load_options options = { .no_metrics = !line->metrics.list.count };

	return database_open_cpu_with(&line->database, &options);
}

struct cpu_choice chosen_cpus(const struct command_line *line)
{
	static const struct pmudb_cpu *named;

	if (line->database.cpu && line->cpuinfo)
		cli_fail(CLI_TROUBLE, "give --cpu or --cpuinfo, not both");
	if (line->database.cpu) {
		named = database_open_cpu(&line->database);
		return (struct cpu_choice){ { &named, 1, 1 } };
	}
	if (!line->cpuinfo)
		return database_every_cpu(line->database.events_dir);
	if (access(line->cpuinfo, R_OK) != 0)
		cli_fail(CLI_TROUBLE, "cannot read %s: %s", line->cpuinfo, strerror(errno));

	struct cpu_choice found = database_detect(line->database.events_dir, line->cpuinfo);

	if (!found.cpus.count)
		cli_fail(CLI_NO, "%s describes none of these CPUs", line->cpuinfo);
	return found;
}

int command_cpus(const struct command_line *line)
{
	struct cpu_choice chosen = chosen_cpus(line);
	struct json_out_array array = { .stream = stdout };
	struct text_table table = { .columns = 4 };

	if (!line->json)
		table_header(&table, "CPU COUNTERS EVENTS NAME");
	VECTOR_EACH(item, chosen.cpus) {
		const struct pmudb_cpu *cpu = *item;

		if (line->json) {
			json_out_item(&array, describe_cpu(cpu));
			continue;
		}
		table_text(&table, pmudb_cpu_id(cpu));
		table_number(&table, cpu->counter_count);
		table_number(&table, cpu->event_count);
		table_text(&table, pmudb_text(cpu, cpu->title));
	}
	if (line->json)
		json_out_end(&array);
	table_print(&table, stdout);
	return CLI_YES;
}
