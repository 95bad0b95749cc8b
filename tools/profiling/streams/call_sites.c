#include "call_sites.h"

#include <elf.h>

#include "elf/elf_bytes.h"

enum { WORDS = CALL_SITE_BYTES / 4, HALVES = CALL_SITE_BYTES / 2 };

static struct call_site direct(uint64_t target)
{
	return (struct call_site){ CALL_DIRECT, target };
}

static struct call_site indirect_if(bool is_call)
{
	return (struct call_site){ is_call ? CALL_INDIRECT : CALL_NONE, 0 };
}

/* A jump keeps the top bits of its delay slot's address. */
static struct call_site mips_jump(uint64_t slot, uint32_t index)
{
	return direct((slot & ~UINT64_C(0xfffffff)) | (index & 0x3ffffff) << 2);
}

static struct call_site mips_call(const uint32_t *end, uint64_t address)
{
	enum { SPECIAL = 0, REGIMM = 1, JAL = 3, JALX = 29, BALC = 58 };
	const uint32_t word = end[-2];

	if (word >> 26 == JAL || word >> 26 == JALX)
		return mips_jump(address - 4, word);
	if (word >> 26 == REGIMM && (word >> 16 & 0x1c) == 0x10)
		return direct(address - 4 + 4 * elf_signed(word, 16));
	if (word >> 26 == SPECIAL && (word & 0xf83f) == 0xf809) /* JALR */
		return indirect_if(true);

	/* Release 6 has calls without a delay slot: BALC and JIALC. */
	if (end[-1] >> 26 == BALC)
		return direct(address + 4 * elf_signed(end[-1], 26));
	return indirect_if(end[-1] >> 21 == 0x7c0);
}

static struct call_site mips16_call(struct wire_cursor code, uint64_t address)
{
	uint16_t halves[HALVES];
	const uint16_t *end = halves + HALVES;

	for (size_t i = 0; i < HALVES; i++)
		halves[i] = wire_u16(&code);
	if ((end[-1] & 0xf8ff) == 0xe8c0 || (end[-2] & 0xf8ff) == 0xe840) /* JALRC and JALR */
		return indirect_if(true);
	if (end[-3] >> 11 == 3) /* JAL and JALX */
		return mips_jump(address - 2,
				 (end[-3] & 31U) << 21 | (end[-3] >> 5 & 31U) << 16 | end[-2]);
	return indirect_if(false);
}

/* Two bits of each word say whether it ends its packet. */
static bool ends_packet(uint32_t word)
{
	return (word >> 14 & 3) % 3 == 0;
}

static struct call_site hexagon_call(const uint32_t *end, uint64_t address)
{
	unsigned count = 1;

	while (count < WORDS - 1 && !ends_packet(*(end - count - 1)))
		count++;
	for (const uint32_t *at = end - count; ends_packet(end[-1]) && at < end; at++) {
		const uint64_t packet = address - 4 * (uint64_t)count;
		const bool is_extended = at > end - count && at[-1] >> 28 == 0;

		/* A pair of short instructions has no call in it. */
		if (!(*at >> 14 & 3))
			break;
		if (*at >> 25 == 0x2d && !is_extended)
			return direct(packet + 4 * elf_signed((*at >> 16 & 0x1ff) << 13 |
								      (*at >> 1 & 0x1fff),
							      22));
		/* A far or conditional call, callr, and a conditional callr. */
		if (*at >> 25 == 0x2d || *at >> 24 == 0x5d || *at >> 21 == 0x285 ||
		    *at >> 22 == 0x144)
			return indirect_if(true);
	}
	return indirect_if(false);
}

struct call_site call_site_before(uint16_t elf_machine, struct wire_cursor code, uint64_t address)
{
	uint32_t words[WORDS];

	if (elf_machine == EM_MIPS && address % 2)
		return mips16_call(code, address - 1);
	for (size_t i = 0; i < WORDS; i++)
		words[i] = wire_u32(&code);
	if (address % 4)
		return indirect_if(false);
	if (elf_machine == EM_MIPS)
		return mips_call(words + WORDS, address);
	return elf_machine == EM_QDSP6 ? hexagon_call(words + WORDS, address) : indirect_if(false);
}
