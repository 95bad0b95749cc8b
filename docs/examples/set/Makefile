include $(shell pkg-config --variable=makefile pmudb)
$(call pmudb_generate,hot.h,$(PMUDB_EVENTS) -c power6 --set hot=PM_BRU_FIN -M ipc)
firmware: main.c hot.h
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $<
