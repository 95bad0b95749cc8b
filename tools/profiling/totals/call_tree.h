/* The frames of the current window, each added to the store once, with its image and function. */
#ifndef TOTALS_CALL_TREE_H
#define TOTALS_CALL_TREE_H

#include "names/code_image.h"
#include "names/key_table.h"
#include "store/writer.h"
#include "vector.h"

/* Start it zeroed but for the writer. */
struct call_tree {
	struct store_writer *writer;
	uint32_t window; /* Counts from 1. */
	struct key_table frames;
	struct key_table symbols;
	VECTOR(uint32_t) symbol_ids; /* In the store, by their numbers here. */
};

void call_tree_begin_window(struct call_tree *tree);

/* The id of @image in the store, to which it is added once in each window. */
uint32_t call_tree_image(struct call_tree *tree, struct code_image *image);

/*
 * A frame of a stack. Its path stands for it and all of its callers, so a stack that is known takes
 * one lookup, however deep it is.
 */
struct stack_frame {
	struct code_place place;
	struct key path;
	bool outermost;
	uint32_t number; /* In the window; 0 until it has been looked up. */
};

/* The frame at @place below @caller, which may be NULL. */
struct stack_frame call_tree_descend(const struct call_tree *tree, const struct stack_frame *caller,
				     struct code_place place);

/* The number of @frame, whose callers come before it in an array. What is new goes to the store. */
uint32_t call_tree_add(struct call_tree *tree, struct stack_frame *frame);

void call_tree_free(struct call_tree *tree);

#endif
