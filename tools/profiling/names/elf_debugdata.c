/* Fedora and Android keep the symbols that they strip in a small ELF file inside the program. */
#include <lzma.h>

#include "elf/elf_bytes.h"
#include "elf_gaps.h"

/* xz -9 needs 65 MiB. */
enum { DECODER_MEMORY = 128 << 20, LARGEST_CONTENT = 256 << 20, CHUNK = 64 << 10 };

void elf_debugdata_functions(const struct elf_file *file, struct symbol_table *table)
{
	const struct elf_bytes packed =
		elf_bytes_of(file->elf, elf_section_named(file->elf, ".gnu_debugdata"));
	lzma_stream stream = { .next_in = packed.items, .avail_in = packed.count };
	VECTOR(uint8_t) content = { 0 };
	struct elf_file inner;

	if (!packed.count)
		return;

	lzma_ret status = lzma_stream_decoder(&stream, DECODER_MEMORY, 0);

	while (status == LZMA_OK && content.count < LARGEST_CONTENT) {
		stream.next_out = VECTOR_EXTEND(HEAP, content, CHUNK);
		stream.avail_out = CHUNK;
		status = lzma_code(&stream, LZMA_FINISH);
		content.count -= stream.avail_out;
	}
	lzma_end(&stream);
	if (status == LZMA_STREAM_END &&
	    elf_file_open_memory(&inner, content.items, content.count)) {
		elf_file_functions_with(&inner, file, table);
		elf_file_close(&inner);
	}
	free(content.items);
}
