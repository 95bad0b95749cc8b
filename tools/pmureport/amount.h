/* How much was sampled somewhere. */
#ifndef PMUREPORT_AMOUNT_H
#define PMUREPORT_AMOUNT_H

#include <stdbool.h>
#include <stdint.h>

struct amount {
	uint64_t samples;
	uint64_t weight; /* The sum of their periods, by which shares are reckoned. */
};

static inline void amount_add(struct amount *sum, struct amount more)
{
	sum->samples += more.samples;
	sum->weight += more.weight;
}

static inline bool amount_is_empty(struct amount amount)
{
	return !amount.samples && !amount.weight;
}

#endif
