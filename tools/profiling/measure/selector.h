/* What the steps of selection_make() share. Those that return text return a message to free. */
#ifndef MEASURE_SELECTOR_H
#define MEASURE_SELECTOR_H

#include "selection.h"

/* Events that the kernel should get as one group. */
struct event_set {
	struct number_list members;
	bool required; /* It was in braces. A metric that does not fit may be split instead. */
};

struct selector {
	struct selection *selection;
	const struct selection_request *request;
	struct pmudb_options options;
	VECTOR(struct selected_event) events;
	VECTOR(struct event_set) sets;
	VECTOR(size_t) open_order;
};

/* Whether @cpu has something called @name. */
typedef bool name_test(const struct pmudb_cpu *cpu, const char *name);

/* Put in @cpus the tables from which @name is taken, and return how many. */
size_t selector_find_tables(const struct selector *selector, name_test *has, const char *name,
			    const struct pmudb_cpu **cpus);

/* @name, which is freed, with the kind of core where there are several. Free it. */
char *selector_qualify(const struct selector *selector, const struct pmudb_cpu *cpu, char *name);

/* Add an event from a table, unless it is there. Returns its number. */
size_t selector_add_request(struct selector *selector, const struct pmudb_cpu *cpu,
			    const struct pmudb_request *request, bool modes_given);

/* @by_default says that the specs are ours, not the user's. */
char *selector_add_specs(struct selector *selector, const char *specs, bool by_default);

char *selector_add_metrics(struct selector *selector, const char *names);

/* Give each available event its group, its run and its place in the open order. */
char *selector_plan(struct selector *selector);

/* A group that has all of @members, which are originals and each listed once; or 0. */
uint32_t selector_find_group(const struct selector *selector, const struct number_list *members);

/* After planning, point each metric to the copies of its events that share a group. */
void selector_bind_metrics(struct selector *selector);

const struct pmudb_cpu *selector_generic_cpu(void);

#endif
