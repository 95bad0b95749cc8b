/* Running the grammar over a file: what is done with titles, line numbers and includes. */
#include "length.h"
#include "syntax.h"

static const char known_tags[][10] = { "event:", "counters:", "um:",	  "minimum:", "name:",
				       "type:",	 "default:",  "include:", "mmcr0:",   "mmcr1:" };

/* Prose may hold one of our tags, as in "Name: my events", but not two, nor one with a value. */
bool parser_is_title(const struct parser *parser, struct text line)
{
	unsigned evidence = 0;

	if (parser->reader->syntax == SYNTAX_MASKS && text_starts_with(line, "0x"))
		return false;
	if (text_starts_with(line, "include:"))
		return false;
	for (size_t at = 0; at < line.length && evidence < 2; at++) {
		if (at && (line.start[at - 1] | 0x20) >= 'a' && (line.start[at - 1] | 0x20) <= 'z')
			continue;
		for (size_t i = 0; i < LENGTH(known_tags); i++) {
			size_t end = at + strlen(known_tags[i]);

			if (text_starts_with(text_after(line, at), known_tags[i]))
				evidence += end < line.length && !text_is_blank(line.start[end])
						    ? 2
						    : 1;
		}
	}
	return evidence < 2;
}

void parser_title(struct parser *parser, struct text line)
{
	if (parser->title.start)
		return;

	parser->title = line;
	diagnose(parser->loader, line.start, DIAG_TITLE,
		 "skipping the text above the first entry; start it with '#'");
}

void parser_line_number(struct parser *parser, const char *at)
{
	if (!parser->has_line_numbers)
		diagnose(parser->loader, at, DIAG_LINE_NUMBERS,
			 "skipping the line numbers in this file");
	parser->has_line_numbers = true;
}

void parser_field(struct parser *parser, struct text tag, struct text value)
{
	struct record *record = &parser->record;

	if (record->count < RECORD_MAX_FIELDS)
		record->fields[record->count] = (struct record_field){ tag, value };
	else if (record->count == RECORD_MAX_FIELDS)
		diagnose(parser->loader, tag.start, DIAG_LIMIT, "more than %d fields on a line",
			 RECORD_MAX_FIELDS);
	record->count++;
}

void parser_record(struct parser *parser, struct text keyword, struct text text)
{
	struct record *record = &parser->record;

	record->at = keyword.start ? keyword.start : record->fields[0].tag.start;
	record->keyword = keyword;
	record->text = text;
	if (record->count <= RECORD_MAX_FIELDS)
		parser->reader->record(parser->loader, record, parser->reader->state);
	record->count = 0;
	parser->has_records = true;
}

void parser_formula(struct parser *parser, struct text keyword, struct text equals,
		    struct text text)
{
	const char *end = parser->last_word.start + parser->last_word.length;

	parser->record.formula =
		text_after((struct text){ equals.start, (size_t)(end - equals.start) }, 1);
	parser_record(parser, keyword, text);
	parser->record.formula = (struct text){ 0 };
}

void parser_entry(struct parser *parser, const struct mask_line *entry)
{
	parser->reader->entry(parser->loader, entry, parser->reader->state);
	parser->has_records = true;
}

static bool stays_in_tree(struct text name)
{
	return name.length && *name.start != '/' && !memmem(name.start, name.length, "..", 2);
}

static bool may_include(struct loader *loader, const struct reader *reader, struct text name)
{
	size_t depth = 0;

	for (const struct source *open = loader->including; open; open = open->parent)
		depth++;
	if (!reader->file_name || !stays_in_tree(name)) {
		diagnose(
			loader, name.start, DIAG_BAD_INCLUDE,
			"only events, unit_masks and metrics can include, and only ARCH/MODEL of their tree");
		return false;
	}
	if (depth > LOAD_MAX_INCLUDE_DEPTH || ++loader->include_count > LOAD_MAX_INCLUDES) {
		diagnose(loader, name.start, DIAG_LIMIT,
			 "includes go more than %d deep, or there are more than %d",
			 LOAD_MAX_INCLUDE_DEPTH, LOAD_MAX_INCLUDES);
		loader->over_limit = true;
		return false;
	}
	return true;
}

static bool is_open(const struct loader *loader, const struct source *source)
{
	for (const struct source *open = loader->including; open; open = open->parent)
		if (open->device == source->device && open->inode == source->inode)
			return true;
	return false;
}

/* The CPU's own tree comes first, then the places, then the include roots, each from the last. */
static const char *include_root(const struct loader *loader, size_t rank)
{
	const struct load_options *options = loader->options;

	if (!rank)
		return loader->model.at->root;
	if (rank <= loader->place_count)
		return loader->places[loader->place_count - rank];
	rank -= loader->place_count;
	if (rank <= options->include_root_count)
		return options->include_roots[options->include_root_count - rank];
	return NULL;
}

void parser_include(struct parser *parser, struct text name)
{
	struct loader *loader = parser->loader;
	const struct reader *reader = parser->reader;
	bool missing = true;

	parser->has_records = true;
	if (!may_include(loader, reader, name))
		return;

	const char *directory = NULL;
	const char *path = NULL;
	const char *root;
	struct source *source = NULL;

	for (size_t rank = 0; missing && (root = include_root(loader, rank)); rank++) {
		missing = false;
		directory =
			arena_format(&loader->arena, "%s/%.*s", root, (int)name.length, name.start);
		path = arena_format(&loader->arena, "%s/%s", directory, reader->file_name);
		source = source_read(loader, path, &missing);
	}
	if (missing) {
		diagnose(loader, name.start, DIAG_BAD_INCLUDE, "there is no file %.*s/%s in %s",
			 TEXT_ARGS(name), reader->file_name, loader->model.at->root);
	} else if (source && is_open(loader, source)) {
		diagnose(loader, name.start, DIAG_INCLUDE_CYCLE,
			 "include cycle: %s is already being read", path);
	} else {
		source_watch_directory(loader, directory);
		parse_source(loader, source, reader);
		if (reader->syntax == SYNTAX_EVENTS)
			map_add_text(&loader->arena, &loader->model.included, directory);
	}
}

void parse_source(struct loader *loader, struct source *source, const struct reader *reader)
{
	struct parser parser = { .loader = loader, .reader = reader };

	if (!source)
		return;

	source->parent = loader->including;
	loader->including = source;
	lexer_run(&parser, source);
	loader->including = source->parent;

	if (parser.title.start && !parser.has_records)
		diagnose(loader, parser.title.start, DIAG_SYNTAX,
			 "no line of this file has TAG:VALUE fields");
}

void parse_companions(struct loader *loader, const char *name, const struct reader *reader)
{
	VECTOR_EACH(directory, loader->model.included.values)
		parse_source(loader, source_read_optional(loader, map_key(*directory), name),
			     reader);
	parse_source(loader, source_read_optional(loader, loader->model.at->directory, name),
		     reader);
}
