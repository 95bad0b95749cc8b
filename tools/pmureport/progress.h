/* A line on a terminal that says what takes so long. */
#ifndef PMUREPORT_PROGRESS_H
#define PMUREPORT_PROGRESS_H

/* Say what is being done to which file, if standard error is a terminal. */
void progress_show(const char *action, const char *path);

/* Erase that, before anything else is written. */
void progress_clear(void);

#endif
