/* Counting events by name on a Hexagon V66 under QuRT. */
#include "measure.h"

#include <pmudb/poll.h>
#include <qurt.h>
#include <string.h>

#include "registers.h"

enum pmudb_status measure(const char *const *names, size_t count, bool (*step)(void),
			  uint64_t *totals)
{
	const struct pmudb_cpu *cpu = pmudb_find_cpu(pmudb_tables(), "hexagon/v66");
	const struct pmudb_io io = { write_control, read_counter, NULL };
	enum pmudb_status status = count > PMUDB_POLL_MAX_EVENTS ? PMUDB_ERR_LIMIT : PMUDB_OK;
	struct pmudb_request requests[PMUDB_POLL_MAX_EVENTS];
	struct pmudb_poller poller;
	struct pmudb_run run;

	for (size_t i = 0; status == PMUDB_OK && i < count; i++)
		status = pmudb_parse_spec(cpu, names[i], strlen(names[i]), &requests[i]);
	if (status == PMUDB_OK)
		status = pmudb_check(cpu, requests, count, NULL, &run, NULL);
	if (status == PMUDB_OK)
		status = pmudb_poll_start(&poller, cpu, &run, &io);
	if (status != PMUDB_OK)
		return status;

	qurt_pmu_enable(1);
	while (step())
		pmudb_poll(&poller);
	qurt_pmu_enable(0);
	pmudb_poll_stop(&poller);
	memcpy(totals, poller.totals, count * sizeof(*totals));
	return PMUDB_OK;
}
