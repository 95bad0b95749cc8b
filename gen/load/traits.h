/* What an "event" line of a traits file can say. Its reader, packer and writer all go by this. */
#ifndef LOAD_TRAITS_H
#define LOAD_TRAITS_H

#include <pmudb.h>
#include <stdio.h>

enum trait_type {
	TRAIT_CHOICE, /* One of its words, which sets that word's flag. */
	TRAIT_NUMBER,
	TRAIT_HEX,
	TRAIT_TEXT,
	TRAIT_CODES, /* The field counts them. They lie in the words, in the table's order. */
	TRAIT_PARTS, /* The same, from "part" lines. */
};

#define TRAIT_CHOICES 3

struct trait {
	const char *tag; /* NULL ends the table. */
	enum trait_type type;
	uint8_t offset; /* Of its field in struct pmudb_traits. */
	uint8_t size;
	uint32_t ability; /* What a kind of PMU needs to have it; or 0. */
	struct {
		const char *word;
		uint16_t flag;
	} choices[TRAIT_CHOICES];
};

extern const struct trait trait_table[];

void trait_set(struct pmudb_traits *row, const struct trait *trait, uint64_t value);

/*
 * Write " TAG:VALUE" for each trait that @row has, and return whether it has any. @words are the
 * event's own, and its texts are at their offsets in @strings. A NULL @stream only asks.
 */
bool traits_write(FILE *stream, const struct pmudb_traits *row, const uint64_t *words,
		  const char *strings);

#endif
