/*
 * Where samples fall: images, functions and locations. Each is made once, whichever store names
 * it, so equal places have equal pointers.
 */
#ifndef PMUREPORT_PLACES_H
#define PMUREPORT_PLACES_H

#include "amount.h"
#include "debug_files.h"

struct function {
	const char *symbol; /* NULL stands for all of an image's code that has no name. */
	const char *name;   /* Demangled. */
	uint64_t start;
	uint64_t size;
	bool by_address; /* Only its range is known, and its name is made of that. */
	bool inlined;
};

/* A line of source, in a function that may have been inlined at another. */
struct line {
	const char *symbol; /* These two are as in struct function. */
	const char *name;
	const char *file; /* NULL where unknown. */
	const struct line *caller;
	uint64_t number; /* 0 where unknown. */
};

struct location {
	struct image *image;
	const struct function *function;
	uint64_t address;
	const struct line *line; /* The innermost; never NULL. */
	uint64_t samples;	 /* Those that fell here and not in a callee. */
	struct amount held;	 /* Those of them, of one event, that the report has yet to get. */
	const struct event *held_event;
	struct location *unfolded; /* See places_unfold(). */
	struct location *inlined_in;
	size_t id; /* From 1, in the order of places.locations. */
};

/* How finely a report tells locations apart. What it does not need is not looked up. */
enum detail { DETAIL_IMAGE, DETAIL_FUNCTION, DETAIL_LINE };

struct places {
	enum detail detail;
	bool keep_mangled;
	bool keeps_addresses; /* In each image, for places_have_inlined(). */
	struct debug_search search;
	struct map images;
	struct map images_by_name;
	struct map functions;
	struct map lines;
	struct map locations;
};

/* The image that is like @stored, whose strings need not last. */
struct image *places_image(struct places *places, const struct store_image *stored,
			   const struct store_recording *recording);

/* One whose name is empty is called after its address. */
const struct function *places_function(struct places *places, const struct image *image,
				       struct store_symbol stored);

/* The function that the image's debug files have at @address, or NULL. */
const struct function *places_debug_function(struct places *places, struct image *image,
					     uint64_t address);

/* Where @function is NULL, it is looked up in the image's debug files. */
struct location *places_location(struct places *places, struct image *image,
				 const struct function *function, uint64_t address);

/* @location in the innermost function that was inlined there. inlined_in leads to the others. */
struct location *places_unfold(struct places *places, struct location *location);

/* The name in reports of the function that has the symbol @alias too; or NULL. */
const char *places_resolve_alias(struct places *places, const char *alias);

/* Whether a function named @wanted was inlined at any of the addresses that were kept. */
bool places_have_inlined(struct places *places, const char *wanted);

/* For a viewer that shows no image: the function's name or, lacking one, the image's. */
const char *places_caption(const struct image *image, const struct line *line);

/* Add a note for each image that holds many samples for which @detail could not be had. */
void places_explain_gaps(const struct places *places, enum detail detail, struct strings *notes);

#endif
