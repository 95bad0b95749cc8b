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

	json_out_set(object, "cpu", json_out_text(pmudb_text(cpu, cpu->id)));
	json_out_set(object, "name", json_out_text(pmudb_text(cpu, cpu->title)));
	json_out_set(object, "counters", json_object_new_int(cpu->counter_count));
	json_out_set(object, "events", json_object_new_int64(cpu->event_count));
	json_out_set(object, "default", json_out_text(pmudb_text(cpu, cpu->default_spec)));
	json_out_set(object, "kind", json_out_text(pmudb_kind_info(cpu->kind)->name));
	return object;
}

static const struct pmudb_cpu *described_cpu(const struct command_line *line)
{
	const struct pmudb_cpu *cpu;

	if (access(line->cpuinfo, R_OK) != 0)
		cli_fail(CLI_TROUBLE, "cannot read %s: %s", line->cpuinfo, strerror(errno));
	cpu = database_detect(database_open_all(line->database.events_dir), line->cpuinfo);
	if (!cpu)
		cli_fail(CLI_NO, "%s describes none of these CPUs", line->cpuinfo);
	return cpu;
}

int command_cpus(const struct command_line *line)
{
	const struct pmudb_cpu *cpu;
	size_t count = 1;

	if (line->database.cpu && line->cpuinfo)
		cli_fail(CLI_TROUBLE, "give --cpu or --cpuinfo, not both");
	if (line->database.cpu) {
		cpu = database_open_cpu(&line->database);
	} else if (line->cpuinfo) {
		cpu = described_cpu(line);
	} else {
		const struct pmudb *db = database_open_all(line->database.events_dir);

		cpu = pmudb_cpu_at(db, 0);
		count = db->cpu_count;
	}

	struct json_out_array array = { .stream = stdout };
	struct text_table table = { .columns = 4 };

	if (!line->json)
		table_header(&table, "CPU COUNTERS EVENTS NAME");
	for (; count; count--, cpu++) {
		if (line->json) {
			json_out_item(&array, describe_cpu(cpu));
			continue;
		}
		table_text(&table, pmudb_text(cpu, cpu->id));
		table_number(&table, cpu->counter_count);
		table_number(&table, cpu->event_count);
		table_text(&table, pmudb_text(cpu, cpu->title));
	}
	if (line->json)
		json_out_end(&array);
	table_print(&table, stdout);
	return CLI_YES;
}
