#include "database.h"

#include <stdlib.h>

#include "cli.h"
#include "loading.h"
#include "vector.h"

#define CPUINFO	    "/proc/cpuinfo"
#define GENERIC_CPU "linux/generic"
/* Detection reads only the first processor's lines. */
#define CPUINFO_BYTES 4096

const char *database_directory(const char *option)
{
	const char *directory = option ? option : getenv("OPROFILE_EVENTS_DIR");

	return directory && (option || *directory) ? directory : NULL;
}

/* What was loaded stays reachable until the program ends. */
static const struct pmudb *load(const char *directory, const struct load_options *options)
{
	static VECTOR(struct pmudb *) loaded;

	return *VECTOR_ADD(HEAP, loaded) = loading_load(&directory, 1, options, false).db;
}

const struct pmudb_cpu *database_detect(const struct pmudb *db, const char *cpuinfo_path)
{
	char cpuinfo[CPUINFO_BYTES];
	FILE *file = fopen(cpuinfo_path, "re");
	size_t length = file ? fread(cpuinfo, 1, sizeof(cpuinfo), file) : 0;

	if (file)
		fclose(file);

	const struct pmudb_cpu *cpu = pmudb_detect_cpu(db, cpuinfo, length);

	return cpu ? cpu : pmudb_find_cpu(db, GENERIC_CPU);
}

static const struct pmudb_cpu *open_built_in(const char *name)
{
	const struct pmudb *db = pmudb_tables();
	const struct pmudb_cpu *cpu =
		name ? pmudb_find_cpu(db, name) : database_detect(db, CPUINFO);

	if (!cpu)
		loading_fail_unknown_cpu(db, name ? name : GENERIC_CPU);
	return cpu;
}

/* The id of the directory's only CPU, or of this machine's; or NULL. */
static const char *default_in(const char *directory)
{
	const struct pmudb *db = load(directory, &(struct load_options){ .identities_only = true });
	const struct pmudb_cpu *cpu =
		db->cpu_count == 1 ? pmudb_cpu_at(db, 0) : database_detect(db, CPUINFO);

	return cpu ? pmudb_text(cpu, cpu->id) : NULL;
}

const struct pmudb_cpu *database_open_cpu_with(const struct database_choice *choice,
					       const struct load_options *options)
{
	const char *directory = database_directory(choice->events_dir);

	if (!directory)
		return open_built_in(choice->cpu);

	const char *name = choice->cpu ? choice->cpu : default_in(directory);
	struct load_options one_cpu = *options;

	if (!name) {
		cli_message("no CPU in %s is this machine's, so %s is used; --cpu names another",
			    directory, GENERIC_CPU);
		return open_built_in(GENERIC_CPU);
	}
	one_cpu.cpus = &name;
	one_cpu.cpu_count = 1;
	return pmudb_cpu_at(load(directory, &one_cpu), 0);
}

const struct pmudb_cpu *database_open_cpu(const struct database_choice *choice)
{
	return database_open_cpu_with(choice, &(struct load_options){ 0 });
}

const struct pmudb *database_open_all(const char *events_dir)
{
	const char *directory = database_directory(events_dir);

	return directory ? load(directory, &(struct load_options){ 0 }) : pmudb_tables();
}
