/* Finding out what a stream is, and getting its inputs ready to give records. */
#ifndef STREAMS_OPENING_H
#define STREAMS_OPENING_H

#include "stream.h"

/* Add the file at @path, or standard input for "-". Otherwise sets stream->error. */
void stream_add_input(struct stream *stream, const char *path);

/* Read what comes before the records. Returns STREAM_RECORD once that is done. */
enum stream_step stream_read_opening(struct stream *stream);

#endif
