/* Samples added up by their stack of names, as a flame graph draws them. */
#ifndef PMUREPORT_FLAME_H
#define PMUREPORT_FLAME_H

#include <stdio.h>

#include "profile.h"

enum box_kind { BOX_PROCESS, BOX_USER, BOX_INLINED, BOX_KERNEL };

/* One name in a stack. */
struct box {
	const char *name;
	const char *image;
	enum box_kind kind;
	size_t index; /* In flame.boxes, once that is sorted. */
};

struct flame_stack {
	const struct event *event;
	struct amount amount;
	size_t depth;
	const struct box *const *boxes; /* The process, then from the outermost function in. */
};

struct box_list {
	VECTOR(const void *) boxes;
};

struct flame {
	bool inlined;	 /* Inlined calls get boxes of their own. */
	bool names_only; /* Boxes differ by nothing else. */
	struct map boxes;
	struct map stacks;
	VECTOR(struct box_list) boxes_by_location;
	VECTOR(const void *) path;
};

/* Have @profile's samples go to @flame. */
void flame_attach(struct flame *flame, struct profile *profile);

/* Sort the boxes and stacks by name, so that stacks which start alike are neighbours. */
void flame_finish(struct flame *flame);

/* The format of flamegraph.pl, which has room for one event: the first. */
void flame_print_folded(FILE *stream, const struct flame *flame);

/* The first event too. Branches with less than @threshold percent of it are left out. */
void flame_print_tree(FILE *stream, const struct flame *flame, const struct profile *profile,
		      double threshold);

void flame_print_html(FILE *stream, const struct flame *flame, const struct profile *profile);

#endif
