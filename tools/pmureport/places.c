#include "places.h"

#include <string.h>

#include "debug_info.h"
#include "heap.h"
#include "names.h"

/* A gap in fewer than one sample in so many is not worth a note. */
enum { NOTABLE_GAP = 20 };

struct image *places_image(struct places *places, const struct image *wanted,
			   const char *fingerprint)
{
	const char *path = pool_text(wanted->path), *build_id = pool_text(wanted->build_id);
	const uintptr_t key[] = { wanted->kind, (uintptr_t)path, (uintptr_t)build_id,
				  (uintptr_t)pool_text(fingerprint) };
	bool added;
	struct image *image = map_obtain(&places->images, key, sizeof(key), sizeof(*image), &added);

	if (!added)
		return image;
	*image = (struct image){ .kind = wanted->kind,
				 .path = path,
				 .name = pool_text(path[0] == '[' ? path : basename(path)),
				 .build_id = build_id,
				 .kernel_release = pool_text(wanted->kernel_release) };

	struct image **first = map_obtain(&places->images_by_name, &image->name,
					  sizeof(image->name), sizeof(void *), &added);

	if (added)
		*first = image;
	else
		(*first)->has_namesake = image->has_namesake = true;
	return image;
}

struct image *places_no_image(struct places *places)
{
	return places_image(places, &(struct image){ .path = UNKNOWN_NAME, .build_id = "" }, "");
}

static const char *name_of(const struct places *places, const char *symbol)
{
	if (!symbol)
		return pool_text(UNKNOWN_NAME);
	return places->keep_mangled ? symbol : name_demangle(symbol);
}

const struct function *places_function(struct places *places, const struct image *image,
				       const char *symbol, uint64_t start)
{
	symbol = pool_text(symbol);

	const uint64_t key[] = { (uintptr_t)image, (uintptr_t)symbol, start };
	bool added;
	struct function *function =
		map_obtain(&places->functions, key, sizeof(key), sizeof(*function), &added);

	if (added)
		*function = (struct function){ symbol, name_of(places, symbol), start };
	return function;
}

/* The outermost function goes by its symbol, so that every report calls it the same. */
static const struct line *line_of(struct places *places, const struct source_frame *frame,
				  const struct function *function)
{
	const struct line *caller = frame->caller ? line_of(places, frame->caller, function) : NULL;
	const char *symbol = caller || !function->symbol ? frame->function : function->symbol;
	const uintptr_t key[] = { (uintptr_t)symbol, (uintptr_t)frame->file, frame->line,
				  (uintptr_t)caller };
	bool added;
	struct line *line = map_obtain(&places->lines, key, sizeof(key), sizeof(*line), &added);

	if (added)
		*line = (struct line){
			.symbol = symbol,
			.name = symbol == function->symbol ? function->name
							   : name_of(places, symbol),
			.file = frame->file,
			.caller = caller,
			.number = frame->line,
		};
	return line;
}

static const struct function *find_function(struct places *places, struct image *image,
					    uint64_t address)
{
	const char *symbol = NULL;
	uint64_t start = 0;

	if (places->detail >= DETAIL_FUNCTION)
		symbol = debug_info_symbol(&places->search, image, address, &start);
	return places_function(places, image, symbol, start);
}

struct location *places_location(struct places *places, struct image *image,
				 const struct function *function, uint64_t address)
{
	static const struct source_frame no_source;
	bool lines = places->detail == DETAIL_LINE;

	if (!function)
		function = find_function(places, image, address);

	const uint64_t key[] = { (uintptr_t)function, lines ? address : 0 };
	bool added;
	struct location *location =
		map_obtain(&places->locations, key, sizeof(key), sizeof(*location), &added);

	if (!added)
		return location;

	const struct source_frame *source =
		lines ? debug_info_source(&places->search, image, address) : NULL;

	*location = (struct location){
		.image = image,
		.function = function,
		.address = key[1],
		.line = line_of(places, source ? source : &no_source, function),
		.id = places->locations.values.count,
	};
	return location;
}

const char *places_caption(const struct image *image, const struct line *line)
{
	if (line->symbol)
		return line->name;
	return image->name[0] == '[' ? image->name : pool_take(heap_format("[%s]", image->name));
}

struct gap {
	const struct image *image;
	uint64_t samples;
};

static const char *explain_gap(const struct image *image, const char *missing)
{
	if (!image->build_id[0])
		return pool_take(heap_format(
			"%s lacks %s, and a build id to find them by: link it with --build-id",
			image->path, missing));
	return pool_take(heap_format("%s lacks %s: --debug-dir can lead to a file with build id %s",
				     image->path, missing, image->build_id));
}

struct list places_explain_gaps(const struct places *places, enum detail detail)
{
	struct list notes = { 0 };
	struct map gaps = { 0 };
	uint64_t all = 0;

	for (size_t i = 0; detail != DETAIL_IMAGE && i < places->locations.values.count; i++) {
		const struct location *location = places->locations.values.items[i];
		const struct line *line = location->line;

		all += location->samples;
		if ((detail == DETAIL_LINE ? line->file : line->symbol) ||
		    location->image->path[0] != '/')
			continue;

		struct gap *gap =
			map_obtain(&gaps, &location->image, sizeof(void *), sizeof(*gap), NULL);

		gap->image = location->image;
		gap->samples += location->samples;
	}
	for (size_t i = 0; i < gaps.values.count; i++) {
		const struct gap *gap = gaps.values.items[i];

		if (gap->samples > all / NOTABLE_GAP)
			list_add(&notes, (void *)explain_gap(gap->image, detail == DETAIL_LINE
										 ? "source lines"
										 : "symbols"));
	}
	return notes;
}
