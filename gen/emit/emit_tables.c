/* The packed database as C. Typed rows, not bytes, make it right for any byte order. */
#include <stddef.h>
#include <string.h>

#include "c_text.h"
#include "emit.h"
#include "length.h"
#include "sized_number.h"
#include "text_value.h"

#define NUMBERS_PER_LINE 12

/* Only HEX takes more than 32 bits. */
enum style { DECIMAL, HEX, SIGNED };

/* A field of a row. Those of 64 bits are codes and masks, which read best in hexadecimal. */
struct column {
	const char *name;
	unsigned char offset;
	unsigned char size;
	unsigned char count;
	enum style style;
};

#define COLUMN(type, field)                                         \
	{                                                           \
#field, offsetof(ROW, field), sizeof(type),         \
			sizeof(((ROW *)0)->field) / (sizeof(type)), \
			_Generic((type)0, uint64_t                  \
				 : HEX, int32_t                     \
				 : SIGNED, default                  \
				 : DECIMAL)                         \
	}

/* Made from pmudb/table.h by columns.sed. */
#include "columns.h"

/* An array of rows, or of plain numbers where there are no columns. */
struct array {
	const char *type;
	const char *name;
	size_t row_size;
	size_t offset;
	const struct column *columns;
	size_t column_count;
	size_t label; /* The offset in a row of the text that names it; 0 for none. */
};

#define ROWS(type, name, offset, label)                                             \
	{                                                                           \
		"struct " #type, name, sizeof(struct type), offset, type##_columns, \
			LENGTH(type##_columns), label                               \
	}

/*
 * Room for any row or line of numbers. printf() would take most of the generator's time, and so
 * would a call of stdio for each piece. A line is built from its end, as digits are.
 */
#define LINE_BYTES 1024

static inline char *prepend(char *start, const char *text)
{
	size_t length = strlen(text);

	return memcpy(start - length, text, length); /* NOLINT(*-not-null-terminated-result) */
}

static inline char *prepend_number(char *start, uint64_t value, enum style style)
{
	if (style == HEX)
		return start - text_from_number(start, value, 16).length;

	bool is_negative = style == SIGNED && (int32_t)value < 0;

	start -= text_from_number(start, (uint32_t)(is_negative ? -value : value), 10).length;
	return is_negative ? prepend(start, "-") : start;
}

static void put_line(FILE *stream, const char *start, const char line[LINE_BYTES])
{
	fwrite_unlocked(start, 1, (size_t)(line + LINE_BYTES - start), stream);
}

/* "1, 2, 3" */
static inline char *prepend_numbers(char *start, const char *first, size_t size, size_t count,
				    enum style style)
{
	for (;; start = prepend(start, ", ")) {
		start = prepend_number(start, sized_number(first + --count * size, size), style);
		if (!count)
			return start;
	}
}

static void put_row(const struct emission *emission, const struct array *array, const char *row)
{
	uint64_t label = array->label ? sized_number(row + array->label, sizeof(uint32_t)) : 0;
	char line[LINE_BYTES];
	char *start =
		label ? prepend(line + LINE_BYTES, " }, ") : prepend(line + LINE_BYTES, " },\n");

	for (size_t i = array->column_count; i--;) {
		const struct column *column = &array->columns[i];

		if (column->count > 1)
			start = prepend(start, " }");
		start = prepend_numbers(start, row + column->offset, column->size, column->count,
					column->style);
		if (column->count > 1)
			start = prepend(start, "{ ");
		start = prepend(start, ", ");
	}
	put_line(emission->stream, prepend(start + 1, "\t\t{"), line);
	if (label)
		c_text_comment_line(emission->stream,
				    (const char *)emission->db + emission->db->strings + label);
}

static void put_numbers(FILE *stream, const char *first, size_t size, size_t count)
{
	char line[LINE_BYTES];
	char *start = prepend_numbers(prepend(line + LINE_BYTES, ",\n"), first, size, count,
				      size == sizeof(uint64_t) ? HEX : DECIMAL);

	put_line(stream, prepend(start, "\t\t"), line);
}

static void put_array(const struct emission *emission, const struct array *array, size_t count)
{
	FILE *stream = emission->stream;
	const char *row = (const char *)emission->db + array->offset;

	fprintf(stream, "\t/* %s", array->name);
	for (size_t i = 0; i < array->column_count; i++)
		fprintf(stream, "%s %s", i ? "," : ":", array->columns[i].name);
	fputs(" */\n\t{\n", stream);
	for (size_t i = 0; array->columns && i < count; i++)
		put_row(emission, array, row + i * array->row_size);
	for (size_t i = 0; !array->columns && i < count; i += NUMBERS_PER_LINE)
		put_numbers(stream, row + i * array->row_size, array->row_size,
			    count - i < NUMBERS_PER_LINE ? count - i : NUMBERS_PER_LINE);
	fputs("\t},\n", stream);
}

static void put_strings(const struct emission *emission)
{
	FILE *stream = emission->stream;
	const char *pool = (const char *)emission->db + emission->db->strings;
	size_t size = emission->size - emission->db->strings;

	fputs("\t/* strings, by offset */\n", stream);
	for (size_t offset = 0; offset < size; offset += strlen(pool + offset) + 1) {
		char line[LINE_BYTES];
		char *start = prepend_number(prepend(line + LINE_BYTES, " */ \""), offset, DECIMAL);

		put_line(stream, prepend(start, "\t/* "), line);
		c_text_literal(stream, pool + offset);
		fputs_unlocked("\\0\"\n", stream);
	}
}

static size_t rows_in(const struct array *array)
{
	return (array[1].offset - array->offset) / array->row_size;
}

void emit_tables(const struct emission *emission)
{
	const struct pmudb *db = emission->db;
	const char *prefix = emission->prefix;
	FILE *stream = emission->stream;
	const struct array arrays[] = {
		ROWS(pmudb_cpu, "cpus", sizeof(*db), offsetof(struct pmudb_cpu, id)),
		ROWS(pmudb_event, "events", db->events, offsetof(struct pmudb_event, name)),
		ROWS(pmudb_traits, "traits", db->traits, 0),
		ROWS(pmudb_group, "groups", db->groups, offsetof(struct pmudb_group, name)),
		{ "uint64_t", "words", sizeof(uint64_t), db->words, NULL, 0, 0 },
		ROWS(pmudb_metric, "metrics", db->metrics, offsetof(struct pmudb_metric, name)),
		ROWS(pmudb_mask, "masks", db->masks, 0),
		ROWS(pmudb_mask_entry, "mask_entries", db->mask_entries,
		     offsetof(struct pmudb_mask_entry, name)),
		{ "uint32_t", "slots", sizeof(uint32_t), db->slots, NULL, 0, 0 },
		{ "uint32_t", "steps", sizeof(uint32_t), db->steps, NULL, 0, 0 },
		{ "char", "strings", 1, db->strings, NULL, 0, 0 },
	};
	size_t count = LENGTH(arrays) - 1;

	/* Every name has the prefix, so that two tables also fit in one translation unit. */
	fprintf(stream,
		EMIT_NOTICE
		"#include <pmudb.h>\n\n"
		"#if PMUDB_TABLE_VERSION != %d\n"
		"#error \"these tables are for another version of libpmudb: generate them again\"\n"
		"#endif\n\n"
		"#ifdef __GNUC__\n#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n#endif\n\n"
		"static const struct %s_layout {\n\tstruct pmudb header;\n",
		PMUDB_TABLE_VERSION, prefix);
	for (size_t i = 0; i < count; i++)
		fprintf(stream, "\t%s %s[%zu];\n", arrays[i].type, arrays[i].name,
			rows_in(&arrays[i]));
	fprintf(stream,
		"\tchar strings[%zu];\n} %s_data = {\n\t{\n\t\tPMUDB_TABLE_VERSION,\n\t\t%u,\n",
		emission->size - db->strings + 1, prefix, (unsigned)db->cpu_count);
	/* After its version and its count, the header has the offset of each array. */
	for (size_t i = 2; i < LENGTH(pmudb_columns); i++)
		fprintf(stream, "\t\toffsetof(struct %s_layout, %s),\n", prefix,
			pmudb_columns[i].name);
	fputs("\t},\n", stream);
	for (size_t i = 0; i < count; i++)
		put_array(emission, &arrays[i], rows_in(&arrays[i]));
	put_strings(emission);
	fprintf(stream,
		"};\n\n#ifdef __cplusplus\nextern \"C\"\n#endif\n"
		"const struct pmudb *%s_tables(void);\n\n"
		"const struct pmudb *%s_tables(void)\n{\n"
		"\treturn (const struct pmudb *)(const void *)&%s_data;\n}\n",
		prefix, prefix, prefix);
}
