/*
 * What the Hexagon SDK's runtime gives and Debian's clang lacks: multiplying and dividing doubles,
 * rounded to the nearest, and a remainder. Numbers too small to be normal are taken for 0.
 */
#include <stdint.h>

#define FRACTION_BITS 52
#define HIDDEN_BIT    ((uint64_t)1 << FRACTION_BITS)
#define SIGN_BIT      ((uint64_t)1 << 63)
#define BIAS	      1023
#define INFINITE      0x7ff

union number {
	double value;
	uint64_t bits;
};

static int exponent_of(union number number)
{
	return (int)(number.bits >> FRACTION_BITS & INFINITE);
}

static uint64_t digits_of(union number number)
{
	return (number.bits & (HIDDEN_BIT - 1)) | HIDDEN_BIT;
}

/* @digits has two more bits than a double, or three; its last is set if any below it was. */
static double rounded(uint64_t sign, int exponent, uint64_t digits)
{
	if (digits >> (FRACTION_BITS + 3)) {
		digits = digits >> 1 | (digits & 1);
		exponent++;
	}
	digits = (digits + 1 + (digits >> 2 & 1)) >> 2;
	if (exponent <= 0 || exponent >= INFINITE)
		digits = exponent <= 0 ? 0 : (uint64_t)INFINITE << FRACTION_BITS;
	else
		digits += (uint64_t)(exponent - 1) << FRACTION_BITS;
	return (union number){ .bits = (sign & SIGN_BIT) | digits }.value;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler's names for these. */
double __hexagon_muldf3(double left, double right)
{
	union number a = { left };
	union number b = { right };
	uint64_t product = 0;

	if (!exponent_of(a) || !exponent_of(b))
		return rounded(a.bits ^ b.bits, 0, 0);
	for (int bit = 0; bit <= FRACTION_BITS; bit++)
		product = (product >> 1 | (product & 1)) +
			  (digits_of(b) >> bit & 1 ? digits_of(a) << 3 : 0);
	return rounded(a.bits ^ b.bits, exponent_of(a) + exponent_of(b) - BIAS,
		       product >> 1 | (product & 1));
}

double __hexagon_divdf3(double left, double right)
{
	union number a = { left };
	union number b = { right };
	uint64_t rest = digits_of(a);
	uint64_t quotient = 0;

	if (!exponent_of(a))
		return rounded(a.bits ^ b.bits, 0, 0);
	for (int bit = 0; bit <= FRACTION_BITS + 3; bit++, rest <<= 1) {
		quotient = quotient << 1 | (rest >= digits_of(b));
		rest -= quotient & 1 ? digits_of(b) : 0;
	}
	return rounded(a.bits ^ b.bits, exponent_of(a) - exponent_of(b) + BIAS - 1,
		       quotient | (rest != 0));
}

int64_t __hexagon_moddi3(int64_t left, int64_t right)
{
	uint64_t rest = (uint64_t)(left < 0 ? -left : left);
	uint64_t divisor = (uint64_t)(right < 0 ? -right : right);

	for (int shift = __builtin_clzll(divisor); shift >= 0; shift--)
		rest -= rest >= divisor << shift ? divisor << shift : 0;
	return left < 0 ? -(int64_t)rest : (int64_t)rest;
}
/* NOLINTEND(bugprone-reserved-identifier) */
