/* From the regular expressions of RISC-V's and s390's ids to patterns with stars. */
#include "cpuid.h"

#define MAX_STEPS 100000
#define MAX_BYTES 500

struct expansion {
	struct strings globs;
	size_t steps;
};

const char *cpuid_outside(const char *text, const char *marks)
{
	for (int depth = 0; *text && (depth || !strchr(marks, *text)); text++)
		depth += !!strchr("[(", *text) - !!strchr("])", *text);
	return text;
}

static bool expand(struct expansion *expansion, const char *done, const char *rest);

static bool expand_choice(struct expansion *expansion, const char *done, const char *choices)
{
	const char *close = cpuid_outside(choices, ")");
	bool understood = *close;

	for (const char *end; understood && choices <= close; choices = end + 1) {
		end = cpuid_outside(choices, "|)");
		understood =
			expand(expansion, done,
			       kept_format("%.*s%s", (int)(end - choices), choices, close + 1));
	}
	return understood;
}

static bool expand_class(struct expansion *expansion, const char *done, const char *letters)
{
	const char *close = strchr(letters, ']');
	bool understood = close && !strchr("^[", *letters);

	for (; understood && letters < close; letters++) {
		int letter = (unsigned char)*letters;

		letters += letters[1] == '-' && letters + 2 < close ? 2 : 0;
		for (; understood && letter <= (unsigned char)*letters; letter++)
			understood =
				expand(expansion, kept_format("%s%c", done, letter), close + 1);
	}
	return understood;
}

static bool expand(struct expansion *expansion, const char *done, const char *rest)
{
	static const char any_digit[] = "[[:xdigit:]]";
	size_t plain = strspn(rest, "0123456789abcdefx-");

	done = kept_format("%s%.*s", done, (int)plain, rest);
	rest += plain;
	if (++expansion->steps > MAX_STEPS)
		return false;
	if (!*rest) {
		*VECTOR_ADD(KEPT, expansion->globs.list) = done;
		return true;
	}
	if (strncmp(rest, any_digit, strlen(any_digit)) == 0) {
		rest += strlen(any_digit);
		return *rest && strchr("+*", *rest)
			       ? expand(expansion, kept_format("%s*", done), rest + 1)
			       : expand(expansion, done, kept_format("[0-9a-f]%s", rest));
	}
	if (*rest == '(')
		return expand_choice(expansion, done, rest + 1);
	return *rest == '[' && expand_class(expansion, done, rest + 1);
}

struct strings cpuid_expand(const char *pattern)
{
	struct expansion expansion = { 0 };

	if (strlen(pattern) > MAX_BYTES || !expand(&expansion, "", kept_format("(%s)", pattern)))
		expansion.globs.list.count = 0;
	return expansion.globs;
}
