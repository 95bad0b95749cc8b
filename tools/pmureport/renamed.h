/*
 * Two builds of a program often have two names, and a comparison of them would pair nothing. So the
 * functions of images that only one side has go by their names alone.
 */
#ifndef PMUREPORT_RENAMED_H
#define PMUREPORT_RENAMED_H

#include "profile.h"

enum { ONLY_CURRENT = 1U << SIDE_CURRENT, ONLY_BASELINE = 1U << SIDE_BASELINE };

/* Start it zeroed. All names come from pool_text(). */
struct renamed {
	struct map sides;
	struct map partners;
};

/* A function in an image. Only those of one @variant can be partners. */
struct renamed_key {
	const char *image;
	const char *function;
	unsigned variant;
};

/* A bit for each side that has samples in @image. Fill these in first. */
unsigned *renamed_sides(struct renamed *renamed, const char *image);

/* Make @item the partner for its function, if it can be one and is the first. */
void renamed_offer(struct renamed *renamed, struct renamed_key key, void *item);

/* The item of the current side that stands for @key of the baseline; or NULL. */
void *renamed_partner(struct renamed *renamed, struct renamed_key key);

#endif
