/* Print each function that pmud could find in each FILE: its start, its size and its name. */
#include <inttypes.h>
#include <stdio.h>

#include "names/elf_gaps.h"

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		struct symbol_table table = { 0 };
		unsigned sources_read = 0;
		struct elf_file file;

		if (!elf_file_open(&file, open_regular_file(argv[i])))
			continue;
		elf_file_functions(&file, &table);
		elf_gaps_fill(&file, &table, &sources_read, UINT64_MAX);
		VECTOR_EACH(symbol, table)
			printf("%" PRIx64 " %" PRIx32 " %s\n", symbol->start, symbol->size,
			       symbol_name(&table, symbol));
		symbol_table_free(&table);
		elf_file_close(&file);
	}
	return 0;
}
