#include "stub_code.h"

enum { STEP = 4, HALF = 2 };

static const struct stub no_stub;

static uint32_t word_at(const struct elf_bytes *code, uint64_t at)
{
	return (uint32_t)elf_number(code, at, STEP);
}

/* The instruction without its 16-bit operand. */
static uint32_t upper_at(const struct elf_bytes *code, uint64_t at)
{
	return word_at(code, at) >> 16;
}

static uint64_t operand_at(const struct elf_bytes *code, uint64_t at)
{
	return elf_signed(word_at(code, at), 16);
}

/* Find the stub's jump, and give its size. A short stub takes 8 bytes, and any other 16. */
static unsigned x86_jump(const struct elf_bytes *code, uint64_t *at)
{
	const uint32_t endbr64 = 0xfa1e0ff3, endbr32 = 0xfb1e0ff3;
	enum { BND = 0xf2, PUSH = 0x68, JUMP_SIZE = 6 };
	const bool marked = word_at(code, *at) == endbr64 || word_at(code, *at) == endbr32;

	*at += marked ? STEP : 0;
	*at += elf_number(code, *at, 1) == BND;
	return marked || elf_number(code, *at + JUMP_SIZE, 1) == PUSH ? 16 : 8;
}

enum { X86_JUMP = 0x25ff, X86_JUMP_BY_EBX = 0xa3ff };

struct stub stub_x86_64(const struct elf_bytes *code, uint64_t at, uint64_t base)
{
	const unsigned size = x86_jump(code, &at);
	const uint64_t next = code->address + at + HALF + STEP;

	(void)base;
	if (elf_number(code, at, HALF) != X86_JUMP)
		return no_stub;
	return (struct stub){ next + elf_signed(word_at(code, at + HALF), 32), size };
}

struct stub stub_i386(const struct elf_bytes *code, uint64_t at, uint64_t base)
{
	const unsigned size = x86_jump(code, &at);
	const uint64_t jump = elf_number(code, at, HALF);

	if (jump != X86_JUMP && jump != X86_JUMP_BY_EBX)
		return no_stub;
	return (struct stub){ word_at(code, at + HALF) + (jump == X86_JUMP ? 0 : base), size };
}

/* [bti c]; adrp x16; ldr x17, [x16, N]; add x16; [autia1716]; br x17 */
struct stub stub_arm64(const struct elf_bytes *code, uint64_t at, uint64_t base)
{
	const uint32_t bti = 0xd503245f, branch = 0xd61f0220;
	struct elf_bytes little = *code; /* Instructions are, even where data is not. */
	const uint64_t start = at;

	(void)base;
	little.big_endian = false;
	at += word_at(&little, at) == bti ? STEP : 0;

	const uint32_t page = word_at(&little, at), load = word_at(&little, at + STEP);
	const uint64_t pages = elf_signed((page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3), 21);
	const uint64_t slot = (((code->address + at) >> 12) + pages) << 12;

	if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
		return no_stub;
	at += UINT64_C(3) * STEP;
	at += word_at(&little, at) == branch ? 0 : STEP;
	return (struct stub){ slot + (load >> 10 & 0xfff) * sizeof(uint64_t),
			      (unsigned)(at + STEP - start) };
}

struct stub stub_mips(const struct elf_bytes *code, uint64_t at, uint64_t base)
{
	enum { LUI_T7 = 0x3c0f, LW_T9 = 0x8df9, LD_T9 = 0xddf9 };
	enum { MIPS16_LW_PC = 0xb203, MIPS16_LW_V1 = 0x9a60 };
	enum { MICRO_ADDIUPC_V0 = 0x7900, MICRO_LW_T9 = 0xff22 };
	const uint64_t first = elf_number(code, at, HALF),
		       second = elf_number(code, at + HALF, HALF);

	(void)base;
	if (upper_at(code, at) == LUI_T7 &&
	    (upper_at(code, at + STEP) == LW_T9 || upper_at(code, at + STEP) == LD_T9))
		return (struct stub){ (operand_at(code, at) << 16) + operand_at(code, at + STEP),
				      16 };
	if (first == MIPS16_LW_PC && second == MIPS16_LW_V1)
		return (struct stub){ word_at(code, at + 12), 16 };
	if ((first & 0xff80) == MICRO_ADDIUPC_V0 &&
	    elf_number(code, at + STEP, HALF) == MICRO_LW_T9)
		return (struct stub){
			code->address + at + (elf_signed(first << 16 | second, 23) << 2), 12
		};
	return no_stub;
}

#define POWER_BCTR	0x4e800420
#define POWER_BLR	0x4e800020
#define POWER_NOP	0x60000000
#define POWER_MTCTR_R11 0x7d6903a6
#define POWER_MTCTR_R12 0x7d8903a6

/* lis r11; lwz r11; mtctr r11; bctr. Others go by r30, which differs from caller to caller. */
struct stub stub_power32(const struct elf_bytes *code, uint64_t at, uint64_t base)
{
	enum { LIS_R11 = 0x3d60, LWZ_R11 = 0x816b };

	(void)base;
	if (upper_at(code, at) != LIS_R11 || upper_at(code, at + 4) != LWZ_R11 ||
	    word_at(code, at + 8) != POWER_MTCTR_R11 || word_at(code, at + 12) != POWER_BCTR)
		return no_stub;
	return (struct stub){ (operand_at(code, at) << 16) + operand_at(code, at + STEP), 16 };
}

static bool is_power_branch(uint32_t instruction)
{
	return instruction == POWER_BCTR || (instruction & 0xfc000003) == 0x48000000;
}

/* Load r12 from a slot: by the TOC pointer r2 in one or two steps, or by POWER10's pld. */
static bool power64_load(const struct elf_bytes *code, uint64_t *at, uint64_t *slot)
{
	enum { ADDIS_R11 = 0x3d62, ADDIS_R12 = 0x3d82, PLD_R12 = 0xe580 };
	enum { LD_BY_R2 = 0xe982, LD_BY_R11 = 0xe98b, LD_BY_R12 = 0xe98c };
	const uint32_t first = word_at(code, *at), second = word_at(code, *at + STEP);

	if (first >> 16 == LD_BY_R2) {
		*slot += elf_signed(first, 16);
		*at += STEP;
		return true;
	}
	if ((first & 0xfffc0000) == 0x04100000 && second >> 16 == PLD_R12)
		*slot = code->address + *at +
			elf_signed((uint64_t)first << 16 | (second & 0xffff), 34);
	else if ((first >> 16 == ADDIS_R11 && second >> 16 == LD_BY_R11) ||
		 (first >> 16 == ADDIS_R12 && second >> 16 == LD_BY_R12))
		*slot += (elf_signed(first, 16) << 16) + elf_signed(second, 16);
	else
		return false;
	*at += UINT64_C(2) * STEP;
	return true;
}

/* [std r2]; load r12; then a few more, with mtctr r12, up to a branch. They lie among functions. */
struct stub stub_power64(const struct elf_bytes *code, uint64_t at, uint64_t base)
{
	enum { SAVE_TOC = 0xf841, LONGEST = 12 * STEP };
	const uint32_t before = word_at(code, at - STEP);
	const uint64_t start = at;
	bool counter_set = false;

	/* Code that runs on into these instructions is a function's own. */
	if (before && before != POWER_NOP && before != POWER_BLR && !is_power_branch(before))
		return no_stub;
	at += upper_at(code, at) == SAVE_TOC ? STEP : 0;
	if (!power64_load(code, &at, &base))
		return no_stub;
	for (; at - start < LONGEST && word_at(code, at) != (POWER_BCTR | 1); at += STEP) {
		counter_set |= word_at(code, at) == POWER_MTCTR_R12;
		if (is_power_branch(word_at(code, at)))
			return counter_set ? (struct stub){ base, (unsigned)(at + STEP - start) }
					   : no_stub;
	}
	return no_stub;
}
