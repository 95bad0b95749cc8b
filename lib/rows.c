/* The exported copies of the accessors. */
#define ACCESSOR
#include "rows.h"
