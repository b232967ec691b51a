#include "cli/signals.hpp"

#include <unistd.h>

#include <csignal>

#include "app/response.hpp"

namespace gavel {
namespace {

constexpr unsigned patience_seconds = 3;

// A signal handler has no other way to reach it.
std::atomic<Cancellation*> target = nullptr;
std::atomic<bool> signalled = false;

std::atomic<pid_t> own_id = 0;

void on_signal(int /*signal*/) {
    // A child runs in gavel's memory until it starts its program, and gets the same Ctrl-C.
    if (::getpid() != own_id) return;
    if (signalled.exchange(true)) ::_exit(interrupted_status);
    target.load()->request();
    ::alarm(patience_seconds);
}

}  // namespace

void stop_waiting_for_work() {
    std::signal(SIGALRM, SIG_IGN);
}

const Cancellation& drain_on_sigterm() {
    static Cancellation drain;
    std::signal(SIGTERM, [](int /*signal*/) { drain.request(); });
    return drain;
}

void cancel_on_signals(Cancellation& cancellation) {
    target = &cancellation;
    own_id = ::getpid();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGALRM})
        if (std::signal(signal, on_signal) == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);
}

}  // namespace gavel
