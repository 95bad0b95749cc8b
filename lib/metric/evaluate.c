/* The library's only floating point. It lies apart, so that builds of lib/ alone need none. */
#include "../metric_steps.h"

/* A register's fault is 0, a reason with an operand's number above it, or this. */
#define NOT_CHOSEN   0xf
#define REASON_BITS  4
#define LONGEST_LONG 0x1p63
#define INFINITE     0x7ff0000000000000U

/* Above INFINITE for a NaN. Bits tell, where -ffast-math or a target's comparisons would not. */
static uint64_t magnitude(double value)
{
	return (union step_number){ .value = value }.bits << 1 >> 1;
}

/* As in perf, these operations cut their arguments to integers. */
static unsigned apply_to_integers(enum step_operation operation, double left, double right,
				  double *result)
{
	if (!(__builtin_fabs(left) < LONGEST_LONG && __builtin_fabs(right) < LONGEST_LONG))
		return PMUDB_REASON_RANGE;

	int64_t a = (int64_t)left;
	int64_t b = (int64_t)right;

	if (operation != STEP_REMAINDER)
		*result = (double)(operation == STEP_AND  ? a & b
				   : operation == STEP_OR ? a | b
							  : a ^ b);
	else if (b)
		*result = (double)(a % b);
	else
		return PMUDB_REASON_ZERO_DIVISOR;
	return 0;
}

static unsigned apply(enum step_operation operation, double left, double right, double *result)
{
	switch (operation) {
	case STEP_ADD:
		*result = left + right;
		break;
	case STEP_SUBTRACT:
		*result = left - right;
		break;
	case STEP_MULTIPLY:
		*result = left * right;
		break;
	case STEP_DIVIDE:
	case STEP_RATIO:
		*result = right == 0 ? 0 : left / right;
		if (right == 0 && operation == STEP_DIVIDE)
			return PMUDB_REASON_ZERO_DIVISOR;
		break;
	case STEP_NEGATE:
		*result = -left;
		break;
	case STEP_LESS:
		*result = left < right;
		break;
	case STEP_GREATER:
		*result = left > right;
		break;
	case STEP_MIN:
		*result = left < right ? left : right;
		break;
	case STEP_MAX:
		*result = left > right ? left : right;
		break;
	default:
		return apply_to_integers(operation, left, right, result);
	}
	return magnitude(*result) < INFINITE ? 0 : PMUDB_REASON_RANGE;
}

/* Both branches of a conditional are worked out; a fault travels with the value that it spoils. */
struct pmudb_value pmudb_evaluate(const struct pmudb_cpu *cpu, const struct pmudb_metric *metric,
				  const double *operands)
{
	const uint32_t *step = metric_steps(cpu, metric);
	double values[STEP_REGISTERS];
	uint16_t faults[STEP_REGISTERS];
	double value = 0;
	unsigned fault = 0;

	for (const uint32_t *end = step + metric->step_count; step < end; step++) {
		enum step_operation operation = STEP_OPERATION(*step);
		uint32_t to = STEP_TO(*step);
		uint32_t left = STEP_LEFT(*step);
		uint32_t right = STEP_RIGHT(*step);

		/* NOLINTBEGIN(clang-analyzer-core.*): a step reads only registers that were set. */
		if (operation == STEP_OPERAND) {
			value = operands[STEP_INDEX(*step)];
			fault = magnitude(value) < INFINITE ? 0
				: magnitude(value) == INFINITE
					? PMUDB_REASON_RANGE
					: STEP_INDEX(*step) << REASON_BITS | PMUDB_REASON_MISSING;
		} else if (operation == STEP_NUMBER) {
			value = step_number(step).value;
			fault = 0;
			step += 2;
		} else if (operation == STEP_IF) {
			value = values[left];
			fault = faults[right]	     ? faults[right]
				: values[right] == 0 ? NOT_CHOSEN
						     : faults[left];
		} else if (operation == STEP_ELSE) {
			uint32_t chosen = faults[left] == NOT_CHOSEN ? right : left;

			value = values[chosen];
			fault = faults[chosen];
		} else if (faults[left] | faults[right]) {
			fault = faults[left] ? faults[left] : faults[right];
		} else {
			fault = apply(operation, values[left], values[right], &value);
		}
		/* NOLINTEND(clang-analyzer-core.*) */
		values[to] = value;
		faults[to] = (uint16_t)fault;
	}
	if (!fault)
		fault = apply(STEP_MULTIPLY, value, (union step_number){ metric->scale }.value,
			      &value);
	return (struct pmudb_value){ fault ? PMUDB_MISSING : value,
				     (enum pmudb_reason)(fault & NOT_CHOSEN),
				     fault >> REASON_BITS };
}
