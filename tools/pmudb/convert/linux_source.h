/* Reaching perf's JSON in Linux's source. */
#ifndef CONVERT_LINUX_SOURCE_H
#define CONVERT_LINUX_SOURCE_H

/* The events of @source if it is a Linux tree or its tarball, and else @source itself. */
const char *linux_source_open(const char *source);

/* Remove what was unpacked. Until then, signals that end the program are put off. */
void linux_source_close(void);

#endif
