/* Words for why a set of events cannot be counted. */
#ifndef WORDS_REFUSAL_H
#define WORDS_REFUSAL_H

#include <pmudb.h>

/* A sentence that names the events of @conflict and the rule. Free it. */
char *refusal_reason(const struct pmudb_cpu *cpu, const struct pmudb_request *requests,
		     const struct pmudb_options *options, const struct pmudb_conflict *conflict);

#endif
