include $(shell pkg-config --variable=makefile pmudb)
CC = mips-linux-gnu-gcc
CFLAGS = -Os -march=mips32r2 -ffreestanding -fno-pic -mno-abicalls -G0 -ffunction-sections
LDFLAGS = -nostdlib -static -T malta.ld -Wl,--gc-sections,--build-id=none
RECORDER = $(filter %/record.c %/record_drain.c,$(PMUDB_SOURCES))
$(call pmudb_generate,hot.h,$(PMUDB_EVENTS) -c mips/74K --set hot=DCACHE_MISSES -M ipc)
firmware.elf: start.S main.c board.c $(RECORDER) hot.h
	$(CC) $(CFLAGS) $(PMUDB_CFLAGS) $(LDFLAGS) -o $@ $(filter %.S %.c,$^)
