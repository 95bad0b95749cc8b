/* What the lexer and the grammar make of a file: records, handed over a line at a time. */
#ifndef LOAD_SYNTAX_H
#define LOAD_SYNTAX_H

#include "loader.h"

#define RECORD_MAX_FIELDS 32

struct record_field {
	struct text tag;
	struct text value;
};

/* [KEYWORD] TAG:VALUE... [= FORMULA] [: TEXT] */
struct record {
	const char *at;
	struct text keyword;
	struct text text; /* From just after the colon to the line's end. */
	struct text formula;
	size_t first_term; /* Of the formula, which has the model's terms from there on. */
	size_t count;
	struct record_field fields[RECORD_MAX_FIELDS];
};

/* 0xVALUE [extra:FLAGS NAME] [TEXT] */
struct mask_line {
	struct text value;
	struct text flags;
	struct text name;
	struct text text;
};

/* oprofile's, then our own. */
enum syntax { SYNTAX_EVENTS, SYNTAX_MASKS, SYNTAX_MAPPINGS, SYNTAX_COMPANION, SYNTAX_METRICS };

struct reader {
	enum syntax syntax;
	const char *file_name; /* What an include brings in. */
	void (*record)(struct loader *loader, const struct record *record, void *state);
	void (*entry)(struct loader *loader, const struct mask_line *entry, void *state);
	void *state;
};

/* Parse @source, which may be NULL, and all that it includes. */
void parse_source(struct loader *loader, struct source *source, const struct reader *reader);

/* Parse the file @name of each directory whose events the CPU includes, then the CPU's own. */
void parse_companions(struct loader *loader, const char *name, const struct reader *reader);

/* The rest is between parse.c, the lexer and the grammar. */

struct parser {
	struct loader *loader;
	const struct reader *reader;
	struct record record;
	struct text title; /* The first line above the first record. */
	struct text token;
	struct text previous;
	struct text last_word; /* The last token that is neither prose nor a line's end. */
	int token_kind;
	int previous_kind;
	bool started;
	bool in_formula;
	bool has_records;
	bool has_line_numbers;
};

void lexer_run(struct parser *parser, struct source *source);

/* Whether @line, which is above the first record, is prose. */
bool parser_is_title(const struct parser *parser, struct text line);
void parser_title(struct parser *parser, struct text line);
void parser_line_number(struct parser *parser, const char *at);
void parser_field(struct parser *parser, struct text tag, struct text value);
void parser_record(struct parser *parser, struct text keyword, struct text text);
void parser_entry(struct parser *parser, const struct mask_line *entry);
void parser_include(struct parser *parser, struct text name);
void parser_term(struct parser *parser, enum term_kind kind, struct text text);
void parser_operation(struct parser *parser, enum step_operation operation, struct text text);
void parser_call(struct parser *parser, struct text name, size_t argument_count);
void parser_formula(struct parser *parser, struct text keyword, struct text equals,
		    struct text text);

#endif
