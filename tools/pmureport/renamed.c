#include "renamed.h"

unsigned *renamed_sides(struct renamed *renamed, const char *image)
{
	return OBTAIN(unsigned, &renamed->sides, image, NULL);
}

static void **partner_for(struct renamed *renamed, struct renamed_key key)
{
	const uintptr_t words[] = { (uintptr_t)key.function, key.variant };

	return OBTAIN(void *, &renamed->partners, words, NULL);
}

void renamed_offer(struct renamed *renamed, struct renamed_key key, void *item)
{
	if (*renamed_sides(renamed, key.image) == ONLY_CURRENT && !*partner_for(renamed, key))
		*partner_for(renamed, key) = item;
}

void *renamed_partner(struct renamed *renamed, struct renamed_key key)
{
	return *renamed_sides(renamed, key.image) == ONLY_BASELINE ? *partner_for(renamed, key)
								   : NULL;
}
