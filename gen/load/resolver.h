/* Between the two files that resolve formulas. */
#ifndef LOAD_RESOLVER_H
#define LOAD_RESOLVER_H

#include "loader.h"

struct resolver {
	struct loader *loader;
	struct metrics *metrics;
	const struct pmudb_cpu *cpu;
	struct map folded;     /* Names in lower case, to pointers to their metrics. */
	struct map operands;   /* To nodes, from what identifies an event or an input. */
	struct map operations; /* To nodes, from their keys. */
	unsigned depth;
};

/* Of several spellings of one @identity, the first stands for all. */
struct node *operand_node(struct resolver *resolver, struct text identity, struct text name);

/* Each returns NULL where there is no such thing. */
struct node *event_node(struct resolver *resolver, const struct term *term, struct text spec);
struct node *input_node(struct resolver *resolver, struct text name);
struct node *clock_node(struct resolver *resolver, struct text name);

#endif
