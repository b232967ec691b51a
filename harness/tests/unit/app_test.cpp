#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <thread>

#include "app/app.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "formats/load.hpp"

namespace gavel {
namespace {

using testing::HasSubstr;

NamedBlob file(const std::string& name, const std::string& text) {
    return {name, Blob::from_bytes(text)};
}

class App : public testing::Test {
protected:
    App() {
        write_file_atomically(tests / "1.in", "1 2\n");
        write_file_atomically(tests / "1.ans", "3\n");
    }

    Response<ProblemResults> test(std::vector<Submission> submissions) {
        Progress silent;
        return test_submissions({std::move(submissions), {ProblemChoice::Kind::folder_of_tests, tests}},
                                {runtime, cancellation, silent});
    }

    SolutionResult result_of(const std::string& language, std::vector<NamedBlob> files) {
        return test({Submission::in_memory("id", language, std::move(files))}).findings.value().at(0).solutions.at(0);
    }

    const TemporaryFolder folder{fs::temp_directory_path() / ("gavel-" + random_name())};
    const fs::path tests = folder.path() / "tests";
    Runtime runtime{{.jobs = 2, .cache = folder.path() / "cache"}};
    Cancellation cancellation;
};

TEST_F(App, JudgesSubmissionsThatAreOnlyInMemory) {
    const auto response = test({Submission::in_memory("right", "python", {file("a", "print(3)")}),
                                Submission::in_memory("wrong", "", {file("a.py", "print(4)")})});
    const std::vector<SolutionResult>& solutions = response.findings.value().at(0).solutions;
    ASSERT_EQ(solutions.size(), 2U);
    EXPECT_EQ(solutions[0].path, "right");
    EXPECT_EQ(solutions[0].verdict, Verdict::AC);
    EXPECT_EQ(solutions[1].verdict, Verdict::WA);
    EXPECT_EQ(exit_status(response), 1);
}

TEST_F(App, TheFilesOfASubmissionInMemoryFindEachOther) {
    EXPECT_EQ(
        result_of("python", {file("start.py", "import lib.main\nprint(lib.main.N)"), file("lib/main.py", "N = 3")})
            .verdict,
        Verdict::AC);
    const SolutionResult broken =
        result_of("c", {file("a.c", "#include \"n.h\"\nint main() {}"), file("n.h", "int n = ;")});
    EXPECT_EQ(broken.verdict, Verdict::CE);
    EXPECT_THAT(broken.message, HasSubstr("\nn.h:1"));
}

TEST_F(App, ASubmissionInMemoryTakesNothingFromTheDisk) {
    write_file_atomically(tests / "n.h", "#include <stdio.h>\nint main() { puts(\"3\"); }");
    EXPECT_EQ(result_of("c", {file("a.c", "#include \"../../.." + tests.native() + "/n.h\"")}).verdict, Verdict::CE);
    EXPECT_EQ(result_of("python", {file("../a.py", "print(3)")}).verdict, Verdict::CE);
}

TEST_F(App, AnErrorSaysWhoseFaultItIs) {
    const auto blame_of = [](const Messages& messages) { return messages.diagnostics.at(0).blame; };
    const Submission right = Submission::in_memory("id", "python", {file("a.py", "print(3)")});
    EXPECT_EQ(blame_of(test({Submission::at(tests / "missing.py")})), Blame::request);
    Runtime without_cache({.cache = tests / "1.in"});
    Progress silent;
    EXPECT_EQ(blame_of(test_submissions({{right}, {ProblemChoice::Kind::folder_of_tests, tests}},
                                        {without_cache, cancellation, silent})),
              Blame::machine);
    write_file_atomically(tests / "problem.yaml", "limit: 1");
    EXPECT_EQ(blame_of(test({right})), Blame::problem);
}

TEST_F(App, OneRuntimeServesSeveralRequestsAtOnceAndOutlivesItsCache) {
    for (int round = 0; round < 2; ++round) {
        std::vector<std::jthread> threads;
        for (const int number : {3, 4, 3})
            threads.emplace_back([this, number] {
                EXPECT_EQ(result_of("python", {file("a.py", "print(" + std::to_string(number) + ")")}).verdict,
                          number == 3 ? Verdict::AC : Verdict::WA);
            });
        threads.clear();
        fs::remove_all(folder.path() / "cache");
    }
}

TEST_F(App, ACancelledRequestLeavesTheRuntimeFitForTheNext) {
    cancellation.request();
    EXPECT_EQ(exit_status(test({Submission::in_memory("id", "python", {file("a.py", "print(3)")})})),
              interrupted_status);
    cancellation.reset();
    EXPECT_EQ(result_of("python", {file("a.py", "print(3)")}).verdict, Verdict::AC);
}

TEST_F(App, ADefinitionKeepsItsTitleItsStatementAndItsSamples) {
    const fs::path package = folder.path() / "package";
    write_file_atomically(package / "problem.yaml", "name: A plus B");
    for (const char* name : {"data/sample/1.in", "data/sample/1.ans", "data/secret/1.in", "data/secret/1.ans",
                             "problem_statement/problem.tex"})
        write_file_atomically(package / name, "1\n");
    const ProblemDefinition problem = load_problem(package);
    EXPECT_EQ(problem.title, "A plus B");
    EXPECT_EQ(problem.statement, package / "problem_statement");
    EXPECT_TRUE(problem.tests.at(0).is_sample);
    EXPECT_FALSE(problem.tests.at(1).is_sample);
}

}  // namespace

}  // namespace gavel
