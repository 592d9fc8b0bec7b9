// Preloaded, this makes every disk like an SMB share behind FUSE: it has no hard links and no
// exclusive rename, and a locked file cannot be opened a second time for writing.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

int link(const char *from, const char *to) {
    errno = EPERM;
    return -1;
}

long syscall(long number, ...) {
    if (number == SYS_renameat2) {
        errno = EINVAL;
        return -1;
    }
    long values[6];
    va_list list;
    va_start(list, number);
    for (int index = 0; index < 6; index++) {
        values[index] = va_arg(list, long);
    }
    va_end(list);
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    return real(number, values[0], values[1], values[2], values[3], values[4], values[5]);
}

int open64(const char *path, int flags, ...) {
    va_list list;
    va_start(list, flags);
    const int descriptor = openat(AT_FDCWD, path, flags, flags & O_CREAT ? va_arg(list, int) : 0);
    va_end(list);
    if (descriptor < 0 || (flags & O_ACCMODE) != O_WRONLY) {
        return descriptor;
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
        close(descriptor);
        errno = EACCES;
        return -1;
    }
    flock(descriptor, LOCK_UN);
    return descriptor;
}
