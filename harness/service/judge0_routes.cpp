#include <fmt/core.h>
#include <algorithm>

#include "base/digest.hpp"
#include "base/display.hpp"
#include "base/resources.hpp"
#include "service/routes.hpp"

namespace gavel {
namespace {

using Judge0Fields = std::map<std::string, Value>;

constexpr std::size_t most_kept_results = 10'000;
constexpr std::uint64_t most_kept_bytes = 256 * mib, most_queued_bytes = 256 * mib;
constexpr std::chrono::seconds time_to_poll(3);
constexpr int status_count = 14, status_processing = 2;
/// Clients choose their table of languages by it.
constexpr const char* judge0_version = "1.13.1";

JsonReply judge0_error(int status, const std::string& message) {
    return {status, Value::map({{"error", message}})};
}

bool is_set(const QueryParameters& query, const std::string& name) {
    return query.contains(name) && query.at(name) == "true";
}

std::uint64_t bytes_of(const Judge0Fields& fields) {
    std::uint64_t bytes = 0;
    for (const auto& [name, value] : fields)
        bytes += sizeof value + (value.kind() == Value::Kind::text ? value.text().size() : 0);
    return bytes;
}

/// Throws for a field that submissions do not have.
Strings wanted_fields(const QueryParameters& query) {
    if (!query.contains("fields") || query.at("fields").empty())
        return split_words("stdout time memory stderr token compile_output message status");
    static const Strings known = [] {
        Value ignored = Value::map();
        Strings names{"status", "language"};
        for (const auto& [name, value] :
             Judge0Submission::read(Value::map({{"language_id", 50}}), false, ignored).fields)
            names.push_back(name);
        return names;
    }();
    Strings wanted = split(query.at("fields"), ','), unknown;
    if (contains(wanted, "*")) return known;
    std::ranges::copy_if(wanted, std::back_inserter(unknown),
                         [](const std::string& name) { return !contains(known, name); });
    if (!unknown.empty()) throw RequestError(fmt::format("invalid fields: [{}]", join(unknown, ", ")));
    return wanted;
}

Value language_with_id(std::int64_t id, JudgeService& service) {
    const Value languages = judge0_languages(service);
    const auto found =
        std::ranges::find(languages.items(), id, [](const Value& language) { return language["id"].integer(); });
    return found == languages.items().end() ? Value() : *found;
}

/// Throws if a text needs Base64, and that was not asked for.
Value shown_fields(const Judge0Fields& fields, const QueryParameters& query, JudgeService& service) {
    static const Strings encoded =
        split_words("source_code stdin expected_output stdout stderr compile_output message");
    Value shown = Value::map();
    for (const std::string& name : wanted_fields(query)) {
        Value value = name == "status"     ? judge0_status(static_cast<int>(fields.at("status_id").integer()))
                      : name == "language" ? language_with_id(fields.at("language_id").integer(), service)
                                           : fields.at(name);
        if (value && contains(encoded, name) && is_set(query, "base64_encoded")) value = to_base64(value.text());
        if (value.kind() == Value::Kind::text && valid_utf8(value.text()) != value.text())
            throw RequestError(
                "some attributes for this submission cannot be converted to UTF-8, use base64_encoded=true query "
                "parameter");
        shown.set(name, std::move(value));
    }
    return shown;
}

void require_batch_size(std::size_t size) {
    if (size == 0) throw RequestError("there should be at least one submission in a batch");
    if (size > judge0_batch_size)
        throw RequestError(
            fmt::format("number of submissions in a batch should be less than or equal to {}", judge0_batch_size));
}

Value token_of(const Judge0Submission& submission) {
    return Value::map({{"token", submission.fields.at("token")}});
}

}  // namespace

Judge0Routes::Judge0Routes(JudgeService& service, std::size_t threads) : service_(service) {
    while (threads_.size() < threads) threads_.emplace_back([this] { work(); });
}

Judge0Routes::~Judge0Routes() {
    {
        const std::lock_guard lock(mutex_);
        is_closing_ = true;
    }
    has_work_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void Judge0Routes::work() {
    std::unique_lock lock(mutex_);
    for (;;) {
        has_work_.wait(lock, [&] { return is_closing_ || !queue_.empty(); });
        if (queue_.empty()) return;
        const Judge0Submission submission = std::move(queue_.front());
        queue_.pop_front();
        queued_bytes_ -= bytes_of(submission.fields);
        kept_.at(submission.fields.at("token").text()).fields["status_id"] = status_processing;
        ++being_judged_;
        lock.unlock();
        finish(submission);
        lock.lock();
        --being_judged_;
        polls_end_ = Clock::now() + time_to_poll;
    }
}

bool Judge0Routes::has_work_in_hand() {
    const std::lock_guard lock(mutex_);
    return !queue_.empty() || being_judged_ > 0 || Clock::now() < polls_end_;
}

Judge0Routes::Fields Judge0Routes::finish(const Judge0Submission& submission) {
    Fields fields = submission.judge(service_);
    fields.insert(submission.fields.begin(), submission.fields.end());
    const std::string token = fields.at("token").text();
    const std::lock_guard lock(mutex_);
    finished_bytes_ += (kept_[token] = {fields, bytes_of(fields)}).bytes;
    for (finished_.push_back(token); finished_.size() > most_kept_results || finished_bytes_ > most_kept_bytes;
         finished_.pop_front())
        finished_bytes_ -= kept_.extract(finished_.front()).mapped().bytes;
    return fields;
}

bool Judge0Routes::enqueue(const std::vector<Judge0Submission>& submissions) {
    const std::lock_guard lock(mutex_);
    if (queue_.size() + submissions.size() > judge0_queue_size || queued_bytes_ > most_queued_bytes) return false;
    for (const Judge0Submission& submission : submissions) {
        kept_[submission.fields.at("token").text()] = {submission.fields};
        queued_bytes_ += bytes_of(submission.fields);
        queue_.push_back(submission);
    }
    has_work_.notify_all();
    return true;
}

std::optional<Judge0Routes::Fields> Judge0Routes::find(const std::string& token) {
    const std::lock_guard lock(mutex_);
    const auto kept = kept_.find(token);
    return kept == kept_.end() ? std::nullopt : std::optional(kept->second.fields);
}

JsonReply Judge0Routes::create(const Value& body, const QueryParameters& query) {
    wanted_fields(query);
    Value errors = Value::map();
    const Judge0Submission submission = Judge0Submission::read(body, is_set(query, "base64_encoded"), errors);
    if (!errors.members().empty()) return {422, errors};
    if (!is_set(query, "wait"))
        return enqueue({submission}) ? JsonReply{201, token_of(submission)} : judge0_error(503, "queue is full");
    const Fields fields = finish(submission);
    try {
        return {201, shown_fields(fields, query, service_)};
    } catch (const RequestError& error) {
        return {201, Value::map({{"token", fields.at("token")}, {"error", error.faults().front().message}})};
    }
}

JsonReply Judge0Routes::create_batch(const Value& body, const QueryParameters& query) {
    require_batch_size(body["submissions"].items().size());
    std::vector<Judge0Submission> sound;
    Value replies = Value::list();
    for (const Value& each : body["submissions"].items()) {
        Value errors = Value::map();
        const Judge0Submission submission = Judge0Submission::read(each, is_set(query, "base64_encoded"), errors);
        if (errors.members().empty()) sound.push_back(submission);
        replies.push(errors.members().empty() ? token_of(submission) : errors);
    }
    return enqueue(sound) ? JsonReply{sound.empty() ? 422 : 201, replies} : judge0_error(503, "queue is full");
}

JsonReply Judge0Routes::show_batch(const QueryParameters& query) {
    const Strings tokens = split_words(replace_all(query.contains("tokens") ? query.at("tokens") : "", ",", " "));
    require_batch_size(tokens.size());
    const auto show = [&](const std::string& token) {
        const std::optional<Fields> fields = find(token);
        return fields ? shown_fields(*fields, query, service_) : Value();
    };
    return {200, Value::map({{"submissions", Value::list(tokens, show)}})};
}

std::optional<JsonReply> Judge0Routes::get(const std::string& path, const QueryParameters& query) {
    const fs::path route = path;
    if (path == "/submissions/batch") return show_batch(query);
    if (route.parent_path() == "/submissions") {
        const std::optional<Fields> fields = find(route.filename());
        return fields ? JsonReply{200, shown_fields(*fields, query, service_)} : judge0_error(404, "Not Found");
    }
    if (path == "/languages" || path == "/languages/all") return JsonReply{200, judge0_languages(service_)};
    if (route.parent_path() == "/languages") {
        const Value language = language_with_id(to_integer(route.filename().native()).value_or(0), service_);
        return language ? JsonReply{200, language} : judge0_error(404, "Not Found");
    }
    if (path == "/config_info") return JsonReply{200, judge0_configuration()};
    if (path == "/about")
        return JsonReply{
            200, Value::map({{"version", judge0_version}, {"gavel", std::string(trim(resource("version.txt")))}})};
    if (path != "/statuses") return std::nullopt;
    Value statuses = Value::list();
    for (int id = 1; id <= status_count; ++id) statuses.push(judge0_status(id));
    return JsonReply{200, statuses};
}

std::optional<JsonReply> Judge0Routes::post(const std::string& path, const QueryParameters& query, const Value& body) {
    if (path == "/submissions") return create(body, query);
    if (path == "/submissions/batch") return create_batch(body, query);
    return std::nullopt;
}

}  // namespace gavel
