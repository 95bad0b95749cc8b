/* The build id of an ELF file of this machine's byte order, without libelf. */
#ifndef AGENT_BUILD_ID_H
#define AGENT_BUILD_ID_H

#include <stdint.h>

/* As in perf's record. */
struct build_id {
	uint8_t bytes[20];
	uint8_t size; /* 0 if there is none, or it is longer. */
	uint8_t padding[3];
};

struct build_id build_id_of(const char *path);

#endif
