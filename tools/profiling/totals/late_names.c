#include "late_names.h"

static bool find_name(void *context, uint64_t address, uint32_t age, struct store_symbol *found)
{
	const struct jit *jit = context;
	const struct symbol *symbol = jit_late_name(jit, address, age);

	if (symbol)
		*found = (struct store_symbol){ symbol->start, symbol->size,
						symbol_name(&jit->map.symbols, symbol) };
	return symbol;
}

void late_names_store(struct call_tree *tree, struct tasks *tasks)
{
	VECTOR_EACH(each, tasks->processes.values) {
		struct jit *jit = (*(struct process **)*each)->jit;
		uint32_t oldest;

		if (!jit)
			continue;
		if (jit_has_late_names(jit, &oldest))
			store_name_frames(tree->writer,
					  &(struct store_late_names){
						  .image = call_tree_image(tree, &jit->image),
						  .earlier = call_tree_image(tree, &jit->nameless),
						  .oldest = oldest,
						  .find = find_name,
						  .context = jit });
		jit_end_batch(jit);
	}
}
