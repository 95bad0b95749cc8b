/* Whether a link register holds a return address: firmware sends it as it finds it. */
#ifndef STREAMS_CALL_SITES_H
#define STREAMS_CALL_SITES_H

#include "wire_cursor.h"

/* Enough for a Hexagon packet and the end of the one before. */
enum { CALL_SITE_BYTES = 20 };

enum call_kind { CALL_NONE, CALL_INDIRECT, CALL_DIRECT };

struct call_site {
	enum call_kind kind;
	uint64_t target;
};

/* The call that returns to @address, from the CALL_SITE_BYTES of @code before it. */
struct call_site call_site_before(uint16_t elf_machine, struct wire_cursor code, uint64_t address);

#endif
