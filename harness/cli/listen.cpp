#include <fmt/core.h>

#include <atomic>

#include "base/files.hpp"
#include "base/module.hpp"
#include "cli/engine.hpp"
#include "cli/plugin/http_server.hpp"
#include "formats/companion.hpp"

namespace gavel {
namespace {

constexpr int default_port = 10043;

bool serve_http(const HttpService& service) {
    const Module module("http-server.so", "the cpp-httplib library");
    return module.find<decltype(gavel_serve_http)>("gavel_serve_http")(service);
}

/// A browser names the sending page in Origin, and a page cannot forge it. A script sends none.
HttpReply admit(const std::function<std::string(const char*)>& header) {
    const std::string origin = header("Origin"), host = split(ascii_lower(header("Host")), ':').front();
    const bool from_extension = origin.starts_with("chrome-extension://") || origin.starts_with("moz-extension://") ||
                                origin.starts_with("safari-web-extension://");
    if ((!origin.empty() && !from_extension) || (host != "localhost" && host != "127.0.0.1"))
        return {403, "web pages may not send problems"};
    if (!ascii_lower(header("Content-Type")).starts_with("application/json")) return {415, "send application/json"};
    return {200, ""};
}

std::optional<NamedBlob> find_template(const Arguments& arguments) {
    fs::path path = arguments.text("--template");
    for (const fs::path& file : list_folder(user_config_folder()))
        if (path.empty() && file.stem() == "template") path = file;
    if (path.empty()) return std::nullopt;
    return NamedBlob{"sol" + path.extension().native(), Blob::from_bytes(read_file(path))};
}

void run(const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    const fs::path parent = arguments.text("--dir", ".");
    const std::optional<NamedBlob> starter = find_template(arguments);
    make_folders(parent);
    std::map<std::string, std::int64_t> received;
    std::atomic<bool> done = false;

    const auto handle = [&](const std::string& body) -> HttpReply {
        int status = 400;
        try {
            ReceivedProblem problem = parse_companion_request(body);
            status = 500;
            if (starter) problem.files.push_back(*starter);
            const std::string folder = shown_path(write_received_problem(problem, parent));
            invocation.progress.notice(fmt::format(
                "{}: cd {} && gavel test {}{}", problem.name, shell_quote(folder), starter ? starter->name : "sol.cpp",
                problem.interactive ? "  (interactive: it needs an interactor)" : ""));
            if (++received[problem.batch] >= problem.batch_size && arguments.has("--once")) done = true;
            return {200, "saved"};
        } catch (const Error& error) {
            invocation.progress.notice("turned a request down: " + one_line(error.faults().front()));
            return {status, error.what()};
        } catch (const std::exception& error) {
            return {500, error.what()};
        }
    };
    const int port = arguments.integer("--port", 0, 65535).value_or(default_port);
    const auto announce = [&](int bound) {
        invocation.progress.notice(fmt::format(
            "Listening on port {}. Click Competitive Companion's button on a problem or a contest.", bound));
    };
    if (!serve_http(
            {port, 16 * mib, admit, handle, announce, [&] { return done || invocation.cancellation.requested(); }}))
        throw Error(fmt::format("cannot listen on port {}", port),
                    "stop the program that has it, or give another --port and add that in the extension's options");
    std::int64_t total = 0;
    for (const auto& [batch, count] : received) total += count;
    report.remarks.push_back("Received " + count_of(total, "problem") + ".");
}

}  // namespace

Command listen_command() {
    return {"listen", "Receive problems from the Competitive Companion browser extension",
            "gavel listen --dir ~/contests",
            Options{{"--port", "N", "Default: 10043"},
                    {"--dir", "DIR", "Each problem becomes a new folder in it (default: the current folder)"},
                    {"--template", "FILE", "Copied in as sol.EXT (default: ~/.config/gavel/template.*)"},
                    {"--once", "", "Exit after one problem or contest"}},
            run};
}

}  // namespace gavel
