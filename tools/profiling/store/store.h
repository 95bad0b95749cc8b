/* The sample store, which docs/store.md describes: its constants, and opening it to read. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include <sqlite3.h>

#define STORE_DEFAULT_DIRECTORY "pmud_data"
#define STORE_FILE_NAME		"samples.db"
#define STORE_APPLICATION_ID	0x706d7564 /* "pmud" */
#define STORE_VERSION		1

/* images.kind, which also says what the image's addresses mean. */
enum store_image_kind {
	STORE_IMAGE_ELF = 1,	   /* The ELF file's virtual addresses, as addr2line takes them. */
	STORE_IMAGE_UNREAD = 2,	   /* Offsets in a file that could not be read as ELF. */
	STORE_IMAGE_KERNEL = 3,	   /* Offsets from the kernel's symbol _stext. */
	STORE_IMAGE_MODULE = 4,	   /* Offsets from the start of a kernel module's code. */
	STORE_IMAGE_ANONYMOUS = 5, /* Run-time addresses of code that no file holds. */
};

/*
 * Open the store in the directory @path, or the store file @path, and begin a read transaction, so
 * that every query sees the same commit. Returns NULL and sets *@db, to be given to
 * sqlite3_close(); or a message to free.
 */
char *store_open(const char *path, sqlite3 **db);

#endif
