#include "machine.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "cpuinfo.h"

static bool read_cpus(const char *device, const char *file, struct number_list *cpus)
{
	char *list = system_read(PMU_DEVICES "/%s/%s", device, file);
	bool found = list;

	if (list)
		cpu_list_parse(cpus, list);
	free(list);
	return found;
}

bool machine_find_device(const char *name, struct pmu_device *device)
{
	char *number = system_read(PMU_DEVICES "/%s/type", name);

	if (!number)
		return false;
	*device = (struct pmu_device){ .type = (uint32_t)strtoul(number, NULL, 10) };
	device->shared = !read_cpus(name, "cpus", &device->cpus) &&
			 read_cpus(name, "cpumask", &device->cpus);
	free(number);
	return true;
}

const struct core_kinds *machine_core_kinds(void)
{
	static struct core_kinds kinds;
	static bool known;
	DIR *devices = known ? NULL : opendir(PMU_DEVICES);

	known = true;
	if (!devices)
		return &kinds;
	for (const struct dirent *entry; (entry = readdir(devices));) {
		struct number_list cpus = { 0 };

		if (read_cpus(entry->d_name, "cpus", &cpus))
			*VECTOR_ADD(HEAP, kinds) = cpus;
	}
	closedir(devices);
	return &kinds;
}

/* cpuinfo lacks the CPUs that are offline; their PMU still names them. */
static void add_offline_cores(struct number_list *cores)
{
	const struct core_kinds *kinds = machine_core_kinds();

	VECTOR_EACH(kind, *kinds) {
		if (kinds->count < 2 || !cores->count || !number_list_has(kind, cores->items[0]))
			continue;
		VECTOR_EACH(cpu, *kind)
			if (!number_list_has(cores, *cpu))
				*VECTOR_ADD(HEAP, *cores) = *cpu;
	}
}

/* The kinds of core of Intel's hybrid chips look alike there, and differ in their PMUs. */
enum machine_match machine_find_cores(const struct pmudb_cpu *cpu, struct number_list *cores)
{
	static struct arena lasting;
	static struct cpuinfo cpuinfo;
	bool another = cpu->detect;

	if (!cpuinfo.cores.count)
		cpuinfo = cpuinfo_read(&lasting, CPUINFO_PATH);
	VECTOR_EACH(core, cpuinfo.cores) {
		const struct pmudb_cpu *host =
			pmudb_detect_cpu(pmudb_of(cpu), core->start, core->length);

		another |= host != NULL;
		if (host == cpu || (cpu->device && pmudb_rules_match(pmudb_text(cpu, cpu->detect),
								     core->start, core->length)))
			*VECTOR_ADD(HEAP, *cores) = (int)strtol(
				core->start + strcspn(core->start, "0123456789"), NULL, 10);
	}
	if (!cores->count)
		return another ? MACHINE_IS_ANOTHER : MACHINE_IS_UNKNOWN;

	/* With one kind of core offline, a big.LITTLE chip still has both PMUs. */
	if (cores->count == cpuinfo.cores.count && (cpu->device || machine_core_kinds()->count < 2))
		cores->count = 0;
	add_offline_cores(cores);
	return MACHINE_IS_CPU;
}

bool machine_lacks_device_of(const struct pmudb_cpu *cpu)
{
	struct pmu_device device = { 0 };
	bool lacks = cpu->device && !machine_find_device(pmudb_text(cpu, cpu->device), &device);

	free(device.cpus.items);
	return lacks;
}

bool machine_forbids_kernel(void)
{
	static int error = -1;

	if (error < 0)
		error = perf_probe(&(struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
							      .config = PERF_COUNT_SW_DUMMY });
	return error == EACCES;
}
