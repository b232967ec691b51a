#pragma once

#include <memory>
#include <vector>

#include "exec/executor.hpp"
#include "exec/workbench.hpp"

namespace gavel {

/// Runs jobs on this machine, one thread and one workbench for each job at a time.
class LocalExecutor final : public Executor {
public:
    LocalExecutor(Builder& builder, const Isolation& isolation, const Cancellation& cancellation, std::size_t jobs);
    ~LocalExecutor() override;

    void run(const TaskSource& source, Pace pace) override;
    std::size_t capacity() const override { return workbenches_.size(); }
    Blob store(std::string bytes) override;

private:
    const Cancellation& cancellation_;
    std::vector<std::unique_ptr<Workbench>> workbenches_;
};

/// The cores that this process may use.
std::size_t available_cores();

}  // namespace gavel
