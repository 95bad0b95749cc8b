/* Lint checks on unit masks. */
#include <inttypes.h>

#include "loader.h"
#include "mask_flags.h"

static void check_duplicate_names(struct loader *loader, const struct mask_decl *mask,
				  const struct entry_decl *entries)
{
	struct map names = { 0 };

	for (size_t i = 0; mask->entry_count > 1 && i < mask->entry_count; i++) {
		struct text name = entries[i].name;

		if (!name.length)
			continue;

		const char **first = map_obtain(&loader->arena, &names, name.start, name.length,
						sizeof(*first), NULL);

		if (!*first)
			*first = entries[i].at;
		else
			diagnose(loader, name.start, DIAG_DUPLICATE_MASK_NAME,
				 "'%.*s' already names an entry of '%.*s', at %s", TEXT_ARGS(name),
				 TEXT_ARGS(mask->name), diagnose_place(loader, *first));
	}
}

static void check_default(struct loader *loader, const struct mask_decl *mask,
			  const struct entry_decl *entries)
{
	uint32_t covered = 0;

	for (size_t i = 0; i < mask->entry_count; i++) {
		if (entries[i].value == mask->default_value)
			return;
		if (!(entries[i].value & ~mask->default_value))
			covered |= entries[i].value;
	}
	if (mask->type != PMUDB_MASK_BITMASK || !covered || covered != mask->default_value)
		diagnose(loader,
			 mask->default_text.start ? mask->default_text.start : mask->name.start,
			 DIAG_MASK_DEFAULT,
			 "the entries of '%.*s' do not allow its default, %#" PRIx32,
			 TEXT_ARGS(mask->name), mask->default_value);
}

static void check_width(struct loader *loader, const struct entry_decl *entry)
{
	unsigned bits = loader->model.identity.mask_bits;

	if (bits && entry->value >> bits)
		diagnose(loader, entry->at, DIAG_MASK_TOO_WIDE,
			 "%#" PRIx32 " does not fit the %u bits of a unit mask on %s", entry->value,
			 bits, loader->model.id);
}

/* cmask=10 is sixteen; a description that says "10" suggests that ten was meant. */
static void check_decimal_cmask(struct loader *loader, const struct entry_decl *entry)
{
	struct text digits = entry->cmask;

	if (digits.length == 2 && *digits.start != '0' && *digits.start <= '9' &&
	    digits.start[1] <= '9' && entry->description.length &&
	    memmem(entry->description.start, entry->description.length, digits.start, 2))
		diagnose(loader, digits.start, DIAG_DECIMAL_CMASK,
			 "cmask=%.2s is hexadecimal, %" PRIu32 ", but the description says %.2s",
			 digits.start, entry->extra >> X86_CMASK_SHIFT, digits.start);
}

void check_masks(struct loader *loader)
{
	const struct model *model = &loader->model;

	VECTOR_EACH(mask, model->masks) {
		if (!mask->entry_count)
			continue;

		const struct entry_decl *entries = model->entries.items + mask->first_entry;

		check_duplicate_names(loader, mask, entries);
		check_default(loader, mask, entries);
		for (size_t j = 0; !mask->is_merged && j < mask->entry_count; j++) {
			check_width(loader, &entries[j]);
			check_decimal_cmask(loader, &entries[j]);
		}
	}
}
