#ifndef MEASURE_MODES_H
#define MEASURE_MODES_H

#include <stdbool.h>

/* What tells events of one name apart, in a stored formula and in the report that reads it. */
static inline const char *mode_suffix(bool kernel, bool user)
{
	return kernel == user ? "" : kernel ? ":k" : ":u";
}

#endif
