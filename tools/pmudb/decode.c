/* pmudb decode */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "command.h"
#include "counter_text.h"
#include "describe.h"
#include "heap.h"
#include "length.h"
#include "other_tools.h"
#include "specs.h"
#include "text_table.h"
#include "text_value.h"

struct decoding {
	const struct pmudb_cpu *cpu;
	const char *id;
	bool json;
	struct json_out_array array;
	struct text_table table;
	struct pmudb_register registers[2 * PMUDB_MAX_REGISTERS];
	size_t register_count;
	int status;
};

/* Decimal, or hexadecimal after 0x or perf's r. */
static uint64_t parse_value(const char *text)
{
	bool is_raw = *text == 'r';
	uint64_t value;

	if (text_to_number(text_of(text + is_raw), is_raw ? 16 : 10, UINT64_MAX, &value))
		cli_fail(CLI_TROUBLE, "'%s' is not a 64-bit number; write hexadecimal with 0x",
			 text);
	return value;
}

static void print_match(struct decoding *decoding, const struct pmudb_match *match)
{
	const struct pmudb_cpu *cpu = decoding->cpu;
	struct pmudb_request request;
	struct counter_text counters;

	pmudb_request_match(cpu, match, &request);

	char *label = spec_label(cpu, &request);

	if (decoding->json) {
		json_object *object = json_object_new_object();

		json_out_set_text(object, "name", pmudb_text(cpu, match->event->name));
		json_out_set_hex(object, "code", match->code);
		json_out_set(object, "counters", describe_counters(match->counters));
		json_out_set_text(object, "spec", label);
		json_out_item(&decoding->array, object);
	} else {
		if (!decoding->table.cell_count)
			table_header(&decoding->table, "EVENT CODE COUNTERS DESCRIPTION");
		table_text(&decoding->table, label);
		table_hex(&decoding->table, match->code);
		table_text(&decoding->table, counters_text(match->counters, &counters));
		table_text(&decoding->table, pmudb_text(cpu, match->event->description));
	}
	free(label);
}

/* Whoever gave perf an event file's code as rNNN did not count that event. */
static bool refuse_as_raw(struct decoding *decoding, const struct pmudb_match *match, uint64_t code)
{
	struct pmudb_request request;
	struct pmudb_perf perf;

	pmudb_request_match(decoding->cpu, match, &request);
	if (pmudb_encode_perf(decoding->cpu, &request, NULL, &perf) != PMUDB_OK ||
	    (spec_encode_raw(decoding->cpu, &request, &perf) && perf.config == code))
		return false;
	cli_message("0x%" PRIx64 " is the code of %s, but perf's r%" PRIx64
		    " does not count that; 'pmudb check' prints what does",
		    code, pmudb_text(decoding->cpu, match->event->name), code);
	decoding->status = CLI_NO;
	return true;
}

static void decode_code(struct decoding *decoding, char *text)
{
	/* perf's modifiers, as in r86:u, do not change the event. */
	if (*text == 'r')
		*strchrnul(text, ':') = '\0';

	uint64_t code = parse_value(text);
	size_t count = pmudb_decode_code(decoding->cpu, code, NULL, 0);
	struct pmudb_match *matches = heap_zeroed(count, sizeof(*matches));

	pmudb_decode_code(decoding->cpu, code, matches, count);
	for (size_t i = 0; i < count; i++)
		if (*text != 'r' || !refuse_as_raw(decoding, &matches[i], code))
			print_match(decoding, &matches[i]);
	free(matches);

	/* On Hexagon, 0 fills the places of unused counters. */
	if (!count && (code || !pmudb_has(decoding->cpu, PMUDB_HAS_CODE_LIST))) {
		cli_message("%s has no event with code 0x%" PRIx64, decoding->id, code);
		decoding->status = CLI_NO;
	}
}

static void add_register(struct decoding *decoding, const char *name, const char *value)
{
	struct pmudb_register *added = &decoding->registers[decoding->register_count];

	if (strlen(name) >= sizeof(added->name) ||
	    decoding->register_count == LENGTH(decoding->registers))
		cli_fail(CLI_NO, "%s has no register '%s'", decoding->id, name);
	for (const struct pmudb_register *other = decoding->registers; other < added; other++)
		if (strcasecmp(other->name, name) == 0)
			cli_fail(CLI_TROUBLE, "register '%s' is given twice", name);
	memcpy(added->name, name, strlen(name) + 1);
	added->value = parse_value(value);
	decoding->register_count++;
}

static void decode_registers(struct decoding *decoding)
{
	struct pmudb_decoding result;
	struct counter_text counters;
	enum pmudb_status status = pmudb_decode_registers(
		decoding->cpu, decoding->registers, decoding->register_count, NULL, 0, &result);

	if (status == PMUDB_ERR_UNSUPPORTED)
		cli_fail(CLI_NO, "no register layout is known for %s; give codes instead",
			 decoding->id);
	if (status != PMUDB_OK)
		cli_fail(CLI_NO, "%s has no register '%s'; 'pmudb check' prints their names",
			 decoding->id, decoding->registers[result.unknown_register].name);

	struct pmudb_match *matches = heap_zeroed(result.match_count, sizeof(*matches));

	pmudb_decode_registers(decoding->cpu, decoding->registers, decoding->register_count,
			       matches, result.match_count, &result);
	for (size_t i = 0; i < result.match_count; i++)
		print_match(decoding, &matches[i]);
	free(matches);

	if (result.unknown_counters)
		cli_message("no event of %s matches what is set for counter %s", decoding->id,
			    counters_text(result.unknown_counters, &counters));
	else if (!result.match_count)
		cli_message("these values select no event");
	if (result.unknown_counters || !result.match_count)
		decoding->status = CLI_NO;
}

/* llama.cpp takes one number as its mode, and only eight as events. */
static void refuse_mode(const char *operand)
{
	const char *list = strstr(operand, CODE_LIST_VARIABLE "=");

	if (list && !strchr(list, ','))
		cli_fail(
			CLI_NO,
			"in %s, one number is llama.cpp's mode and no event; mode 2 counts " CODE_LIST_DEFAULT,
			list);
}

int command_decode(const struct command_line *line)
{
	const struct pmudb_cpu *cpu = chosen_cpu(line);
	struct decoding decoding = { .cpu = cpu,
				     .id = pmudb_cpu_id(cpu),
				     .json = line->json,
				     .array = { .stream = stdout },
				     .table = { .columns = 4 } };

	for (size_t i = 0; i < line->operand_count; i++) {
		char *rest = NULL;

		refuse_mode(line->operands[i]);
		/* Braces too, so that a perf group can be pasted. */
		for (char *word = line->operands[i]; (word = strtok_r(word, ", \t\n{}", &rest));
		     word = NULL) {
			char *equals = strchr(word, '=');

			if (equals)
				*equals = '\0';
			if (equals && strcmp(word, CODE_LIST_VARIABLE) != 0)
				add_register(&decoding, word, equals + 1);
			else
				decode_code(&decoding, equals ? equals + 1 : word);
		}
	}
	if (decoding.register_count)
		decode_registers(&decoding);
	if (line->json)
		json_out_end(&decoding.array);
	table_print(&decoding.table, stdout);
	return decoding.status;
}
