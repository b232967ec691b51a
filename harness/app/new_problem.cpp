#include <fmt/core.h>

#include <algorithm>

#include "app/app.hpp"
#include "base/digest.hpp"
#include "base/display.hpp"
#include "base/files.hpp"
#include "base/resources.hpp"
#include "store/cache.hpp"

namespace gavel {
namespace {

std::vector<NamedBlob> starter_files(const std::string& name) {
    const auto filled = [&](const char* file) { return Blob::from_bytes(replace_all(resource(file), "@NAME@", name)); };
    return {{"testdata/problem.yaml", filled("starter_problem.yaml")},
            {"testdata/statement.md", filled("starter_statement.md")},
            {"testdata/samples/1.in", Blob::from_bytes("3\n1 2 3\n")},
            {"testdata/samples/1.ans", Blob::from_bytes("6\n")},
            {"solutions/accepted/sum.cpp", filled("starter_accepted.cpp")},
            {"solutions/wrong_answer/overflow.cpp", filled("starter_wrong.cpp")},
            {"generators/random.cpp", filled("starter_generator.cpp")}};
}

void write_starter_problem(const std::string& name) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) || c >= 0x80 || c == '-' || c == '_' || c == '.' || c == ' ';
    };
    if (trim(name) != name || name.empty() || name.size() > 100 || is_litter(name) || name[0] == '-' ||
        printable(name) != name || !std::ranges::all_of(name, is_plain))
        throw RequestError(fmt::format("'{}' cannot name a problem", name),
                           "use letters, digits and dashes, as in two-sum");
    // testdata comes last, since that is what makes it a problem.
    const Strings parts{"generators", "solutions", "testdata"};
    for (fs::path at = fs::current_path(); at.has_relative_path(); at = at.parent_path())
        if (contains(parts, at.filename().native()) && is_folder(at.parent_path() / "testdata") &&
            is_folder(at.parent_path() / "solutions"))
            throw RequestError("this folder is inside a problem set",
                               "run gavel new in its root, " + at.parent_path().native());
    for (const std::string& part : parts)
        if (fs::exists(fs::symlink_status(fs::path(part) / name)))
            throw RequestError("this already exists", "choose another name", fs::path(part) / name);

    const TemporaryFolder staged(".gavel-" + random_name());
    for (const NamedBlob& file : starter_files(name))
        write_private_file(staged.path() / file.name, *file.content.open());
    for (const std::string& part : parts) make_folders(part);
    for (const std::string& part : parts) fs::rename(staged.path() / part, fs::path(part) / name);
}

}  // namespace

Messages create_problem(const std::string& name, const Call& /*call*/) {
    Messages messages;
    record_errors(messages, [&] {
        write_starter_problem(name);
        messages.remarks.push_back(
            fmt::format("Made testdata/{0}, solutions/{0} and generators/{0}.\nTry: gavel judge {1}", name,
                        shell_quote("testdata/" + name)));
    });
    return messages;
}

Response<ReceivedProblem> receive_problem(const ReceiveRequest& request, const Call& /*call*/) {
    Response<ReceivedProblem> response;
    record_errors(response, [&] {
        ReceivedProblem problem = blaming_the_request([&] { return parse_companion_request(request.body); });
        if (request.starter) problem.files.push_back(*request.starter);
        const std::string folder = shown_path(write_received_problem(problem, request.parent));
        response.remarks.push_back(fmt::format("{}: cd {} && gavel test {}{}", problem.name, shell_quote(folder),
                                               request.starter ? request.starter->name : "sol.cpp",
                                               problem.interactive ? "  (interactive: it needs an interactor)" : ""));
        response.findings = std::move(problem);
    });
    return response;
}

}  // namespace gavel
