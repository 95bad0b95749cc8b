/*
 * Finding the files that this machine's processes map. A path is only a hint: it may have been
 * replaced, or mean another file to us than to the process.
 */
#ifndef NAMES_LIVE_MACHINE_H
#define NAMES_LIVE_MACHINE_H

#include "files.h"
#include "kernel.h"

/* Its records must be timed by CLOCK_MONOTONIC. */
struct machine live_machine(struct kernel *kernel);

/* The number under which /proc shows the files of @pid: a thread's, once the main one has ended. */
int live_thread_of(int pid);

/* The vDSO of this process, or NULL. */
struct mapped_file *live_own_vdso(struct files *files);

/* The path of the cgroup of @pid, to be freed; or NULL. */
char *live_cgroup_of(int pid);

#endif
