/* Samples made by hand, for what programs rarely or never show. */
#include <linux/perf_event.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "length.h"
#include "tiny_elf.h"

enum { CODE = TINY_ELF_CODE, JIT = 0x20000, UNREAD = 0x30000, STACK = 0x70000000 };
enum { X86_BP = 6, X86_SP, X86_IP };

static struct unwind_file *file;
static struct unwind_stack stack;

static bool find(void *process, uint64_t address, struct unwind_mapping *mapping)
{
	const uint64_t start = address & ~0xffffULL;

	(void)process;
	*mapping =
		(struct unwind_mapping){ start, start + 0x10000, 0,
					 start == TINY_ELF_START ? file : NULL, start == UNREAD };
	return start >= TINY_ELF_START && start <= UNREAD;
}

static int close_file(void **state)
{
	(void)state;
	unwind_file_close(file);
	file = NULL;
	return 0;
}

static void expect(bool whole, const uint64_t *addresses, size_t count)
{
	for (size_t i = 0; i < count && i < stack.count; i++)
		assert_int_equal(stack.addresses[i], addresses[i]);
	assert_int_equal(stack.count, count);
	assert_int_equal(stack.whole, whole);
}

#define WORDS(...) (const uint64_t[]){ __VA_ARGS__ }, LENGTH(((const uint64_t[]){ __VA_ARGS__ }))

static void unwind_x86(uint64_t pc, uint64_t frame, const uint64_t *words, size_t count,
		       const uint64_t *chain, size_t chain_length)
{
	uint8_t bytes[128];

	for (size_t i = 0; i < count; i++)
		tiny_elf_put(&(struct tiny_elf){ 0 }, bytes + 8 * i, 8, words[i]);
	unwind(&(struct unwind_sample){ EM_X86_64, false, PERF_SAMPLE_REGS_ABI_64, 7 << X86_BP,
					(const uint64_t[]){ frame, STACK, pc }, bytes, 8 * count,
					chain, chain_length, find, NULL },
	       &stack);
}

static void frame_pointers_end_at_zero(void **state)
{
	(void)state;
	unwind_x86(JIT, STACK, WORDS(STACK + 16, JIT + 11, 0, JIT + 21), NULL, 0);
	expect(true, WORDS(JIT, JIT + 10, JIT + 20));

	/* Code without frame pointers may hold a zero by chance. */
	unwind_x86(JIT, 0, WORDS(0, 0), NULL, 0);
	expect(false, WORDS(JIT));
}

static void a_loop_of_frames_ends(void **state)
{
	(void)state;
	unwind_x86(JIT, STACK, WORDS(STACK + 16, JIT + 11, STACK, JIT + 21), NULL, 0);
	expect(false, WORDS(JIT, JIT + 10, JIT + 20));
}

static void the_chain_goes_on_where_the_copy_ends(void **state)
{
	(void)state;
	unwind_x86(JIT, STACK, WORDS(STACK + 0x20000, JIT + 11),
		   WORDS(JIT, JIT + 11, JIT + 21, JIT + 31, 5));
	expect(false, WORDS(JIT, JIT + 10, JIT + 20, JIT + 30));
}

static void nothing_is_assumed_of_an_unread_file(void **state)
{
	(void)state;
	unwind_x86(JIT, STACK, WORDS(STACK + 16, UNREAD + 11, 0, JIT + 21),
		   WORDS(JIT, UNREAD + 11, JIT + 21));
	expect(false, WORDS(JIT, UNREAD + 10));
}

static void a_return_address_must_follow_a_call(void **state)
{
	/* nop, five times; call *%rax; nop */
	static const char code[] = "\x90\x90\x90\x90\x90\xff\xd0\x90";

	(void)state;
	file = tiny_elf_open(&(struct tiny_elf){ EM_X86_64, true, .code = code, sizeof(code) },
			     NULL);
	unwind_x86(JIT, STACK, WORDS(0, CODE + 7), NULL, 0);
	expect(true, WORDS(JIT, CODE + 6));
	unwind_x86(JIT, STACK, WORDS(0, CODE + 5), NULL, 0);
	expect(false, WORDS(JIT));
}

static void open_words(uint16_t machine, bool wide, const uint64_t *words, size_t count)
{
	uint8_t code[128];
	const struct tiny_elf elf = { machine, wide, true, code, .code_size = 4 * count };

	for (size_t i = 0; i < count; i++)
		tiny_elf_put(&elf, code + 4 * i, 4, words[i]);
	file = tiny_elf_open(&elf, NULL);
}

static void unwind_power_chain(const uint64_t *chain, size_t length)
{
	unwind(&(struct unwind_sample){ EM_PPC64, true, .chain = chain, length, find, NULL },
	       &stack);
}

static void the_link_register_counts_only_until_it_is_saved(void **state)
{
	enum { LEAF = CODE, SAVES = CODE + 8, CALLS = CODE + 16, RETURNED = CODE + 24 };

	(void)state;
	open_words(EM_PPC64, true,
		   WORDS(0x4e800020,   /* blr */
			 0x7c0802a6,   /* mflr r0 */
			 0xf8010010,   /* std r0, 16(r1) */
			 0xf821ff91,   /* stdu r1, -112(r1) */
			 0x60000000,   /* nop */
			 0x4bffffed,   /* bl LEAF */
			 0x38210070,   /* addi r1, r1, 112 */
			 0xe8010010,   /* ld r0, 16(r1) */
			 0x7c0803a6,   /* mtlr r0 */
			 0x4e800020)); /* blr */
	unwind_power_chain(WORDS(LEAF, RETURNED, JIT + 4, 0));
	expect(true, WORDS(LEAF, RETURNED - 1, JIT + 3));
	unwind_power_chain(WORDS(SAVES, JIT + 4, JIT + 8, 0));
	expect(true, WORDS(SAVES, JIT + 3, JIT + 7));
	unwind_power_chain(WORDS(CALLS, JIT + 4, JIT + 4, JIT + 8, 0));
	expect(true, WORDS(CALLS, JIT + 3, JIT + 7));
	unwind_power_chain(WORDS(RETURNED, RETURNED, JIT + 4, 0));
	expect(true, WORDS(RETURNED, JIT + 3));

	/* After the frame is popped, the return address is in no link of the chain. */
	unwind_power_chain(WORDS(RETURNED + 4, RETURNED, JIT + 8, 0));
	expect(false, WORDS(RETURNED + 4));
}

static void the_link_register_is_stale_in_a_loop_after_the_prologue(void **state)
{
	(void)state;
	open_words(EM_PPC64, true,
		   WORDS(0x7c0802a6,   /* mflr r0 */
			 0xf8010010,   /* std r0, 16(r1) */
			 0xf821ff91,   /* stdu r1, -112(r1) */
			 0x4e800421,   /* bctrl */
			 0x4082fffc,   /* bne to the call */
			 0x38210070,   /* addi r1, r1, 112 */
			 0xe8010010,   /* ld r0, 16(r1) */
			 0x7c0803a6,   /* mtlr r0 */
			 0x4e800020)); /* blr */
	unwind_power_chain(WORDS(CODE + 12, CODE + 16, JIT + 4, 0));
	expect(true, WORDS(CODE + 12, JIT + 3));
}

static void a_function_that_never_returns_is_not_taken_for_the_next(void **state)
{
	/* The return address is 8 bytes up. The next function would find another at 4. */
	static const uint8_t words[16] = { [5] = 3, [7] = 4, [9] = 3, [11] = 8 };

	(void)state;
	open_words(EM_MIPS, false,
		   WORDS(0x27bdfff0,   /* addiu sp, sp, -16 */
			 0xafbf0008,   /* sw ra, 8(sp) */
			 0x0320f809,   /* jalr t9 */
			 0,	       /* nop */
			 0x27bdfff8,   /* addiu sp, sp, -8 */
			 0xafbf000c,   /* sw ra, 12(sp) */
			 0x8fbf000c,   /* lw ra, 12(sp) */
			 0x03e00008,   /* jr ra */
			 0x27bd0008)); /* addiu sp, sp, 8 */
	unwind(&(struct unwind_sample){ EM_MIPS, true, PERF_SAMPLE_REGS_ABI_32, 0xa0000001,
					(const uint64_t[]){ CODE + 8, STACK, JIT }, words,
					sizeof(words), .find = find },
	       &stack);
	expect(false, WORDS(CODE + 8, UNREAD + 7));
}

static void a_slot_is_not_read_before_it_is_written(void **state)
{
	/* The slot for the return address still holds an older one. */
	static const uint8_t words[16] = { [13] = 3, [15] = 4 };

	(void)state;
	open_words(EM_MIPS, false,
		   WORDS(0xafbf000c,   /* sw ra, 12(sp) */
			 0x03c0e825,   /* move sp, s8 */
			 0x8fbf000c,   /* lw ra, 12(sp) */
			 0x03e00008,   /* jr ra */
			 0x27bd0010)); /* addiu sp, sp, 16 */
	unwind(&(struct unwind_sample){ EM_MIPS, true, PERF_SAMPLE_REGS_ABI_32, 0xe0000001,
					(const uint64_t[]){ CODE, STACK, STACK, UNREAD + 8 }, words,
					sizeof(words), .find = find },
	       &stack);
	expect(false, WORDS(CODE, UNREAD + 7));
}

static void other_machines_keep_their_chain(void **state)
{
	(void)state;
	unwind(&(struct unwind_sample){ EM_RISCV, .chain = WORDS(JIT, JIT + 4, 9), find, NULL },
	       &stack);
	expect(false, WORDS(JIT, JIT + 3));
	unwind(&(struct unwind_sample){ EM_X86_64, .find = find }, &stack);
	expect(false, NULL, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(frame_pointers_end_at_zero),
		cmocka_unit_test(a_loop_of_frames_ends),
		cmocka_unit_test(the_chain_goes_on_where_the_copy_ends),
		cmocka_unit_test(nothing_is_assumed_of_an_unread_file),
		cmocka_unit_test_teardown(a_return_address_must_follow_a_call, close_file),
		cmocka_unit_test_teardown(the_link_register_counts_only_until_it_is_saved,
					  close_file),
		cmocka_unit_test_teardown(a_function_that_never_returns_is_not_taken_for_the_next,
					  close_file),
		cmocka_unit_test_teardown(the_link_register_is_stale_in_a_loop_after_the_prologue,
					  close_file),
		cmocka_unit_test_teardown(a_slot_is_not_read_before_it_is_written, close_file),
		cmocka_unit_test(other_machines_keep_their_chain),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
