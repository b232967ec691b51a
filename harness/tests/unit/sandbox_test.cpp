#include <gtest/gtest.h>

#include <csignal>

#include "base/units.hpp"
#include "sandbox/core_pin.hpp"
#include "sandbox/sandbox.hpp"

namespace gavel {
namespace {

using namespace std::chrono_literals;

constexpr ProcessLimits roomy{60s, 60s, 512 * mib, mib};

class SandboxTest : public testing::TestWithParam<Tier> {
protected:
    void SetUp() override {
        if (const auto fault = probe_isolation(isolation); fault && GetParam() != Tier::none)
            GTEST_SKIP() << fault->message;
        sandbox = std::make_unique<Sandbox>(isolation, Policy{}, cancellation);
    }

    void start(Strings command, ProcessLimits limits = roomy) {
        MemoryReader text("20 22\n");
        input = sealed_memory_file(text);
        output = make_memory_file();
        sandbox->start({.arguments = std::move(command), .limits = limits, .descriptors = {input.get(), output.get()}});
    }

    RunResult shell(const std::string& script, ProcessLimits limits = roomy) {
        start({"/bin/sh", "-c", script}, limits);
        return sandbox->finish();
    }

    Isolation isolation{GetParam()};
    Cancellation cancellation;
    std::unique_ptr<Sandbox> sandbox;
    Fd input, output;
};

TEST_P(SandboxTest, CarriesTheStreamsAndTheExitStatus) {
    const RunResult result = shell("read a b; echo $((a + b)); echo note >&2; exit 3");
    FdReader written(output.get());
    EXPECT_EQ(read_all(written), "42\n");
    EXPECT_EQ(result.errors, "note\n");
    EXPECT_EQ(result.facts.exit_code, 3);
}

TEST(Process, AProgramThatCannotStartIsAnErrorOfGavels) {
    const Fd file = make_memory_file();
    write_all(file.get(), "not a program");
    EXPECT_THROW(run_tool({descriptor_path(file.get())}), Error);
    EXPECT_EQ(run_tool({"echo", "still working"}).output, "still working\n");
}

TEST_P(SandboxTest, ReportsASignal) {
    const ProcessFacts facts = shell("kill -ABRT $$").facts;
    EXPECT_EQ(facts.signal, SIGABRT);
    EXPECT_EQ(facts.stopped_for, StopReason::none);
}

TEST_P(SandboxTest, StopsAtTheCpuLimitAndCountsEachRunAfresh) {
    const ProcessFacts spun = shell("while :; do :; done", {100ms, 60s, 512 * mib, mib}).facts;
    EXPECT_EQ(spun.stopped_for, StopReason::cpu);
    EXPECT_GE(spun.cpu, 100ms);
    const ProcessFacts next = shell(":").facts;
    EXPECT_TRUE(next.succeeded());
    EXPECT_LT(next.cpu, spun.cpu);
}

TEST_P(SandboxTest, StopsASleeperAtTheWallLimit) {
    start({"/bin/sleep", "600"}, {60s, 100ms, 512 * mib, mib});
    const ProcessFacts facts = sandbox->finish().facts;
    EXPECT_EQ(facts.stopped_for, StopReason::wall);
    EXPECT_GE(facts.wall, 100ms);
}

TEST_P(SandboxTest, StopsAtTheMemoryLimitAndForgetsThePeak) {
    const ProcessFacts grown = shell("x=a; while :; do x=$x$x; done", {60s, 60s, 32 * mib, mib}).facts;
    EXPECT_EQ(grown.stopped_for, StopReason::memory);
    EXPECT_GT(grown.memory_bytes, 32 * mib);
    EXPECT_LT(shell(":").facts.memory_bytes, 16 * mib);
}

TEST_P(SandboxTest, KeepsBothEndsOfALongStandardError) {
    const std::string errors = shell("printf 'first%0200000dlast' 0 >&2").errors;
    EXPECT_TRUE(errors.starts_with("first") && errors.ends_with("last"));
    EXPECT_LT(errors.size(), 32 * kib);
}

TEST_P(SandboxTest, TheScratchFolderIsSharedAndCanBeEmptied) {
    MemoryReader content("hello\n");
    sandbox->put_file("deep/given", content);
    ASSERT_TRUE(shell("read word < deep/given && echo $word > made").facts.succeeded());
    const Fd made = sandbox->open_file("made");
    FdReader reader(made.get());
    EXPECT_EQ(read_all(reader), "hello\n");
    sandbox->clear_scratch();
    EXPECT_EQ(sandbox->list_files("."), Strings{});
}

TEST_P(SandboxTest, AProgramThatCannotStartIsTheJudgesFailure) {
    start({"/bin/no-such-program"});
    EXPECT_THROW(sandbox->finish(), Error);
}

TEST_P(SandboxTest, AStoppedRunLeavesItUsable) {
    start({"/bin/sleep", "600"});
    sandbox->stop();
    EXPECT_EQ(sandbox->finish().facts.stopped_for, StopReason::cancelled);
    EXPECT_TRUE(shell(":").facts.succeeded());
}

TEST_P(SandboxTest, CancellingEndsTheWait) {
    start({"/bin/sleep", "600"});
    cancellation.request();
    EXPECT_THROW(sandbox->finish(), Cancelled);
}

INSTANTIATE_TEST_SUITE_P(Tiers, SandboxTest, testing::Values(Tier::none, Tier::landlock, Tier::namespaces),
                         [](const auto& each) { return tier_name(each.param); });

// The software clock takes the same path as a hardware counter, which many machines lack.
TEST(SandboxCounter, EachRunHasACountOfItsOwn) {
    // On one core, the kernel switches straight from the helper to its child, which is when counts can get lost.
    CorePin pin;
    pin.move_to(::sched_getcpu());
    Diagnostics fallback;
    const auto isolation = choose_isolation(std::nullopt, fallback);
    const Cancellation never;
    std::optional<Sandbox> sandbox;
    try {
        sandbox.emplace(*isolation, Policy{.counter = Counter::task_clock}, never);
    } catch (const Error& error) {
        GTEST_SKIP() << error.what();
    }
    const Fd nothing = make_memory_file();
    const auto count = [&](const std::string& script) {
        const std::chrono::seconds patience(60);
        return sandbox
            ->run({.arguments = {"/bin/sh", "-c", script},
                   .limits = {patience, patience, 256 << 20, 0},
                   .descriptors = {nothing.get(), nothing.get()}})
            .facts.instructions;
    };
    const std::uint64_t busy = count("i=0; while [ $i -lt 200000 ]; do i=$((i + 1)); done"), idle = count(":");
    EXPECT_GT(idle, 0U);
    EXPECT_LT(idle, busy);
}

}  // namespace
}  // namespace gavel
