/* What check and plan print: a run that fits, or a refusal. */
#ifndef PMUDB_VERDICT_H
#define PMUDB_VERDICT_H

#include "command.h"
#include "json_out.h"
#include "specs.h"

struct verdict {
	const struct pmudb_cpu *cpu;
	const struct pmudb_request *requests;
	struct pmudb_run run;
};

json_object *verdict_json(const struct verdict *verdict);

/* The events, the registers and how to pass them on, indented. */
void verdict_print(const struct verdict *verdict);
void verdict_print_cpu_notes(const struct pmudb_cpu *cpu);

/* Print only the argument of perf stat -e; exits where there is none. */
void verdict_print_perf(const struct verdict *verdict);

/* Print the refusal in the form that @line asks for. */
void verdict_refuse(const struct command_line *line, const struct pmudb_cpu *cpu,
		    const struct pmudb_request *requests, const struct pmudb_conflict *conflict);

/* @texts as one, so that braces may span several. Free it. */
char *verdict_join(const char *const *texts, size_t count);

/* Returns false after printing the spec's refusal. */
bool verdict_parse_spec(const struct command_line *line, const struct pmudb_cpu *cpu,
			const char *spec, size_t length, struct pmudb_request *request);

/* Chain the requests that --chain names. Exits if it names another event. */
void chain_apply(const struct command_line *line, const struct pmudb_cpu *cpu,
		 struct spec_list *list);

#endif
