/* Ranges of addresses that come and go in any order, and never overlap. */
#ifndef STREAMS_RANGE_TREE_H
#define STREAMS_RANGE_TREE_H

#include <stddef.h>
#include <stdint.h>

/* The first member of what the tree holds. */
struct address_range {
	uint64_t start;
	uint64_t last;
};

/* Start it zeroed, but for the first. */
struct range_tree {
	void (*free_item)(void *item);
	void *root;
	size_t count;
};

/* The item that holds @address, or NULL. */
void *range_tree_find(const struct range_tree *tree, uint64_t address);

/* Free the items that overlap @range. */
void range_tree_remove(struct range_tree *tree, struct address_range range);

/* Take over @item, in place of those that it overlaps. */
void range_tree_add(struct range_tree *tree, struct address_range *item);

void range_tree_free(struct range_tree *tree);

#endif
