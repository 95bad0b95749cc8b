/* A CPU's metrics on their way from text to steps. */
#ifndef LOAD_METRICS_H
#define LOAD_METRICS_H

#include <pmudb/metric.h>

#include "map.h"
#include "metric_steps.h"
#include "text.h"

struct loader;

enum term_kind {
	TERM_OPERATION,
	TERM_NUMBER,
	TERM_NAME,
	TERM_INPUT,
	TERM_HAS_EVENT,
	TERM_SOURCE_COUNT,
	TERM_CPUID,
};

/* A parsed formula is a run of these, each operation after its arguments. */
struct term {
	struct text text;
	enum term_kind kind;
	enum step_operation operation;
	bool is_unknown; /* It names nothing, and the formula's value may depend on it. */
};

/* A value that formulas need. Equal ones are one node, however many formulas have them. */
struct node {
	struct node_key {
		uint64_t operation; /* enum step_operation */
		uint64_t bits;	    /* Of a number. */
		struct node *left;
		struct node *right;
	} key;
	struct text operand; /* The spec or #name of a STEP_OPERAND. */
	uint32_t depth;
	uint32_t size; /* The nodes that it has if each is written out wherever it is used. */

	/* For the metric whose steps are being written. */
	uint32_t uses;
	uint32_t place; /* An operand's number, or a result's register. */
	bool is_held;
};

struct metric_decl {
	struct text name;
	struct text groups;
	struct text unit;
	struct text formula;
	struct text description;
	size_t first_term;
	size_t term_count;
	bool is_listed; /* A "metric" line, not a "define". */
	bool is_open;	/* It is being resolved. */
	struct node *root;
	VECTOR(struct node *) operands;
	VECTOR(uint32_t) steps;
	struct pmudb_metric row; /* But for its texts and its place among the steps. */
};

struct metrics {
	VECTOR(struct term) terms;
	struct map declared; /* Names to struct metric_decl. */
	struct map inputs;   /* Names, in lower case. */
	bool stands_alone;   /* There are no events, and each name is an operand. */
};

/* A copy of @name in lower case. */
struct text metrics_fold(struct loader *loader, struct text name);

/* Whether @text is a number, which it reports if not. */
bool metrics_number(struct loader *loader, struct text text, union step_number *number);

/* Turn each formula into nodes, and those into steps. @cpu has the events. */
void resolve_metrics(struct loader *loader, const struct pmudb_cpu *cpu);
void write_steps(struct loader *loader, struct metric_decl *metric);

#endif
