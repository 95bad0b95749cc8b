/*
 * The words of all our files. Tokens point into the source, so nothing is copied, and their
 * addresses are their places.
 */
%top{
#include "syntax.h"
#include "grammar.h"

#define YYSTYPE PMU_STYPE
#define YY_FATAL_ERROR(message) ((void)(message), longjmp(yyget_extra(yyscanner)->loader->out_of_memory, 1))
}

%option reentrant bison-bridge prefix="pmu_" extra-type="struct parser *"
%option 8bit full never-interactive nodefault warn
%option noyywrap nounput noinput noyyalloc noyyrealloc noyyfree

%{
#define TEXT_FROM(offset) ((struct text){ yytext + (offset), (size_t)yyleng - (offset) })
/*
 * Take the rest of the line into a match whose next byte is known not to end it. Most bytes are
 * prose, which the C library skips much faster than the automaton would.
 */
#define TAKE_LINE() yyless((int)(line_end(yytext + yyleng + 1) - yytext))
/* A run of fields is one token, which spares the grammar most of its steps. */
#define TAKE_FIELD(tag, value) do { \
	parser_field(parser, tag, value); \
	yylval->text = (tag); \
	if (parser->token_kind != TOKEN_FIELD_RUN) \
		return TOKEN_FIELD_RUN; \
} while (0)
/*
 * In "name:A: text" the last colon starts the description. The space that usually follows a field
 * is taken along, to save a token.
 */
#define TAKE_PLAIN_FIELD(tag_length, field_length, spaced) do { \
	struct text tag = { yytext, tag_length }; \
	struct text value = text_after((struct text){ yytext, field_length }, tag.length + 1); \
	bool has_colon = value.length > 1 && value.start[value.length - 1] == ':'; \
	value.length -= has_colon; \
	yyless((int)(tag.length + 1 + value.length + (!has_colon && (spaced)))); \
	TAKE_FIELD(tag, value); \
} while (0)
#define FIELDS_OF(syntax) ((syntax) == SYNTAX_METRICS ? METRIC : FIELDS)
#define TOKEN(kind, offset) do { yylval->text = TEXT_FROM(offset); return (kind); } while (0)

/* A source ends in a newline, and has carriage returns only before one. */
static const char *line_end(const char *next)
{
	const char *end = strchr(next, '\n');

	while (end > next && end[-1] == '\r')
		end--;
	return end;
}

static bool is_space(char letter)
{
	return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

/*
 * A value is a run of LETTERs, with blanks only between a comma and a digit, as in "0, 1". It is
 * skipped here because the automaton must finish with each byte before it can start on the next.
 */
static const char *value_end(const char *next)
{
	for (;; next++) {
		while ((signed char)*next > ' ')
			next++;

		size_t blanks = next[-1] == ',' ? strspn(next, " \t") : 0;

		if (blanks && next[blanks] >= '0' && next[blanks] <= '9')
			next += blanks;
		else if (*next == '\xc2' && next[1] != '\xa0' && !is_space(next[1]))
			next++;
		else if (*next == '\xc2' || is_space(*next))
			return next;
	}
}
%}

/* A no-break space, as pasted from a web page, is a blank too. */
BLANK		[ \t\f\v]|\xc2\xa0
NEWLINE		\r*\n
MORE		[^\r\n]
LETTER		[^ \t\f\v\r\n\xc2]|\xc2[^ \t\f\v\r\n\xa0]
TAG_NAME	[A-Za-z_][A-Za-z0-9_]*
TAG		{TAG_NAME}:

/* In a metrics file, where '=' starts the formula. */
METRIC_LETTER	[^ \t\f\v\r\n=\xc2]|\xc2[^ \t\f\v\r\n=\xa0]
METRIC_VALUE	({METRIC_LETTER}|,[ \t]+[A-Za-z0-9])+

/* In formulas. A colon that ends a name starts the description instead. */
NUMBER		([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?
SYMBOL		[A-Za-z0-9_.@?]|\\{MORE}
NAME		{SYMBOL}(:*{SYMBOL})*

/* PREAMBLE and LINE are at a line's start: above the first record, and from there on. */
%x PREAMBLE TITLE LINE FIELDS FIELD_WORD ENTRY ENTRY_NAME ENTRY_TEXT METRIC FORMULA

%%
	struct parser *parser = yyextra;
	enum syntax syntax = parser->reader->syntax;

	if (loader_gave_up(parser->loader))
		return TOKEN_END;
	if (!parser->started) {
		parser->started = true;
		BEGIN(syntax >= SYNTAX_COMPANION ? LINE : PREAMBLE);
		if (syntax == SYNTAX_METRICS)
			return TOKEN_METRICS_FILE;
		return syntax == SYNTAX_COMPANION ? TOKEN_COMPANION_FILE : TOKEN_OPROFILE_FILE;
	}

<PREAMBLE,LINE>{
	({BLANK}|[\r\n]|\xef\xbb\xbf)+	;
	#/{MORE}			TAKE_LINE();
	#				;
	[0-9]+([:.)]|{BLANK}|[\r\n])	{
		if (syntax == SYNTAX_EVENTS) {
			parser_line_number(parser, yytext);
		} else {
			yyless(0);
			BEGIN(FIELDS);
		}
	}
}

<PREAMBLE>.	{ yyless(0); BEGIN(TITLE); }

<TITLE>[^\r\n]+	{
	if (parser_is_title(parser, TEXT_FROM(0))) {
		parser_title(parser, TEXT_FROM(0));
		BEGIN(PREAMBLE);
	} else {
		yyless(0);
		BEGIN(LINE);
	}
}

<LINE>{
	0[xX]{LETTER}*	{
		BEGIN(syntax == SYNTAX_MASKS ? ENTRY : FIELDS);
		TOKEN(syntax == SYNTAX_MASKS ? TOKEN_MASK_VALUE : TOKEN_WORD, 0);
	}
	(?i:include:)[ \t]*{LETTER}*	{
		BEGIN(FIELDS);
		TOKEN(TOKEN_INCLUDE, strlen("include:"));
	}
	.	{ yyless(0); BEGIN(FIELDS_OF(syntax)); }
}

<METRIC>{
	{TAG}\"[^"\r\n]*\"" "?	{
		struct text tag = { yytext, strcspn(yytext, ":") };
		const char *value = yytext + tag.length + 2;

		TAKE_FIELD(tag, ((struct text){ value, strcspn(value, "\"") }));
	}
	{TAG}{METRIC_VALUE}" "?	{
		bool spaced = yytext[yyleng - 1] == ' ';

		TAKE_PLAIN_FIELD(strcspn(yytext, ":"), (size_t)yyleng - spaced, spaced);
	}
	{TAG}	TOKEN(TOKEN_BARE_TAG, 0);
	[^ \t\f\v\r\n:#=\xc2]{METRIC_LETTER}*|\xc2	TOKEN(TOKEN_WORD, 0);
	=	{ BEGIN(FORMULA); TOKEN(TOKEN_EQUALS, 0); }
}

<FORMULA>{
	if		TOKEN(TOKEN_IF, 0);
	else		TOKEN(TOKEN_ELSE, 0);
	{NUMBER}	TOKEN(TOKEN_NUMBER, 0);
	{NAME}		TOKEN(TOKEN_NAME, 0);
	#{NAME}		TOKEN(TOKEN_INPUT, 0);
	#({BLANK}{MORE}*)?	;
	[-+*/%<>&|^(),]	TOKEN(*yytext, 0);
	[^ \t\f\v\r\n:]	TOKEN(TOKEN_STRAY, 0);
}

<FIELDS,METRIC,FORMULA>{
	:/{MORE}	{ TAKE_LINE(); TOKEN(TOKEN_TEXT, 1); }
	:		TOKEN(TOKEN_TEXT, 1);
}

<FIELDS,METRIC>#{MORE}*	;

	/* The colon is left out, since flex writes a NUL over the byte after a match. */
<FIELDS>{TAG_NAME}/:	{
	const char *end = value_end(yytext + yyleng + 1);

	if (end == yytext + yyleng + 1) {
		yyless(yyleng + 1);
		TOKEN(TOKEN_BARE_TAG, 0);
	}
	TAKE_PLAIN_FIELD((size_t)yyleng, (size_t)(end - yytext), *end == ' ');
}
<FIELDS>[^ \t\f\v\r\n:#]	{ yyless(0); BEGIN(FIELD_WORD); }
<FIELD_WORD>{LETTER}+|\xc2	{ BEGIN(FIELDS); TOKEN(TOKEN_WORD, 0); }

<ENTRY>(?i:extra:){LETTER}*	{ BEGIN(ENTRY_NAME); TOKEN(TOKEN_EXTRA, strlen("extra:")); }
<ENTRY>[^ \t\f\v\r\n]		{ yyless(0); BEGIN(ENTRY_TEXT); }
<ENTRY_NAME>{LETTER}+|\xc2	{ BEGIN(ENTRY_TEXT); TOKEN(TOKEN_WORD, 0); }
<ENTRY_TEXT>[^ \t\f\v\r\n\xc2]/{MORE}	{ TAKE_LINE(); TOKEN(TOKEN_TEXT, 0); }
<ENTRY_TEXT>[^ \t\f\v\r\n]|\xc2[^\r\n\xa0]{MORE}*	TOKEN(TOKEN_TEXT, 0);

<FIELDS,METRIC,FORMULA,ENTRY,ENTRY_NAME,ENTRY_TEXT>{
	{BLANK}+	;
	{NEWLINE}|\r	{ BEGIN(LINE); TOKEN(TOKEN_LINE_END, 0); }
}

	/* No input gets here, but flex cannot know that. */
<INITIAL>.		|
<FIELD_WORD>[ \t\f\v]	|
<INITIAL,TITLE,FIELD_WORD>[\r\n]	;

%%

/* The scanner's few blocks come from the arena, so nothing leaks if memory runs out. */
void *pmu_alloc(yy_size_t size, yyscan_t scanner)
{
	return pmu_realloc(NULL, size, scanner);
}

void *pmu_realloc(void *old, yy_size_t size, yyscan_t scanner)
{
	return arena_resize(&yyget_extra(scanner)->loader->arena, old, 1, size);
}

void pmu_free(void *block, yyscan_t scanner)
{
	(void)block;
	(void)scanner;
}

void lexer_run(struct parser *parser, struct source *source)
{
	yyscan_t scanner;

	(void)yy_fatal_error;
	yylex_init_extra(parser, &scanner);
	yy_scan_buffer(source->bytes, source->size + 2, scanner);
	pmu_parse(scanner, parser);
}
