#include "trap.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Of the operations at `points`, counted from 0, it springs on those from `first` and before `end`. */
struct trap {
    _Atomic int64_t points, first, end, kills;
    _Atomic int64_t passed, sprung;
};

static struct trap *trap;

__attribute__((constructor)) static void map_trap(void)
{
    const char *path = getenv("TRAP_FILE");
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    void *shared = mmap(NULL, sizeof *trap, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED) {
        perror("can't map TRAP_FILE");
        abort();
    }
    close(file);
    trap = shared;
}

bool trap_springs(enum point point)
{
    if (!trap || !(trap->points & point)) return false;
    int64_t number = trap->passed++;
    if (number < trap->first || number >= trap->end) return false;
    trap->sprung++;
    if (trap->kills) raise(SIGKILL);
    return true;
}
