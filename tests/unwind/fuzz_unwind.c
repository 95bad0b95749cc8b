/*
 * Damaged code, tables, registers, stacks and chains, for each architecture. The unwinder must end,
 * and give only callers that lie in code.
 */
#include <assert.h>
#include <linux/perf_event.h>
#include <stddef.h>
#include <string.h>

#include "length.h"
#include "tiny_elf.h"
#include "unwind/unwind.h"

enum { REGISTERS = 37, CHAIN = 8, STACK_WORDS = 64, STACK_START = 0x70000000, JIT_SIZE = 64 };

/* Numbers are short, and made into addresses of the code or the stack, so that walks get far. */
struct input {
	uint8_t machine;
	uint8_t options;
	uint8_t table_size;
	uint8_t function_size;
	uint16_t registers[REGISTERS];
	uint16_t chain[CHAIN];
	uint16_t stack[STACK_WORDS];
};

struct process {
	struct unwind_file *file;
	uint64_t end;
	unsigned function_size;
};

static uint64_t widen(uint16_t number, const struct process *process)
{
	static const uint64_t bases[] = { TINY_ELF_CODE, STACK_START, 0, UINT64_MAX - 0x3fff };
	const uint64_t offset = number >> 2;

	if (number % 4 == 0)
		return TINY_ELF_CODE + offset % (process->end + JIT_SIZE - TINY_ELF_CODE);
	return bases[number % 4] + (number % 4 == 1 ? offset % (8 * STACK_WORDS) : offset);
}

static bool find(void *argument, uint64_t address, struct unwind_mapping *mapping)
{
	const struct process *process = argument;

	*mapping = address < process->end
			   ? (struct unwind_mapping){ TINY_ELF_START, process->end, 0,
						      process->file, false }
			   : (struct unwind_mapping){ .start = process->end,
						      .end = process->end + JIT_SIZE };
	return address >= mapping->start && address < mapping->end;
}

static bool find_function(void *argument, uint64_t address, uint64_t *start)
{
	const struct process *process = argument;

	*start = process->function_size ? address - address % process->function_size : 0;
	return process->function_size;
}

static void walk(const struct input *input, const struct tiny_elf *elf, struct process *process)
{
	static struct unwind_stack result;
	const unsigned word = elf->wide ? 8 : 4;
	uint64_t registers[REGISTERS];
	uint64_t chain[CHAIN];
	uint8_t stack[8 * STACK_WORDS];

	for (size_t i = 0; i < REGISTERS; i++)
		registers[i] = widen(input->registers[i], process);
	for (size_t i = 0; i < CHAIN; i++)
		chain[i] = widen(input->chain[i], process);
	for (size_t i = 0; i < sizeof(stack) / word; i++)
		tiny_elf_put(elf, stack + i * word, word,
			     widen(input->stack[i % STACK_WORDS], process));
	unwind(&(struct unwind_sample){ elf->machine, elf->big_endian,
					input->options & 4 ? PERF_SAMPLE_REGS_ABI_NONE : word / 4,
					(1ULL << REGISTERS) - 1, registers, stack, sizeof(stack),
					chain, CHAIN, find, process },
	       &result);
	assert(result.count >= 1 && result.count <= UNWIND_MOST_FRAMES);
	for (size_t i = 1; i < result.count; i++)
		assert(result.addresses[i] + 2 >= TINY_ELF_START &&
		       result.addresses[i] <= process->end + JIT_SIZE);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	static const uint16_t machines[] = { EM_X86_64, EM_AARCH64, EM_PPC64, EM_MIPS };
	static const char *const sections[] = { ".debug_frame", ".eh_frame", ".gopclntab", NULL };
	struct input input;

	if (size < sizeof(input))
		return 0;
	memcpy(&input, bytes, sizeof(input));
	bytes += sizeof(input);
	size -= sizeof(input);

	const size_t table_size = input.table_size < size ? input.table_size : 0;
	const struct tiny_elf elf = { .machine = machines[input.machine % LENGTH(machines)],
				      .wide = input.options & 1,
				      .big_endian = input.options & 2,
				      .code = bytes + table_size,
				      .code_size = size - table_size,
				      .section_name = sections[input.options >> 3 & 3],
				      .section = bytes,
				      .section_size = table_size };
	struct process process = { .end = TINY_ELF_CODE + elf.code_size,
				   .function_size = input.function_size & ~3U };

	process.file =
		tiny_elf_open(&elf, &(struct unwind_helpers){ &process, NULL, find_function });
	assert(process.file);
	walk(&input, &elf, &process);
	unwind_file_close(process.file);
	return 0;
}
