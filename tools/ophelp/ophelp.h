/* The jobs of ophelp. Their standard output is oprofile's, byte for byte. */
#ifndef OPHELP_H
#define OPHELP_H

#include <pmudb.h>

struct spec_settings {
	bool ignore_count; /* Specs have no count field. */
	bool callgraph;
};

void print_listing(const struct pmudb_cpu *cpu);
void print_xml(const struct pmudb_cpu *cpu);

/* These explain and exit where oprofile refuses. */
void print_code(const struct pmudb_cpu *cpu, const char *name);
void print_unit_mask(const struct pmudb_cpu *cpu, const char *spec, struct spec_settings settings);
void print_extra_mask(const struct pmudb_cpu *cpu, const char *spec, struct spec_settings settings);
void print_counters(const struct pmudb_cpu *cpu, char **specs, size_t count,
		    struct spec_settings settings);

/* A CPU as oprofile sees it, which both listings share. */
struct view {
	const struct pmudb_event *first;
	const struct pmudb_event *end;
	unsigned counter_count;
	char *title;  /* With its two newlines. */
	char *manual; /* A paragraph, and an empty line. */
};

struct view view_open(const struct pmudb_cpu *cpu);
void view_close(struct view *view);

/* The description, after the group's number and name for a member. Valid until the next call. */
const char *view_description(const struct pmudb_cpu *cpu, const struct pmudb_event *event);

#endif
