// How many workers one client and one server can keep busy. The workers are simulated: their jobs sleep.

#include <benchmark/benchmark.h>
#include <netinet/in.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include <thread>

#include "base/digest.hpp"
#include "cluster/cluster_executor.hpp"
#include "cluster/worker.hpp"
#include "sandbox/process.hpp"

namespace gavel {
namespace {

class SleepingExecutor final : public Executor {
public:
    explicit SleepingExecutor(Duration nap) : nap_(nap) {}

    void run(const TaskSource& source, Scheduling /*scheduling*/, const Cancellation& /*cancellation*/,
             Progress& /*progress*/) override {
        while (const std::optional<Task> task = source()) {
            std::this_thread::sleep_for(nap_);
            task->done({.run = {.wall = nap_}});
        }
    }

    std::size_t capacity() const override { return 1; }

private:
    Duration nap_;
};

int free_port() {
    const Fd socket(::socket(AF_INET, SOCK_STREAM, 0));
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (::bind(socket.get(), generic, size) != 0 || ::getsockname(socket.get(), generic, &size) != 0)
        throw_system_error("find a port");
    return ntohs(address.sin_port);
}

/// A nats-server on loopback, which ends when its shell's standard input does.
class Server {
public:
    explicit Server(const std::string& store)
        : process_({"/bin/sh", "-c",
                    R"(PATH=$PATH:/usr/sbin; nats-server -js -a 127.0.0.1 -p "$0" -sd "$1" & read -r _; kill $!; wait)",
                    std::to_string(options.port), store},
                   lifeline_.read_end.get(), -1, -1) {}
    ~Server() { lifeline_.write_end.close(); }

    void await() const {
        for (int tries = 0;; ++tries) {
            try {
                const Connection probe(options);
                return;
            } catch (const Error&) {
                if (tries == 100) throw;
                std::this_thread::sleep_for(std::chrono::milliseconds(50));
            }
        }
    }

    const ServerOptions options{"127.0.0.1", free_port()};

private:
    Pipe lifeline_ = make_pipe();
    Process process_;
};

void feed_workers(benchmark::State& state) {
    const std::size_t workers = state.range(0);
    const std::chrono::milliseconds nap(state.range(1));
    const TemporaryFolder folder(fs::temp_directory_path() / ("gavel-" + random_name()));
    Cache cache(folder.path(), gib);
    const Server server(folder.path() / "store");
    server.await();
    Cancellation drain;
    const Cancellation never;
    std::vector<std::jthread> threads;
    for (std::size_t i = 0; i < workers; ++i)
        threads.emplace_back([&, i] {
            SleepingExecutor sleeper(nap);
            Worker(server.options, {protocol::version(), std::to_string(i), "simulated", 1, {"c"}}, sleeper, cache)
                .serve(drain, never);
        });

    const Languages languages = Languages::built_in();
    Progress silent;
    ClusterExecutor executor(server.options, languages, cache);
    const Task task{TestJob{{finish_program({"c", {}, {}, ""})}}, [](const Outcome&) {}};
    const auto run_for = [&](std::chrono::seconds time) {
        std::int64_t left = workers * (time / nap);
        executor.run([&] { return left-- > 0 ? std::optional(task) : std::nullopt; }, Scheduling::parallel, never,
                     silent);
    };
    run_for(std::chrono::seconds(1));
    constexpr std::chrono::seconds work_for_each(4);
    for ([[maybe_unused]] const auto iteration : state) {
        const auto start = Clock::now();
        run_for(work_for_each);
        const double seconds = to_seconds(Clock::now() - start);
        state.counters["busy"] = work_for_each.count() / seconds;
        state.counters["jobs_per_second"] = workers * (work_for_each / nap) / seconds;
    }
    drain.request();
}

BENCHMARK(feed_workers)
    ->ArgNames({"workers", "ms"})
    ->Args({64, 100})
    ->Args({128, 100})
    ->Args({256, 100})
    ->Args({64, 10})
    ->Args({16, 1})
    ->Iterations(1)
    ->Unit(benchmark::kSecond);

}  // namespace

}  // namespace gavel
