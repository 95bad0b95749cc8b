/* The lines of all our files. After an error, parsing goes on with the next line. */
%require "3.6"
%define api.pure full
%define api.prefix {pmu_}
%define api.token.prefix {TOKEN_}
%define parse.error custom
%param {void *scanner}
%parse-param {struct parser *parser}

%code requires {
#include "syntax.h"
}

%union {
	struct text text;
}

%code {
int pmu_lex(PMU_STYPE *value, void *scanner);
static void pmu_error(void *scanner, struct parser *parser, const char *message);
static int next_token(PMU_STYPE *value, void *scanner, struct parser *parser);

#undef yylex
#define yylex(value, scanner) next_token(value, scanner, parser)

static const struct text no_text;
}

%token END 0 "the end of the file"
%token OPROFILE_FILE COMPANION_FILE METRICS_FILE
%token <text> FIELD_RUN "TAG:VALUE"
%token <text> BARE_TAG "a tag"
%token <text> WORD "a word"
%token <text> TEXT "': DESCRIPTION'"
%token <text> INCLUDE "an include"
%token <text> MASK_VALUE "a mask value"
%token <text> EXTRA "extra:"
%token <text> LINE_END "the end of the line"

%token <text> EQUALS "'='"
%token <text> NUMBER "a number"
%token <text> NAME "a name"
%token <text> INPUT "an input"
%token <text> IF "'if'"
%token <text> ELSE "'else'"
%token <text> STRAY "this character"
%token <text> '|' '^' '&' '<' '>' '+' '-' '*' '/' '%' '(' ')' ','

/* As in perf. */
%left '|'
%left '^'
%left '&'
%left '<' '>'
%left '+' '-'
%left '*' '/' '%'
%precedence SIGN

%type <text> text

%%

file:
	OPROFILE_FILE oprofile_lines
|	COMPANION_FILE companion_lines
|	METRICS_FILE metrics_lines
;

oprofile_lines:
	%empty
|	oprofile_lines oprofile_line
;

oprofile_line:
	fields text LINE_END	{ parser_record(parser, no_text, $text); }
|	INCLUDE LINE_END	{ parser_include(parser, text_trim($INCLUDE)); }
|	MASK_VALUE text LINE_END
		{ parser_entry(parser, &(struct mask_line){ $1, no_text, no_text, $text }); }
|	MASK_VALUE EXTRA WORD text LINE_END
		{ parser_entry(parser, &(struct mask_line){ $1, $EXTRA, $WORD, $text }); }
|	bad_line
;

companion_lines:
	%empty
|	companion_lines companion_line
;

companion_line:
	WORD text LINE_END		{ parser_record(parser, $WORD, $text); }
|	WORD fields text LINE_END	{ parser_record(parser, $WORD, $text); }
|	bad_line
;

metrics_lines:
	%empty
|	metrics_lines metrics_line
;

metrics_line:
	companion_line
|	INCLUDE LINE_END	{ parser_include(parser, text_trim($INCLUDE)); }
|	WORD fields EQUALS	{ parser->record.first_term = parser->loader->model.metrics.terms.count; }
	formula text LINE_END	{ parser_formula(parser, $WORD, $EQUALS, $text); }
;

formula:
	value
|	value IF value ELSE formula	{ parser_operation(parser, STEP_ELSE, $IF); }
;

value:
	NUMBER			{ parser_term(parser, TERM_NUMBER, $1); }
|	NAME			{ parser_term(parser, TERM_NAME, $1); }
|	INPUT			{ parser_term(parser, TERM_INPUT, $1); }
|	'(' formula ')'
|	NAME '(' formula ')'	{ parser_call(parser, $NAME, 1); }
|	NAME '(' formula ',' formula ')'	{ parser_call(parser, $NAME, 2); }
|	'-' value %prec SIGN	{ parser_operation(parser, STEP_NEGATE, $1); }
|	value '|' value		{ parser_operation(parser, STEP_OR, $2); }
|	value '^' value		{ parser_operation(parser, STEP_XOR, $2); }
|	value '&' value		{ parser_operation(parser, STEP_AND, $2); }
|	value '<' value		{ parser_operation(parser, STEP_LESS, $2); }
|	value '>' value		{ parser_operation(parser, STEP_GREATER, $2); }
|	value '+' value		{ parser_operation(parser, STEP_ADD, $2); }
|	value '-' value		{ parser_operation(parser, STEP_SUBTRACT, $2); }
|	value '*' value		{ parser_operation(parser, STEP_MULTIPLY, $2); }
|	value '/' value		{ parser_operation(parser, STEP_DIVIDE, $2); }
|	value '%' value		{ parser_operation(parser, STEP_REMAINDER, $2); }
;

bad_line:
	error LINE_END	{ parser->record.count = 0; parser->has_records = true; yyerrok; }
;

/* The lexer has put those of a run into the record. */
fields:
	FIELD_RUN
|	fields FIELD_RUN
|	spaced_field
|	fields spaced_field
;

spaced_field:
	BARE_TAG WORD	{ parser_field(parser, (struct text){ $1.start, $1.length - 1 }, $2); }
;

text:
	%empty		{ $$ = no_text; }
|	TEXT
;

%%

static bool is_file_start(int kind)
{
	return kind >= TOKEN_OPROFILE_FILE && kind <= TOKEN_METRICS_FILE;
}

/* Keep the last two tokens, to say where an error is and what led up to it. */
static int next_token(PMU_STYPE *value, void *scanner, struct parser *parser)
{
	int kind = pmu_lex(value, scanner);

	parser->previous_kind = parser->token_kind;
	parser->previous = parser->token;
	parser->token_kind = kind;
	if (kind != TOKEN_END && !is_file_start(kind))
		parser->token = value->text;
	if (kind != TOKEN_TEXT && kind != TOKEN_LINE_END)
		parser->last_word = parser->token;
	if (parser->previous_kind == TOKEN_EQUALS || parser->previous_kind == TOKEN_LINE_END)
		parser->in_formula = parser->previous_kind == TOKEN_EQUALS;
	return kind;
}

static const char *advice(const struct parser *parser)
{
	bool first = is_file_start(parser->previous_kind) || parser->previous_kind == TOKEN_LINE_END;

	if (parser->previous_kind == TOKEN_INCLUDE)
		return "an include stands alone on its line";
	if (parser->previous_kind == TOKEN_EXTRA)
		return "a name follows extra:FLAGS";
	if (parser->in_formula)
		return "a formula has + - * / % < > & | ^, brackets that pair, and 'A if C else B'";
	if (!first)
		return "fields are TAG:VALUE, and a description starts with ' : '";
	if (parser->reader->syntax >= SYNTAX_COMPANION)
		return "a line starts with a keyword";
	if (parser->reader->syntax == SYNTAX_MASKS)
		return "a table starts with name:, and an entry with 0x";
	return "a line starts with TAG:VALUE, or with '#' for a comment";
}

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, struct parser *parser)
{
	(void)scanner;
	(void)yypcontext_expected_tokens;
	if (parser->previous_kind == TOKEN_BARE_TAG)
		diagnose(parser->loader, parser->previous.start, DIAG_SYNTAX, "'%.*s' has no value",
			 TEXT_ARGS(parser->previous));
	else
		diagnose(parser->loader, parser->token.start, DIAG_SYNTAX, "did not expect %s here: %s",
			 yysymbol_name(yypcontext_token(context)), advice(parser));
	return 0;
}

/* Only a full stack leads here. */
static void pmu_error(void *scanner, struct parser *parser, const char *message)
{
	(void)scanner;
	(void)message;
	diagnose(parser->loader, parser->token.start, DIAG_LIMIT, "the formula nests too deeply");
}
