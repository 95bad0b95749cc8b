/* write_outputs INPUT OUTPUT...: write "new" to each output, and commit when stdin ends. */
#include <stdlib.h>

#include "leftover.h"
#include "output_file.h"
#include "vector.h"

int main(int argc, char **argv)
{
	static VECTOR(struct output_file *) files;

	output_file_protect(argv[1]);
	for (int i = 2; i < argc; i++) {
		leftover_make_directories(argv[i]);

		struct output_file *file = output_file_open(argv[i]);

		fputs("new\n", file->stream);
		output_file_close(file);
		*VECTOR_ADD(HEAP, files) = file;
	}
	fputs("written\n", stderr);
	while (getchar() != EOF)
		continue;
	VECTOR_EACH(file, files)
		output_file_commit(*file);
	return 0;
}
