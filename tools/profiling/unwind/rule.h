/* How to get from one address's frame to its caller's. Every method gives this one form. */
#ifndef UNWIND_RULE_H
#define UNWIND_RULE_H

#include <stdbool.h>
#include <stdint.h>

/* Registers have perf's numbers, and two more follow. */
enum { REGISTER_COUNT = 37, REGISTER_ZERO = REGISTER_COUNT, REGISTER_UNKNOWN, REGISTER_LIMIT };

enum { MOST_LOADS = 2, MOST_KEPT = 3 };

/* A register plus the first offset; then, for each load, the word there plus the next offset. */
struct value {
	uint16_t base;
	uint16_t loads;
	int32_t offsets[MOST_LOADS + 1];
};

enum rule_kind {
	RULE_NONE,
	RULE_ROOT,
	RULE_VALUES,
	RULE_SIGNAL,	    /* The interrupted registers are saved where `sp` says. */
	RULE_FRAME_POINTER, /* Nothing better is known. */
};

#define ANY_REACH UINT16_MAX

/* It has no padding, so that it can be a key. */
struct rule {
	uint32_t kind;
	bool after_call; /* The address can be a return address. */
	bool chained;	 /* The frame is a link of the chain that the kernel follows. */
	/* With a frame pointer: no frame is set up in this many bytes before the address. */
	uint16_t reach;

	/* The caller's registers. */
	struct value sp;
	struct value pc;
	struct value kept[MOST_KEPT];
};

static inline struct value value_of(unsigned number)
{
	return (struct value){ .base = (uint16_t)number };
}

static inline struct value value_plus(struct value value, int64_t number)
{
	if (__builtin_add_overflow(value.offsets[value.loads], number, &value.offsets[value.loads]))
		return value_of(REGISTER_UNKNOWN);
	return value;
}

/* The word that is at @address. */
static inline struct value value_at(struct value address)
{
	return address.loads++ < MOST_LOADS ? address : value_of(REGISTER_UNKNOWN);
}

static inline struct value value_saved(unsigned base, int64_t offset)
{
	return value_at(value_plus(value_of(base), offset));
}

static inline bool value_is_known(struct value value)
{
	return value.base != REGISTER_UNKNOWN;
}

/* Whether it is that register plus a number. */
static inline bool value_is_near(struct value value, unsigned number)
{
	return value.base == number && !value.loads;
}

static inline bool value_is(struct value value, unsigned number)
{
	return value_is_near(value, number) && !value.offsets[0];
}

static inline bool value_equals(struct value a, struct value b)
{
	return a.base == b.base && a.loads == b.loads && a.offsets[0] == b.offsets[0] &&
	       a.offsets[1] == b.offsets[1] && a.offsets[2] == b.offsets[2];
}

/* @a plus @sign times @b, which can be stated only if one of them is a number. */
static inline struct value value_sum(struct value a, struct value b, int sign)
{
	if (value_is_near(b, REGISTER_ZERO))
		return value_plus(a, sign * (int64_t)b.offsets[0]);
	if (value_is_near(a, REGISTER_ZERO) && sign > 0)
		return value_plus(b, a.offsets[0]);
	return value_of(REGISTER_UNKNOWN);
}

#endif
