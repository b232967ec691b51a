#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <latch>
#include <thread>

#include "app/runtime.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "exec/job_pool.hpp"

namespace gavel {
namespace {

class Pool : public testing::Test {
protected:
    ProgramPtr program(const std::string& name, const std::string& text) {
        return runtime.loader().load({.path = {}, .files = {{name, Blob::from_bytes(text)}}});
    }

    std::future<std::optional<Outcome>> submit(Job job, const Cancellation& cancellation,
                                               Scheduling scheduling = Scheduling::parallel) {
        const auto promise = std::make_shared<std::promise<std::optional<Outcome>>>();
        pool.submit(std::move(job), scheduling, cancellation,
                    [promise](std::optional<Outcome> outcome) { promise->set_value(std::move(outcome)); });
        return promise->get_future();
    }

    const TemporaryFolder folder{fs::temp_directory_path() / ("gavel-" + random_name())};
    Runtime runtime{{.jobs = 2, .cache = folder.path()}};
    const Cancellation never;
    JobPool& pool = static_cast<JobPool&>(runtime.executor());
    /// Prints the time as it starts and as it ends, having slept for its argument.
    const ProgramPtr sleeper = program(
        "a.py", "import sys, time\nprint(time.monotonic())\ntime.sleep(float(sys.argv[1]))\nprint(time.monotonic())");
};

TEST_F(Pool, CancellingOneJobLeavesTheOthers) {
    Cancellation cancellation;
    auto endless = submit(ToolJob{{sleeper, {"1000"}}}, cancellation);
    EXPECT_TRUE(submit(ToolJob{{sleeper, {"0.1"}}}, never).get().value().run.succeeded());
    auto other = submit(ToolJob{{sleeper, {"0.1"}}}, never);
    cancellation.request();
    EXPECT_FALSE(endless.get());
    EXPECT_TRUE(other.get().value().run.succeeded());
}

TEST_F(Pool, NothingRunsBesideAnExclusiveJob) {
    constexpr std::size_t count = 12, every = 4;
    std::vector<std::future<std::optional<Outcome>>> futures;
    for (std::size_t i = 0; i < count; ++i)
        futures.push_back(
            submit(ToolJob{{sleeper, {"0.03"}}}, never, i % every == 1 ? Scheduling::exclusive : Scheduling::parallel));
    std::vector<std::pair<double, double>> spans;
    for (auto& future : futures) {
        const Strings times = split_words(future.get().value().output.read());
        spans.emplace_back(*to_number(times.at(0)), *to_number(times.at(1)));
    }
    for (std::size_t exclusive = 1; exclusive < count; exclusive += every)
        for (std::size_t other = 0; other < count; ++other)
            EXPECT_TRUE(other == exclusive || spans[other].second < spans[exclusive].first ||
                        spans[other].first > spans[exclusive].second)
                << exclusive << " and " << other;
}

TEST_F(Pool, SubmittingWaitsWhileTheQueueIsFull) {
    constexpr int count = 40, two_running_and_eight_queued = 10;
    Cancellation cancellation;
    std::atomic<int> submitted = 0;
    std::latch finished(count);
    const std::jthread submitter([&] {
        for (; submitted < count; ++submitted)
            pool.submit(ToolJob{{sleeper, {"1000"}}}, Scheduling::parallel, cancellation,
                        [&](const std::optional<Outcome>&) { finished.count_down(); });
    });
    while (submitted < two_running_and_eight_queued) std::this_thread::yield();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    EXPECT_EQ(submitted, two_running_and_eight_queued);
    cancellation.request();
    finished.wait();
    runtime.close();
}

TEST_F(Pool, AHeaderThatABuildMissedIsPrecompiledWhenThePoolIsIdle) {
    const auto build = [&](const std::string& body) {
        EXPECT_FALSE(submit(BuildJob{program("a.cpp", "#include <bits/stdc++.h>\nint main() {" + body + "}")}, never)
                         .get()
                         .value()
                         .compile_error);
    };
    build("");
    ASSERT_EQ(runtime.builder().missing_headers().size(), 1U);
    const auto deadline = Clock::now() + std::chrono::minutes(3);
    while (!runtime.builder().missing_headers().empty() && Clock::now() < deadline)
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    build("return 0;");
    EXPECT_TRUE(runtime.builder().missing_headers().empty());
}

}  // namespace

}  // namespace gavel
