#include "formula_text.h"

#include <ctype.h>
#include <stdio.h>

#include "metric_steps.h"
#include "text.h"
#include "vector.h"

enum binding { CONDITIONAL, OR, XOR, AND, COMPARISON, SUM, PRODUCT, SIGN, ATOM };

static const struct {
	char before[9];
	char between[7];
	enum binding binding;
} forms[] = {
	[STEP_OPERAND] = { "", "", ATOM },
	[STEP_NUMBER] = { "", "", ATOM },
	[STEP_ADD] = { "", " + ", SUM },
	[STEP_SUBTRACT] = { "", " - ", SUM },
	[STEP_MULTIPLY] = { "", " * ", PRODUCT },
	[STEP_DIVIDE] = { "", " / ", PRODUCT },
	[STEP_NEGATE] = { "-", "", SIGN },
	[STEP_LESS] = { "", " < ", COMPARISON },
	[STEP_GREATER] = { "", " > ", COMPARISON },
	[STEP_MIN] = { "min(", ", ", ATOM },
	[STEP_MAX] = { "max(", ", ", ATOM },
	[STEP_RATIO] = { "d_ratio(", ", ", ATOM },
	[STEP_REMAINDER] = { "", " % ", PRODUCT },
	[STEP_AND] = { "", " & ", AND },
	[STEP_OR] = { "", " | ", OR },
	[STEP_XOR] = { "", " ^ ", XOR },
	[STEP_IF] = { "", " if ", CONDITIONAL },
	[STEP_ELSE] = { "", " else ", CONDITIONAL },
};

/* For a step: the steps that set the registers which it reads. */
struct arguments {
	uint32_t left;
	uint32_t right;
};

struct printer {
	struct arena *arena;
	const struct pmudb_cpu *cpu;
	const struct pmudb_metric *metric;
	const char *const *names;
	const double *factors;
	const uint32_t *steps;
	struct arguments *arguments;
	VECTOR(char) text;
};

static void put(struct printer *printer, const char *text)
{
	for (; *text; text++)
		*VECTOR_ADD(printer->arena, printer->text) = *text;
}

/* With few digits where they are enough. To perf, "e+" is no exponent. */
static void put_number(struct printer *printer, union step_number number)
{
	char digits[32];

	snprintf(digits, sizeof(digits), "%.15g", number.value);
	if (strtod(digits, NULL) != number.value)
		snprintf(digits, sizeof(digits), "%.17g", number.value);

	char *plus = strchr(digits, '+');

	if (plus)
		memmove(plus, plus + 1, strlen(plus));
	put(printer, digits);
}

static void put_name(struct printer *printer, const char *name)
{
	bool mistakable = (*name <= '9' && !name[strspn(name, "0123456789.eE")]) ||
			  strcmp(name, "if") == 0 || strcmp(name, "else") == 0;

	for (const char *next = name; *next; next++) {
		bool plain =
			isalnum((unsigned char)*next) || strchr("_.@?", *next) ||
			(next == name ? *next == '#' : *next == ':' && next[1] && next[-1] != '#');

		put(printer, !plain || (mistakable && next == name) ? "\\" : "");
		*VECTOR_ADD(printer->arena, printer->text) = *next;
	}
}

static void put_operand(struct printer *printer, size_t index)
{
	const char *name = printer->names
				   ? printer->names[index]
				   : pmudb_metric_operand(printer->cpu, printer->metric, index);
	union step_number factor = { .value = printer->factors ? printer->factors[index] : 1 };

	if (!name) {
		put_number(printer, factor);
	} else if (factor.value == 1) {
		put_name(printer, name);
	} else {
		put(printer, "(");
		put_name(printer, name);
		put(printer, " * ");
		put_number(printer, factor);
		put(printer, ")");
	}
}

/* In brackets, unless it binds at least as tightly as @least. */
static void put_step(struct printer *printer, uint32_t at, enum binding least)
{
	uint32_t step = printer->steps[at];
	enum step_operation operation = STEP_OPERATION(step);
	enum binding binding = forms[operation].binding;
	bool is_call = binding == ATOM;

	if (operation == STEP_NUMBER) {
		put_number(printer, step_number(printer->steps + at));
		return;
	}
	if (operation == STEP_OPERAND) {
		put_operand(printer, STEP_INDEX(step));
		return;
	}
	put(printer, binding < least ? "(" : "");
	put(printer, forms[operation].before);
	if (operation != STEP_NEGATE)
		put_step(printer, printer->arguments[at].left,
			 is_call || operation == STEP_IF ? OR : binding);
	put(printer, forms[operation].between);
	put_step(printer, printer->arguments[at].right, is_call ? OR : binding + 1);
	put(printer, is_call || binding < least ? ")" : "");
}

static char *print(struct printer printer, bool scaled)
{
	const struct pmudb_metric *metric = printer.metric;
	struct arena *arena = printer.arena;
	union step_number scale = { metric->scale };
	uint32_t setters[STEP_REGISTERS] = { 0 };
	uint32_t last = 0;

	printer.steps = metric_steps(printer.cpu, metric);
	printer.arguments = arena_resize(arena, NULL, metric->step_count, sizeof(struct arguments));
	for (uint32_t at = 0; at < metric->step_count; at++) {
		uint32_t step = printer.steps[at];

		printer.arguments[at] =
			(struct arguments){ setters[STEP_LEFT(step)], setters[STEP_RIGHT(step)] };
		setters[STEP_TO(step)] = last = at;
		at += STEP_OPERATION(step) == STEP_NUMBER ? 2 : 0;
	}
	scaled &= scale.value != 1;
	put_step(&printer, last, scaled ? PRODUCT : CONDITIONAL);
	if (scaled) {
		put(&printer, " * ");
		put_number(&printer, scale);
	}
	*VECTOR_ADD(arena, printer.text) = '\0';
	arena_release(arena, printer.arguments);
	return printer.text.items;
}

char *formula_text(struct arena *arena, const struct pmudb_cpu *cpu,
		   const struct pmudb_metric *metric, const char *const *names, bool scaled)
{
	return print((struct printer){ arena, cpu, metric, .names = names }, scaled);
}

char *formula_text_with(struct arena *arena, const struct pmudb_cpu *cpu,
			const struct pmudb_metric *metric, const char *const *names,
			const double *factors)
{
	return print((struct printer){ arena, cpu, metric, names, .factors = factors }, true);
}

double metric_scale(const struct pmudb_metric *metric)
{
	return (union step_number){ metric->scale }.value;
}
