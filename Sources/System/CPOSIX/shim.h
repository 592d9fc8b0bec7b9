// Linux calls that Swift's Glibc module leaves out.
#pragma once
#include <fcntl.h>
#include <malloc.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/// Renames a file, and fails with EEXIST rather than replace another.
static inline int halation_rename_exclusive(const char *from, const char *to) {
    const unsigned no_replace = 1;
    return (int)syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, no_replace);
}

/// Writes out all that is waiting for the file system that a file lies on.
static inline int halation_sync_file_system(int descriptor) {
    return (int)syscall(SYS_syncfs, descriptor);
}

/// Makes one file share another's blocks, on a file system that has reflinks.
static inline int halation_clone_file(int from, int to) {
    // FICLONE. Its header, linux/fs.h, clashes with glibc's own.
    return ioctl(to, _IOW(0x94, 9, int), from);
}

/// A new, empty file that lies only in memory, and is closed on exec.
static inline int halation_memory_file(void) {
    return (int)syscall(SYS_memfd_create, "halation", 1);
}

/// How many processors the calling thread may run on, or 0 if that cannot be told.
static inline int halation_allowed_processors(void) {
    unsigned long mask[128] = {0};
    long bytes = syscall(SYS_sched_getaffinity, 0, sizeof mask, mask);
    int count = 0;
    for (long word = 0; word < bytes / (long)sizeof *mask; word++) {
        count += __builtin_popcountl(mask[word]);
    }
    return count;
}

/// Names the calling thread for debuggers and profilers.
static inline void halation_name_thread(const char *name) {
    prctl(PR_SET_NAME, name);
}

/// The process's environment, as `posix_spawn` takes it.
static inline char **halation_environment(void) {
    extern char **environ;
    return environ;
}

/// Replaces that list in one step.
static inline void halation_set_environment(char **list) {
    extern char **environ;
    __atomic_store_n(&environ, list, __ATOMIC_RELEASE);
}
