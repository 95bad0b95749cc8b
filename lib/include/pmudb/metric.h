/*
 * Metrics: named formulas over a CPU's events and over outside inputs such as #cycles.
 *
 * Only pmudb_evaluate() uses floating point. It has a file of its own, lib/metric/evaluate.c.
 */
#ifndef PMUDB_METRIC_H
#define PMUDB_METRIC_H

#include <pmudb.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most events and inputs of one metric, with those of the metrics that it uses. */
#define PMUDB_MAX_OPERANDS 512

/** Metric @index in the order of the CPU's files, or NULL after the last. */
const struct pmudb_metric *pmudb_metric_at(const struct pmudb_cpu *cpu, size_t index);

/** The metric with this name, which matches as an event's does; or NULL. */
const struct pmudb_metric *pmudb_find_metric(const struct pmudb_cpu *cpu, const char *name);

/**
 * Go through what @length bytes at @name stand for: a metric, or else the metrics of a group.
 *
 * Pass NULL as @previous for the first. Returns NULL after the last, and for an unknown name.
 */
const struct pmudb_metric *pmudb_select_metric(const struct pmudb_cpu *cpu, const char *name,
					       size_t length, const struct pmudb_metric *previous);

/** Operand @index, below metric->operand_count: an event's spec, or '#' and an input's name. */
const char *pmudb_metric_operand(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric,
				 size_t index);

/** Fill @request to count operand @index. Returns PMUDB_ERR_RANGE where that is no event. */
enum pmudb_status pmudb_metric_request(const struct pmudb_cpu *cpu,
				       const struct pmudb_metric *metric, size_t index,
				       struct pmudb_request *request);

/** "exact", "approximate" or "assumed". */
const char *pmudb_accuracy_name(enum pmudb_accuracy accuracy);

/** Why a metric has no value. */
enum pmudb_reason {
	PMUDB_REASON_NONE,
	PMUDB_REASON_MISSING,	   /**< An operand that it needs is missing. */
	PMUDB_REASON_ZERO_DIVISOR, /**< It divides by zero. */
	PMUDB_REASON_RANGE,	   /**< A number is too large for its operation. */
};

/** A few words for @reason, such as "division by zero". */
const char *pmudb_reason_text(enum pmudb_reason reason);

/** Stands for an operand that was not measured. Any NaN will do. */
#define PMUDB_MISSING (__builtin_nan(""))

struct pmudb_value {
	double value; /**< In the metric's unit; PMUDB_MISSING where there is a reason. */
	enum pmudb_reason reason;
	uint32_t operand; /**< With PMUDB_REASON_MISSING: which one. */
};

/**
 * Work out @metric from the values of its metric->operand_count @operands.
 *
 * Give each count with its event's own scale applied. What only the other branch of an `if` needs
 * may be missing.
 */
struct pmudb_value pmudb_evaluate(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric,
				  const double *operands);

#ifdef __cplusplus
}
#endif

#endif
