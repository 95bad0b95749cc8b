/* x86-64 and i386. Their instructions are not decoded: only a few sequences are recognised. */
#include "file.h"
#include "length.h"

enum { AX, BX, CX, DX, SI, DI, BP, SP, IP, R8 = 16, R15 = 23 };

/* How far before an address its function's prologue is looked for. */
enum { LONGEST_LOOK_BACK = 2048 };

static bool is_wide(const struct unwind_file *file)
{
	return file->arch->word == 8;
}

static bool has_bytes(struct unwind_file *file, uint64_t address, const char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (file_byte(file, address + i) != (uint8_t)bytes[i])
			return false;
	return true;
}

#define HAS(file, address, bytes) has_bytes(file, address, bytes, sizeof(bytes) - 1)

static unsigned from_dwarf_64(uint64_t number)
{
	static const uint8_t first[] = { AX, DX, CX, BX, SI, DI, BP, SP };

	if (number < 16)
		return number < 8 ? first[number] : (unsigned)number - 8 + R8;
	return number == 16 ? IP : REGISTER_UNKNOWN;
}

static unsigned from_dwarf_32(uint64_t number)
{
	static const uint8_t all[] = { AX, CX, DX, BX, SP, BP, SI, DI, IP };

	return number < LENGTH(all) ? all[number] : REGISTER_UNKNOWN;
}

static int context_offset_64(unsigned number)
{
	static const uint8_t slots[] = { 13, 11, 14, 12, 9, 8, 10, 15, 16 };

	if (number >= R8 && number <= R15)
		return 8 * (int)(number - R8);
	return number <= IP ? 8 * slots[number] : -1;
}

static int context_offset_32(unsigned number)
{
	static const uint8_t slots[] = { 11, 8, 10, 9, 5, 4, 6, 7, 14 };

	return number <= IP ? 4 * slots[number] : -1;
}

static void recognise_64(struct unwind_file *file, uint64_t address, bool exact, struct rule *rule)
{
	/* mov $15, %rax; syscall: before, between or after them. */
	static const uint8_t places[] = { 0, 7, 9 };

	for (size_t i = 0; i < (exact ? LENGTH(places) : 1); i++)
		if (HAS(file, address - places[i], "\x48\xc7\xc0\x0f\0\0\0\x0f\x05"))
			rule_set_signal(rule, value_plus(value_of(SP), 40));

	/* Go's goexit is returned to between a nop and a call, and ends with another nop. */
	if (file->is_go && !exact && !rule->after_call && HAS(file, address - 1, "\x90\xe8") &&
	    HAS(file, address + 5, "\x90"))
		rule->kind = RULE_ROOT;
}

static void recognise_32(struct unwind_file *file, uint64_t address, bool exact, struct rule *rule)
{
	/* Perhaps pop %eax; then mov $N, %eax; int $0x80: before, between or after those two. */
	static const uint8_t places[] = { 0, 5, 7 };

	if (HAS(file, address, "\x58\xb8\x77\0\0\0\xcd\x80"))
		rule_set_signal(rule, value_plus(value_of(SP), 4));
	for (size_t i = 0; i < (exact ? LENGTH(places) : 1); i++) {
		if (HAS(file, address - places[i], "\xb8\x77\0\0\0\xcd\x80"))
			rule_set_signal(rule, value_of(SP));
		if (HAS(file, address - places[i], "\xb8\xad\0\0\0\xcd\x80"))
			rule_set_signal(rule, value_plus(value_of(SP), 160));
	}
}

/* The size of the indirect call at @address, or 0. */
static unsigned indirect_call_size(struct unwind_file *file, uint64_t address)
{
	if (file_byte(file, address) != 0xff)
		return 0;

	const uint32_t operand = file_number(file, address + 1, 1);
	const unsigned mode = bits(operand, 6, 2);
	const bool indexed = mode != 3 && bits(operand, 0, 3) == 4;
	const unsigned base = bits(indexed ? file_number(file, address + 2, 1) : operand, 0, 3);

	if (bits(operand, 3, 3) != 2)
		return 0;
	return 2 + indexed + (mode == 1) + (mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
}

static bool follows_call(struct unwind_file *file, uint64_t address, int32_t *distance)
{
	if (file_byte(file, address - 5) == 0xe8) {
		*distance = (int32_t)file_number(file, address - 4, 4);
		if (file_has_code(file, address + (uint64_t)*distance))
			return true;
	}
	*distance = 0;
	for (unsigned size = 2; size <= 7; size++)
		if (indirect_call_size(file, address - size) == size)
			return true;
	return false;
}

/* mov %rsp, %rbp in either encoding, or Go's lea N(%rsp), %rbp. */
static bool sets_frame_pointer(struct unwind_file *file, uint64_t address)
{
	if (is_wide(file) && file_byte(file, address++) != 0x48)
		return false;
	return HAS(file, address, "\x89\xe5") || HAS(file, address, "\x8b\xec") ||
	       (file->is_go && HAS(file, address, "\x8d") && HAS(file, address + 2, "\x24") &&
		bits(file_number(file, address + 1, 1), 0, 6) == 0x2c);
}

/* How far up the stack the return address is, if the instruction at @address shows it; or -1. */
static int return_offset(struct unwind_file *file, uint64_t address)
{
	const int first = file_byte(file, address);

	/* A return; an entry; a PLT's jump. */
	if (first == 0xc3 || first == 0xc2 || HAS(file, address, "\xf3\xc3") ||
	    (first == 0x55 && sets_frame_pointer(file, address + 1)) ||
	    HAS(file, address, "\xff\x25") || HAS(file, address, "\xf2\xff\x25") ||
	    (HAS(file, address, "\xf3\x0f\x1e\xfa") && HAS(file, address + 4, "\xf2\xff\x25")))
		return 0;
	if (file_byte(file, address - 1) == 0x55 && sets_frame_pointer(file, address))
		return file->arch->word;

	/* add $N, %rsp; ret */
	if (HAS(file, address, "\x48\x83\xc4") && HAS(file, address + 4, "\xc3"))
		return file_byte(file, address + 3);

	/* Go before 1.21: mov %rbp, N(%rsp); lea N(%rsp), %rbp */
	if (file->is_go && (HAS(file, address, "\x48\x8d\x6c\x24") ||
			    (HAS(file, address, "\x48\x89\x6c\x24") &&
			     HAS(file, address + 5, "\x48\x8d\x6c\x24"))))
		return file_byte(file, address + 4) + 8;
	return -1;
}

static bool takes_stack(struct unwind_file *file, uint64_t address)
{
	if (is_wide(file) && HAS(file, address, "\x41")) /* push %r12 to %r15 */
		return (file_byte(file, address + 1) & ~3) == 0x54;
	if (is_wide(file) && file_byte(file, address++) != 0x48)
		return false;
	return HAS(file, address, "\x83\xec") || HAS(file, address, "\x81\xec");
}

/*
 * Whether the function at @start has a frame by @address, and yet has set no frame pointer. One
 * without any frame may be working on its caller's, as V8's bytecode handlers do.
 */
static bool omits_frame_pointer(struct unwind_file *file, uint64_t start, uint64_t address,
				bool exact)
{
	const uint64_t first = start + (HAS(file, start, "\xf3\x0f\x1e") ? 4 : 0);
	bool has_frame = !exact || (address > first && (file_byte(file, first) & ~7) == 0x50);

	for (uint64_t at = first; at < address && at - first < LONGEST_LOOK_BACK; at++) {
		if (sets_frame_pointer(file, at))
			return false;
		has_frame |= takes_stack(file, at);
	}
	return has_frame;
}

static void read_code(struct unwind_file *file, uint64_t address, bool exact, struct rule *rule)
{
	const int offset = exact ? return_offset(file, address) : -1;
	uint64_t start;
	const bool named = file_function(file, address - !exact, &start);

	if (offset >= 0) {
		rule_set(rule, RULE_VALUES, value_plus(value_of(SP), offset + file->arch->word),
			 value_saved(SP, offset));
		rule->kept[0] = value_of(BP);
		return;
	}
	if (named && !file->is_go && omits_frame_pointer(file, start, address, exact))
		return;
	rule->kind = RULE_FRAME_POINTER;
	if (!exact)
		return;

	const uint64_t most =
		named && address - start < LONGEST_LOOK_BACK ? address - start : LONGEST_LOOK_BACK;

	for (rule->reach = 1; rule->reach <= most; rule->reach++)
		if (sets_frame_pointer(file, address - rule->reach))
			return;
	if (most < LONGEST_LOOK_BACK)
		rule->reach = ANY_REACH;
}

/* The dynamic linker finds the frame of its resolver by bx. */
const struct arch arch_x86_64 = {
	.word = 8,
	.sp = SP,
	.pc = IP,
	.link = REGISTER_UNKNOWN,
	.kept = { BP, BX },
	.kept_count = 2,
	.chain = CHAIN_AT_TOP,
	.context_word = 8,
	.from_dwarf = from_dwarf_64,
	.context_offset = context_offset_64,
	.recognise = recognise_64,
	.follows_call = follows_call,
	.read_code = read_code,
};

/* A function that aligns its stack may call for its own address while cx holds its frame. */
const struct arch arch_x86_32 = {
	.word = 4,
	.sp = SP,
	.pc = IP,
	.link = REGISTER_UNKNOWN,
	.kept = { BP, BX, CX },
	.kept_count = 3,
	.chain = CHAIN_AT_TOP,
	.context_word = 4,
	.from_dwarf = from_dwarf_32,
	.context_offset = context_offset_32,
	.recognise = recognise_32,
	.follows_call = follows_call,
	.read_code = read_code,
};
