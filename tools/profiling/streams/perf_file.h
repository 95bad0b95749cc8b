/* The header of perf's file format, whose parts lie before and after the records. */
#ifndef STREAMS_PERF_FILE_H
#define STREAMS_PERF_FILE_H

#include "header.h"
#include "input.h"

/* Read it, and move the regular file @input to its records. False sets input->error. */
bool perf_file_read_header(struct input *input, struct stream_header *header);

#endif
