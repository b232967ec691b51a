// The routes of other judges, apart from HTTP itself.
#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "app/judge_service.hpp"

namespace gavel {

struct JsonReply {
    int status = 200;
    Value body{};
};

using QueryParameters = std::map<std::string, std::string>;

/// Each run's output and standard error may be this long.
constexpr std::uint64_t longest_served_output = 16 * mib;

/// SandboxFusion's POST /run_code.
JsonReply answer_run_code(const Value& body, JudgeService& service);
/// An error as that route gives it.
JsonReply run_code_error(int status, const std::string& message);

/// A submission of Judge0's, as its fields.
struct Judge0Submission {
    CodeRun run;
    std::optional<std::string> expected_output{};
    /// Texts are raw bytes.
    std::map<std::string, Value> fields{};

    /// `errors` gets a list of messages for each field that is wrong.
    static Judge0Submission read(const Value& body, bool is_base64, Value& errors);
    /// Runs it, and returns the fields that say how that went.
    std::map<std::string, Value> judge(JudgeService& service) const;
};

Value judge0_status(int id);
/// Those that this machine has.
Value judge0_languages(JudgeService& service);
Value judge0_configuration();
constexpr std::size_t judge0_queue_size = 1000, judge0_batch_size = 100;

/// Judge0's routes, with the queue of submissions and the results that are kept.
class Judge0Routes {
public:
    Judge0Routes(JudgeService& service, std::size_t threads);
    /// Finishes the submissions that are queued.
    ~Judge0Routes();

    /// Nothing if it has no such route.
    std::optional<JsonReply> get(const std::string& path, const QueryParameters& query);
    std::optional<JsonReply> post(const std::string& path, const QueryParameters& query, const Value& body);

    /// Whether a queued submission is unfinished, or has finished so lately that its client may not have asked yet.
    bool has_work_in_hand();

private:
    using Fields = std::map<std::string, Value>;

    struct Kept {
        Fields fields;
        std::uint64_t bytes = 0;
    };

    JsonReply create(const Value& body, const QueryParameters& query);
    JsonReply create_batch(const Value& body, const QueryParameters& query);
    JsonReply show_batch(const QueryParameters& query);
    /// False if there is no room for them all.
    bool enqueue(const std::vector<Judge0Submission>& submissions);
    Fields finish(const Judge0Submission& submission);
    std::optional<Fields> find(const std::string& token);
    void work();

    JudgeService& service_;
    std::mutex mutex_;
    std::condition_variable has_work_;
    std::deque<Judge0Submission> queue_;
    std::uint64_t queued_bytes_ = 0;
    /// By token. The finished ones are also listed, the oldest first.
    std::map<std::string, Kept> kept_;
    std::deque<std::string> finished_;
    std::uint64_t finished_bytes_ = 0;
    std::size_t being_judged_ = 0;
    Clock::time_point polls_end_{};
    bool is_closing_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace gavel
