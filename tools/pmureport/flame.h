/* Samples added up by their stack of names, as a flame graph draws them. */
#ifndef PMUREPORT_FLAME_H
#define PMUREPORT_FLAME_H

#include <stdio.h>

#include "profile.h"

/* A gap stands for what is not known: [truncated], [unsampled] or an address in no mapping. */
enum box_kind { BOX_PROCESS, BOX_USER, BOX_KERNEL, BOX_GAP };

/* One name in a stack. */
struct box {
	const char *name;
	const char *image;
	const struct function *function; /* Tells namesakes apart. NULL if it is inlined. */
	enum box_kind kind;
	bool inlined;
	size_t index; /* In flame.boxes, once that is sorted; or that of the box it is drawn as. */
};

struct flame_stack {
	const struct event *event;
	enum side side;
	struct amount amount;
	size_t depth;
	const struct box *const *boxes; /* The process, then from the outermost function in. */
};

struct flame_region {
	const char *name;
	const struct event *event;
	struct amount amounts[SIDES]; /* Its entries and its count. */
};

struct box_list {
	VECTOR(const void *) boxes;
};

struct flame {
	bool inlined;	 /* Inlined calls get boxes of their own. */
	bool names_only; /* Boxes differ by nothing else, and regions are left out. */
	struct map boxes;
	struct map stacks;
	struct map regions;
	VECTOR(struct box_list) boxes_by_location;
	VECTOR(const void *) path;
};

/* Have @profile's samples go to @flame. */
void flame_attach(struct flame *flame, struct profile *profile);

/* Sort the boxes and stacks by name, so that stacks which start alike are neighbours. */
void flame_finish(struct flame *flame, struct profile *profile);

/* For a comparison: draw the baseline's boxes as their likes in a program of another name. */
void flame_pair_renamed(struct flame *flame, struct profile *profile);

/* The format of flamegraph.pl, which has room for one event: the first. */
void flame_print_folded(FILE *stream, const struct flame *flame);

/* The first event too. Branches with less than @threshold percent of it are left out. */
void flame_print_tree(FILE *stream, const struct flame *flame, const struct profile *profile,
		      double threshold);

void flame_print_html(FILE *stream, const struct flame *flame, const struct profile *profile);

#endif
