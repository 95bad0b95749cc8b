/* Another machine's paths, in a folder that stands for its root. */
#ifndef NAMES_SYSROOT_H
#define NAMES_SYSROOT_H

/*
 * Where @path leads if @sysroot is the root, which neither ".." nor a symbolic link can leave; to
 * be freed. NULL if there is nothing there. Without a @sysroot, a copy of @path.
 */
char *sysroot_resolve(const char *sysroot, const char *path);

#endif
