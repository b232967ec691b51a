// Linked into a C or C++ program, and compiled as either. Before the program's own constructors run, it becomes a
// server whose every fork goes on as the program. exec/fork_server.hpp describes the messages on descriptor 3.

#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { channel = 3 };

// The constructor of std::ios_base::Init, if the program uses streams. Setting locales up is most of its start.
extern void gavel_start_streams(void* unused) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));

static struct {
    long long cpu_limit;
    long long may_start_processes;
    char arguments[1 << 16];
} request;

static pid_t program_id;

// A child is either still there to be waited for, or has added to the usage of those that were.
__attribute__((destructor(101))) static void gavel_refuse_children(void) {
    struct rusage children;
    if (request.may_start_processes || getpid() != program_id) return;
    if (waitpid(-1, NULL, WNOHANG) >= 0 || getrusage(RUSAGE_CHILDREN, &children) != 0 || children.ru_maxrss > 0)
        _exit(1);
}

static void become_the_program(int argc, char** argv) {
    struct itimerval limit;
    char* argument = request.arguments;
    memset(&limit, 0, sizeof limit);
    limit.it_value.tv_sec = request.cpu_limit / 1000000;
    limit.it_value.tv_usec = request.cpu_limit % 1000000;
    setitimer(ITIMER_PROF, &limit, NULL);
    close(channel);
    program_id = getpid();
    for (int i = 1; i < argc; i++, argument += strlen(argument) + 1) argv[i] = argument;
}

__attribute__((constructor(101))) static void gavel_serve(int argc, char** argv) {
    if (gavel_start_streams) gavel_start_streams(&request);
    for (;;) {
        struct rusage usage;
        int status = 0;
        const pid_t child = fork();
        if (child == 0) {
            // It is forked ahead of its request, while the other programs of the try run.
            if (read(channel, &request, sizeof request) <= 0) break;
            become_the_program(argc, argv);
            return;
        }
        if (child < 0 || wait4(child, &status, 0, &usage) != child) break;
        const long long cpu = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000LL + usage.ru_utime.tv_usec +
                              usage.ru_stime.tv_usec;
        const long long reply[] = {status, cpu, usage.ru_maxrss};
        if (write(channel, reply, sizeof reply) < 0) break;
    }
    _exit(1);
}
