/* Which processes and CPUs a target covers. */
#include <fcntl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "heap.h"
#include "length.h"
#include "phrase.h"
#include "process_tree.h"
#include "target.h"

/* As in linux/magic.h, which lacks the second before 4.5. */
enum { CGROUP1_MAGIC = 0x27e0eb, CGROUP2_MAGIC = 0x63677270 };

void target_list_processes(const struct target *target, struct number_list *pids)
{
	const struct command *command = &target->command;

	if (target->request->kind == TARGET_SYSTEM)
		system_list_tasks(pids, "/proc");
	else if (target->request->kind == TARGET_PROCESS)
		process_tree_list(pids, &target->awaited, &(struct number_list){ 0 });
	else if (!command->gate)
		command_list_processes(command, pids);
}

char *target_list_cpus(const struct target *target, struct number_list *cpus)
{
	const char *list = target->request->cpus;
	struct number_list asked = { 0 };
	char *error = system_online_cpus(cpus);

	if (error || !list)
		return error;
	cpu_list_parse(&asked, list);
	number_list_keep(cpus, &asked);
	free(asked.items);
	return cpus->count ? NULL : heap_format("no CPU of %s is online", list);
}

char *target_describe(const struct target_request *request)
{
	struct phrase line;

	phrase_start(&line, 0, NULL);
	if (request->cgroup)
		phrase_add(&line, "cgroup %s", request->cgroup);
	else if (request->kind == TARGET_SYSTEM)
		phrase_add(&line, "system");
	VECTOR_EACH(pid, request->pids)
		phrase_add(&line, "%s%d", pid == request->pids.items ? "pid " : ",", *pid);
	if (request->cpus)
		phrase_add(&line, " on CPUs %s", request->cpus);
	if (request->command && request->kind != TARGET_COMMAND)
		phrase_add(&line, " during ");
	for (char **word = request->command; word && *word; word++)
		phrase_add(&line, "%s%s", word == request->command ? "" : " ", *word);
	return phrase_finish(&line);
}

int target_open_cgroup(const char *path)
{
	/* Where version 1 has the controller for perf events, version 2 cannot. */
	static const char *const mounts[] = { "/sys/fs/cgroup/perf_event/",
					      "/sys/fs/cgroup/unified/", "/sys/fs/cgroup/", "" };

	for (size_t i = 0; i < LENGTH(mounts); i++) {
		char *whole = heap_format("%s%s", mounts[i], path);
		int fd = open(whole, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
		struct statfs system;

		free(whole);
		if (fd < 0)
			continue;
		if (fstatfs(fd, &system) == 0 &&
		    (system.f_type == CGROUP1_MAGIC || system.f_type == CGROUP2_MAGIC))
			return fd;
		close(fd);
	}
	return -1;
}
