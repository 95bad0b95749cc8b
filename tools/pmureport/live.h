/* Showing a report again and again, as pmud adds to its store. */
#ifndef PMUREPORT_LIVE_H
#define PMUREPORT_LIVE_H

/*
 * Returns once every @seconds, each time in a new process that is to print one report and exit,
 * so that no memory builds up. On a terminal, the part that fits replaces the one before.
 */
void live_repeat(unsigned seconds);

#endif
