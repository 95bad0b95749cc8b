/* MIPS16 and MIPS16e, for 32-bit tasks. Their addresses are odd. */
#include "file.h"

enum { S0 = 16, S1, S2, SP = 29, S8, RA };

struct half {
	uint32_t bits;
	uint32_t extension; /* The half before it, which widens its number, or 0. */
	uint64_t address;
};

static unsigned short_register(uint32_t half, unsigned lowest)
{
	const unsigned number = bits(half, lowest, 3);

	return number < 2 ? S0 + number : number;
}

static unsigned or_zero(unsigned number)
{
	return number ? number : REGISTER_ZERO;
}

/* The instruction's number: @plain, unless it is extended. */
static int32_t number_of(const struct half *half, int32_t plain)
{
	if (!half->extension)
		return plain;
	return signed_bits(bits(half->extension, 0, 5) << 11 | bits(half->extension, 5, 6) << 5 |
				   bits(half->bits, 0, 5),
			   0, 16);
}

static int32_t word_offset(const struct half *half, unsigned width)
{
	return number_of(half, 4 * (int32_t)bits(half->bits, 0, width));
}

static void branch(const struct half *half, enum flow flow, unsigned width, struct instruction *out)
{
	flow_to(out, flow, half->address + out->size,
		2LL * number_of(half, signed_bits(half->bits, 0, width)));
}

/* From the top of the frame down come ra, s8, s7 to s2, s1 and s0, as far as they are listed. */
static void save_or_restore(const struct half *half, struct instruction *out)
{
	const bool saves = bits(half->bits, 7, 1);
	const unsigned extra = bits(half->extension, 8, 3);
	const uint32_t units = bits(half->extension, 4, 4) << 4 | bits(half->bits, 0, 4);
	const int32_t size = units || half->extension ? 8 * (int32_t)units : 128;
	const enum effect_kind kind = saves ? EFFECT_STORE : EFFECT_LOAD;
	int32_t offset = 0;

	if (!saves)
		emit(out, EFFECT_ADD, SP, SP, size);
	if (bits(half->bits, 6, 1))
		emit(out, kind, RA, SP, offset -= 4);
	if (extra == 7)
		emit(out, kind, S8, SP, offset - 4);
	if (extra)
		emit(out, kind, S2, SP, offset -= 4 * (int32_t)extra);
	if (bits(half->bits, 4, 1))
		emit(out, kind, S1, SP, offset -= 4);
	if (bits(half->bits, 5, 1))
		emit(out, kind, S0, SP, offset - 4);
	if (saves)
		emit(out, EFFECT_ADD, SP, SP, -size);
}

static void decode_i8(const struct half *half, struct instruction *out)
{
	switch (bits(half->bits, 8, 3)) {
	case 0: /* bteqz */
	case 1: /* btnez */
		branch(half, FLOW_BRANCH, 8, out);
		break;
	case 2: /* sw ra */
		emit(out, EFFECT_STORE, RA, SP, word_offset(half, 8));
		break;
	case 3: /* addiu sp */
		emit(out, EFFECT_ADD, SP, SP, number_of(half, 8 * signed_bits(half->bits, 0, 8)));
		break;
	case 4:
		save_or_restore(half, out);
		break;
	case 5: /* move to any register, whose number is split */
		emit(out, EFFECT_ADD, or_zero(bits(half->bits, 3, 2) << 3 | bits(half->bits, 5, 3)),
		     short_register(half->bits, 0), 0);
		break;
	default: /* move from any register */
		emit(out, EFFECT_ADD, short_register(half->bits, 5),
		     or_zero(bits(half->bits, 0, 5)), 0);
		break;
	}
}

static bool decode_two_registers(uint32_t half, struct instruction *out)
{
	const unsigned x = short_register(half, 8);
	const unsigned y = short_register(half, 5);
	const unsigned function = bits(half, 0, 5);

	if (function == 0) {
		if (bits(half, 6, 1))
			out->flow = FLOW_CALL;
		else if (bits(half, 5, 1))
			flow_through(out, FLOW_RETURN, RA);
		else
			flow_through(out, FLOW_INDIRECT, x);
		return !bits(half, 7, 1);
	}
	if (function == 5) /* break */
		out->flow = FLOW_STOP;
	else if (function == 11) /* neg */
		emit(out, EFFECT_SUBTRACT, x, REGISTER_ZERO, (int32_t)y);
	else if (function >= 4 && function <= 7) /* Shifts. */
		emit_unknown(out, y);
	else if (function >= 12 && function <= 18) /* Logic; mfhi, mflo; conversions. */
		emit_unknown(out, x);
	return false;
}

static void decode_other(struct unwind_file *file, const struct half *half, struct instruction *out)
{
	const unsigned opcode = half->bits >> 11;
	const unsigned x = short_register(half->bits, 8);
	const unsigned y = short_register(half->bits, 5);
	const int32_t short_number = signed_bits(half->bits, 0, 4);

	if (opcode == 0) { /* addiu x, sp */
		emit(out, EFFECT_ADD, x, SP, word_offset(half, 8));
	} else if (opcode == 8) { /* addiu y, x, whose extension has a bit fewer */
		const uint32_t joined = bits(half->extension, 0, 4) << 11 |
					bits(half->extension, 4, 7) << 4 | bits(half->bits, 0, 4);

		emit(out, EFFECT_ADD, y, x,
		     half->extension ? signed_bits(joined, 0, 15) : short_number);
	} else if (opcode == 9) { /* addiu x */
		emit(out, EFFECT_ADD, x, x, number_of(half, signed_bits(half->bits, 0, 8)));
	} else if (opcode == 13) { /* li */
		emit(out, EFFECT_ADD, x, REGISTER_ZERO,
		     number_of(half, (int32_t)bits(half->bits, 0, 8)) & 0xffff);
	} else if (opcode == 18 || opcode == 26) { /* lw, sw by sp */
		emit(out, opcode == 18 ? EFFECT_LOAD : EFFECT_STORE, x, SP, word_offset(half, 8));
	} else if (opcode == 19 || opcode == 27) { /* lw, sw */
		emit(out, opcode == 19 ? EFFECT_LOAD : EFFECT_STORE, y, x, word_offset(half, 5));
	} else if (opcode == 22) { /* lw from among the code, as for a large frame's size */
		const uint64_t place = (half->address & ~3ULL) + (uint64_t)word_offset(half, 8);

		emit(out, EFFECT_ADD, x, REGISTER_ZERO, (int32_t)file_number(file, place, 4));
	} else if (opcode == 28) { /* addu, subu */
		emit(out, half->bits & 2 ? EFFECT_SUBTRACT : EFFECT_SUM,
		     short_register(half->bits, 2), x, (int32_t)y);
	} else if (opcode == 1 || opcode == 6) { /* addiu x, pc; shifts */
		emit_unknown(out, x);
	} else if (opcode >= 16 && opcode <= 21) { /* Narrow loads. */
		emit_unknown(out, y);
	} else if (opcode == 7 || opcode == 15 || opcode == 23 || opcode >= 30) { /* Data. */
		out->flow = FLOW_STOP;
	}
}

bool mips16_decode(struct unwind_file *file, uint64_t address, struct instruction *out)
{
	struct half half = { .bits = file_number(file, address - 1, 2), .address = address };

	out->size = 2;
	if (half.bits >> 11 == 30) {
		half.extension = half.bits;
		half.bits = file_number(file, address + 1, 2);
		out->size = 4;
	}

	const unsigned opcode = half.bits >> 11;

	if (file_byte(file, address) < 0 || (opcode == 3 && half.extension)) {
		out->flow = FLOW_STOP;
	} else if (opcode == 3) { /* jal, jalx */
		out->size = 4;
		out->flow = FLOW_CALL;
		return true;
	} else if (opcode == 2) {
		branch(&half, FLOW_JUMP, 11, out);
	} else if (opcode == 4 || opcode == 5) {
		branch(&half, FLOW_BRANCH, 8, out);
	} else if (opcode == 12) {
		decode_i8(&half, out);
	} else if (opcode == 29) {
		return decode_two_registers(half.bits, out);
	} else {
		decode_other(file, &half, out);
	}
	return false;
}
