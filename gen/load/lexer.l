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
#define TAKE_LINE() yyless(yyleng + 1 + (int)strcspn(yytext + yyleng + 1, "\r\n"))
/* A run of fields is one token, which spares the grammar most of its steps. */
#define TAKE_FIELD(tag, value) do { \
	parser_field(parser, (struct record_field){ tag, value }); \
	yylval->text = (tag); \
	if (parser->token_kind != TOKEN_FIELD_RUN) \
		return TOKEN_FIELD_RUN; \
} while (0)
#define FIELDS_OF(syntax) ((syntax) == SYNTAX_METRICS ? METRIC : FIELDS)
#define TOKEN(kind, offset) do { yylval->text = TEXT_FROM(offset); return (kind); } while (0)
%}

/* A no-break space, as pasted from a web page, is a blank too. */
BLANK		[ \t\f\v]|\xc2\xa0
NEWLINE		\r*\n
MORE		[^\r\n]
LETTER		[^ \t\f\v\r\n\xc2]|\xc2[^ \t\f\v\r\n\xa0]
TAG		[A-Za-z_][A-Za-z0-9_]*:
WORD		[^ \t\f\v\r\n:#\xc2]{LETTER}*|\xc2([^ \t\f\v\r\n\xa0]{LETTER}*)?
VALUE		({LETTER}|,[ \t]+[0-9])+

/* In a metrics file, where '=' starts the formula. */
METRIC_LETTER	[^ \t\f\v\r\n=\xc2]|\xc2[^ \t\f\v\r\n=\xa0]
METRIC_VALUE	({METRIC_LETTER}|,[ \t]+[A-Za-z0-9])+

/* In formulas. A colon that ends a name starts the description instead. */
NUMBER		([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?
SYMBOL		[A-Za-z0-9_.@?]|\\{MORE}
NAME		{SYMBOL}(:*{SYMBOL})*

/* PREAMBLE and LINE are at a line's start: above the first record, and from there on. */
%x PREAMBLE TITLE LINE FIELDS ENTRY ENTRY_NAME ENTRY_TEXT METRIC FORMULA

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

<FIELDS,METRIC>{
	{TAG}		TOKEN(TOKEN_BARE_TAG, 0);
	#{MORE}*	;
}

<METRIC>{TAG}{METRIC_VALUE}" "?	|
<FIELDS>{TAG}{VALUE}" "?	{
	/* The space that usually follows is taken along, to save a token. */
	struct text field = { yytext, (size_t)yyleng - (yytext[yyleng - 1] == ' ') };
	size_t tag = 1;

	while (yytext[tag] != ':')
		tag++;
	/* In "name:A: text" the last colon starts the description. */
	if (yytext[field.length - 1] == ':' && field.length > tag + 2) {
		field.length--;
		yyless((int)field.length);
	}
	TAKE_FIELD(((struct text){ yytext, tag }), text_after(field, tag + 1));
}

<METRIC>[^ \t\f\v\r\n:#=\xc2]{METRIC_LETTER}*|\xc2	|
<FIELDS>{WORD}	TOKEN(TOKEN_WORD, 0);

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
<INITIAL,TITLE>[\r\n]	;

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
