#include "kernel_identity.h"

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "elf/plain_file.h"
#include "measure/system.h"
#include "records/decoder.h"

/* The ring has a page to control it, and room for the longest path. */
enum { RING_PAGES = 3 };

static struct kernel_identity watch_mapping(struct perf_event_attr *attr, int event, int file)
{
	const size_t page = (size_t)sysconf(_SC_PAGESIZE);
	uint8_t *ring = mmap(NULL, RING_PAGES * page, PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
	struct record_decoder decoder = { .events = { attr, 1, 1 } };
	struct kernel_identity identity = { 0 };
	struct perf_record record;

	if (ring == MAP_FAILED)
		return identity;
	ioctl(event, PERF_EVENT_IOC_ENABLE, 0);

	void *mapped = mmap(NULL, page, PROT_READ, MAP_PRIVATE, file, 0);

	if (mapped != MAP_FAILED) {
		if (record_decode(&decoder, ring + page, (RING_PAGES - 1) * page, &record) &&
		    record.header.type == PERF_RECORD_MMAP2)
			identity = (struct kernel_identity){ record.mapping.device,
							     record.mapping.inode, record.time };
		munmap(mapped, page);
	}
	munmap(ring, RING_PAGES * page);
	return identity;
}

struct kernel_identity kernel_identity_of(const char *path)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_DUMMY,
					.sample_type = PERF_SAMPLE_TIME,
					.sample_id_all = 1,
					.disabled = 1,
					.exclude_kernel = 1,
					.exclude_hv = 1,
					.mmap_data = 1,
					.mmap2 = 1 };
	const int file = open_regular_file(path);
	const int event = file < 0 ? -1 : perf_open(&attr, 0, -1, -1);
	struct kernel_identity identity = { 0 };

	if (event >= 0) {
		identity = watch_mapping(&attr, event, file);
		close(event);
	}
	if (file >= 0)
		close(file);
	return identity;
}
