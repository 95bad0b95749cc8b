/* The table with which PAPI's perfctr back end for POWER names native events. */
#include "c_text.h"
#include "cli.h"
#include "emit.h"

void emit_papi_map(const struct emission *emission)
{
	const struct pmudb_cpu *cpu = pmudb_cpu_at(emission->db, 0);
	FILE *stream = emission->stream;

	if (emission->db->cpu_count > 1)
		cli_fail(CLI_TROUBLE, "a PAPI map is for one CPU; choose it with --cpu");
	if (!cpu->event_count)
		cli_fail(CLI_NO, "%s has no events for a PAPI map", pmudb_cpu_id(cpu));

	fputs(EMIT_NOTICE, stream);
	c_text_comment(stream, pmudb_text(cpu, cpu->title));
	fputs("\n#include \"perfctr-ppc64.h\"\n"
	      "PPC64_native_map_t native_name_map[PAPI_MAX_NATIVE_EVENTS] = {\n",
	      stream);
	for (size_t i = 0; i < cpu->event_count; i++) {
		fputs(i ? ",\n{\"" : "{\"", stream);
		c_text_literal(stream, pmudb_text(cpu, pmudb_event_at(cpu, i)->name));
		fputs("\", -1}\n", stream);
	}
	fputs("};\n", stream);
}
