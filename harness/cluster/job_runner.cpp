#include "cluster/job_runner.hpp"

#include "exec/carry_out.hpp"

namespace gavel {

struct SandboxedRunners::Shared {
    explicit Shared(const Languages& languages) : builder(languages, cache) {}

    bool is_stale() const { return Clock::now() - made > std::chrono::minutes(5) || spoilt; }

    Cache cache{Cache::default_root(), Cache::default_limit()};
    Builder builder;
    FetchedFiles files{cache};
    Clock::time_point made = Clock::now();
    /// A job met a fault of the machine's, such as a cache that was deleted under it.
    std::atomic<bool> spoilt = false;
};

class SandboxedRunners::SandboxedRunner final : public JobRunner {
public:
    SandboxedRunner(std::shared_ptr<Shared> shared, const Isolation& isolation, const Cancellation& cancellation)
        : shared_(std::move(shared)), workbench_(shared_->builder, isolation, cancellation) {}

    FetchedFiles& files() override { return shared_->files; }
    bool is_stale() const override { return shared_->is_stale(); }

    Outcome run(const Job& job) override {
        Outcome outcome = carry_out(job, workbench_);
        if (outcome.judge_error) shared_->spoilt = true;
        return outcome;
    }

private:
    std::shared_ptr<Shared> shared_;
    Workbench workbench_;
};

std::unique_ptr<JobRunner> SandboxedRunners::make_runner(const Cancellation& cancellation) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Shared> shared = current_.lock();
    if (!shared || shared->is_stale()) current_ = shared = std::make_shared<Shared>(languages_);
    return std::make_unique<SandboxedRunner>(std::move(shared), isolation_, cancellation);
}

}  // namespace gavel
