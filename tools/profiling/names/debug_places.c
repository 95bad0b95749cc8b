#include "debug_places.h"

#include <string.h>

#include "heap.h"

char *debug_place(int number, const char *path, const char *build_id, const char *link)
{
	static const char *const around[DEBUG_PLACE_COUNT - 1][2] = { { "", "" },
								      { "", "/.debug" },
								      { SYSTEM_DEBUG_FOLDER, "" } };

	if (number == 0)
		return *build_id ? heap_format(SYSTEM_DEBUG_FOLDER "/.build-id/%.2s/%s.debug",
					       build_id, build_id + 2)
				 : NULL;
	if (*path != '/' || !*link || strchr(link, '/'))
		return NULL;
	return heap_format("%s%.*s%s/%s", around[number - 1][0], (int)(strrchr(path, '/') - path),
			   path, around[number - 1][1], link);
}
