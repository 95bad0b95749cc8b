#include "firmware.h"

#include <inttypes.h>
#include <unistd.h>

#include "call_sites.h"
#include "heap.h"

enum { FIRMWARE_PID = 1, MOST_CALL_SITES = 1 << 20 };

static char *check_file(struct firmware *firmware, struct candidate *file)
{
	const struct stream_header *header = &firmware->recorded->stream->header;
	const struct machine *machine = &firmware->recorded->machine;
	const uint64_t anchor = header->anchor && header->anchor_address
					? candidate_symbol(file, header->anchor)
					: 0;

	if (file->header.e_ident[EI_CLASS] == ELFCLASS32)
		firmware->address_mask = UINT32_MAX;

	/* The lowest bit only marks compressed code. */
	const uint64_t distance =
		((header->anchor_address | 1) - (anchor | 1)) & firmware->address_mask;

	file->used = true;
	if (!candidate_runs_on(file, machine->elf_machine, machine->big_endian))
		return heap_format("%s is not the file that ran: it is for another architecture",
				   file->location);
	if (anchor && distance && file->header.e_type == ET_EXEC)
		return heap_format("%s is not the file that ran: it has %s at 0x%" PRIx64
				   ", and the firmware had it at 0x%" PRIx64,
				   file->location, header->anchor, anchor, header->anchor_address);
	if (anchor) {
		firmware->moved = file;
		firmware->distance = distance;
	} else if (file->header.e_type != ET_EXEC) {
		return heap_format("%s can run at any address, and nothing shows where it did",
				   file->location);
	}
	return NULL;
}

char *firmware_open(struct firmware *firmware, struct recorded_machine *recorded)
{
	char *error = NULL;

	*firmware = (struct firmware){ .recorded = recorded, .address_mask = UINT64_MAX };
	VECTOR_EACH(file, recorded->given)
		error = error ? error : check_file(firmware, *file);
	if (!recorded->given.count)
		recorded_note(recorded, "no names for the firmware: give its file with --elf");

	/* Its chains are no kernel's, and are checked here. */
	recorded->machine.elf_machine = EM_NONE;
	return error;
}

static uint64_t start_of(const struct firmware *firmware, const struct candidate *file,
			 const GElf_Phdr *load)
{
	return (load->p_vaddr + (file == firmware->moved ? firmware->distance : 0)) &
	       firmware->address_mask;
}

void firmware_start(const struct firmware *firmware, struct tasks *tasks)
{
	struct perf_record record = { .header.type = PERF_RECORD_COMM,
				      .pid = FIRMWARE_PID,
				      .tid = FIRMWARE_PID,
				      .name = "firmware" };

	tasks_follow(tasks, &record);
	record.header.type = PERF_RECORD_MMAP2;
	VECTOR_EACH(file, firmware->recorded->given)
		VECTOR_EACH(load, (*file)->loads) {
			record.mapping = (struct record_mapping){
				.start = start_of(firmware, *file, load),
				.size = load->p_filesz,
				.offset = load->p_offset,
				.path = (*file)->location,
				.executable = load->p_flags & PF_X,
			};
			tasks_follow(tasks, &record);
		}
}

static struct call_site read_call_site(const struct firmware *firmware, uint64_t address)
{
	uint8_t bytes[CALL_SITE_BYTES] = { 0 };
	const struct wire_cursor code = { bytes, sizeof(bytes),
					  firmware->recorded->stream->header.decoder.swapped,
					  false };
	struct call_site site = { CALL_NONE, 0 };

	VECTOR_EACH(file, firmware->recorded->given)
		VECTOR_EACH(load, (*file)->loads) {
			const uint64_t end =
				(address & ~UINT64_C(1)) - start_of(firmware, *file, load);
			const size_t size = end < sizeof(bytes) ? (size_t)end : sizeof(bytes);
			const int fd =
				end <= load->p_filesz ? open_regular_file((*file)->location) : -1;

			if (fd < 0)
				continue;
			if (pread(fd, bytes + sizeof(bytes) - size, size,
				  (off_t)(load->p_offset + end - size)) == (ssize_t)size)
				site = call_site_before((*file)->header.e_machine, code, address);
			close(fd);
		}
	return site;
}

static bool is_caller(struct firmware *firmware, struct tasks *tasks, uint64_t pc, uint64_t link)
{
	struct process *process = tasks_thread(tasks, FIRMWARE_PID, FIRMWARE_PID)->process;
	const struct code_place here = process_place(process, &tasks->files, pc, 0);
	const struct code_place from =
		process_place(process, &tasks->files, (link & ~UINT64_C(1)) - 1, 0);
	bool added;

	/* Once a function has made a call, the register points back into it. */
	if (!from.image || code_places_share_a_function(here, from) ||
	    firmware->call_sites.values.count == MOST_CALL_SITES)
		return false;

	struct call_site *site = map_obtain(&firmware->recorded->arena, &firmware->call_sites,
					    &link, sizeof(link), sizeof(*site), &added);

	if (added)
		*site = read_call_site(firmware, link);
	if (site->kind != CALL_DIRECT)
		return site->kind == CALL_INDIRECT;
	return code_places_share_a_function(
		here,
		process_place(process, &tasks->files, site->target & firmware->address_mask, 0));
}

void firmware_adopt(struct firmware *firmware, struct tasks *tasks, struct perf_record *record)
{
	struct record_sample *sample = &record->sample;

	record->pid = FIRMWARE_PID;
	record->tid = record->tid > 0 ? record->tid : FIRMWARE_PID;
	record->header.misc = PERF_RECORD_MISC_USER;
	if (record->header.type != PERF_RECORD_SAMPLE)
		return;
	sample->ip &= firmware->address_mask & ~UINT64_C(1);

	const uint64_t link =
		sample->chain.count > 2 ? sample->chain.items[2] & firmware->address_mask : 0;

	firmware->chain[0] = (uint64_t)PERF_CONTEXT_USER;
	firmware->chain[1] = sample->ip;
	firmware->chain[2] = link & ~UINT64_C(1);
	sample->chain = (struct record_words){
		firmware->chain, link && is_caller(firmware, tasks, sample->ip, link) ? 3 : 2
	};
}
