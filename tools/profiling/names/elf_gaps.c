#include "elf_gaps.h"

#include <string.h>

static void (*const sources[ELF_GAP_SOURCES])(const struct elf_file *, struct symbol_table *) = {
	elf_debugdata_functions,
	elf_go_functions,
	elf_stub_functions,
	elf_frame_functions,
};

/* One that starts in a gap can only enclose others, so it takes no address from them. */
static void add_those_in_gaps(struct symbol_table *table, struct symbol_table *more)
{
	VECTOR_EACH(symbol, *more)
		if (symbol_table_find(table, symbol->start))
			symbol->size = 0;
	VECTOR_EACH(symbol, *more) {
		const char *name = symbol_name(more, symbol);

		if (symbol->size)
			symbol_table_add(table, symbol->start, symbol->size, name, strlen(name));
	}
	symbol_table_sort(table);
}

const struct symbol *elf_gaps_fill(const struct elf_file *file, struct symbol_table *table,
				   unsigned *sources_read, uint64_t address)
{
	const struct symbol *found;

	while (!(found = symbol_table_find(table, address)) && *sources_read < ELF_GAP_SOURCES) {
		struct symbol_table more = { 0 };

		sources[(*sources_read)++](file, &more);
		if (more.count)
			add_those_in_gaps(table, &more);
		symbol_table_free(&more);
	}
	return found;
}
