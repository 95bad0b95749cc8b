/* The --chain option of check and plan. */
#include "cli.h"
#include "verdict.h"

static void chain_named(const struct pmudb_cpu *cpu, struct spec_list *list, const char *name,
			size_t length)
{
	struct pmudb_request named;
	bool found = false;

	pmudb_parse_spec(cpu, name, length, &named);
	for (size_t i = 0; i < list->count; i++)
		if (list->requests[i].event == named.event)
			found = list->requests[i].chain = true;
	if (!found)
		cli_fail(CLI_TROUBLE, "--chain names '%.*s', which is not among the events",
			 (int)length, name);
}

/* Hexagon's overflow events are tied to one counter, and are themselves the upper halves. */
static void chain_all(const struct pmudb_cpu *cpu, struct spec_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		list->requests[i].chain |=
			!pmudb_has(cpu, PMUDB_HAS_CHAINS) ||
			__builtin_popcountll(pmudb_allowed_counters(cpu, &list->requests[i])) > 1;
}

void chain_apply(const struct command_line *line, const struct pmudb_cpu *cpu,
		 struct spec_list *list)
{
	for (size_t i = 0; i < line->chains.list.count; i++) {
		const char *names = line->chains.list.items[i];
		const char *name;

		if (!*names)
			chain_all(cpu, list);
		for (size_t length; (length = spec_next(&names, &name));)
			chain_named(cpu, list, name, length);
	}
}
