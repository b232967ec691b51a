#include "store/history.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/fd.hpp"
#include "base/files.hpp"
#include "perf/records.hpp"
#include "stats/ratio.hpp"
#include "stats/shifts.hpp"

namespace gavel {
namespace {

using Access = History::Access;

HistoryRecord record_of(const std::string& name, const std::string& path, const std::string& source = "text") {
    return {.name = name,
            .path = path,
            .tests = {{"1", 1.5, 100}},
            .snapshot = {.language = "c", .files = {{"a.c", Blob::from_bytes(source)}}}};
}

template <class Work>
pid_t start_child(Work work) {
    const pid_t child = ::fork();
    if (child != 0) return child;
    try {
        work();
    } catch (...) {
        ::_exit(1);
    }
    ::_exit(0);
}

int status_of(pid_t child) {
    int status = -1;
    ::waitpid(child, &status, 0);
    return status;
}

class HistoryFile : public testing::Test {
protected:
    void TearDown() override { fs::remove_all(folder); }
    void add(const std::vector<HistoryRecord>& records) const { History(file, Access::write).add(records); }

    const fs::path folder = fs::temp_directory_path() / ("gavel-history-" + random_name());
    const fs::path file = folder / "history.db";
};

TEST_F(HistoryFile, KeepsAnyBytes) {
    std::string bytes = "'); DROP TABLE records; --";
    for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
    HistoryRecord record = record_of(bytes, bytes, bytes);
    record.tests = {{bytes, 0.1, 1ULL << 40}};
    record.snapshot.flags = {bytes, "", "-O2"};
    record.snapshot.files.push_back({"empty\xff.h", Blob::from_bytes("")});
    add({record, record_of(bytes + "x", "other")});

    const auto found = History(file, Access::read).find(bytes);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].path, bytes);
    EXPECT_EQ(found[0].tests.at(0).name, bytes);
    EXPECT_EQ(found[0].tests.at(0).memory_kib, 1ULL << 40);
    EXPECT_EQ(found[0].snapshot.flags, record.snapshot.flags);
    EXPECT_EQ(found[0].snapshot.files.at(0).content.read(), bytes);
    EXPECT_EQ(found[0].snapshot.files.at(1).name, "empty\xff.h");
}

TEST_F(HistoryFile, FindsTheLatestRecordOfEachPath) {
    add({record_of("v", "a", "old"), record_of("v", "b", "kept")});
    add({record_of("v", "a", "new"), record_of("w", "b", "other")});
    Strings sources;
    for (const HistoryRecord& record : History(file, Access::read).find("v"))
        sources.push_back(record.snapshot.files.at(0).content.read());
    EXPECT_EQ(sources, (Strings{"kept", "new"}));
}

TEST_F(HistoryFile, StoresEachContentOnce) {
    add(std::vector(10, record_of("v", "a", std::string(100'000, 'x'))));
    EXPECT_LT(fs::file_size(file), 200'000U);
}

TEST_F(HistoryFile, ASaveThatFailsLeavesNothing) {
    HistoryRecord unreadable = record_of("v", "b");
    unreadable.snapshot.files[0].content = Blob::from_file(folder / "missing");
    EXPECT_THROW(add({record_of("v", "a"), unreadable}), Error);
    EXPECT_TRUE(History(file, Access::read).list().empty());
}

TEST_F(HistoryFile, WritersThatCreateItAtOnceAllLand) {
    std::vector<pid_t> writers(8);
    for (pid_t& writer : writers) writer = start_child([&] { add({record_of("v", "a"), record_of("v", "b")}); });
    for (const pid_t writer : writers) EXPECT_EQ(status_of(writer), 0);
    EXPECT_EQ(History(file, Access::read).list().size(), 16U);
}

TEST_F(HistoryFile, AKillInMidWriteLosesOnlyThatSave) {
    add({record_of("before", "a")});
    const std::string before = read_file(file);
    // The large source overflows SQLite's cache into the file. The writer then waits at a pipe, where it is killed.
    const fs::path pipe = folder / "pipe";
    ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
    HistoryRecord record = record_of("killed", "a", std::string(8 << 20, 'x'));
    record.snapshot.files.push_back({"b.h", Blob::from_file(pipe)});
    const Fd held_open(::open(pipe.c_str(), O_RDWR | O_CLOEXEC));
    const pid_t writer = start_child([&] { add({record}); });
    for (int tries = 0; tries < 60'000 && fs::file_size(file) == before.size(); ++tries) ::usleep(1000);
    ::kill(writer, SIGKILL);
    ASSERT_TRUE(WIFSIGNALED(status_of(writer)));
    ASSERT_GT(fs::file_size(file), before.size());

    EXPECT_EQ(History(file, Access::read).list().size(), 1U);
    EXPECT_TRUE(read_file(file) == before);
    add({record_of("after", "a")});
    EXPECT_EQ(History(file, Access::read).list().size(), 2U);
}

TEST(HistoryFormat, TheReleasedSchemaNeverChanges) {
    EXPECT_EQ(sha256(history_schema), "bb183252e3d1d4f517d04d57cb1e959ce7eaa821d8c5296ba3969ad5abbcf161");
}

std::vector<double> shifts_in(const std::vector<double>& times) {
    ShiftFinder finder;
    std::vector<double> shifts;
    shifts.reserve(times.size());
    for (const double time : times) shifts.push_back(finder.add(time).value_or(0));
    return shifts;
}

TEST(Shifts, DriftAndStartUpTimeAreNotMarked) {
    EXPECT_EQ(shifts_in({100, 130, 100, 77, 130, 90}), std::vector<double>(6));
    EXPECT_EQ(shifts_in({1, 4, 0.5}), std::vector<double>(3));
    EXPECT_EQ(shifts_in({0, 100}), std::vector<double>(2));
}

TEST(Shifts, AStepIsMarkedOnceInEitherDirection) {
    EXPECT_EQ(shifts_in({90, 110, 200, 210, 190, 50, 55}), (std::vector<double>{0, 0, 2, 0, 0, 0.25, 0}));
}

TEST(Shifts, ACreepIsMarkedWhenItAddsUp) {
    EXPECT_EQ(shifts_in({100, 120, 144, 180}), (std::vector<double>{0, 0, 0, 1.5}));
}

TEST(Trends, KeepMachinesApartAndCompareOnlyTheSameTests) {
    std::vector records(4, record_of("v", "a"));
    records[0].cpu_ms = 100;
    records[1].cpu_ms = 900;
    records[1].machine = "slow";
    records[2].cpu_ms = 200;
    records[2].compiler = "newer";
    records[2].snapshot.flags = {"-O0"};
    records[3] = records[2];
    records[3].cpu_ms = 800;
    records[3].tests.push_back({"2"});

    const auto trends = trace_trends(records).trends;
    ASSERT_EQ(trends.size(), 2U);
    EXPECT_FALSE(trends[1].points.at(0).shift);
    EXPECT_EQ(trends[0].points.at(1).shift, 2.0);
    EXPECT_EQ(trends[0].points.at(1).changed, (Strings{"compiler", "flags"}));
    EXPECT_FALSE(trends[0].points.at(2).shift);
    EXPECT_EQ(trends[0].points.at(2).changed, Strings{"tests"});
}

}  // namespace
}  // namespace gavel
