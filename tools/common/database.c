#include "database.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli.h"
#include "cpuinfo.h"
#include "loading.h"

#define GENERIC_CPU "linux/generic"

#ifdef BUILT_IN_CPUS_ONLY
#define READS_FILES false
#else
#define READS_FILES true
#endif

/* What was loaded stays until the program ends. */
static struct arena lasting;

const char *database_directory(const char *option)
{
	if (!READS_FILES && option)
		cli_fail(CLI_TROUBLE, "this build reads no event files; it has only its own CPUs");
	if (!READS_FILES)
		return NULL;

	const char *directory = option ? option : getenv("OPROFILE_EVENTS_DIR");

	return directory && (option || *directory) ? directory : NULL;
}

/* The trees of event files that are read: the user's choice, or else those of installed CPUs. */
static struct loading_places places_for(const char *events_dir)
{
	const char *directory = database_directory(events_dir);

	if (directory)
		return (struct loading_places){ { directory }, 1 };
	return READS_FILES ? loading_added_places() : (struct loading_places){ 0 };
}

static const struct pmudb *load(struct loading_places places, const struct load_options *options)
{
	static VECTOR(struct pmudb *) loaded;

	if (!READS_FILES || !places.count)
		return NULL;
	return *VECTOR_ADD(&lasting, loaded) =
		       loading_load(places.paths, places.count, options, false).db;
}

static const struct pmudb *load_identities(const char *events_dir)
{
	return load(places_for(events_dir), &(struct load_options){ .identities_only = true });
}

static const struct pmudb_cpu *load_cpu(const char *events_dir, const char *name,
					struct load_options options)
{
	options.cpus = &name;
	options.cpu_count = 1;
	return pmudb_cpu_at(load(places_for(events_dir), &options), 0);
}

static const struct pmudb_cpu *open_named(const struct database_choice *choice,
					  const struct load_options *options)
{
	if (database_directory(choice->events_dir))
		return load_cpu(choice->events_dir, choice->cpu, *options);

	const struct pmudb_cpu *cpu = pmudb_find_cpu(pmudb_tables(), choice->cpu);

	if (cpu)
		return cpu;

	const struct pmudb *added = load_identities(NULL);

	if (!added || !(cpu = pmudb_find_cpu(added, choice->cpu)))
		loading_fail_unknown_cpu(pmudb_tables(), added, choice->cpu);
	/* By its whole id, the front end need not look at the others again. */
	return load_cpu(NULL, pmudb_cpu_id(cpu), *options);
}

/* Add the first CPU that each kind of core is, and the other PMUs of a hybrid model. */
static void add_described(struct cpu_choice *found, const struct pmudb *db,
			  const struct cpuinfo *cpuinfo)
{
	VECTOR_EACH(core, cpuinfo->cores) {
		const struct pmudb_cpu *first = NULL;

		for (size_t i = 0; db && i < pmudb_cpu_count(db); i++) {
			const struct pmudb_cpu *cpu = pmudb_cpu_at(db, i);
			bool is_new = !first || (first->device && cpu->device);

			if (!is_new || !pmudb_rules_match(pmudb_text(cpu, cpu->detect), core->start,
							  core->length))
				continue;
			first = first ? first : cpu;
			VECTOR_EACH(known, found->cpus)
				is_new &= *known != cpu &&
					  (!cpu->device ||
					   strcmp(pmudb_text(*known, (*known)->device),
						  pmudb_text(cpu, cpu->device)) != 0);
			if (is_new)
				*VECTOR_ADD(&lasting, found->cpus) = cpu;
		}
	}
}

static struct cpu_choice detect(const char *events_dir, const char *path,
				const struct load_options *options)
{
	const char *directory = database_directory(events_dir);
	struct cpuinfo cpuinfo = cpuinfo_read(&lasting, path ? path : CPUINFO_PATH);
	struct cpu_choice found = { 0 };

	if (!directory)
		add_described(&found, pmudb_tables(), &cpuinfo);
	if (found.cpus.count)
		return found;

	const struct pmudb *files = load_identities(events_dir);
	const struct pmudb_cpu *fallback =
		pmudb_find_cpu(directory ? files : pmudb_tables(), GENERIC_CPU);

	add_described(&found, files, &cpuinfo);
	if (directory && !path && pmudb_cpu_count(files) == 1)
		fallback = pmudb_cpu_at(files, 0);
	if (directory && fallback && !found.cpus.count)
		*VECTOR_ADD(&lasting, found.cpus) = fallback;
	VECTOR_EACH(cpu, found.cpus)
		*cpu = load_cpu(events_dir, pmudb_cpu_id(*cpu), *options);
	if (fallback && !found.cpus.count)
		*VECTOR_ADD(&lasting, found.cpus) = fallback;
	return found;
}

struct cpu_choice database_detect(const char *events_dir, const char *cpuinfo_path)
{
	return detect(events_dir, cpuinfo_path, &(struct load_options){ 0 });
}

static struct cpu_choice open_chosen(const struct database_choice *choice,
				     const struct load_options *options)
{
	const char *directory = database_directory(choice->events_dir);
	struct cpu_choice chosen = { 0 };

	if (choice->cpu)
		*VECTOR_ADD(&lasting, chosen.cpus) = open_named(choice, options);
	else
		chosen = detect(choice->events_dir, NULL, options);
	if (chosen.cpus.count)
		return chosen;
	if (!pmudb_find_cpu(pmudb_tables(), GENERIC_CPU))
		loading_fail_unknown_cpu(pmudb_tables(), NULL, GENERIC_CPU);
	cli_message("no CPU in %s is this machine's, so %s is used; --cpu names another", directory,
		    GENERIC_CPU);
	*VECTOR_ADD(&lasting, chosen.cpus) = pmudb_find_cpu(pmudb_tables(), GENERIC_CPU);
	return chosen;
}

const struct pmudb_cpu *database_open_cpu_with(const struct database_choice *choice,
					       const struct load_options *options)
{
	struct cpu_choice chosen = open_chosen(choice, options);

	for (size_t i = 1; i < chosen.cpus.count; i++)
		cli_message("this is for %s; the machine also has cores of %s, which --cpu chooses",
			    pmudb_cpu_id(chosen.cpus.items[0]), pmudb_cpu_id(chosen.cpus.items[i]));
	return chosen.cpus.items[0];
}

const struct pmudb_cpu *database_open_cpu(const struct database_choice *choice)
{
	return database_open_cpu_with(choice, &(struct load_options){ 0 });
}

size_t database_open_host_cpus(const struct database_choice *choice, const struct pmudb_cpu **cpus,
			       size_t most)
{
	struct cpu_choice chosen = open_chosen(choice, &(struct load_options){ 0 });
	size_t count = 0;

	for (; count < most && count < chosen.cpus.count; count++)
		cpus[count] = chosen.cpus.items[count];
	return count;
}

struct cpu_choice database_every_cpu(const char *events_dir)
{
	const struct pmudb *built_in = database_directory(events_dir) ? NULL : pmudb_tables();
	const struct pmudb *files = load(places_for(events_dir), &(struct load_options){ 0 });
	struct cpu_choice all = { 0 };

	for (size_t i = 0; built_in && i < pmudb_cpu_count(built_in); i++)
		*VECTOR_ADD(&lasting, all.cpus) = pmudb_cpu_at(built_in, i);
	for (size_t i = 0; files && i < pmudb_cpu_count(files); i++)
		if (!built_in || !pmudb_find_cpu(built_in, pmudb_cpu_id(pmudb_cpu_at(files, i))))
			*VECTOR_ADD(&lasting, all.cpus) = pmudb_cpu_at(files, i);
	return all;
}

void database_advise_import(const struct database_choice *choice, const struct pmudb_cpu *cpu)
{
	glob_t found;

	if (choice->cpu || database_directory(choice->events_dir) ||
	    strcmp(pmudb_cpu_id(cpu), GENERIC_CPU) != 0)
		return;

	/* Where Debian and its kin put Linux's source. The newest knows the most CPUs. */
	const char *source = NULL;
	size_t count = glob("/usr/src/linux-source-*.tar.*", 0, NULL, &found) ? 0 : found.gl_pathc;

	for (size_t i = 0; i < count; i++)
		if (!source || strverscmp(found.gl_pathv[i], source) > 0)
			source = found.gl_pathv[i];
	fflush(stdout);
	cli_message(
		"these are Linux's generic events. To add this CPU's own, from a recent Linux tree or its tarball:");
	fprintf(stderr, "  pmudb import --from perf-json --install%s --host %s\n",
		geteuid() ? " --user" : "", source ? source : "LINUX");
	globfree(&found);
}
