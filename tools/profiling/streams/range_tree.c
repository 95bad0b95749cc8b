#include "range_tree.h"

#include <search.h>

#include "heap.h"

static int compare_ranges(const void *left, const void *right)
{
	const struct address_range *a = left;
	const struct address_range *b = right;

	return (a->start > b->last) - (a->last < b->start);
}

static void *find_overlap(const struct range_tree *tree, struct address_range range)
{
	void *const *node = tfind(&range, &tree->root, compare_ranges);

	return node ? *node : NULL;
}

void *range_tree_find(const struct range_tree *tree, uint64_t address)
{
	return find_overlap(tree, (struct address_range){ address, address });
}

void range_tree_remove(struct range_tree *tree, struct address_range range)
{
	for (void *item; (item = find_overlap(tree, range)); tree->count--) {
		tdelete(item, &tree->root, compare_ranges);
		tree->free_item(item);
	}
}

void range_tree_add(struct range_tree *tree, struct address_range *item)
{
	range_tree_remove(tree, *item);
	heap_check(tsearch(item, &tree->root, compare_ranges));
	tree->count++;
}

void range_tree_free(struct range_tree *tree)
{
	tdestroy(tree->root, tree->free_item);
}
