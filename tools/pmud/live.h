/* Recording what runs on this machine. */
#ifndef PMUD_LIVE_H
#define PMUD_LIVE_H

#include "measure/selection.h"
#include "measure/target.h"
#include "recording.h"

/* Sample @target until it ends. Returns NULL, or a message to free. */
char *record_live(const struct recording_options *options, struct selection *selection,
		  struct target *target);

#endif
