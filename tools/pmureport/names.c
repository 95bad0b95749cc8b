#include "names.h"

#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "pool.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

const char *name_demangle(const char *symbol)
{
	if (strncmp(symbol, "_Z", 2) != 0 && strncmp(symbol, "_R", 2) != 0)
		return pool_text(symbol);

	/* A version or "@plt" is no part of the mangled name. */
	const char *suffix = strchrnul(symbol, '@');
	char *mangled = heap_check(strndup(symbol, (size_t)(suffix - symbol)));
	char *plain = cplus_demangle(mangled, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP);
	const char *name = plain ? pool_format("%s%s", plain, suffix) : pool_text(symbol);

	free(plain);
	free(mangled);
	return name;
}

static bool starts_with_name(const char *name, const char *wanted)
{
	size_t length = strlen(wanted);

	return strncmp(name, wanted, length) == 0 &&
	       (!name[length] || strchr("(<. ", name[length]));
}

bool name_matches(const char *name, const char *wanted)
{
	if (strncmp(wanted, "::", 2) == 0)
		return starts_with_name(name, wanted + 2);
	if (!strstr(name, wanted))
		return false;

	/* Scopes inside brackets belong to an argument, not to the function. */
	int depth = 0;

	for (const char *at = name; *at; at++) {
		if (*at == '<' || *at == '(')
			depth++;
		else if (depth && (*at == ')' || (*at == '>' && at[-1] != '-')))
			depth--;
		else if (!depth && strncmp(at, "::", 2) == 0 && starts_with_name(at + 2, wanted))
			return true;
	}
	return starts_with_name(name, wanted);
}
