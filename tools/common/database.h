/* Choosing the tables and the CPU that a command line means. */
#ifndef TOOLS_DATABASE_H
#define TOOLS_DATABASE_H

#include <pmudb.h>

#include "load.h"
#include "vector.h"

/* The arguments of --events-dir and --cpu; NULL where the option was not given. */
struct database_choice {
	const char *events_dir;
	const char *cpu;
};

/* The directory that replaces the built-in tables, given the option's argument; or NULL. */
const char *database_directory(const char *option);

/*
 * The CPU that @choice names, or else the detected one, or else linux/generic, from the events
 * directory, $OPROFILE_EVENTS_DIR, or the built-in and installed CPUs. It lives until the program
 * ends. Explains and exits if there is no such CPU or its files have errors.
 */
const struct pmudb_cpu *database_open_cpu(const struct database_choice *choice);

/* The same, where files are loaded with @options. */
const struct pmudb_cpu *database_open_cpu_with(const struct database_choice *choice,
					       const struct load_options *options);

/* The same for every kind of core that this machine has, or for --cpu alone. Returns how many. */
size_t database_open_host_cpus(const struct database_choice *choice, const struct pmudb_cpu **cpus,
			       size_t most);

/* It lives until the program ends. */
struct cpu_choice {
	VECTOR(const struct pmudb_cpu *) cpus;
};

/* The CPUs that the file @cpuinfo_path describes, or else linux/generic, or else none. */
struct cpu_choice database_detect(const char *events_dir, const char *cpuinfo_path);

/* All that the directory has, or else the built-in CPUs and then the installed ones. */
struct cpu_choice database_every_cpu(const char *events_dir);

/* If @cpu stands in for a machine that we do not know, say how to add that one. */
void database_advise_import(const struct database_choice *choice, const struct pmudb_cpu *cpu);

#endif
