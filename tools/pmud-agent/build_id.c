#include "build_id.h"

#include <elf.h>
#include <string.h>
#include <unistd.h>

#include "elf/plain_file.h"

enum { MOST_SEGMENTS = 64, MOST_NOTES = 32 };

static bool read_at(int fd, void *bytes, size_t size, uint64_t offset)
{
	return offset <= INT64_MAX && pread(fd, bytes, size, (off_t)offset) == (ssize_t)size;
}

static void search_notes(int fd, const Elf64_Phdr *segment, struct build_id *id)
{
	const uint64_t mask = segment->p_align == 8 ? 7 : 3;
	struct {
		Elf32_Nhdr header;
		char name[sizeof(ELF_NOTE_GNU)];
	} note;

	for (uint64_t at = 0, i = 0; i < MOST_NOTES && at < segment->p_filesz &&
				     read_at(fd, &note, sizeof(note), segment->p_offset + at);
	     i++) {
		const uint32_t size = note.header.n_descsz;

		at = (at + sizeof(note.header) + note.header.n_namesz + mask) & ~mask;
		if (note_is_build_id(note.header.n_type, note.name, note.header.n_namesz) &&
		    size <= sizeof(id->bytes) &&
		    read_at(fd, id->bytes, size, segment->p_offset + at))
			id->size = (uint8_t)size;
		at = (at + size + mask) & ~mask;
	}
}

union elf_header {
	Elf32_Ehdr narrow;
	Elf64_Ehdr wide;
};

static bool read_segment(int fd, const union elf_header *header, size_t index, Elf64_Phdr *segment)
{
	Elf32_Phdr narrow;

	if (header->wide.e_ident[EI_CLASS] == ELFCLASS64)
		return index < header->wide.e_phnum &&
		       read_at(fd, segment, sizeof(*segment),
			       header->wide.e_phoff + index * sizeof(*segment));
	if (index >= header->narrow.e_phnum ||
	    !read_at(fd, &narrow, sizeof(narrow), header->narrow.e_phoff + index * sizeof(narrow)))
		return false;
	*segment = (Elf64_Phdr){ .p_type = narrow.p_type,
				 .p_offset = narrow.p_offset,
				 .p_filesz = narrow.p_filesz,
				 .p_align = narrow.p_align };
	return true;
}

struct build_id build_id_of(const char *path)
{
	const int fd = open_regular_file(path);
	struct build_id id = { 0 };
	union elf_header header;
	Elf64_Phdr segment;

	if (fd < 0)
		return id;
	if (read_at(fd, &header, sizeof(header), 0) &&
	    memcmp(header.wide.e_ident, ELFMAG, SELFMAG) == 0)
		for (size_t i = 0;
		     !id.size && i < MOST_SEGMENTS && read_segment(fd, &header, i, &segment); i++)
			if (segment.p_type == PT_NOTE)
				search_notes(fd, &segment, &id);
	close(fd);
	return id;
}
