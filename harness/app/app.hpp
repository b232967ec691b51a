// gavel as a library: one function for each thing that it does.
#pragma once

#include "app/requests.hpp"
#include "app/response.hpp"
#include "app/runtime.hpp"
#include "formats/companion.hpp"

namespace gavel {

/// What a request runs on, how it is stopped, and where it tells of its progress.
struct Call {
    Runtime& runtime;
    const Cancellation& cancellation;
    Progress& progress;
};

/// Checks that every solution of the problems keeps its promise. Problems are judged side by side, and a broken one
/// stops no other.
Response<ProblemResults> judge_problems(const JudgeRequest& request, const Call& call);
Response<ProblemResults> test_submissions(const TestRequest& request, const Call& call);
/// The result has one test, which is UNCHECKED and as expected if the solution ran to its end.
Response<ProblemResults> run_once(const RunOnceRequest& request, const Call& call);
Response<CheckedBundle> bundle_submission(const BundleRequest& request, const Call& call);
Response<StressResult> stress_test(const StressRequest& request, const Call& call);

Response<InferredSpec> infer_input_spec(const InferRequest& request, const Call& call);
Response<BenchResult> benchmark_solutions(const BenchRequest& request, const Call& call);
Response<BenchResult> predict_growth(const GrowthRequest& request, const Call& call);
Response<BisectResult> bisect_solution(const BisectRequest& request, const Call& call);
/// Judges a library's test programs, each on the problem that it names.
Response<VerifyResult> verify_library(const VerifyRequest& request, const Call& call);
Response<HistoryResult> show_history(const HistoryRequest& request, const Call& call);

Response<FileComparison> compare_files(const CompareRequest& request, const Call& call);
Response<InputChecks> validate_files(const ValidateRequest& request, const Call& call);
Messages write_tests(const WriteTestsRequest& request, const Call& call);
Messages write_inputs(const WriteInputsRequest& request, const Call& call);

/// Appends a result for each submission that has none yet.
Response<BatchResult> judge_batch(const BatchRequest& request, const Call& call);
/// Gives each student one mark.
Response<ClassMarks> mark_class(const MarkRequest& request, const Call& call);
/// Looks for holes in the problems' tests, checkers and validators.
Response<AuditResult> audit_problems(const AuditRequest& request, const Call& call);
Messages export_problem(const ExportRequest& request, const Call& call);
/// Adds a small working problem to the set in the current folder.
Messages create_problem(const std::string& name, const Call& call);
Response<ReceivedProblem> receive_problem(const ReceiveRequest& request, const Call& call);

Response<MachineCheck> check_machine(const Call& call);
/// Runs other machines' jobs on the runtime's own executor.
Messages run_worker(const WorkerRequest& request, const Call& call);
/// Does what `Runtime::close` has returned.
Messages precompile_header(const PrecompileJob& job, const Call& call);

}  // namespace gavel
