/*
 * dwarf_addrdie() needs .debug_aranges, which clang leaves out, and dwarf_getscopes() walks a
 * whole unit for each address. So units are indexed by address here, and so are the functions
 * and inlined calls of each unit that has a sample.
 */
#include "source_lines.h"

#include <dwarf.h>
#include <string.h>

#include "length.h"
#include "pool.h"

enum { DEEPEST_NESTING = 1024 };

struct scope_ranges {
	VECTOR(struct scope_range) list;
};

/* A unit, a function or an inlined call. */
struct scope {
	Dwarf_Die die;
	const struct scope *outer; /* What an inlined call lies in. */
	unsigned depth;
	bool indexed;
	struct scope_ranges ranges; /* Of the scopes in a unit, once indexed. */
};

struct scope_range {
	uint64_t start;
	uint64_t end;
	struct scope *scope;
	const struct scope_range *open; /* The last earlier range that reaches past our start. */
};

struct source_lines {
	struct scope_ranges ranges;
};

static struct scope *add_scope(struct scope_ranges *ranges, Dwarf_Die *die,
			       const struct scope *outer)
{
	struct scope *scope = NULL;
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		/* Linkers leave discarded functions at address 0, on top of real ones. */
		if (start == 0 || start >= end)
			continue;
		if (!scope) {
			scope = NEW(struct scope);
			scope->die = *die;
			scope->outer = outer;
			scope->depth = outer ? outer->depth + 1 : 0;
		}
		*VECTOR_ADD(&pool, ranges->list) = (struct scope_range){ start, end, scope, NULL };
	}
	return scope;
}

static int compare_ranges(const void *left, const void *right)
{
	const struct scope_range *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

static void index_ranges(struct scope_ranges *ranges)
{
	const struct scope_range *open = NULL;

	VECTOR_SORT(ranges->list, compare_ranges);
	VECTOR_EACH(range, ranges->list) {
		while (open && open->end <= range->start)
			open = open->open;
		range->open = open;
		open = range;
	}
}

static struct scope *deepest_scope(const struct scope_ranges *ranges, uint64_t address)
{
	const struct scope_range *last = NULL;
	struct scope *deepest = NULL;

	for (size_t low = 0, high = ranges->list.count; low < high;) {
		size_t middle = low + (high - low) / 2;
		const struct scope_range *range = &ranges->list.items[middle];

		if (range->start <= address) {
			last = range;
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	for (; last; last = last->open)
		if (address < last->end && (!deepest || last->scope->depth >= deepest->depth))
			deepest = last->scope;
	return deepest;
}

static void add_children(struct scope_ranges *ranges, Dwarf_Die *parent, const struct scope *outer,
			 unsigned nesting)
{
	Dwarf_Die die;

	if (nesting > DEEPEST_NESTING || dwarf_child(parent, &die) != 0)
		return;
	do {
		const struct scope *scope = outer;
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_subprogram)
			scope = add_scope(ranges, &die, NULL);
		else if (tag == DW_TAG_inlined_subroutine && outer)
			scope = add_scope(ranges, &die, outer);
		/* Even a type or an abstract function may hold a method's or a closure's code. */
		add_children(ranges, &die, scope, nesting + 1);
	} while (dwarf_siblingof(&die, &die) == 0);
}

static void index_unit(struct scope *unit)
{
	Dwarf_Die split = { 0 };
	uint8_t type = 0;

	dwarf_cu_info(unit->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
	add_children(&unit->ranges, type == DW_UT_skeleton && split.addr ? &split : &unit->die,
		     NULL, 0);
	index_ranges(&unit->ranges);
	unit->indexed = true;
}

struct source_lines *source_lines_new(Dwarf *dwarf)
{
	struct source_lines *lines = NEW(struct source_lines);
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	while (dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0)
		add_scope(&lines->ranges, &die, NULL);
	index_ranges(&lines->ranges);
	return lines;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *number)
{
	Dwarf_Attribute attribute;

	return dwarf_formudata(dwarf_attr(die, name, &attribute), number) == 0;
}

static const char *function_name(Dwarf_Die *die)
{
	static const unsigned choices[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name,
					    DW_AT_name };
	const char *name = NULL;

	for (size_t i = 0; !name && i < LENGTH(choices); i++)
		name = text_of(die, choices[i]);
	return pool_text(name);
}

static const char *full_path(struct scope *unit, const char *file)
{
	const char *folder = text_of(&unit->die, DW_AT_comp_dir);

	if (!file || file[0] == '/' || !folder)
		return pool_text(file);

	/* libdw has already put the folder before the files that lie directly in it. */
	size_t length = strlen(folder);

	if (strncmp(file, folder, length) == 0 && file[length] == '/')
		return pool_text(file);
	return pool_format("%s/%s", folder, file);
}

static struct source_frame *call_site(struct scope *unit, Dwarf_Die *call)
{
	struct source_frame *frame = NEW(struct source_frame);
	Dwarf_Files *files;
	Dwarf_Word number;
	Dwarf_Die owner;

	if (number_of(call, DW_AT_call_file, &number) && dwarf_diecu(call, &owner, NULL, NULL) &&
	    dwarf_getsrcfiles(&owner, &files, NULL) == 0)
		frame->file = full_path(unit, dwarf_filesrc(files, number, NULL, NULL));
	if (number_of(call, DW_AT_call_line, &number))
		frame->line = (unsigned)number;
	return frame;
}

static struct scope *unit_at(struct source_lines *lines, uint64_t address)
{
	struct scope *unit = deepest_scope(&lines->ranges, address);

	if (unit && !unit->indexed)
		index_unit(unit);
	return unit;
}

void source_lines_function(struct source_lines *lines, uint64_t address,
			   struct store_symbol *symbol)
{
	const struct scope *unit = unit_at(lines, address);
	const struct scope *scope = unit ? deepest_scope(&unit->ranges, address) : NULL;
	Dwarf_Addr base, start, end;

	if (!scope)
		return;
	while (scope->outer)
		scope = scope->outer;

	Dwarf_Die die = scope->die;
	const char *name = function_name(&die);

	for (ptrdiff_t at = 0; name && (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;)
		if (start <= address && address < end)
			*symbol = (struct store_symbol){ start, end - start, name };
}

struct source_frame *source_lines_find(struct source_lines *lines, uint64_t address)
{
	struct scope *unit = unit_at(lines, address);

	if (!unit)
		return NULL;

	struct source_frame *innermost = NEW(struct source_frame);
	Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
	int line;

	if (row && dwarf_lineno(row, &line) == 0) {
		innermost->file = full_path(unit, dwarf_linesrc(row, NULL, NULL));
		innermost->line = (unsigned)line;
	}

	const struct scope *scope = deepest_scope(&unit->ranges, address);

	for (struct source_frame *frame = innermost; scope; frame = frame->caller) {
		Dwarf_Die die = scope->die;

		frame->function = function_name(&die);
		scope = scope->outer;
		if (scope)
			frame->caller = call_site(unit, &die);
	}
	return innermost;
}
