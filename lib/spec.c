/* Parsing NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]]. */
#include "name.h"

struct spec_field {
	const char *text;
	size_t length;
};

/* Take the text before the next colon, and move past it. */
static struct spec_field next_field(struct spec_field *rest)
{
	const char *colon = rest->length ? memchr(rest->text, ':', rest->length) : NULL;
	struct spec_field field = { rest->text,
				    colon ? (size_t)(colon - rest->text) : rest->length };
	size_t taken = field.length + (colon != NULL);

	rest->text += taken;
	rest->length -= taken;
	return field;
}

static bool has_hex_prefix(struct spec_field field)
{
	return field.length > 2 && field.text[0] == '0' && (field.text[1] | 0x20) == 'x';
}

/* The digits from @start on. Works in halves, to see overflow without dividing. */
static enum pmudb_status parse_digits(struct spec_field field, size_t start, unsigned base,
				      uint64_t *value)
{
	uint64_t high = 0;
	uint64_t low = 0;

	for (size_t i = start; i < field.length; i++) {
		unsigned digit = digit_value(field.text[i]);

		if (digit >= base)
			return PMUDB_ERR_SYNTAX;
		low = (uint64_t)(uint32_t)low * base + digit;
		high = high * base + (low >> 32);
		if (high >> 32)
			return PMUDB_ERR_RANGE;
	}
	*value = high << 32 | (uint32_t)low;
	return PMUDB_OK;
}

/* As in C and oprofile, 0x means hexadecimal and 0 octal. An empty field leaves *@value alone. */
static enum pmudb_status parse_number(struct spec_field field, uint64_t highest, uint64_t *value)
{
	if (!field.length)
		return PMUDB_OK;

	enum pmudb_status status =
		has_hex_prefix(field) ? parse_digits(field, 2, 16, value)
				      : parse_digits(field, 0, *field.text == '0' ? 8 : 10, value);

	return status == PMUDB_OK && *value > highest ? PMUDB_ERR_RANGE : status;
}

enum pmudb_status pmudb_request_match(const struct pmudb_cpu *cpu, const struct pmudb_match *match,
				      struct pmudb_request *request)
{
	enum pmudb_status status = pmudb_request_event(cpu, match->event, request);

	request->code = match->code;
	if (!match->entry && !match->unit_mask)
		return status;
	request->entry = match->entry;
	request->unit_mask = match->unit_mask;
	return PMUDB_OK;
}

/* A code stands for an event only where it has one meaning. */
static enum pmudb_status request_code(const struct pmudb_cpu *cpu, struct spec_field name,
				      struct pmudb_request *request)
{
	size_t start = name.length > 1 && *name.text == 'r' ? 1 : 2 * has_hex_prefix(name);
	struct pmudb_match match;
	uint64_t code;

	if (!start || parse_digits(name, start, 16, &code) != PMUDB_OK ||
	    pmudb_decode_code(cpu, code, &match, 1) != 1) {
		*request = (struct pmudb_request){ 0 };
		return PMUDB_ERR_UNKNOWN_EVENT;
	}

	return pmudb_request_match(cpu, &match, request);
}

static enum pmudb_status parse_mask(const struct pmudb_cpu *cpu, struct spec_field field,
				    struct pmudb_request *request)
{
	uint64_t value = 0;
	enum pmudb_status status = parse_number(field, UINT32_MAX, &value);

	if (status == PMUDB_OK)
		return pmudb_set_mask(cpu, request, (uint32_t)value);
	/* Some names start with a digit. */
	if (pmudb_set_named_mask(cpu, request, field.text, field.length) == PMUDB_OK)
		return PMUDB_OK;
	return digit_value(*field.text) < 10 ? status : PMUDB_ERR_UNKNOWN_MASK;
}

static enum pmudb_status parse_settings(const struct pmudb_cpu *cpu, struct spec_field rest,
					enum pmudb_status by_default, struct pmudb_request *request)
{
	uint64_t kernel = 1;
	uint64_t user = 1;
	enum pmudb_status status = parse_number(next_field(&rest), INT64_MAX, &request->count);
	struct spec_field mask = next_field(&rest);

	if (status == PMUDB_OK)
		status = mask.length ? parse_mask(cpu, mask, request) : by_default;
	if (status == PMUDB_OK)
		status = parse_number(next_field(&rest), 1, &kernel);
	if (status == PMUDB_OK)
		status = parse_number(next_field(&rest), 1, &user);
	if (status != PMUDB_OK)
		return status;

	request->kernel = kernel;
	request->user = user;
	if (rest.length)
		return PMUDB_ERR_SYNTAX;
	if (request->count && request->count < request->event->minimum)
		return PMUDB_ERR_BELOW_MINIMUM;
	return kernel || user ? PMUDB_OK : PMUDB_ERR_NO_MODE;
}

enum pmudb_status pmudb_parse_spec(const struct pmudb_cpu *cpu, const char *spec, size_t length,
				   struct pmudb_request *request)
{
	if (memchr(spec, '\0', length)) {
		*request = (struct pmudb_request){ 0 };
		return PMUDB_ERR_SYNTAX;
	}

	struct spec_field rest = { spec, length };
	struct spec_field name = next_field(&rest);
	const struct pmudb_event *event = pmudb__find_name(cpu, name.text, name.length);
	enum pmudb_status status =
		event ? pmudb_request_event(cpu, event, request) : request_code(cpu, name, request);

	return request->event && rest.length ? parse_settings(cpu, rest, status, request) : status;
}

enum pmudb_status pmudb_parse_raw_spec(const struct pmudb_cpu *cpu, const char *spec, size_t length,
				       struct pmudb_request *request)
{
	struct spec_field rest = { spec, length };
	struct spec_field name = next_field(&rest);
	uint64_t config;

	if (name.length < 2 || *name.text != 'r' ||
	    parse_digits(name, 1, 16, &config) != PMUDB_OK || memchr(spec, '\0', length) ||
	    pmudb__find_name(cpu, name.text, name.length) ||
	    pmudb_request_raw(cpu, config, request) != PMUDB_OK)
		return pmudb_parse_spec(cpu, spec, length, request);
	return parse_settings(cpu, rest, PMUDB_OK, request);
}
