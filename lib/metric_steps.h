/*
 * A compiled formula. Each step is one word: its operation, the register that it sets and the two
 * that it reads, from the lowest byte up. The last step's result is the formula's.
 */
#ifndef LIB_METRIC_STEPS_H
#define LIB_METRIC_STEPS_H

#include <pmudb/metric.h>

#include "rows.h"

#define STEP_REGISTERS 256

enum step_operation {
	STEP_OPERAND, /* The upper half of the word says which. */
	STEP_NUMBER,  /* The next two words are the halves of a double, the lower first. */
	STEP_ADD,
	STEP_SUBTRACT,
	STEP_MULTIPLY,
	STEP_DIVIDE,
	STEP_NEGATE,
	STEP_LESS,
	STEP_GREATER,
	STEP_MIN,
	STEP_MAX,
	STEP_RATIO,
	STEP_REMAINDER,
	STEP_AND,
	STEP_OR,
	STEP_XOR,
	STEP_IF, /* "A if C else B" is ELSE(IF(A, C), B). */
	STEP_ELSE,
};

#define STEP(operation, to, left, right)                                        \
	((uint32_t)(operation) | (uint32_t)(to) << 8 | (uint32_t)(left) << 16 | \
	 (uint32_t)(right) << 24)
#define STEP_OPERATION(step) ((enum step_operation)((step)&0xff))
#define STEP_TO(step)	     ((step) >> 8 & 0xff)
#define STEP_LEFT(step)	     ((step) >> 16 & 0xff)
#define STEP_RIGHT(step)     ((step) >> 24)
#define STEP_INDEX(step)     ((step) >> 16)

/* The tables hold doubles as integers, so that they need no floating point themselves. */
union step_number {
	uint64_t bits;
	double value;
};

static inline const uint32_t *metric_steps(const struct pmudb_cpu *cpu,
					   const struct pmudb_metric *metric)
{
	return PMUDB_ARRAY(cpu, uint32_t, steps) + metric->first_step + metric->operand_count;
}

/* The number of the STEP_NUMBER at @step. */
static inline union step_number step_number(const uint32_t *step)
{
	return (union step_number){ (uint64_t)step[2] << 32 | step[1] };
}

#endif
