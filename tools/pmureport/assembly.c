#include "assembly.h"

#include <inttypes.h>
#include <string.h>

#include "disassembler.h"
#include "heading.h"
#include "path.h"
#include "printable.h"
#include "source_file.h"
#include "text_report.h"

struct assembly_line {
	struct listed_instruction instruction;
	const struct line *source;
	struct table_row *row; /* NULL if it has no samples. */
};

struct assembly_listing {
	const struct location *location; /* Any in the function. */
	struct table_row *whole;	 /* The sum of its rows. */
	VECTOR(struct table_row *) rows;
	VECTOR(struct assembly_line) lines;
	const char *problem;
};

static int compare_addresses(const void *left, const void *right)
{
	const struct table_row *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(a->location->address, b->location->address);
}

static void add_lines(struct assembly_listing *listing, struct places *places)
{
	struct image *image = listing->location->image;
	const struct function *function = listing->location->function;
	struct disassembly code = disassemble(&places->search, image, function);

	listing->problem = code.problem;
	for (size_t i = 0; code.problem && i < listing->rows.count; i++)
		*VECTOR_ADD(&pool, code.instructions) =
			(struct listed_instruction){ listing->rows.items[i]->location->address,
						     NULL };
	VECTOR_EACH(instruction, code.instructions)
		*VECTOR_ADD(&pool, listing->lines) = (struct assembly_line){
			*instruction,
			places_location(places, image, function, instruction->address)->line, NULL
		};
}

/* A caller's address lies inside its call, so two rows may belong to one instruction. */
static void place_rows(struct assembly_listing *listing, struct profile *profile)
{
	struct assembly_line *line = listing->lines.items, *last = line + listing->lines.count - 1;

	VECTOR_EACH(each, listing->rows) {
		struct table_row *row = *each;
		const struct location *location = row->location;

		while (line < last && line[1].instruction.address <= location->address)
			line++;
		row_add(listing->whole, row, profile);
		if (line->row) {
			row_add(line->row, row, profile);
			row->cell_count = 0;
			continue;
		}
		line->row = row;
		row->function = listing->whole;
		row->instruction = line->instruction.text;
		row->location = places_location(&profile->places, location->image,
						location->function, line->instruction.address);
	}
}

void assembly_prepare(struct assembly *assembly, struct table *table, struct profile *profile)
{
	VECTOR_EACH(row, table->rows) {
		const struct location *location = (*row)->location;
		struct assembly_listing *listing = OBTAIN(
			struct assembly_listing, &assembly->listings, location->function, NULL);

		listing->location = location;
		*VECTOR_ADD(&pool, listing->rows) = *row;
	}
	VECTOR_EACH(each, assembly->listings.values) {
		struct assembly_listing *listing = *each;

		listing->whole = NEW(struct table_row);
		VECTOR_SORT(listing->rows, compare_addresses);
		add_lines(listing, &profile->places);
		place_rows(listing, profile);
		if (listing->problem)
			profile_note(profile, pool_format("%s has no instructions to show; %s",
							  listing->location->function->name,
							  listing->problem));
	}
}

static void add_source(struct text_table *text, const struct table *table,
		       const struct profile *profile, const struct line *line)
{
	const struct source_file *file = source_file_read(profile, line->file);
	const char *source = source_file_line(file, line->number);

	text_add_numbers(text, table, profile, NULL);
	table_text(text, "");
	table_text(text, "");
	table_format(text, "%s:%" PRIu64 "%s%s", path_name(line->file), line->number,
		     source ? "  " : "", source ? source + strspn(source, " ") : "");
}

static void print_listing(FILE *stream, const struct assembly_listing *listing,
			  const struct table *table, const struct profile *profile)
{
	const struct line *outermost = listing->location->line, *shown = NULL;
	struct text_table text = text_begin(table, profile, 3);

	while (outermost->caller)
		outermost = outermost->caller;
	fputc('\n', stream);
	printable_print(stream, "%s in %s, %s%s\n", listing->location->function->name,
			listing->location->image->name,
			outermost->file ? outermost->file : "with no source lines",
			source_file_read(profile, outermost->file)->caveat);
	table_header(&text, "Within Address Instruction");
	VECTOR_EACH(line, listing->lines) {
		if (line->source->file && line->source->number && line->source != shown)
			add_source(&text, table, profile, shown = line->source);
		text_add_numbers(&text, table, profile, line->row);
		if (line->row)
			table_format(&text, "%6.2f%%",
				     table_share_of_function(table, line->row,
							     profile->events.items[0]));
		else
			table_text(&text, "");
		table_hex(&text, line->instruction.address);
		table_format(&text, "    %s",
			     line->instruction.text ? line->instruction.text : "?");
	}
	table_print(&text, stream);
}

void assembly_print(FILE *stream, const struct assembly *assembly, const struct table *table,
		    const struct profile *profile)
{
	heading_print(stream, profile);
	VECTOR_EACH(listing, assembly->listings.values)
		print_listing(stream, *listing, table, profile);
}
