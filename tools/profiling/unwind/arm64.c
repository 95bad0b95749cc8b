#include "file.h"

enum { IP0 = 16, IP1 = 17, FP = 29, LR = 30, SP = 31, PC = 32 };

#define MOVE_SIGRETURN_NUMBER 0xd2801168U
#define SYSTEM_CALL	      0xd4000001U
#define PUSH_FOR_BINDING      0xa9bf7bf0U /* stp x16, x30, [sp, #-16]! */
#define GO_NOP		      0xaa0003e0U

static unsigned from_dwarf(uint64_t number)
{
	return number <= SP ? (unsigned)number : REGISTER_UNKNOWN;
}

static int context_offset(unsigned number)
{
	return number <= PC ? 8 * (int)number : -1;
}

static void recognise(struct unwind_file *file, uint64_t address, bool exact, struct rule *rule)
{
	for (unsigned back = 0; back <= (exact ? 8U : 0); back += 4)
		if (file_number(file, address - back, 4) == MOVE_SIGRETURN_NUMBER &&
		    file_number(file, address - back + 4, 4) == SYSTEM_CALL)
			rule_set_signal(rule, value_plus(value_of(SP), 312));

	/* The first entry of a PLT jumps to the dynamic linker with two words pushed. */
	for (unsigned back = 0; exact && back <= 16; back += 4) {
		if (file_number(file, address - back, 4) == PUSH_FOR_BINDING) {
			rule_set(rule, RULE_VALUES, value_plus(value_of(SP), back ? 16 : 0),
				 value_of(LR));
			rule->kept[0] = value_of(FP);
		}
	}

	/* Go's goexit is returned to between a nop and a call. */
	if (file->is_go && !exact && file_number(file, address - 4, 4) == GO_NOP &&
	    bits(file_number(file, address, 4), 26, 6) == 0x25)
		rule->kind = RULE_ROOT;
}

/* For the fields in which 31 is not the stack pointer. */
static unsigned or_zero(unsigned number)
{
	return number == 31 ? REGISTER_ZERO : number;
}

static void decode_immediate(uint32_t word, struct instruction *out)
{
	const unsigned target = bits(word, 0, 5);
	const bool sets_flags = bits(word, 29, 1);
	const int32_t number = (int32_t)(bits(word, 10, 12) << 12 * bits(word, 22, 1));
	const uint32_t half = bits(word, 5, 16) << 16 * bits(word, 21, 1);

	if ((word & 0x9f800000) == 0x91000000) /* add, sub */
		emit(out, EFFECT_ADD, sets_flags ? or_zero(target) : target, bits(word, 5, 5),
		     bits(word, 30, 1) ? -number : number);
	else if ((word & 0x7fc00000) == 0x52800000 && half <= INT32_MAX) /* movz */
		emit(out, EFFECT_ADD, or_zero(target), REGISTER_ZERO, (int32_t)half);
	else if ((word & 0x7fe00000) == 0x72a00000 && half <= INT32_MAX) /* movk, after a movz */
		emit(out, EFFECT_OR, or_zero(target), or_zero(target), (int32_t)half);
	else if (bits(word, 23, 3) == 4 && bits(word, 29, 2) != 3) /* and, which aligns a stack */
		emit_unknown(out, target);
	else
		emit_unknown(out, or_zero(target));
}

static void decode_registers(uint32_t word, struct instruction *out)
{
	const unsigned target = bits(word, 0, 5);
	const unsigned second = or_zero(bits(word, 16, 5));

	if ((word & 0xffe0ffe0) == 0xaa0003e0) /* mov */
		emit(out, EFFECT_ADD, or_zero(target), second, 0);
	else if ((word & 0xbfe0fc00) == 0x8b206000) /* add, sub, as used on the stack pointer */
		emit(out, bits(word, 30, 1) ? EFFECT_SUBTRACT : EFFECT_SUM, target,
		     bits(word, 5, 5), (int32_t)second);
	else if ((word & 0xbfe00000) == 0x8b200000) /* The same with a shift. */
		emit_unknown(out, target);
	else if ((word & 0x1fe00000) != 0x1a400000) /* ccmp has flags in this field. */
		emit_unknown(out, or_zero(target));
}

static void transfer(struct instruction *out, bool loads, bool whole, unsigned number,
		     unsigned base, int32_t offset)
{
	if (whole)
		emit(out, loads ? EFFECT_LOAD : EFFECT_STORE, or_zero(number), base, offset);
	else if (loads)
		emit_unknown(out, or_zero(number));
}

static void decode_pair(uint32_t word, struct instruction *out)
{
	const unsigned base = bits(word, 5, 5);
	const unsigned size = bits(word, 30, 2);
	const unsigned indexing = bits(word, 23, 2);
	const bool vector = bits(word, 26, 1);
	const int32_t offset = signed_bits(word, 15, 7) * (4 << (vector ? size : size / 2));

	for (unsigned i = 0; i < 2 && !vector; i++) {
		/* A register that is also the base is loaded last. */
		const unsigned which = i ^ (bits(word, 0, 5) == base);

		transfer(out, bits(word, 22, 1), size == 2, bits(word, 10 * which, 5), base,
			 (indexing == 1 ? 0 : offset) + 8 * (int32_t)which);
	}
	if (indexing & 1)
		emit(out, EFFECT_ADD, base, base, offset);
}

static void decode_single(uint32_t word, struct instruction *out)
{
	const unsigned base = bits(word, 5, 5);
	const bool scaled = bits(word, 24, 1);
	const bool by_number = scaled || !bits(word, 21, 1);
	const unsigned indexing = !scaled && by_number ? bits(word, 10, 2) : 0;
	const int32_t offset = scaled ? 8 * (int32_t)bits(word, 10, 12) : signed_bits(word, 12, 9);
	const bool prefetch = bits(word, 30, 2) == 3 && bits(word, 22, 2) == 2;

	if (!bits(word, 26, 1) && !prefetch)
		transfer(out, bits(word, 22, 2), bits(word, 30, 2) == 3 && by_number,
			 bits(word, 0, 5), base, indexing == 1 ? 0 : offset);
	if (indexing & 1)
		emit(out, EFFECT_ADD, base, base, offset);
}

static void decode_control(uint32_t word, uint64_t address, struct instruction *out)
{
	const unsigned source = bits(word, 5, 5);

	if ((word & 0x7c000000) == 0x14000000) /* b, bl */
		flow_to(out, word >> 31 ? FLOW_CALL : FLOW_JUMP, address,
			4LL * signed_bits(word, 0, 26));
	else if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000)
		flow_to(out, FLOW_BRANCH, address,
			4LL * signed_bits(word, 5, 19)); /* b.cond, cbz */
	else if ((word & 0x7e000000) == 0x36000000)	 /* tbz */
		flow_to(out, FLOW_BRANCH, address, 4LL * signed_bits(word, 5, 14));
	else if ((word & 0xfeff0000) == 0xd63f0000) /* blr, and its signed forms */
		out->flow = FLOW_CALL;
	else if ((word & 0xffff0000) == 0xd65f0000) /* ret, retaa */
		flow_through(out, FLOW_RETURN, bits(word, 11, 1) ? LR : source);
	else if ((word & 0xfeff0000) == 0xd61f0000) /* br */
		flow_through(out, source == IP0 || source == IP1 ? FLOW_STUB : FLOW_INDIRECT,
			     source);
	else if ((word & 0xffe00000) == 0xd4200000) /* brk */
		out->flow = FLOW_STOP;
	else if ((word & 0xfff00000) == 0xd5300000) /* mrs */
		emit_unknown(out, or_zero(bits(word, 0, 5)));
}

static void decode(struct unwind_file *file, uint64_t address, struct instruction *out)
{
	const uint32_t stored = file_number(file, address, 4);
	const uint32_t word = file->big_endian ? __builtin_bswap32(stored) : stored;

	out->size = word >> 16 && address % 4 == 0 ? 4 : 0;
	if (bits(word, 26, 3) == 4)
		decode_immediate(word, out);
	else if (bits(word, 26, 3) == 5)
		decode_control(word, address, out);
	else if (bits(word, 25, 3) == 5)
		decode_registers(word, out);
	else if ((word & 0x3a000000) == 0x28000000)
		decode_pair(word, out);
	else if ((word & 0x3a000000) == 0x38000000)
		decode_single(word, out);
	else if ((word & 0xff20f800) == 0x04205000 && bits(word, 0, 5) == SP) /* addvl */
		emit_unknown(out, SP);
}

const struct arch arch_arm64 = {
	.word = 8,
	.sp = SP,
	.pc = PC,
	.link = LR,
	.kept = { FP },
	.kept_count = 1,
	.chain = CHAIN_ANYWHERE,
	.context_word = 8,
	.signs_returns = true,
	.preserved = 0xbff80000,
	.from_dwarf = from_dwarf,
	.context_offset = context_offset,
	.recognise = recognise,
	.decode = decode,
};
