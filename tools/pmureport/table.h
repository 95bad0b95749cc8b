/* Samples added up into rows, with a cell for each event and side. */
#ifndef PMUREPORT_TABLE_H
#define PMUREPORT_TABLE_H

#include "profile.h"

/* What tells rows apart. */
enum field {
	FIELD_ROLE = 1 << 0,
	FIELD_REGION = 1 << 1,
	FIELD_CPU = 1 << 2,
	FIELD_CGROUP = 1 << 3,
	FIELD_PROCESS = 1 << 4,
	FIELD_THREAD = 1 << 5,
	FIELD_IMAGE = 1 << 6,
	FIELD_ADDRESS = 1 << 7,
	FIELD_LINE = 1 << 8,
	FIELD_SYMBOL = 1 << 9,
	FIELD_PID = 1 << 10, /* It has no column of its own. */
};

/* A row's place beside the function whose callers or callees were asked for. */
enum role { ROLE_NONE, ROLE_CALLER, ROLE_FUNCTION, ROLE_CALLEE };

struct table_layout {
	unsigned fields;
	bool totals;		/* Count the samples in a row's callees too. */
	bool compares;		/* Rows go by names, which outlast a build and a process id. */
	const char *callers_of; /* These three are function names, or NULL. */
	const char *callees_of;
	const char *annotated;
	bool assembly; /* The annotated function's rows are addresses, not lines. */
	bool inlined;  /* Inlined calls have rows of their own. */
	uint64_t limit;
};

struct cell {
	struct amount self;
	struct amount total;
};

/* Only what the layout's fields call for is the same in all of a row's samples. */
struct table_row {
	struct cell *cells; /* By event, then side. */
	size_t cell_count;
	uint64_t last_sample; /* Recursion meets a row twice, and must count once. */
	enum role role;	      /* Rows are sorted by this, their ranks and their order. */
	uint32_t cpu;
	double rank[3]; /* Highest first. */
	size_t order;
	const struct location *location;
	const struct line *line;
	struct store_thread thread;
	const char *region;
	uint64_t processes;	 /* How many pids it has, if it is told apart by process. */
	const char *instruction; /* These two are for assembly; the second sums its function. */
	const struct table_row *function;
};

struct seen_location {
	/* Those of the thread and CPU that it last came with. */
	struct table_row *rows[ROLE_CALLEE + 1];
	struct store_thread thread;
	uint32_t cpu;
	bool known; /* The rest is set. */
	bool wants_callers;
	bool wants_callees;
	const struct line *line; /* The one that its rows show; NULL if it has none. */
};

struct table {
	struct table_layout layout;
	struct map found;
	struct map pids;			/* A set of rows, each with a pid. */
	VECTOR(struct seen_location) locations; /* By id. */
	uint64_t sample_count;
	VECTOR(struct table_row *) rows; /* Set by table_finish(). */
};

/* Have @profile's samples go to @table. */
void table_attach(struct table *table, struct profile *profile);

/* Whether the function @wanted, which the layout names, has samples. */
bool table_has_function(const struct table *table, const char *wanted);

/* Sort the rows and apply the limit. */
void table_finish(struct table *table, const struct profile *profile);

struct cell row_cell(const struct table_row *row, const struct event *event, enum side side);
struct cell *row_writable_cell(struct table_row *row, const struct event *event, enum side side);

void row_add(struct table_row *row, const struct table_row *more, const struct profile *profile);

/* The percentage of the event's selected samples that @amount is. */
double share_of(struct amount amount, const struct event *event, enum side side);

/* What the layout ranks by: a cell's total, or else its own samples. */
struct amount table_measure(const struct table *table, struct cell cell);

/* By how many points the row's share is greater than in the baseline. */
double table_change(const struct table *table, const struct table_row *row,
		    const struct event *event);

double table_share_of_function(const struct table *table, const struct table_row *row,
			       const struct event *event);

/* NaN where it has no value, or rests on too few samples. */
double table_metric(const struct table *table, const struct profile *profile,
		    const struct table_row *row, const struct metric_column *metric);

const char *role_name(enum role role);

#endif
