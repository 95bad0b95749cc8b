/* Kinds of PMU. Ask what a kind can do, not which it is, and new kinds will work unchanged. */
#ifndef PMUDB_KIND_H
#define PMUDB_KIND_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The register layout and counter rules of a CPU. */
enum pmudb_kind {
	PMUDB_KIND_NONE,	 /**< Only counter numbers are known. */
	PMUDB_KIND_RAW,		 /**< The code is the perf config. */
	PMUDB_KIND_LINUX,	 /**< The code holds a perf type and config. */
	PMUDB_KIND_X86,		 /**< Intel and AMD event-select registers. */
	PMUDB_KIND_MIPS,	 /**< The standard MIPS layout. */
	PMUDB_KIND_MIPS_LINUX,	 /**< The same, with odd-counter codes and a Linux driver. */
	PMUDB_KIND_LOONGSON2,	 /**< One control word with shared privilege bits. */
	PMUDB_KIND_RM9000,	 /**< One control word, a half for each counter. */
	PMUDB_KIND_VR5500,	 /**< A control word for each counter, with an enable bit. */
	PMUDB_KIND_POWER6,	 /**< POWER6 raw codes. */
	PMUDB_KIND_POWER_GROUPS, /**< Codes are labels; event_mappings has the registers. */
	PMUDB_KIND_HEXAGON,	 /**< Eight counters behind three registers. */
	PMUDB_KIND_TESLA,	 /**< NVIDIA SM11. */
	PMUDB_KIND_FERMI,	 /**< NVIDIA SM20 and SM21. */
	PMUDB_KIND_KEPLER,	 /**< NVIDIA SM30 to SM52. */
	PMUDB_KIND_S390,	 /**< IBM Z's counter facility. */

	/* MIPS cores with a Linux driver and the standard layout, but rules of their own. */
	PMUDB_KIND_P5600,	   /**< Even and odd counters, and 8-bit numbers. */
	PMUDB_KIND_BMIPS5000,	   /**< The control word chooses a thread. */
	PMUDB_KIND_MIPS_FLAT,	   /**< Any counter takes any 8-bit number. */
	PMUDB_KIND_OCTEON,	   /**< 64-bit counters; numbers up to 0x3a. */
	PMUDB_KIND_OCTEON2,	   /**< The same, up to 0x42. */
	PMUDB_KIND_OCTEON3,	   /**< The same, up to 0x5f. */
	PMUDB_KIND_LOONGSON3A1000, /**< An even and an odd counter of 64 bits. */
	PMUDB_KIND_LOONGSON3A2000, /**< 48-bit counters and 10-bit numbers. */
};

enum pmudb_ability {
	PMUDB_HAS_RULES = 1 << 0,      /**< More than counter numbers is known. */
	PMUDB_HAS_PERF_TYPES = 1 << 1, /**< Its events are Linux's own, and take no real counter. */
	PMUDB_HAS_EVENT_SELECT = 1 << 2, /**< x86's configs, extra registers and paired counters. */
	PMUDB_HAS_GROUPS = 1 << 3,	 /**< A groups file can name sets of its events. */
	PMUDB_HAS_MAPPINGS = 1 << 4,	 /**< event_mappings gives its registers. */
	PMUDB_HAS_PARTS = 1 << 5,	 /**< An event is made of parts, each on a counter. */
	PMUDB_HAS_CHAINS = 1 << 6,	 /**< A counter can count the overflows of another. */
	PMUDB_HAS_CODE_LIST = 1 << 7, /**< Tools take a code for each counter, 0 if it is idle. */
	PMUDB_HAS_POLLING = 1 << 8,   /**< pmudb/poll.h can drive it. */
	PMUDB_HAS_SHARED_COUNTER = 1 << 9, /**< Its two counters are halves of one register. */
	PMUDB_HAS_INTERRUPTS = 1 << 10,	   /**< It can sample, and tell kernel from user mode. */
};

/** MIPS: in an event file, this flag marks the codes of the odd counters. */
#define PMUDB_MIPS_ODD_FLAG 0x400

/** A limit of 0 means that there is none. It may gain fields at its end. */
struct pmudb_kind_info {
	char name[16];		 /**< As in a cpu file. */
	char architectures[24];	 /**< Directories whose CPUs have this kind by default: "a/b/". */
	uint64_t fixed_counters; /**< Those that are not general-purpose, where the kind decides. */
	uint32_t abilities;	 /**< enum pmudb_ability. */
	uint32_t odd_flag;	 /**< In a code: only the odd counters count it, else the even. */
	uint32_t perf_odd_flag;	 /**< The same, in a perf config. */
	uint8_t event_bits;	 /**< The widest event field. */
	uint8_t mask_bits;	 /**< The widest unit mask. */
	uint8_t fewest_counters;
	uint8_t most_counters;
	uint8_t usual_counters;	       /**< Where a CPU's files name none; or 0. */
	uint8_t registers_per_counter; /**< Where each has several of its own; or 0. */
};

/** What is known of @kind, such as cpu->kind. NULL past the last, or if it is not built in. */
const struct pmudb_kind_info *pmudb_kind_info(unsigned kind);

#ifdef __cplusplus
}
#endif

#endif
