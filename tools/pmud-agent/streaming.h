/* One run of the agent: sampling into a link until the target or the reader ends. */
#ifndef AGENT_STREAMING_H
#define AGENT_STREAMING_H

#include "measure/measure_options.h"
#include "uplink.h"

/* Returns NULL, or a message to free. */
char *streaming_run(const struct measure_options *options, struct selection *selection,
		    struct target *target, struct link *link);

#endif
