/* perf's pipe format, and what our own writers add to it. docs/other-machines.md describes both. */
#ifndef RECORDS_WIRE_H
#define RECORDS_WIRE_H

#include <stdint.h>

/* "PERFILE2" in little-endian order. In a pipe, the word after it is 16. */
#define WIRE_MAGIC UINT64_C(0x32454c4946524550)

/* The records that perf adds to the kernel's, and those that old kernel headers lack. */
enum wire_type {
	WIRE_LOST_SAMPLES = 13,
	WIRE_KSYMBOL = 17,
	WIRE_FIRST_OF_PERF = 64,
	WIRE_ATTR = 64,
	WIRE_EXTRA = 65, /* Once an event's type, and now skipped by perf. See enum wire_extra. */
	WIRE_TRACING_DATA = 66,
	WIRE_BUILD_ID = 67,
	WIRE_FINISHED_ROUND = 68,
	WIRE_ID_INDEX = 69,
	WIRE_AUXTRACE = 71,
	WIRE_STAT_CONFIG = 75,
	WIRE_EVENT_UPDATE = 78,
	WIRE_FEATURE = 80,
	WIRE_COMPRESSED = 81,
	WIRE_COMPRESSED2 = 83,
};

/* In the misc of a WIRE_BUILD_ID. Without it, the id has all of its 20 bytes. */
enum { WIRE_BUILD_ID_HAS_SIZE = 1 << 15 };

/* The word that opens a WIRE_EVENT_UPDATE. The event's id and a text follow it. */
enum wire_update { WIRE_UPDATE_UNIT = 0, WIRE_UPDATE_NAME = 2 };

/* The word that opens a WIRE_FEATURE, and the bit for the same section in a file. */
enum wire_feature {
	WIRE_FEATURE_BUILD_ID = 2,
	WIRE_FEATURE_HOSTNAME = 3,
	WIRE_FEATURE_OSRELEASE = 4,
	WIRE_FEATURE_ARCH = 6,
	WIRE_FEATURE_CPUDESC = 8,
	WIRE_FEATURE_CPUID = 9,
	WIRE_FEATURE_CMDLINE = 11,
	WIRE_FEATURE_EVENT_DESC = 12,
	WIRE_FEATURE_STAT = 19,
	WIRE_FEATURE_SAMPLE_TIME = 21,
	WIRE_FEATURE_DIR_FORMAT = 24,
	WIRE_FEATURE_CLOCK_DATA = 29,
};

/*
 * The word that opens a WIRE_EXTRA. Then come 64-bit words, then texts that each end in a zero, and
 * zeros up to a multiple of eight bytes. The agent's texts are its CPU, its target, and uname's
 * machine, host and release.
 */
enum wire_extra {
	WIRE_AGENT = 0x706d7501, /* Word: 1 if kernel mode was forbidden. Texts: see below. */
	WIRE_FIRMWARE,		 /* Word: a function's address. Texts: CPU, its name. */
	WIRE_NOTE,		 /* Text: a line of the recording's note. */
	WIRE_METRIC,		 /* Texts: name, unit, formula. */
	WIRE_KERNEL_PART,	 /* Words: start, size. Texts: module or "", build id in hex. */
	WIRE_VDSO,		 /* Word: a size. Then that many bytes of ELF. */
	WIRE_REGION,		 /* Words: entries, then each event's gain. Text: name. */
	WIRE_END,		 /* The writer ended in good order. */
};

#endif
