/* A formula as a recording holds it, which may come from anywhere. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "exercise.h"
#include "formula_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct load_result result;

	if (load_formula(text, &result) == LOAD_OK) {
		assert(pmudb_cpu_at(result.db, 0)->metric_count == 1);
		exercise_metrics(pmudb_cpu_at(result.db, 0));
	}
	free(result.db);
	free(text);
	return 0;
}
