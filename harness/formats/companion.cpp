#include "formats/companion.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdio>

#include "base/digest.hpp"
#include "base/display.hpp"
#include "base/files.hpp"
#include "base/value.hpp"
#include "formats/settings.hpp"
#include "store/cache.hpp"

namespace gavel {
namespace {

constexpr std::size_t max_samples = 1000, max_name_bytes = 80;

/// JSON's quoting is valid YAML.
std::string quoted_text(const std::string& text) {
    return to_json(printable(text));
}

std::string settings_text(const Value& request) {
    std::string text = fmt::format("name: {}\n", quoted_text(request["name"].text()));
    if (request["url"]) text += fmt::format("# {}\n", quoted_text(request["url"].text()));
    // Some judges state no limit, and the extension then sends nothing or zero.
    const std::string time = request["timeLimit"].text_or("") + "ms", memory = request["memoryLimit"].text_or("");
    Strings limits;
    if (const auto parsed = parse_duration(time)) limits.push_back(fmt::format("time: {}", to_seconds(*parsed)));
    if (const auto parsed = parse_bytes(memory))
        limits.push_back(fmt::format("memory: {}", static_cast<double>(*parsed) / mib));
    text += fmt::format("limits: {{{}}}\n", join(limits, ", "));
    // A pattern stands for a file that the contestant downloads, so the judge itself names no files.
    const bool is_pattern = request["input"]["type"].text_or("") == "regex";
    for (const std::string stream : {"input", "output"})
        if (request[stream]["type"].text_or("") == "file" && !is_pattern)
            text += fmt::format("{}_file: {}\n", stream,
                                quoted_text(request[stream].at("fileName").parsed(parse_stream_file)));
    if (request["interactive"].flag_or(false))
        text += "# This problem is interactive: write an interactor, and name it here.\n# interactor: interactor.cpp\n";
    return text;
}

/// Letters and digits of any script, joined by dashes.
std::string folder_name(const std::string& title) {
    std::string name;
    for (const unsigned char c : ascii_lower(printable(title))) {
        if (name.size() >= max_name_bytes && (c & 0xC0) != 0x80) break;
        if (std::isalnum(c) || c >= 0x80)
            name += c;
        else if (!name.empty() && name.back() != '-')
            name += '-';
    }
    if (name.ends_with('-')) name.pop_back();
    return name.empty() ? "problem" : name;
}

}  // namespace

ReceivedProblem parse_companion_request(std::string_view body) {
    const Value request = parse_json(body, Location::labelled("the request"));
    ReceivedProblem problem{request.at("name").text(), request["interactive"].flag_or(false),
                            request["batch"]["id"].text_or(""),
                            request["batch"]["size"] ? request["batch"]["size"].integer() : 1};
    const auto& samples = request.at("tests").items();
    if (samples.size() > max_samples) request.fail("there are more than 1000 samples");
    for (std::size_t i = 0; i < samples.size(); ++i) {
        problem.files.push_back({fmt::format("tests/{}.in", i + 1), Blob::from_bytes(samples[i].at("input").text())});
        problem.files.push_back({fmt::format("tests/{}.ans", i + 1), Blob::from_bytes(samples[i].at("output").text())});
    }
    problem.files.push_back({"problem.yaml", Blob::from_bytes(settings_text(request))});
    return problem;
}

fs::path write_received_problem(const ReceivedProblem& problem, const fs::path& parent) {
    const TemporaryFolder staged(parent / (".gavel-" + random_name()));
    for (const NamedBlob& file : problem.files) write_private_file(staged.path() / file.name, *file.content.open());
    for (int copy = 1;; ++copy) {
        fs::path folder = parent / (folder_name(problem.name) + (copy > 1 ? fmt::format("-{}", copy) : ""));
        // Making the folder claims the name; an empty folder can then be replaced in one step.
        if (::mkdir(folder.c_str(), 0777) != 0 && errno == EEXIST) continue;
        if (::rename(staged.path().c_str(), folder.c_str()) != 0) throw_system_error("make the folder", folder);
        return folder;
    }
}

}  // namespace gavel
