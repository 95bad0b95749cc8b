/* A metric as text that needs no tables, to keep in a recording or to give to another tool. */
#ifndef LOAD_FORMULA_TEXT_H
#define LOAD_FORMULA_TEXT_H

#include <pmudb/metric.h>

#include "arena.h"
#include "load.h"

/*
 * The formula of @metric on one line, with the metrics that it uses written out, and times its
 * scale if @scaled. Operand n is called names[n]; @names may be NULL for pmudb_metric_operand()'s.
 * A name that starts with '#' is an input. Others get the backslashes that perf needs too.
 */
char *formula_text(struct arena *arena, const struct pmudb_cpu *cpu,
		   const struct pmudb_metric *metric, const char *const *names, bool scaled);

/* The same, scaled, but operand n is times factors[n], or that number alone for a NULL name. */
char *formula_text_with(struct arena *arena, const struct pmudb_cpu *cpu,
			const struct pmudb_metric *metric, const char *const *names,
			const double *factors);

/*
 * Compile such text again. result->db gets one CPU, with no events and one metric, whose operands
 * are the names in @text without their backslashes. LOAD_INVALID means that it is no formula.
 */
enum load_status load_formula(const char *text, struct load_result *result);

/* The factor that the value of @metric is shown with. */
double metric_scale(const struct pmudb_metric *metric);

#endif
