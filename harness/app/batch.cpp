#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>
#include <algorithm>

#include "app/problems.hpp"
#include "app/records.hpp"
#include "base/files.hpp"
#include "store/name_set.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_listed_lines = 1000;

/// Of one problem's submissions. Those that the judge failed on are left out.
struct PassCount {
    std::size_t judged = 0;
    std::size_t accepted = 0;
};

/// The chance that k of the submissions, drawn without repeats, hold an accepted one.
double chance_to_pass(PassCount count, std::size_t k) {
    double all_fail = 1;
    for (std::size_t drawn = 0; drawn < k && all_fail > 0; ++drawn)
        all_fail *=
            static_cast<double>(count.judged - count.accepted - drawn) / static_cast<double>(count.judged - drawn);
    return 1 - all_fail;
}

/// The file of results, which grows by whole lines.
class ResultsFile {
public:
    explicit ResultsFile(fs::path path) : path_(std::move(path)) {
        require_writable(path_);
        make_folders(full_path(path_).parent_path());
        file_ = Fd(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
        if (!file_) throw_system_error("open " + path_.native());
        if (::flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
            throw RequestError("another run is writing here", "wait for it, or give --out another file", path_);
    }

    /// Gives each result that is there already, and drops a last line that a killed run left torn.
    void read_earlier(const std::function<void(const Value&)>& take) const {
        if (!is_file(path_)) return;
        JsonLines lines(path_);
        while (const auto line = lines.next()) {
            try {
                const Value record = JsonLines::parse(*line);

                for (const char* key : {"id", "problem", "verdict"}) record.at(key).text();
                take(record);
                if (!line->is_whole) write_all(file_.get(), "\n");
            } catch (const Error&) {
                if (line->is_whole || is_json(line->text) || !line->text.starts_with('{') ||
                    contains_any(line->text, {"\"source\":", "\"tests\":"}))
                    throw RequestError("this line is no result, so the file is left as it is",
                                       "give --out a new file, or one of results", path_, line->number);
                if (::ftruncate(file_.get(), static_cast<off_t>(line->offset)) != 0)
                    throw_system_error("drop a torn line");
            }
        }
    }

    void append(const Value& record) const { write_all(file_.get(), std::string(trim(to_json(record))) + '\n'); }

private:
    fs::path path_;
    Fd file_;
};

/// Keeps as many submissions under way as the executor has room for.
class Batch {
public:
    Batch(const BatchRequest& request, Session& session, BatchResult& result)
        : request_(request),
          session_(session),
          result_(result),
          lines_(request.submissions),
          problems_(request.problems, session),
          out_(request.out),
          context_(session.context()) {}

    void run() {
        out_.read_earlier([&](const Value& record) {
            if (earlier_.insert(record["id"].text())) count(record);
        });
        result_.earlier = result_.submissions;
        context_.progress.begin("judging", 0);
        do {
            if (waiting_) try_line(waiting_->first, [&] { begin(std::exchange(waiting_, std::nullopt)->second); });
            context_.progress.begin("judging", 0);
            context_.run([&] { return next_task(); });
        } while (waiting_);
    }

    void conclude() {
        if (bad_lines_ > most_listed_lines)
            context_.diagnostics.push_back(
                {count_of(bad_lines_ - most_listed_lines, "more line") + " could not be used", "",
                 request_.submissions});
        if (const auto errors = result_.verdicts.find("JE"); errors != result_.verdicts.end())
            context_.warn("the judge failed on " + count_of(errors->second, "submission") + ", which pass@k leaves out",
                          "see their messages; to judge them again, delete their lines", request_.out);
        for (const std::size_t k : request_.ks) add_pass_at(k);
    }

private:
    struct Active {
        Value id;
        Value problem;
        RecordJudgement judgement;
        bool is_under_way = false;
    };

    void add_pass_at(std::size_t k) {
        double sum = 0;
        for (const auto& [problem, count] : counts_) {
            if (count.judged < k)
                return context_.warn(fmt::format("there is no pass@{}, since the problem '{}' has {}", k, problem,
                                                 count_of(count.judged, "submission")),
                                     "lower --k");
            sum += chance_to_pass(count, k);
        }
        if (!counts_.empty()) result_.pass_at[k] = sum / static_cast<double>(counts_.size());
    }

    void count(const Value& record) {
        const std::string& verdict = record["verdict"].text();
        ++result_.submissions;
        ++result_.verdicts[verdict];
        if (verdict == "JE") return;
        PassCount& count = counts_[record["problem"].text()];
        ++count.judged;
        count.accepted += verdict == "AC";
    }

    void try_line(int number, const std::function<void()>& use) {
        try {
            use();
        } catch (const Error& error) {
            if (error.blame() == Blame::machine) throw;
            if (++bad_lines_ <= most_listed_lines)
                context_.diagnostics.push_back(
                    {error.faults().front().message, error.faults().front().help, request_.submissions, number});
        }
    }

    void begin(const Value& record) {
        const RecordProblem problem = problems_.find(record.at("problem").text());
        const Submission submission = submission_of_record(record, problem, context_.loader.languages());
        // A worker's next job may land on another machine, so a fork server would not pay.
        const RecordJudgement::Options options{request_.runs_all, true, !session_.call.runtime.config().server};
        active_.push_back({record["id"], record["problem"], {problem.prepared, submission, options, context_.loader}});
    }

    /// False at the end of the file, and while a problem must be prepared, which takes the executor.
    bool read_next() {
        const auto line = waiting_ ? std::nullopt : lines_.next();
        if (!line) return false;
        try_line(line->number, [&] {
            Value record = JsonLines::parse(*line);
            const std::string id = id_of_record(record);
            if (!seen_.insert(id))
                throw RequestError(fmt::format("an earlier line has the id '{}'", id), "give each submission its own");
            if (!earlier_.insert(id)) return;
            if (problems_.needs_preparing(record.at("problem").text()))
                waiting_ = {line->number, std::move(record)};
            else
                begin(record);
        });
        return true;
    }

    void finish(const Active& active) {
        const Value record = result_record(active.id, active.problem, active.judgement.result());
        out_.append(record);
        count(record);
        context_.progress.detail(fmt::format("{} judged, {} accepted", result_.submissions, result_.accepted()));
    }

    std::optional<Task> next_task() {
        do {
            context_.cancellation.throw_if_requested();
            for (auto active = active_.begin(); active != active_.end();) {
                if (active->is_under_way) {
                    ++active;
                } else if (std::optional<Job> job = active->judgement.next_job()) {
                    active->is_under_way = true;
                    return Task{std::move(*job), [this, active](const Outcome& outcome) { absorb(*active, outcome); }};
                } else {
                    finish(*active);
                    active = active_.erase(active);
                }
            }
        } while (read_next());
        return std::nullopt;
    }

    void absorb(Active& active, const Outcome& outcome) const {
        // Every later submission would fail too, and a rerun would skip them all.
        if (outcome.machine_is_unfit)
            throw MachineError(*outcome.judge_error, "fix that and run the same command again", request_.out);
        active.is_under_way = false;
        active.judgement.absorb(outcome);
    }

    const BatchRequest& request_;
    Session& session_;
    BatchResult& result_;
    JsonLines lines_;
    ProblemCatalogue problems_;
    ResultsFile out_;
    Context context_;
    /// The ids in the file of results, and those in the file of submissions so far.
    NameSet earlier_;
    NameSet seen_;
    std::list<Active> active_;
    /// A line's number and its record, until its problem is prepared.
    std::optional<std::pair<int, Value>> waiting_;
    std::map<std::string, PassCount> counts_;
    std::size_t bad_lines_ = 0;
};

}  // namespace

Response<BatchResult> judge_batch(const BatchRequest& request, const Call& call) {
    return Session::serve<Response<BatchResult>>(call, [&](Session& session, auto& response) {
        BatchResult result;
        Batch batch(request, session, result);
        record_errors(response, [&] { batch.run(); });
        batch.conclude();
        response.findings = result;
    });
}

}  // namespace gavel
