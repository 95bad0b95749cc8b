/* A stream's CPU, and our names for its events. */
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "from.h"
#include "length.h"
#include "specs.h"

/* Write perf's words for the CPU as the lines of /proc/cpuinfo that they came from. */
static void write_cpuinfo(int fd, const struct stream_header *header, uint16_t machine)
{
	const char *description = header->cpu_description ? header->cpu_description : "";
	const char *id = header->cpuid ? header->cpuid : "";
	const char *comma = strchrnul(id, ',');
	const unsigned long long number = strtoull(id, NULL, 0);
	unsigned long parts[3] = { 0 };
	char *next = (char *)comma;

	for (size_t i = 0; i < LENGTH(parts) && *next == ','; i++)
		parts[i] = strtoul(next + 1, &next, 10);
	if (machine == EM_MIPS)
		dprintf(fd, "cpu model : %s\n", description);
	else if (machine == EM_PPC64 || machine == EM_PPC)
		dprintf(fd, "cpu : %s\nrevision : (pvr %04llx %04lx)\n", description, number,
			parts[0]);
	else if (machine == EM_AARCH64 || machine == EM_ARM)
		dprintf(fd, "CPU implementer : 0x%02llx\nCPU part : 0x%03llx\n",
			number >> 24 & 0xff, number >> 4 & 0xfff);
	else
		dprintf(fd, "vendor_id : %.*s\ncpu family : %lu\nmodel : %lu\nstepping : %lu\n",
			(int)(comma - id), id, parts[0], parts[1], parts[2]);
}

static const struct pmudb_cpu *detect_cpu(const struct importer *importer)
{
	const int fd = memfd_create("cpuinfo", MFD_CLOEXEC);
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	write_cpuinfo(fd, &importer->stream.header, importer->recorded.machine.elf_machine);

	const struct cpu_choice found = database_detect(importer->from->database.events_dir, path);

	if (fd >= 0)
		close(fd);

	/* Of a hybrid chip's tables, nothing here says which is an event's. */
	return found.cpus.count == 1 ? found.cpus.items[0] : importer->generic;
}

static const struct pmudb_cpu *choose_cpu(const struct importer *importer)
{
	const struct database_choice *choice = &importer->from->database;
	const char *id = importer->stream.header.cpu;

	if (choice->cpu)
		return database_open_cpu(choice);
	if (!id)
		return detect_cpu(importer);
	if (!database_directory(choice->events_dir) && pmudb_find_cpu(pmudb_tables(), id))
		return pmudb_find_cpu(pmudb_tables(), id);

	const struct cpu_choice all = database_every_cpu(choice->events_dir);

	VECTOR_EACH(cpu, all.cpus)
		if (strcmp(pmudb_cpu_id(*cpu), id) == 0)
			return *cpu;
	return importer->generic;
}

/* Our name for what @attr asks of Linux; for firmware, for the CPU's own code. Free it. */
static char *table_name(const struct pmudb_cpu *cpu, const struct perf_event_attr *attr,
			uint64_t code, bool firmware)
{
	struct pmudb_match matches[16];
	const size_t count = cpu ? pmudb_decode_code(cpu, code, matches, LENGTH(matches)) : 0;

	for (size_t i = 0; i < count && i < LENGTH(matches); i++) {
		struct pmudb_request request;
		struct pmudb_perf perf;

		if (pmudb_request_match(cpu, &matches[i], &request) != PMUDB_OK)
			continue;
		if (firmware ? matches[i].code == code
			     : pmudb_encode_perf(cpu, &request, NULL, &perf) == PMUDB_OK &&
				       (perf.type == attr->type ||
					(perf.type == PMUDB_PERF_TYPE_OF_DEVICE &&
					 attr->type == PERF_TYPE_RAW)) &&
				       perf.config == attr->config && perf.config1 == attr->config1)
			return spec_label(cpu, &request);
	}
	return NULL;
}

/* The store keeps the modes apart from the name. */
static int length_without_modifiers(const char *name, const struct perf_event_attr *attr)
{
	const char *mark = strrchr(name, ':');
	const bool is_tracepoint = attr->type == PERF_TYPE_TRACEPOINT && mark == strchr(name, ':');

	if (mark && !is_tracepoint && !mark[1 + strspn(mark + 1, "ukhpPGHISDWe")])
		return (int)(mark - name);
	return (int)strlen(name);
}

static const char *name_event(struct importer *importer, const struct perf_event_attr *attr,
			      const char *given)
{
	enum { GENERIC_TYPE_SHIFT = 24 };
	const enum stream_writer writer = importer->stream.header.writer;
	const bool raw = attr->type == PERF_TYPE_RAW;

	if (given && writer != WRITTEN_BY_PERF)
		return given;

	char *ours =
		raw ? table_name(importer->cpu == importer->generic ? NULL : importer->cpu, attr,
				 attr->config, writer == WRITTEN_BY_FIRMWARE)
		    : table_name(importer->generic, attr,
				 (uint64_t)attr->type << GENERIC_TYPE_SHIFT | attr->config, false);
	const char *name;

	if (ours)
		name = arena_format(&importer->arena, "%s", ours);
	else if (given)
		name = arena_format(&importer->arena, "%.*s", length_without_modifiers(given, attr),
				    given);
	else if (raw)
		name = arena_format(&importer->arena, "r%" PRIx64, (uint64_t)attr->config);
	else
		name = arena_format(&importer->arena, "type%" PRIu32 ":0x%" PRIx64, attr->type,
				    (uint64_t)attr->config);
	if (!ours && raw && importer->cpu == importer->generic && *name == 'r' &&
	    !name[1 + strspn(name + 1, "0123456789abcdefABCDEF")])
		recorded_note(&importer->recorded,
			      "%s has no name: say with -c which CPU it is for", name);
	free(ours);
	return name;
}

static bool is_software(const struct perf_event_attr *attr, uint64_t config)
{
	return attr->type == PERF_TYPE_SOFTWARE && attr->config == config;
}

void from_name_events(struct importer *importer)
{
	const struct stream_header *header = &importer->stream.header;
	const size_t count = header->decoder.events.count;

	importer->generic = pmudb_find_cpu(pmudb_tables(), "linux/generic");
	importer->cpu = choose_cpu(importer);
	importer->stored_as = arena_resize(&importer->arena, NULL, count, sizeof(uint32_t));
	for (size_t i = 0; i < count; i++) {
		const struct perf_event_attr *attr = &header->decoder.events.items[i];
		const struct event_label *label = &header->labels.items[i];
		const bool is_clock = is_software(attr, PERF_COUNT_SW_CPU_CLOCK) ||
				      is_software(attr, PERF_COUNT_SW_TASK_CLOCK);

		importer->stored_as[i] = NO_EVENT;
		if (is_software(attr, PERF_COUNT_SW_DUMMY))
			continue;
		importer->stored_as[i] = (uint32_t)importer->events.count;
		*VECTOR_ADD(&importer->arena, importer->attrs.events) = *attr;

		/* What is read at each sample has the weight of its gain, even if that is 0. */
		const uint64_t rate = attr->sample_type & PERF_SAMPLE_READ && !attr->freq &&
						      header->writer == WRITTEN_BY_FIRMWARE
					      ? 0
					      : attr->sample_period;

		*VECTOR_ADD(&importer->arena, importer->events) = (struct store_event){
			.name = name_event(importer, attr, label->name),
			.unit = label->unit ? label->unit
				: is_clock  ? "nanoseconds"
					    : "count",
			.period = attr->freq ? 0 : rate,
			.frequency = attr->freq ? rate : 0,
			.perf_config = attr->config,
			.perf_type = attr->type,
			.kernel = !attr->exclude_kernel,
			.user = !attr->exclude_user,
		};
	}
}
