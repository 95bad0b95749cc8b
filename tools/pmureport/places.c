#include "places.h"

#include <inttypes.h>
#include <string.h>

#include "debug_info.h"
#include "names.h"
#include "names/debug_places.h"
#include "path.h"

/* A gap in fewer than one sample in so many is not worth a note. */
enum { NOTABLE_GAP = 20 };

/* The start of an inlined function, which has many. */
#define NO_START UINT64_MAX

struct image *places_image(struct places *places, const struct store_image *stored,
			   const struct store_recording *recording)
{
	const char *path = pool_text(stored->path), *build_id = pool_text(stored->build_id);

	/* Each process has its own only so that it can get names later. */
	const char *fingerprint = pool_text(strcmp(path, "[anon]") == 0 ? "" : stored->fingerprint);
	const uintptr_t key[] = { stored->kind, (uintptr_t)path, (uintptr_t)build_id,
				  (uintptr_t)fingerprint };
	bool added;
	struct image *image = OBTAIN(struct image, &places->images, key, &added);
	const bool was_read = stored->kind == STORE_IMAGE_ELF && recording->format > 1;

	image->was_read &= was_read;
	if (!added)
		return image;
	*image = (struct image){
		.kind = stored->kind,
		.path = path,
		.name = pool_text(path[0] == '[' ? path : path_name(path)),
		.build_id = build_id,
		.fingerprint = fingerprint,
		.file = pool_text(stored->file),
		/* On MIPS the low bit says that the code is MIPS16 or microMIPS. */
		.address_mask =
			strncmp(recording->machine, "mips", 4) == 0 ? ~UINT64_C(1) : UINT64_MAX,
		.kernel_release = recording->kernel,
		.was_read = was_read,
	};

	struct image **first = OBTAIN(struct image *, &places->images_by_name, image->name, &added);

	if (added)
		*first = image;
	else
		(*first)->has_namesake = image->has_namesake = true;
	return image;
}

static const char *name_of(const struct places *places, const char *symbol)
{
	if (!symbol)
		return pool_text(UNKNOWN_NAME);
	return places->keep_mangled ? symbol : name_demangle(symbol);
}

const struct function *places_function(struct places *places, const struct image *image,
				       struct store_symbol stored)
{
	bool by_address = stored.name && !*stored.name;
	const char *symbol = by_address ? pool_format("%s+0x%" PRIx64, image->name, stored.start)
					: pool_text(stored.name);
	const uint64_t key[] = { (uintptr_t)image, (uintptr_t)symbol, stored.start };
	bool added;
	struct function *function = OBTAIN(struct function, &places->functions, key, &added);

	if (added)
		*function = (struct function){ symbol,	     name_of(places, symbol),
					       stored.start, stored.size,
					       by_address,   stored.start == NO_START };
	return function;
}

const struct function *places_debug_function(struct places *places, struct image *image,
					     uint64_t address)
{
	struct store_symbol symbol;

	return debug_info_symbol(&places->search, image, address & image->address_mask, &symbol)
		       ? places_function(places, image, symbol)
		       : NULL;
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
	struct line *line = OBTAIN(struct line, &places->lines, key, &added);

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
	struct store_symbol symbol = { 0 };

	if (image->kind == STORE_IMAGE_TRUNCATED || image->kind == STORE_IMAGE_UNSAMPLED)
		symbol.name = image->path;
	else if (places->detail >= DETAIL_FUNCTION &&
		 !debug_info_symbol(&places->search, image, address, &symbol) && !image->was_read)
		debug_info_own_symbol(&places->search, image, address, &symbol);
	return places_function(places, image, symbol);
}

struct location *places_location(struct places *places, struct image *image,
				 const struct function *function, uint64_t address)
{
	static const struct source_frame no_source;
	bool lines = places->detail == DETAIL_LINE;

	address &= image->address_mask;
	if (!function)
		function = find_function(places, image, address);

	const uint64_t key[] = { (uintptr_t)function, lines ? address : 0 };
	bool added;
	struct location *location = OBTAIN(struct location, &places->locations, key, &added);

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

static struct location *unfold_line(struct places *places, const struct location *location,
				    const struct line *line)
{
	const struct store_symbol inlined = { NO_START, 0, line->symbol };
	const uintptr_t key[] = { (uintptr_t)location, (uintptr_t)line, 0 };
	struct location *frame = OBTAIN(struct location, &places->locations, key, NULL);

	*frame = (struct location){
		.image = location->image,
		.function = line->caller ? places_function(places, location->image, inlined)
					 : location->function,
		.address = location->address,
		.line = line,
		.id = places->locations.values.count,
	};
	if (line->caller)
		frame->inlined_in = unfold_line(places, location, line->caller);
	return frame;
}

struct location *places_unfold(struct places *places, struct location *location)
{
	if (!location->unfolded)
		location->unfolded = location->line->caller
					     ? unfold_line(places, location, location->line)
					     : location;
	return location->unfolded;
}

const char *places_resolve_alias(struct places *places, const char *alias)
{
	VECTOR_EACH(image, places->images.values) {
		uint64_t start;

		if (!debug_info_find_alias(&places->search, *image, alias, &start))
			continue;
		VECTOR_EACH(each, places->locations.values) {
			const struct location *location = *each;

			if (location->image == *image && location->function->symbol &&
			    !((location->function->start ^ start) & location->image->address_mask))
				return location->function->name;
		}
	}
	return NULL;
}

static int compare_addresses(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static bool has_function(const struct places *places, const struct image *image, const char *wanted)
{
	VECTOR_EACH(each, places->locations.values) {
		const struct location *location = *each;

		if (location->image == image && name_matches(location->function->name, wanted))
			return true;
	}
	return false;
}

static bool is_inlined_in(struct places *places, struct image *image, const char *wanted)
{
	struct map tried = { 0 }; /* Names. */
	bool added;

	VECTOR_SORT(image->addresses, compare_addresses);
	VECTOR_EACH(address, image->addresses) {
		if (address > image->addresses.items && address[-1] == *address)
			continue;
		for (const struct source_frame *frame = debug_info_source(
			     &places->search, image, *address & image->address_mask);
		     frame && frame->caller; frame = frame->caller) {
			OBTAIN(char, &tried, frame->function, &added);
			if (added && name_matches(name_of(places, frame->function), wanted))
				return true;
		}
	}
	return false;
}

/* The system's debug files are large, and of no use for a function of somebody's own program. */
bool places_have_inlined(struct places *places, const char *wanted)
{
	VECTOR_EACH(each, places->images.values) {
		struct image *image = *each;
		const char *dwarf =
			image->addresses.count ? debug_info_dwarf(&places->search, image) : NULL;

		if (dwarf &&
		    (!strstr(dwarf, SYSTEM_DEBUG_FOLDER "/") ||
		     has_function(places, image, wanted)) &&
		    is_inlined_in(places, image, wanted))
			return true;
	}
	return false;
}

const char *places_caption(const struct image *image, const struct line *line)
{
	if (line->symbol)
		return line->name;
	return image->name[0] == '[' ? image->name : pool_format("[%s]", image->name);
}

static const char *explain_gap(const struct image *image, const char *missing)
{
	if (!image->build_id[0] && image->kind == STORE_IMAGE_UNREAD)
		return pool_format("%s lacks %s: pmud could not read it, and got no build id",
				   image->path, missing);
	if (!image->build_id[0])
		return pool_format(
			"%s lacks %s, and a build id to find them by: link it with --build-id",
			image->path, missing);
	return pool_format("%s lacks %s: --debug-dir can lead to a file with build id %s",
			   image->path, missing, image->build_id);
}

void places_explain_gaps(const struct places *places, enum detail detail, struct strings *notes)
{
	struct map gaps = { 0 }; /* Samples, by image. */
	uint64_t all = 0;

	VECTOR_EACH(each, places->locations.values) {
		const struct location *location = *each;
		const struct line *line = location->line;

		all += location->samples;
		if (detail != DETAIL_IMAGE && location->image->path[0] == '/' &&
		    (detail == DETAIL_LINE ? !line->file
					   : !line->symbol || location->function->by_address))
			*OBTAIN(uint64_t, &gaps, location->image, NULL) += location->samples;
	}
	VECTOR_EACH(samples, gaps.values)
		if (*(uint64_t *)*samples > all / NOTABLE_GAP)
			*VECTOR_ADD(&pool, notes->list) =
				explain_gap(*(struct image *const *)map_key(*samples),
					    detail == DETAIL_LINE ? "source lines" : "symbols");
}
