#include "cli/engine.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "cli/server_option.hpp"
#include "cluster/cluster_executor.hpp"
#include "exec/local_executor.hpp"
#include "formats/archive.hpp"
#include "judge/exposure.hpp"

namespace gavel {
namespace {

/// A trial of namespaces costs a quarter of a short run, so its success is remembered. If that should ever be out of
/// date, the sandboxes fail and the verdict is JE: nothing runs with less isolation.
std::unique_ptr<Isolation> isolation_for(std::optional<Tier> wanted, Cache& cache, Diagnostics& diagnostics) {
    const std::string key = "namespaces-" + isolation_circumstances();
    if (wanted.value_or(Tier::namespaces) == Tier::namespaces && cache.find(key))
        return std::make_unique<Isolation>(Tier::namespaces);
    std::unique_ptr<Isolation> isolation = choose_isolation(wanted, diagnostics);
    if (isolation->tier() == Tier::namespaces) cache.add(key, cache.make_temporary_folder());
    return isolation;
}

/// Programs inherit these hard limits, and nothing can raise them.
void warn_of_inherited_limits(Diagnostics& diagnostics) {
    const auto check = [&](auto resource, std::uint64_t enough, char flag, const char* what, const char* effect) {
        rlimit limit{};
        if (::getrlimit(resource, &limit) != 0 || limit.rlim_max >= enough) return;
        const std::string amount =
            resource == RLIMIT_CPU ? format_duration(from_seconds(limit.rlim_max)) : format_bytes(limit.rlim_max);
        diagnostics.push_back(warning(fmt::format("{} is capped at {}, so {}", what, amount, effect),
                                      fmt::format("run gavel where `ulimit -H{}` is unlimited", flag)));
    };
    check(RLIMIT_STACK, 256 * mib, 's', "the stack", "deep recursion may get RE");
    check(RLIMIT_AS, RLIM_INFINITY, 'v', "virtual memory", "a solution may get RE or MLE below its limit");
    check(RLIMIT_DATA, RLIM_INFINITY, 'd', "the heap", "a solution may get RE or MLE below its limit");
    check(RLIMIT_FSIZE, 128 * mib, 'f', "the size of a file", "a long output may get RE");
    check(RLIMIT_CPU, 120, 't', "CPU time", "a long run may get RE");
}

/// Names files by the archives that they came from, and not by their places in the cache.
void restore_archive_names(const Cache& cache, Report& report) {
    // The latest first, since an archive may have come out of another.
    for (auto origin = cache.origins().rbegin(); origin != cache.origins().rend(); ++origin) {
        const ArchiveNames names{origin->second, origin->first};
        report.diagnostics = names.restore(std::move(report.diagnostics));
        for (ProblemResult& problem : report.problems) {
            for (SolutionResult& solution : problem.solutions) {
                const std::string path = names.restore(solution.path);
                // A file inside an archive cannot be named on a command line.
                if (std::exchange(solution.path, path) != path) solution.rerun_command.clear();
                solution.message = names.restore(solution.message);
            }
        }
    }
}

}  // namespace

fs::path user_config_folder() {
    const fs::path config = environment_variable("XDG_CONFIG_HOME");
    return (config.is_absolute() ? config : fs::path(environment_variable("HOME") + "/.config")) / "gavel";
}

Options language_options() {
    return {{"--language", "NAME", "Use this language for its extensions, such as pypy for .py"},
            {"--languages", "FILE", "Add or change languages from this YAML file"}};
}

Options machine_options() {
    return Options{
               {.name = "--jobs", .value = "N", .help = "Runs at once (default: the usable cores)", .short_name = "-j"},
               {.name = "--isolation",
                .value = "TIER",
                .help = "How programs are confined (default: the strongest that works)",
                .choices = {"auto", "namespaces", "landlock", "none"}}} +
           language_options();
}

Options engine_options() {
    return machine_options() + Options{{"--prebuilt", "FILE", "Meson's list of sources that are already built"}} +
           server_options();
}

std::size_t jobs_option(const Arguments& arguments) {
    return arguments.has("--jobs") ? *arguments.integer("--jobs", 1, 1024) : available_cores();
}

Languages load_languages(const Arguments& arguments) {
    Languages languages = Languages::built_in();
    if (const fs::path file = user_config_folder() / "languages.yaml"; is_file(file)) languages.merge(load_yaml(file));
    for (const std::string& file : arguments.all("--languages")) languages.merge(load_yaml(file));
    for (const std::string& name : arguments.all("--language")) languages.prefer(name);
    return languages;
}

Engine::Engine(const Invocation& invocation, Report& report)
    : arguments_(invocation.arguments),
      cancellation_(invocation.cancellation),
      progress_(invocation.progress),
      report_(report),
      languages_(load_languages(arguments_)),
      loader_(languages_, arguments_.has("--prebuilt") ? Prebuilt(arguments_.text("--prebuilt")) : Prebuilt()),
      cache_(Cache::default_root(), Cache::default_limit()),
      builder_(languages_, cache_) {}

Engine::~Engine() {
    restore_archive_names(cache_, report_);
    if (const auto* cluster = dynamic_cast<ClusterExecutor*>(executor_.get())) report_.isolation = cluster->isolation();
    if (!cancellation_.requested()) precompile_in_background();
}

Executor& Engine::executor() {
    if (executor_) return *executor_;
    if (arguments_.has("--server")) {
        executor_ = std::make_unique<ClusterExecutor>(read_server_options(arguments_), languages_, cache_,
                                                      cancellation_, progress_);
        return *executor_;
    }
    const std::size_t jobs = jobs_option(arguments_);
    isolation_ = isolation_for(parse_tier(arguments_.text("--isolation")), cache_, report_.diagnostics);
    warn_of_inherited_limits(report_.diagnostics);
    report_.isolation = tier_name(isolation_->tier());
    executor_ = std::make_unique<LocalExecutor>(builder_, *isolation_, cancellation_, jobs);
    return *executor_;
}

void Engine::require_hidden(const Problem& problem) {
    if (arguments_.text("--isolation") == "none") return;
    Strings readable = system_paths();
    std::set<const Language*> languages;
    for (const Solution& solution : problem.solutions) languages.insert(loader_.language_of(solution.source));
    for (const Language* language : languages)
        if (language && builder_.toolchain(*language)) append(readable, builder_.toolchain(*language)->readable);

    require_hidden_from_solutions(problem, cache_.root(), readable);
    for (const auto& [unpacked, archive] : cache_.origins())
        require_hidden_from_solutions({.name = "", .folder = archive}, cache_.root(), readable);
}

void Engine::precompile_in_background() {
    for (const HeaderRecipe& recipe : builder_.precompiled_headers().take_missing()) {
        Strings command{"/proc/self/exe", "precompile", "--", recipe.key, recipe.header};
        append(command, recipe.compiler);
        try {
            Process(command, -1, -1, -1).wait();
        } catch (const Error&) {
            // Builds work without the header, only more slowly.
        }
    }
}

}  // namespace gavel
