/* From a record's fields to values. Each function reports what is wrong and returns false. */
#ifndef LOAD_FIELDS_H
#define LOAD_FIELDS_H

#include "length.h"
#include "syntax.h"

enum tag_flag {
	TAG_REQUIRED = 1,
	TAG_REPEATS = 2,
	TAG_BY_PREFIX = 4, /* Longer words that start with it will do, as in oprofile. */
};

struct tag {
	const char *name;
	unsigned char flags;
};

/* Set values[n] to the value of tags[n]; it starts at NULL where the record lacks that tag. */
bool fields_sort(struct loader *loader, const struct record *record, const struct tag *tags,
		 size_t count, struct text *values);

#define FIELDS_SORT(loader, record, tags, values) \
	fields_sort(loader, record, tags, LENGTH(tags), values)

/* These leave *@value alone where @text was not given. */

/* Hexadecimal, with or without 0x. */
bool field_hex(struct loader *loader, struct text text, uint64_t highest, uint64_t *value);

/* Decimal, or hexadecimal with 0x. */
bool field_number(struct loader *loader, struct text text, uint64_t highest, uint64_t *value);

/* Counters, as in 0,2 or 0-3. */
bool field_counters(struct loader *loader, struct text text, uint64_t *value);

/* "yes" or "no". */
bool field_flag(struct loader *loader, struct text text, bool *value);

/* A name that a spec can hold. */
bool field_name(struct loader *loader, struct text text);

/* Text without the blanks around it. */
struct text field_prose(struct text text);

/* The same, unless the model keeps the blanks at the end of a description. */
struct text field_description(const struct loader *loader, struct text text);

void fields_unknown_keyword(struct loader *loader, const struct record *record, const char *known);

#endif
