/* Where each list starts among the words of pmudb_words_of(). The codes come first. */
#ifndef LIB_TRAIT_WORDS_H
#define LIB_TRAIT_WORDS_H

#include <pmudb.h>

static inline size_t code_word_count(const struct pmudb_traits *traits)
{
	return (size_t)traits->alternative_count + traits->other_code_count;
}

static inline size_t part_word(const struct pmudb_traits *traits, size_t part)
{
	return code_word_count(traits) + part * PMUDB_PART_WORDS;
}

static inline size_t first_register_word(const struct pmudb_traits *traits)
{
	return part_word(traits, traits->part_count);
}

#endif
