#include "traits.h"

#include <string.h>

#include "sized_number.h"
#include "text_value.h"

#define FIELD(name)                                    \
	.offset = offsetof(struct pmudb_traits, name), \
	.size = sizeof(((struct pmudb_traits *)0)->name)
#define YES(flag) TRAIT_CHOICE, FIELD(flags), .choices = { { "yes", flag }, { "no", 0 } }

/* A new trait is a row here, and a flag or a field in pmudb/table.h. */
const struct trait trait_table[] = {
	{ "simulator", YES(PMUDB_EVENT_SIMULATOR) },
	{ "marked", YES(PMUDB_EVENT_MARKED) },
	{ "scope", TRAIT_CHOICE, FIELD(flags),
	  .choices = { { "core", PMUDB_EVENT_CORE_WIDE },
		       { "vpe", PMUDB_EVENT_VPE_WIDE },
		       { "thread", 0 } } },
	{ "alone", YES(PMUDB_EVENT_ALONE), .ability = PMUDB_HAS_EVENT_SELECT },
	{ "paired", YES(PMUDB_EVENT_PAIRED), .ability = PMUDB_HAS_EVENT_SELECT },
	{ "alternatives", TRAIT_CODES, FIELD(alternative_count) },
	{ "other_codes", TRAIT_CODES, FIELD(other_code_count) },
	{ "", TRAIT_PARTS, FIELD(part_count) },
	{ "msr", TRAIT_CODES, FIELD(msr_count), .ability = PMUDB_HAS_EVENT_SELECT },
	{ "config1", TRAIT_HEX, FIELD(config1) },
	{ "scale", TRAIT_NUMBER, FIELD(scale) },
	{ "perf", TRAIT_TEXT, FIELD(perf_name) },
	{ 0 },
};

void trait_set(struct pmudb_traits *row, const struct trait *trait, uint64_t value)
{
	size_t low_bytes = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(value) - trait->size : 0;

	memcpy((char *)row + trait->offset, (char *)&value + low_bytes, trait->size);
}

bool traits_write(FILE *stream, const struct pmudb_traits *row, const uint64_t *words,
		  const char *strings)
{
	bool any = false;

	for (const struct trait *trait = trait_table; trait->tag; trait++) {
		uint64_t value = sized_number((const char *)row + trait->offset, trait->size);
		const char *word = trait->type == TRAIT_TEXT && value ? strings + value : "";

		if (!value)
			continue;
		for (size_t i = 0; i < TRAIT_CHOICES; i++)
			word = value & trait->choices[i].flag ? trait->choices[i].word : word;
		if (trait->type == TRAIT_PARTS)
			words += value * PMUDB_PART_WORDS;
		if (trait->type == TRAIT_PARTS || (trait->type == TRAIT_CHOICE && !*word))
			continue;
		if (!stream)
			return true;
		any = true;
		putc_unlocked(' ', stream);
		fputs_unlocked(trait->tag, stream);
		putc_unlocked(':', stream);
		fputs_unlocked(word, stream);
		for (size_t i = 0; trait->type == TRAIT_CODES && i < value; i++) {
			fputs_unlocked(i ? "," : "", stream);
			text_put_number(stream, *words++, 16);
		}
		if (trait->type == TRAIT_NUMBER || trait->type == TRAIT_HEX)
			text_put_number(stream, value, trait->type == TRAIT_HEX ? 16 : 10);
	}
	return any;
}
