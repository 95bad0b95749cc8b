/* Put the metrics in the directories on the command line through the fuzzers' checks. */
#include <stdlib.h>

#include "exercise.h"
#include "loading.h"

int main(int argc, char **argv)
{
	struct load_result loaded = loading_load((const char *const *)argv + 1, (size_t)argc - 1,
						 &(struct load_options){ 0 }, false);

	for (size_t i = 0; i < pmudb_cpu_count(loaded.db); i++)
		exercise_metrics(pmudb_cpu_at(loaded.db, i));
	free(loaded.db);
	return 0;
}
