
#include "app/problems.hpp"
#include "base/files.hpp"
#include "formats/loose.hpp"
#include "toolchain/flags.hpp"

namespace gavel {
namespace {

/// Builds it as a contest site would: with no header of the user's, and none of the user's macros.
std::optional<std::string> compile_alone(const Bundle& bundle, const Program& program, const fs::path& source,
                                         const Context& context) {
    Strings flags;
    for (std::size_t i = 0; i < program.flags.size(); ++i) {
        const std::string& flag = program.flags[i];
        if (flag == "-include" || flag == "-D" || flag == "-U")
            ++i;
        else if (!flag.starts_with("-D") && !flag.starts_with("-U") && !contains_any(flag, {"-Isrc/", "-isystemsrc/"}))
            flags.push_back(flag);
    }
    const std::string name = "bundle" + ascii_lower(source.extension().native());
    const ProgramPtr alone = finish_program({program.language,
                                             {{name, Blob::from_bytes(bundle.text), Location::labelled("the bundle")}},
                                             {name},
                                             name,
                                             flags});
    context.progress.begin("compiling the bundle", 0);
    const Outcome outcome = context.run_one(BuildJob{alone});
    if (outcome.judge_error) throw MachineError(*outcome.judge_error);
    return outcome.compile_error ? std::optional(with_user_paths(*outcome.compile_error, *alone)) : std::nullopt;
}

}  // namespace

Response<CheckedBundle> bundle_submission(const BundleRequest& request, const Call& call) {
    return Session::serve<Response<CheckedBundle>>(call, [&](Session& session, auto& response) {
        require_sources({request.submission});
        const fs::path& path = request.submission.source.path;
        const Language* language = session.loader().language_of(request.submission.source);
        if (!language || !language->local_headers || is_folder(path))
            throw RequestError("this is not a C or C++ source", "only those can be bundled", path);
        const ProblemDefinition problem = problem_without_tests(request.submission, {}, session.loader());
        const ProgramPtr program =
            session.loader().load(with_flags_of(problem, request.submission.source, request.flags));
        CheckedBundle bundle{bundle_program(*program)};
        bundle.compile_error = compile_alone(bundle, *program, path, session.context());
        response.findings = std::move(bundle);
    });
}

}  // namespace gavel
