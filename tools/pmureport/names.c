#include "names.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "length.h"
#include "pool.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

enum { NARROWEST_NAME = 16 };

const char *name_demangle(const char *symbol)
{
	if (strncmp(symbol, "_Z", 2) != 0 && strncmp(symbol, "_R", 2) != 0)
		return symbol;

	/* A version or "@plt" is no part of the mangled name. */
	const char *suffix = strchrnul(symbol, '@');
	char *mangled = heap_check(strndup(symbol, (size_t)(suffix - symbol)));
	char *plain = cplus_demangle(mangled, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP);
	const char *name = !plain    ? symbol
			   : *suffix ? pool_format("%s%s", plain, suffix)
				     : pool_text(plain);

	free(plain);
	free(mangled);
	return name;
}

/* @name without what lies between @open and its closing bracket; @mark stands for that. */
static const char *without(const char *name, const char *open, char close, const char *mark)
{
	if (!strstr(name, open))
		return name;

	char *shorter = arena_zeroed(&pool, 3 * strlen(name) + 1), *end = shorter;

	for (const char *at = name; *at;) {
		const char *after = at + 1;
		int depth = strncmp(at, open, strlen(open)) == 0;
		bool opens = depth;

		for (; depth && *after; after++)
			depth += (*after == *open) - (*after == close && after[-1] != '-');

		/* An operator's bracket is never closed, and an empty pair hides nothing. */
		if (opens && !depth && after - at > 2) {
			end = stpcpy(end, mark);
			at = after;
		} else {
			*end++ = *at++;
		}
	}
	return shorter;
}

static const char *without_tags(const char *name)
{
	return without(name, "[abi:", ']', "");
}

/* What compilers and linkers add to the name of a part or copy of a function. */
static bool is_suffix(const char *text)
{
	static const char *const suffixes[] = {
		".[0-9]*",
		".cold",
		".cold.*",
		".part.[0-9]*",
		".isra.[0-9]*",
		".constprop.[0-9]*",
		".lto_priv.[0-9]*",
		".llvm.[0-9]*",
		".localalias*",
		".__uniq.*",
		".specialized.*",
		".abi0",
		"@@*",
	};

	for (size_t i = 0; i < LENGTH(suffixes); i++)
		if (fnmatch(suffixes[i], text, 0) == 0)
			return true;
	return false;
}

static bool starts_with_name(const char *name, const char *wanted)
{
	size_t length = strlen(wanted);

	if (strncmp(name, wanted, length) == 0 &&
	    (!name[length] || strchr("(<[ ", name[length]) || is_suffix(name + length)))
		return true;

	/* In "f(char*)" and "operator*", the star is part of a name. */
	if (!strpbrk(wanted, "*?") || strchr(wanted, '(') || strstr(wanted, "operator"))
		return false;
	return fnmatch(wanted, name, 0) == 0 || fnmatch(pool_format("%s(*", wanted), name, 0) == 0;
}

/* The length of what parts two scopes at @at: C++'s "::", Go's "." and an address's "+". */
static size_t scope_mark(const char *at)
{
	if (strncmp(at, "::", 2) == 0)
		return 2;
	return (*at == '.' && !is_suffix(at)) || strncmp(at, "+0x", 3) == 0;
}

bool name_matches(const char *name, const char *wanted)
{
	if (!strstr(wanted, "[abi:"))
		name = without_tags(name);
	if (strncmp(wanted, "::", 2) == 0)
		return starts_with_name(name, wanted + 2);
	if (starts_with_name(name, wanted))
		return true;

	/* In Go, that only calls the program's own main. */
	if (strcmp(name, "runtime.main") == 0)
		return false;

	/* Scopes inside brackets belong to an argument, not to the function. */
	int depth = 0;

	for (const char *at = name; *at; at++) {
		if (strchr("<([", *at))
			depth++;
		else if (depth && strchr(">)]", *at) && at[-1] != '-')
			depth--;
		else if (!depth && scope_mark(at) && starts_with_name(at + scope_mark(at), wanted))
			return true;
	}
	return false;
}

const char *name_alone(const char *name)
{
	const char *start = name = without(without(without_tags(name), "<", '>', ""), "(", ')', "");

	for (const char *at = name; *at; at++)
		if (scope_mark(at))
			start = at + scope_mark(at);
	return pool_format("%.*s", (int)strcspn(start, "( ."), start);
}

const char *name_shorten(const char *name, size_t width)
{
	width = width < NARROWEST_NAME ? NARROWEST_NAME : width;
	if (strlen(name) <= width)
		return name;
	name = without_tags(name);
	if (strlen(name) > width)
		name = without(name, "<", '>', "<…>");
	if (strlen(name) > width)
		name = without(name, "(", ')', "(…)");
	if (strlen(name) <= width)
		return name;

	/* The end says most. Cuts fall between characters. */
	const char *end = name + strlen(name) - width * 2 / 3;
	size_t start = width - strlen("…") - width * 2 / 3;

	while ((*end & 0xc0) == 0x80)
		end++;
	while (start && (name[start] & 0xc0) == 0x80)
		start--;
	return pool_format("%.*s…%s", (int)start, name, end);
}
