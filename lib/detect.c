/*
 * Matching /proc/cpuinfo text against the rules in the tables.
 *
 * A rule is a line of conditions, FIELD:PATTERN,PATTERN..., all of which must hold. A pattern
 * matches whole words at the start of the field's value; '_' is a space and '*' is any text.
 */
#include "name.h"

struct span {
	const char *next;
	const char *end;
};

/* Take the text before @separator, and move past it. */
static struct span split(struct span *text, char separator)
{
	const char *found = memchr(text->next, separator, (size_t)(text->end - text->next));
	struct span first = { text->next, found ? found : text->end };

	text->next = found ? found + 1 : text->end;
	return first;
}

static bool is_blank(char letter)
{
	return letter == ' ' || letter == '\t' || letter == '\r';
}

static struct span trim(struct span text)
{
	while (text.next < text.end && is_blank(*text.next))
		text.next++;
	while (text.next < text.end && is_blank(text.end[-1]))
		text.end--;
	return text;
}

static bool ends_word(struct span text)
{
	return text.next == text.end || is_blank(*text.next) || *text.next == ',' ||
	       *text.next == ')';
}

/* On a mismatch only the latest star takes one more letter, which keeps this quadratic. */
static bool matches(struct span pattern, struct span text, bool whole)
{
	const char *star = NULL;
	const char *resume = NULL;

	for (;;) {
		bool done = pattern.next == pattern.end;

		if (done && (whole ? text.next == text.end : ends_word(text)))
			return true;
		if (!done && *pattern.next == '*') {
			star = ++pattern.next;
			resume = text.next;
		} else if (!done && text.next < text.end &&
			   (*pattern.next == *text.next ||
			    (*pattern.next == '_' && *text.next == ' '))) {
			pattern.next++;
			text.next++;
		} else if (star && resume < text.end) {
			pattern.next = star;
			text.next = ++resume;
		} else {
			return false;
		}
	}
}

/* Only a field's first line counts, so that all conditions speak of one processor. */
static bool holds(struct span condition, struct span cpuinfo)
{
	struct span field = split(&condition, ':');

	while (cpuinfo.next < cpuinfo.end) {
		struct span line = split(&cpuinfo, '\n');

		if (!matches(field, trim(split(&line, ':')), true))
			continue;
		while (condition.next < condition.end)
			if (matches(split(&condition, ','), trim(line), false))
				return true;
		break;
	}
	return false;
}

bool pmudb_rules_match(const char *detect, const char *cpuinfo, size_t length)
{
	struct span rules = { detect, detect + strlen(detect) };
	bool met = false;

	while (!met && rules.next < rules.end) {
		struct span rule = split(&rules, '\n');

		for (met = true; met && rule.next < rule.end;)
			met = holds(split(&rule, ' '), (struct span){ cpuinfo, cpuinfo + length });
	}
	return met;
}

const struct pmudb_cpu *pmudb_detect_cpu(const struct pmudb *db, const char *cpuinfo, size_t length)
{
	for (size_t i = 0; i < pmudb_cpu_count(db); i++) {
		const struct pmudb_cpu *cpu = pmudb_cpu_at(db, i);

		if (pmudb_rules_match(pmudb_text(cpu, cpu->detect), cpuinfo, length))
			return cpu;
	}
	return NULL;
}
