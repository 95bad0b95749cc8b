/* The packed database as C. Typed rows, not bytes, make it right for any byte order. */
#include <stddef.h>
#include <string.h>

#include "c_text.h"
#include "emit.h"
#include "length.h"
#include "sized_number.h"

#define NUMBERS_PER_LINE 12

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

/* printf() would take most of the generator's time. */
static void put_number(FILE *stream, uint64_t value, enum style style)
{
	char digits[24];
	char *first = digits + sizeof(digits);
	bool negative = style == SIGNED && (int32_t)value < 0;

	if (negative)
		value = (uint32_t)-value;
	do {
		*--first = "0123456789abcdef"[style == HEX ? value % 16 : value % 10];
		value = style == HEX ? value / 16 : value / 10;
	} while (value);
	if (negative)
		*--first = '-';
	if (style == HEX) {
		*--first = 'x';
		*--first = '0';
	}
	while (first < digits + sizeof(digits))
		putc_unlocked(*first++, stream);
}

static void put_row(const struct emission *emission, const struct array *array, const char *row)
{
	FILE *stream = emission->stream;

	fputs_unlocked("\t\t{", stream);
	for (size_t i = 0; i < array->column_count; i++) {
		const struct column *column = &array->columns[i];

		if (column->count > 1)
			fputs_unlocked(" {", stream);
		for (size_t j = 0; j < column->count; j++) {
			putc_unlocked(' ', stream);
			put_number(
				stream,
				sized_number(row + column->offset + j * column->size, column->size),
				column->style);
			if (j + 1 < column->count)
				putc_unlocked(',', stream);
		}
		if (column->count > 1)
			fputs_unlocked(" }", stream);
		putc_unlocked(i + 1 < array->column_count ? ',' : ' ', stream);
	}
	fputs_unlocked("},", stream);

	uint64_t label = array->label ? sized_number(row + array->label, sizeof(uint32_t)) : 0;

	if (label) {
		putc_unlocked(' ', stream);
		c_text_comment(stream, (const char *)emission->db + emission->db->strings + label);
	}
	putc_unlocked('\n', stream);
}

static void put_array(const struct emission *emission, const struct array *array, size_t count)
{
	FILE *stream = emission->stream;
	const char *row = (const char *)emission->db + array->offset;

	fprintf(stream, "\t/* %s", array->name);
	for (size_t i = 0; i < array->column_count; i++)
		fprintf(stream, "%s %s", i ? "," : ":", array->columns[i].name);
	fputs(" */\n\t{\n", stream);
	for (size_t i = 0; i < count; i++, row += array->row_size) {
		if (array->columns) {
			put_row(emission, array, row);
			continue;
		}
		fputs_unlocked(i % NUMBERS_PER_LINE ? " " : "\t\t", stream);
		put_number(stream, sized_number(row, array->row_size),
			   array->row_size == sizeof(uint64_t) ? HEX : DECIMAL);
		fputs_unlocked((i + 1) % NUMBERS_PER_LINE && i + 1 < count ? "," : ",\n", stream);
	}
	fputs("\t},\n", stream);
}

static void put_strings(const struct emission *emission)
{
	FILE *stream = emission->stream;
	const char *pool = (const char *)emission->db + emission->db->strings;
	size_t size = emission->size - emission->db->strings;

	fputs("\t/* strings, by offset */\n", stream);
	for (size_t offset = 0; offset < size; offset += strlen(pool + offset) + 1) {
		fputs_unlocked("\t/* ", stream);
		put_number(stream, offset, DECIMAL);
		fputs_unlocked(" */ \"", stream);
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
