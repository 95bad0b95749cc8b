#include "availability.h"

#include "heap.h"
#include "machine.h"
#include "selected_event.h"

char *availability_check(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	struct selected_event tried = { .name = heap_copy("it"), .cpu = cpu };

	/* A default mask that cannot be used leaves the event's code, which is what is tried. */
	pmudb_request_event(cpu, event, &tried.request);
	tried.request.kernel = !machine_forbids_kernel();
	tried.attr.exclude_kernel = tried.attr.exclude_hv = !tried.request.kernel;
	if (selected_event_is_native(&tried) &&
	    machine_find_cores(cpu, &tried.cores) == MACHINE_IS_ANOTHER)
		tried.problem = heap_format("this machine is not %s", pmudb_text(cpu, cpu->id));
	if (!tried.problem)
		selected_event_encode(&tried, &(struct pmudb_options){ .per_task = true });
	if (!tried.problem)
		selected_event_probe(&tried, true);

	char *cause = tried.problem ? heap_copy(selected_event_cause(&tried)) : NULL;

	selected_event_free(&tried);
	return cause;
}
