#include "exec/executor.hpp"

#include <utility>

namespace gavel {

Outcome Executor::run_one(Job job, Pace pace) {
    Outcome result;
    std::optional<Task> task = Task{std::move(job), [&](Outcome outcome) { result = std::move(outcome); }};
    run([&] { return std::exchange(task, std::nullopt); }, pace);
    return result;
}

void Executor::run_each(std::size_t count, const std::function<Job(std::size_t)>& make,
                        const std::function<void(std::size_t, Outcome)>& done) {
    std::size_t next = 0;
    run(
        [&]() -> std::optional<Task> {
            if (next == count) return std::nullopt;
            const std::size_t index = next++;
            return Task{make(index), [&done, index](Outcome outcome) { done(index, std::move(outcome)); }};
        },
        Pace::parallel);
}

}  // namespace gavel
