// Linked into a C or C++ program, and compiled as either. Before the program's own constructors run, it becomes a
// server whose every fork goes on as the program. exec/runner.cpp describes the messages on descriptor 3.

#include <string.h>
#include <sys/mman.h>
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

struct gavel_reply {
    long long status, cpu, peak;
    unsigned char counters[1 << 14];
};

// Shared with each fork, so that what it counted outlasts it.
static struct gavel_reply* reply;

#ifdef GAVEL_TRACED
enum { reply_size = sizeof(struct gavel_reply) };

// The compiler calls these hooks at each basic block and each comparison.
#ifdef __cplusplus
#define GAVEL_HOOK extern "C" __attribute__((no_sanitize_coverage))
#else
#define GAVEL_HOOK __attribute__((no_sanitize_coverage))
#endif
#define GAVEL_CALLER ((size_t)__builtin_return_address(0))

static size_t previous_block;

__attribute__((no_sanitize_coverage)) static unsigned char* gavel_counter(size_t feature) {
    return &reply->counters[(feature * 0x9e3779b97f4a7c15ULL) >> 50];
}

GAVEL_HOOK void __sanitizer_cov_trace_pc(void) {
    if (!program_id) return;
    unsigned char* counter = gavel_counter(GAVEL_CALLER ^ previous_block);
    *counter += *counter < 255;
    previous_block = GAVEL_CALLER << 1;
}

// An input that brings the two sides closer than any before is new too.
#define GAVEL_COMPARISON(name, type)                                                                    \
    GAVEL_HOOK void __sanitizer_cov_trace_##name(type a, type b) {                                      \
        const unsigned long long gap = (unsigned long long)(a < b ? b - a : a - b);                     \
        if (program_id) *gavel_counter(GAVEL_CALLER << 8 | (gap ? 64 - __builtin_clzll(gap) : 0)) |= 1; \
    }

GAVEL_COMPARISON(cmp1, unsigned char)
GAVEL_COMPARISON(cmp2, unsigned short)
GAVEL_COMPARISON(cmp4, unsigned)
GAVEL_COMPARISON(cmp8, unsigned long)
GAVEL_COMPARISON(const_cmp1, unsigned char)
GAVEL_COMPARISON(const_cmp2, unsigned short)
GAVEL_COMPARISON(const_cmp4, unsigned)
GAVEL_COMPARISON(const_cmp8, unsigned long)
GAVEL_HOOK void __sanitizer_cov_trace_cmpf(float a, float b) {
    (void)a, (void)b;
}
GAVEL_HOOK void __sanitizer_cov_trace_cmpd(double a, double b) {
    (void)a, (void)b;
}
GAVEL_HOOK void __sanitizer_cov_trace_switch(unsigned long value, void* cases) {
    (void)value, (void)cases;
}
#else
enum { reply_size = 3 * sizeof(long long) };
#endif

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
    reply = (struct gavel_reply*)mmap(NULL, sizeof *reply, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    while (reply != MAP_FAILED) {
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
        reply->status = status;
        reply->cpu = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000LL + usage.ru_utime.tv_usec +
                     usage.ru_stime.tv_usec;
        reply->peak = usage.ru_maxrss;
        if (write(channel, reply, reply_size) < 0) break;
        memset(reply, 0, reply_size);
    }
    _exit(1);
}
