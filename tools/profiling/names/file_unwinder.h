/* A mapped file as the unwinder reads it, with the help of its symbols and its debug file. */
#ifndef NAMES_FILE_UNWINDER_H
#define NAMES_FILE_UNWINDER_H

#include "unwind/unwind.h"

struct mapped_file;

struct unwind_helpers file_unwinder_helpers(struct mapped_file *file);

#endif
