/*
 * Unwind what snapshot.c wrote, with no symbols to help. Prints a line for each: 1 if it is whole,
 * and its addresses. Usage: replay SNAPSHOTS (START SIZE OFFSET FILE)...
 */
#include <endian.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>

#include "snapshot.h"
#include "unwind/request.h"
#include "unwind/unwind.h"
#include "vector.h"

static VECTOR(struct unwind_mapping) mappings;

static bool find(void *process, uint64_t address, struct unwind_mapping *found)
{
	(void)process;
	VECTOR_EACH(mapping, mappings) {
		*found = *mapping;
		if (address >= mapping->start && address < mapping->end)
			return true;
	}
	return false;
}

static void replay(struct snapshot *snapshot, const uint8_t *bytes)
{
	static struct unwind_stack stack;
	const struct unwind_sample sample = {
		.machine = (uint16_t)be64toh(snapshot->machine),
		.big_endian = snapshot->big_endian,
		.abi = be64toh(snapshot->abi),
		.register_mask = be64toh(snapshot->mask),
		.registers = snapshot->registers,
		.stack = bytes,
		.stack_size = be64toh(snapshot->stack_size),
		.find = find,
	};

	for (size_t i = 0, count = 0; i < SNAPSHOT_REGISTERS; i++)
		if (sample.register_mask >> i & 1)
			snapshot->registers[count++] = be64toh(snapshot->registers[i]);
	unwind(&sample, &stack);
	printf("%d", stack.whole);
	for (size_t i = 0; i < stack.count; i++)
		printf(" %" PRIx64, stack.addresses[i]);
	printf("\n");
}

int main(int argc, char **argv)
{
	static uint8_t bytes[UNWIND_STACK_SIZE];
	FILE *input = argc > 1 ? fopen(argv[1], "r") : NULL;
	struct snapshot snapshot;

	if (!input)
		return 2;
	for (char **word = argv + 2; word + 4 <= argv + argc; word += 4) {
		const uint64_t start = strtoull(word[0], NULL, 16);
		struct unwind_file *file = unwind_file_open(open(word[3], O_RDONLY), NULL);

		*VECTOR_ADD(HEAP, mappings) =
			(struct unwind_mapping){ start, start + strtoull(word[1], NULL, 16),
						 strtoull(word[2], NULL, 16), file, !file };
	}
	while (fread(&snapshot, sizeof(snapshot), 1, input)) {
		const uint64_t size = be64toh(snapshot.stack_size);

		if (size > sizeof(bytes) || fread(bytes, 1, size, input) != size)
			return 1;
		replay(&snapshot, bytes);
	}
	VECTOR_EACH(mapping, mappings)
		unwind_file_close(mapping->file);
	free(mappings.items);
	return fclose(input);
}
