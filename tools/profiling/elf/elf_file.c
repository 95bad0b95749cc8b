#include "elf_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hash.h"
#include "heap.h"

/* Far above any real file; a sparse one could claim gigabytes. */
enum { MOST_SEGMENTS = 4096, MOST_SECTIONS = 1 << 18, LONGEST_NOTES = 1 << 20 };

static void find_build_id(struct elf_file *file, uint64_t offset, uint64_t size, uint64_t alignment)
{
	if (file->build_id[0] || size > LONGEST_NOTES)
		return;

	Elf_Data *notes = elf_getdata_rawchunk(file->elf, (int64_t)offset, (size_t)size,
					       alignment == 8 ? ELF_T_NHDR8 : ELF_T_NHDR);
	GElf_Nhdr note;
	size_t name;
	size_t content;

	for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &note, &name, &content));) {
		const char *bytes = notes->d_buf;

		if (note_is_build_id(note.n_type, bytes + name, note.n_namesz))
			build_id_format(file->build_id, bytes + content, note.n_descsz);
	}
}

static void read_segments(struct elf_file *file)
{
	size_t count;
	GElf_Phdr header;

	if (elf_getphdrnum(file->elf, &count) || count > MOST_SEGMENTS)
		return;
	for (size_t i = 0; i < count && gelf_getphdr(file->elf, (int)i, &header); i++) {
		if (header.p_type == PT_NOTE)
			find_build_id(file, header.p_offset, header.p_filesz, header.p_align);
		if (header.p_type != PT_LOAD || !(header.p_flags & PF_X))
			continue;
		if (!file->segments)
			file->segments = heap_zeroed(count - i, sizeof(*file->segments));
		file->segments[file->segment_count++] =
			(struct elf_segment){ header.p_offset, header.p_memsz, header.p_vaddr };
	}
}

/* Kernel modules have no segments, and those of a debug file may point at nothing. */
static void read_note_sections(struct elf_file *file)
{
	GElf_Shdr header;

	for (Elf_Scn *at = NULL; !file->build_id[0] && (at = elf_nextscn(file->elf, at));)
		if (gelf_getshdr(at, &header) && header.sh_type == SHT_NOTE)
			find_build_id(file, header.sh_offset, header.sh_size, header.sh_addralign);
}

static bool read_headers(struct elf_file *file)
{
	size_t sections;

	if (elf_kind(file->elf) != ELF_K_ELF || elf_getshdrnum(file->elf, &sections) ||
	    sections > MOST_SECTIONS) {
		elf_file_close(file);
		return false;
	}
	read_segments(file);
	read_note_sections(file);
	return true;
}

bool elf_file_open(struct elf_file *file, int fd)
{
	elf_version(EV_CURRENT);
	*file = (struct elf_file){ .elf = elf_begin(fd, ELF_C_READ, NULL), .fd = fd };
	return read_headers(file);
}

bool elf_file_open_memory(struct elf_file *file, void *bytes, size_t size)
{
	elf_version(EV_CURRENT);
	*file = (struct elf_file){ .elf = elf_memory(bytes, size), .fd = -1 };
	return read_headers(file);
}

void elf_file_close(struct elf_file *file)
{
	elf_end(file->elf);
	if (file->fd >= 0)
		close(file->fd);
	free(file->segments);
	*file = (struct elf_file){ .fd = -1 };
}

uint64_t elf_file_fingerprint(const struct elf_file *file)
{
	enum { CHUNK = 32 << 10, MOST_CHUNKS = 1 << 15 };
	uint8_t chunk[CHUNK];
	uint64_t hash = 0;
	int chunks = 0;

	for (size_t i = 0; i < file->segment_count; i++) {
		const uint64_t end = file->segments[i].offset + file->segments[i].size;
		uint64_t at = file->segments[i].offset;

		/* The file's header says where its sections are. */
		for (at = at ? at : sizeof(Elf64_Ehdr); at < end && chunks++ < MOST_CHUNKS;
		     at += CHUNK) {
			ssize_t size =
				pread(file->fd, chunk,
				      end - at < CHUNK ? (size_t)(end - at) : CHUNK, (off_t)at);

			if (size <= 0)
				break;
			hash = XXH3_64bits_withSeed(chunk, (size_t)size, hash);
		}
	}
	return hash;
}

bool elf_segments_address(const struct elf_segment *segments, size_t count, uint64_t offset,
			  uint64_t *address)
{
	for (size_t i = 0; i < count; i++) {
		if (offset - segments[i].offset < segments[i].size) {
			*address = segments[i].address + (offset - segments[i].offset);
			return true;
		}
	}
	return false;
}

bool elf_file_offset(const struct elf_file *file, uint64_t address, uint64_t *offset)
{
	for (size_t i = 0; i < file->segment_count; i++) {
		if (address - file->segments[i].address < file->segments[i].size) {
			*offset = file->segments[i].offset + (address - file->segments[i].address);
			return true;
		}
	}
	return false;
}
