#pragma once

#include "exec/executor.hpp"
#include "store/cache.hpp"
#include "toolchain/program_loader.hpp"

namespace gavel {

/// What the work of one request runs with, and where it tells of what it meets on the way.
struct Context {
    const ProgramLoader& loader;
    Executor& executor;
    Cache& cache;
    const Cancellation& cancellation;
    Progress& progress;
    /// An error among them does not end the work, but makes the exit status 2.
    Diagnostics& diagnostics;

    const Language& language_of(const Program& program) const { return loader.languages().named(program.language); }
    void warn(std::string message, std::string help = {}, Location file = {}) const {
        diagnostics.push_back(warning(std::move(message), std::move(help), std::move(file)));
    }

    void run(const TaskSource& source) const { executor.run(source, Scheduling::parallel, cancellation, progress); }
    Outcome run_one(Job job, Scheduling scheduling = Scheduling::parallel) const {
        return executor.run_one(std::move(job), scheduling, cancellation, progress);
    }

    /// Runs `make(0)` to `make(count - 1)` in parallel, and advances the progress with each.
    void run_each(std::size_t count, const std::function<Job(std::size_t)>& make,
                  const std::function<void(std::size_t, Outcome)>& done) const {
        std::size_t next = 0;
        run([&]() -> std::optional<Task> {
            if (next == count) return std::nullopt;
            const std::size_t index = next++;
            return Task{make(index), [&, index](Outcome outcome) {
                            progress.advance();
                            done(index, std::move(outcome));
                        }};
        });
    }
};

}  // namespace gavel
