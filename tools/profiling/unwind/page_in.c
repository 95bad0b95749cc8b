#include <sys/uio.h>

#include "request.h"
#include "unwind.h"

enum { SMALLEST_PAGE = 4096, PAGES = UNWIND_STACK_SIZE / SMALLEST_PAGE + 1 };

/* Reading a page that was never written maps the shared page of zeros, and so takes no memory. */
void unwind_page_in(int pid, const struct unwind_stack *stack)
{
	char bytes[PAGES];
	struct iovec pages[PAGES];

	if (!stack->gap)
		return;
	for (size_t i = 0; i < PAGES; i++)
		/* NOLINTNEXTLINE(performance-no-int-to-ptr): it is the other process's address. */
		pages[i] = (struct iovec){ (void *)(uintptr_t)(stack->gap + i * SMALLEST_PAGE), 1 };

	/* It stops where the stack does. If it is refused, stacks stay truncated. */
	process_vm_readv(pid, &(struct iovec){ bytes, PAGES }, 1, pages, PAGES, 0);
}
