/* MIPS before release 6: o32, n32 and n64. Compilers give its C no call-frame information. */
#include "file.h"

enum { PC, S1 = 17, S2 = 18, T9 = 25, SP = 29, S8 = 30, RA = 31 };

#define SYSTEM_CALL	0x0000000cU
#define LOAD_V0		0x24020000U
#define FLAG_MICROMIPS	0x02000000U
#define FIRST_RELEASE_6 0x90000000U

enum { O32_CALLS = 4000, N64_CALLS = 5000, N32_CALLS = 6000 };

static int context_offset_32(unsigned number)
{
	return number == PC ? 8 : number <= RA ? 16 + 8 * (int)number : -1;
}

static int context_offset_64(unsigned number)
{
	return number == PC ? 576 : number <= RA ? 8 * (int)number : -1;
}

/* The number of the system call that the two instructions at @address make, or 0. */
static unsigned system_call_at(struct unwind_file *file, uint64_t address)
{
	const uint32_t word = file_number(file, address, 4);

	if ((word & 0xffff0000) != LOAD_V0 || file_number(file, address + 4, 4) != SYSTEM_CALL)
		return 0;
	return bits(word, 0, 16);
}

/* clone() calls what it finds on top of the new stack, and then exits. */
static bool starts_thread(struct unwind_file *file, uint64_t address)
{
	bool loads = false;
	bool exits = false;

	for (unsigned distance = 0; distance <= 12; distance += 4) {
		const unsigned call = system_call_at(file, address + distance);

		loads |= (file_number(file, address - 12 - distance, 4) & 0x8fffffff) == 0x8fb90000;
		exits |= call == O32_CALLS + 1 || call == N64_CALLS + 58 || call == N32_CALLS + 58;
	}
	return loads && exits;
}

static void recognise(struct unwind_file *file, uint64_t address, bool exact, struct rule *rule)
{
	for (unsigned back = 0; back <= (exact ? 8U : 0); back += 4) {
		const unsigned call = system_call_at(file, address - back);

		if (call == O32_CALLS + 119)
			rule_set_signal(rule, value_plus(value_of(SP), 24));
		else if (call == O32_CALLS + 193 || call == N32_CALLS + 211)
			rule_set_signal(rule, value_plus(value_of(SP), 176));
		else if (call == N64_CALLS + 211)
			rule_set_signal(rule, value_plus(value_of(SP), 192));
	}
	if (!exact && starts_thread(file, address))
		rule->kind = RULE_ROOT;
}

/* A system call does not save the preserved registers, so a sample in one has stale values. */
static void refine(struct unwind_file *file, uint64_t address, struct rule *rule)
{
	if (rule->kind != RULE_VALUES || file_number(file, address - 4, 4) != SYSTEM_CALL)
		return;
	trace_spare_frame_pointer(file, address, rule);
	for (size_t i = 0; i < MOST_KEPT; i++)
		if (rule->kept[i].base != SP)
			rule->kept[i] = value_of(REGISTER_UNKNOWN);
	if (rule->sp.base != SP)
		rule->kind = RULE_NONE;
}

/* perf gives the program counter the number of $0. */
static unsigned field(uint32_t word, unsigned lowest)
{
	return bits(word, lowest, 5) ? bits(word, lowest, 5) : REGISTER_ZERO;
}

static void decode_special(uint32_t word, struct instruction *out)
{
	const unsigned s = field(word, 21);
	const unsigned t = field(word, 16);
	const unsigned d = field(word, 11);
	const unsigned function = bits(word, 0, 6);

	/* The stubs that pass floating-point results to MIPS16 return by s2. */
	if (function == 0x08 && (s == RA || s == S2)) /* jr */
		flow_through(out, FLOW_RETURN, s);
	else if (function == 0x08)
		flow_through(out, s == T9 ? FLOW_STUB : FLOW_INDIRECT, s);
	else if (function == 0x09) /* jalr */
		out->flow = FLOW_CALL;
	else if (function == 0x0d) /* break */
		out->flow = FLOW_STOP;
	else if (function == 0x21 || function == 0x2d || /* addu, daddu, and move as or */
		 (function == 0x25 && (s == REGISTER_ZERO || t == REGISTER_ZERO)))
		emit(out, s == SP && t == REGISTER_ZERO ? EFFECT_ADD : EFFECT_SUM, d, s,
		     s == SP && t == REGISTER_ZERO ? 0 : (int32_t)t);
	else if (function == 0x23 || function == 0x2f) /* subu, dsubu */
		emit(out, EFFECT_SUBTRACT, d, s, (int32_t)t);
	else if (function != 0x0c &&
		 (function < 0x30 || function > 0x36)) /* Not syscall or a trap. */
		emit_unknown(out, d);
}

static enum flow branch_flow(uint32_t word)
{
	const unsigned opcode = word >> 26;
	const unsigned s = bits(word, 21, 5);
	const unsigned t = bits(word, 16, 5);

	if (opcode == 1 && (t & 0x1c) == 0x10) /* bal */
		return FLOW_CALL;
	if ((opcode == 4 && s == t) || (opcode == 1 && t == 1 && !s))
		return FLOW_JUMP;
	if ((opcode == 1 && t < 4) || (opcode == 17 && s == 8)) /* bltz, bgez; bc1f, bc1t */
		return t & 2 ? FLOW_LIKELY_BRANCH : FLOW_BRANCH;
	if ((opcode >= 4 && opcode <= 7) ||
	    (opcode & 0x33) == 0x32) /* beq to bgtz; Octeon's bbit */
		return FLOW_BRANCH;
	return opcode >= 20 && opcode <= 23 ? FLOW_LIKELY_BRANCH : FLOW_ON;
}

/* One instruction without its delay slot; true if it has one. */
static bool decode_word(struct unwind_file *file, uint64_t address, struct instruction *out)
{
	const uint32_t word = file_number(file, address, 4);
	const unsigned opcode = word >> 26;
	const unsigned s = field(word, 21);
	const unsigned t = field(word, 16);
	const int32_t number = signed_bits(word, 0, 16);
	const bool wide = file->arch->word == 8;

	out->size += 4;
	if (address % 4 || file_byte(file, address) < 0)
		out->flow = FLOW_STOP;
	else if (branch_flow(word))
		flow_to(out, branch_flow(word), address + 4, 4LL * number);
	else if (opcode == 0)
		decode_special(word, out);
	else if (opcode == 2 || opcode == 3 || opcode == 29) /* j, jal, jalx */
		flow_to(out, opcode == 2 ? FLOW_JUMP : FLOW_CALL, (address + 4) >> 28 << 28,
			4LL * bits(word, 0, 26));
	else if (opcode == 8 || opcode == 9 || opcode == 24 || opcode == 25) /* addiu, daddiu */
		emit(out, EFFECT_ADD, t, s, number);
	else if (opcode == 13) /* ori */
		emit(out, EFFECT_OR, t, s, (int32_t)bits(word, 0, 16));
	else if (opcode == 15) /* lui */
		emit(out, EFFECT_ADD, t, REGISTER_ZERO, number * 65536);
	else if (opcode == (wide ? 55 : 35)) /* ld, lw */
		emit(out, EFFECT_LOAD, t, s, number);
	else if (opcode == (wide ? 63 : 43)) /* sd, sw */
		emit(out, EFFECT_STORE, t, s, number);
	else if (opcode == 28 || (opcode == 31 && (word & 0x3b) == 0x20)) /* mul, clz; seb, wsbh */
		emit_unknown(out, field(word, 11));
	else if ((opcode >= 10 && opcode <= 14) || (opcode >= 31 && opcode <= 39) ||
		 (opcode == 17 && bits(word, 21, 5) < 4)) /* Logic; other loads; mfc1 */
		emit_unknown(out, t);
	return out->flow != FLOW_ON && out->flow != FLOW_STOP;
}

static void decode(struct unwind_file *file, uint64_t address, struct instruction *out)
{
	bool (*decode_one)(struct unwind_file *, uint64_t, struct instruction *) =
		address & 1 ? mips16_decode : decode_word;
	struct instruction slot = { 0 };

	/* Release 6 and microMIPS encode branches otherwise. */
	if ((file->flags & EF_MIPS_ARCH) >= FIRST_RELEASE_6 ||
	    (address & 1 && file->flags & FLAG_MICROMIPS) || !decode_one(file, address, out))
		return;
	decode_one(file, address + out->size, &slot);
	out->size += slot.size;
	for (size_t i = 0; i < slot.effect_count; i++)
		emit(out, slot.effects[i].kind, slot.effects[i].subject, slot.effects[i].source,
		     slot.effects[i].number);
}

/* MIPS16 has s1 for a frame pointer. */
#define MIPS(size, offsets)                                                                        \
	{                                                                                          \
		.word = (size), .sp = SP, .pc = PC, .link = RA, .kept = { S8, S1, S2 },            \
		.kept_count = 3, .context_word = 8, .has_mode_bit = true, .preserved = 0x60ff0000, \
		.context_offset = (offsets), .recognise = recognise, .decode = decode,             \
		.refine = refine,                                                                  \
	}

const struct arch arch_mips64 = MIPS(8, context_offset_64);
const struct arch arch_mips32 = MIPS(4, context_offset_32);
