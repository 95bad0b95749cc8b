/* POWER. In each of its ABIs, a function that has made a call is on the back chain. */
#include "file.h"

enum { R0, SP, NIP = 32, CTR = 35, LINK = 36, DWARF_LINK = 65 };

#define MFLR_R0		0x7c0802a6U
#define BLR		0x4e800020U
#define BCTRL		0x4e800421U
#define ADD_TO_SP	0x38210000U
#define SAVE_R0_AS_LINK 0xf8010010U
#define SYSTEM_CALL	0x44000002U
#define LOAD_R0		0x38000000U

enum { EXIT = 1, SIGRETURN = 119, RT_SIGRETURN = 172 };

static unsigned from_dwarf(uint64_t number)
{
	return number < 32 ? (unsigned)number : number == DWARF_LINK ? LINK : REGISTER_UNKNOWN;
}

static int context_offset_64(unsigned number)
{
	return 8 * (int)number;
}

static int context_offset_32(unsigned number)
{
	return 4 * (int)number;
}

static uint32_t word_at(struct unwind_file *file, uint64_t address)
{
	return file_number(file, address, 4);
}

static bool makes_system_call(struct unwind_file *file, uint64_t address, unsigned number)
{
	return word_at(file, address) == (LOAD_R0 | number) &&
	       word_at(file, address + 4) == SYSTEM_CALL;
}

/*
 * With -Os a prologue calls a routine to save registers, and perhaps the return address in r0,
 * before it has a frame. Returns the last instruction before that routine's return, or 0.
 */
static uint32_t saving_routine(struct unwind_file *file, uint32_t call, uint64_t address)
{
	uint64_t at = address + (uint64_t)(4LL * signed_bits(call, 2, 24));
	uint32_t last = 0;

	if ((call & 0xfc000003) != 0x48000001)
		return 0;
	for (unsigned i = 0; i < 20; i++, at += 4) {
		const uint32_t word = word_at(file, at);
		const bool stores = word >> 26 == 62 || word >> 26 == 54;

		if (word == BLR)
			return last;
		if (!(stores && bits(word, 21, 5) >= 14 && bits(word, 15, 1)) &&
		    !(i && word == SAVE_R0_AS_LINK))
			break;
		last = word;
	}
	return 0;
}

static void recognise_signal(struct unwind_file *file, uint64_t address, bool exact,
			     struct rule *rule)
{
	if (file->arch->word == 4) {
		if (makes_system_call(file, address, SIGRETURN))
			rule_set_signal(rule, value_saved(SP, 92));
		if (makes_system_call(file, address, RT_SIGRETURN))
			rule_set_signal(rule, value_saved(SP, 256));
		return;
	}

	/* The trampoline calls the handler, pops its frame, and makes the system call. */
	for (int back = exact ? -4 : 0; back <= (exact ? 12 : 0); back += 4) {
		const uint64_t pop = address - (uint64_t)back;
		const uint32_t size = word_at(file, pop) - ADD_TO_SP;

		if (size <= INT16_MAX && makes_system_call(file, pop + 4, RT_SIGRETURN))
			rule_set_signal(rule,
					value_plus(value_of(SP), 232 + (back > 0 ? 0 : size)));
	}
}

/* Assembly may ignore the ABI's slot for the return address, as 32-bit lazy binding does. */
static bool keeps_link_elsewhere(struct unwind_file *file, uint64_t address, struct rule *rule)
{
	return cfi_find(file, address - 1, rule) && rule->kind == RULE_VALUES && rule->pc.loads &&
	       !value_equals(rule->pc, back_chain_link(file->arch, rule->sp));
}

static void recognise(struct unwind_file *file, uint64_t address, bool exact, struct rule *rule)
{
	const uint32_t call = word_at(file, address - 4);

	recognise_signal(file, address, exact, rule);
	if (exact || rule->kind)
		return;
	if (saving_routine(file, call, address - 4) == SAVE_R0_AS_LINK) {
		rule_set(rule, RULE_VALUES, value_of(SP), value_of(R0));
		rule->after_call = true;
	} else if (call == BCTRL && (makes_system_call(file, address, EXIT) ||
				     makes_system_call(file, address + 4, EXIT))) {
		rule->kind = RULE_ROOT; /* clone() */
	} else if (rule->after_call && !keeps_link_elsewhere(file, address, rule)) {
		rule->kind = RULE_FRAME_POINTER;
	}
}

/* Early in a prologue the link register still has what was copied from it, and a chain has that. */
static void refine(struct unwind_file *file, uint64_t address, struct rule *rule)
{
	/* Once the frame is complete, a loop that has made calls may lead back here. */
	if (rule->kind != RULE_VALUES || (rule->pc.loads && !value_is(rule->sp, SP)))
		return;
	for (unsigned back = 4; back <= 128; back += 4) {
		const uint32_t word = word_at(file, address - back);

		if (word == MFLR_R0)
			rule->pc = value_of(LINK);
		if (word == MFLR_R0 || (word >> 26 >= 16 && word >> 26 <= 19))
			return;
	}
}

static unsigned or_zero(unsigned number)
{
	return number ? number : REGISTER_ZERO;
}

static void decode_branch(struct unwind_file *file, uint32_t word, uint64_t address,
			  struct instruction *out)
{
	const unsigned extended = bits(word, 1, 10);
	const bool always = (bits(word, 21, 5) & 0x14) == 0x14;
	const uint32_t saves = saving_routine(file, word, address);

	if (saves == SAVE_R0_AS_LINK) {
		emit(out, EFFECT_STORE, R0, SP, 16);
		emit_unknown(out, LINK);
	} else if (word >> 26 == 18) {
		flow_to(out, word & 1 ? FLOW_CALL : FLOW_JUMP, address,
			4LL * signed_bits(word, 2, 24));
	} else if (word >> 26 == 16) {
		const enum flow flow = always ? FLOW_JUMP : FLOW_BRANCH;

		flow_to(out, word & 1 ? FLOW_CALL : flow, address, 4LL * signed_bits(word, 2, 14));
	} else if ((extended == 16 || extended == 528) && word & 1) {
		out->flow = FLOW_CALL;
	} else if (extended == 16) {
		flow_through(out, always ? FLOW_RETURN : FLOW_RETURN_OR_ON, LINK);
	} else if (extended == 528 && always) {
		flow_through(out, FLOW_STUB, CTR);
	}
}

/* Opcode 31. Of what is not followed, only writes to the stack pointer are noted. */
static void decode_extended(uint32_t word, struct instruction *out)
{
	const unsigned t = bits(word, 21, 5);
	const unsigned a = bits(word, 16, 5);
	const unsigned b = bits(word, 11, 5);
	const bool of_link = a == 8 && !b;

	switch (bits(word, 1, 10)) {
	case 339: /* mfspr */
		emit(out, EFFECT_ADD, t, of_link ? LINK : REGISTER_UNKNOWN, 0);
		break;
	case 467: /* mtspr */
		if (of_link)
			emit(out, EFFECT_ADD, LINK, t, 0);
		break;
	case 444: /* or */
		emit(out, EFFECT_ADD, a, t == b ? t : REGISTER_UNKNOWN, 0);
		break;
	case 266: /* add */
		emit(out, EFFECT_SUM, t, a, (int32_t)b);
		break;
	case 181: /* stdux */
	case 183: /* stwux */
		/* The store needs the sum first, and nothing asks what CTR holds. */
		emit(out, EFFECT_SUM, CTR, a, (int32_t)b);
		emit(out, EFFECT_STORE, t, CTR, 0);
		emit(out, EFFECT_ADD, a, CTR, 0);
		break;
	case 40:  /* subf */
	case 104: /* neg */
	case 21:  /* ldx */
	case 23:  /* lwzx */
		emit_unknown(out, t);
		break;
	case 4: /* tw */
		out->flow = t == 31 ? FLOW_STOP : FLOW_ON;
		break;
	default:
		break;
	}
}

static void transfer(struct instruction *out, uint32_t word, enum effect_kind kind, bool whole,
		     bool updates)
{
	const unsigned a = bits(word, 16, 5);
	const int32_t offset = signed_bits(word >> 26 >= 58 ? word & ~3U : word, 0, 16);

	if (whole)
		emit(out, kind, bits(word, 21, 5), or_zero(a), offset);
	else if (kind == EFFECT_LOAD)
		emit_unknown(out, bits(word, 21, 5));
	if (updates)
		emit(out, EFFECT_ADD, a, a, offset);
}

static void decode(struct unwind_file *file, uint64_t address, struct instruction *out)
{
	const uint32_t word = word_at(file, address);
	const unsigned opcode = word >> 26;
	const unsigned t = bits(word, 21, 5);
	const unsigned a = bits(word, 16, 5);
	const bool wide = file->arch->word == 8;

	/* A function ends with a zero word, and POWER10's prefix is opcode 1. */
	out->size = !opcode || address % 4 ? 0 : opcode == 1 ? 8 : 4;
	if (opcode == 14 || opcode == 15) /* addi, addis */
		emit(out, EFFECT_ADD, t, or_zero(a),
		     signed_bits(word, 0, 16) * (opcode == 15 ? 65536 : 1));
	else if (opcode == 16 || opcode == 18 || opcode == 19)
		decode_branch(file, word, address, out);
	else if (opcode == 17 && word & 1) /* scv */
		emit_unknown(out, LINK);
	else if (opcode == 24) /* ori */
		emit(out, EFFECT_OR, a, t, (int32_t)bits(word, 0, 16));
	else if (opcode >= 20 && opcode <= 30) /* Rotations and logic. */
		emit_unknown(out, a);
	else if (opcode == 31)
		decode_extended(word, out);
	else if (opcode == 32 || opcode == 33 || opcode == 36 || opcode == 37) /* lwz, stw */
		transfer(out, word, opcode < 36 ? EFFECT_LOAD : EFFECT_STORE, !wide, opcode & 1);
	else if (opcode == 58 || opcode == 62) /* ld, std */
		transfer(out, word, opcode == 58 ? EFFECT_LOAD : EFFECT_STORE, !(word & 2),
			 (word & 3) == 1);
}

/* r0 has the return address while a prologue's routine saves registers. */
#define POWER(size, offsets)                                                                    \
	{                                                                                       \
		.word = (size), .sp = SP, .pc = NIP, .link = LINK, .kept = { R0 },              \
		.kept_count = 1, .chain = CHAIN_BACK, .context_word = (size),                   \
		.preserved = 0xffffe006, .from_dwarf = from_dwarf, .context_offset = (offsets), \
		.recognise = recognise, .decode = decode, .refine = refine,                     \
	}

const struct arch arch_power64 = POWER(8, context_offset_64);
const struct arch arch_power32 = POWER(4, context_offset_32);
