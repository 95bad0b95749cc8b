/* One run of the agent: sampling into a link until the target or the reader ends. */
#ifndef AGENT_STREAMING_H
#define AGENT_STREAMING_H

#include "cli_options.h"
#include "measure/selection.h"
#include "uplink.h"

struct streaming_options {
	const char *path;
	struct strings inputs; /* For metrics: NAME=VALUE. */
	bool call_graph;
	bool quiet;
};

/* Returns NULL, or a message to free. */
char *streaming_run(const struct streaming_options *options, struct selection *selection,
		    struct target *target, struct link *link);

#endif
