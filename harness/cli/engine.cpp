#include "cli/engine.hpp"

#include <sys/resource.h>

#include <cstdlib>

#include "base/files.hpp"
#include "cli/server_option.hpp"
#include "cluster/cluster_executor.hpp"
#include "exec/local_executor.hpp"
#include "formats/archive.hpp"

namespace gavel {
namespace {

/// A trial of namespaces costs a quarter of a short run, so its success is remembered. If that should ever be out of
/// date, the sandboxes fail and the verdict is JE: nothing runs with less isolation.
std::unique_ptr<Isolation> isolation_for(std::optional<Tier> wanted, Cache& cache) {
    const std::string key = "namespaces-" + isolation_circumstances();
    if (wanted.value_or(Tier::namespaces) == Tier::namespaces && cache.find(key))
        return std::make_unique<Isolation>(Tier::namespaces);
    std::unique_ptr<Isolation> isolation = choose_isolation(wanted);
    if (isolation->tier() == Tier::namespaces) cache.add(key, cache.make_temporary_folder());
    return isolation;
}

void warn_if_the_stack_is_capped(Diagnostics& diagnostics) {
    rlimit stack{};
    if (::getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_max < 256 * mib)
        diagnostics.push_back(
            warning("the stack is capped at " + format_bytes(stack.rlim_max) + ", so deep recursion may get RE",
                    "run gavel where `ulimit -Hs` is unlimited"));
}

}  // namespace

fs::path user_config_folder() {
    const char *config = std::getenv("XDG_CONFIG_HOME"), *home = std::getenv("HOME");
    return (config && *config == '/' ? fs::path(config) : fs::path(home ? home : "/") / ".config") / "gavel";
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
    // The latest first, since an archive may have come out of another.
    for (auto origin = cache_.origins().rbegin(); origin != cache_.origins().rend(); ++origin) {
        const ArchiveNames names{origin->second, origin->first};
        report_.diagnostics = names.restore(std::move(report_.diagnostics));
        for (ProblemResult& problem : report_.problems) {
            for (SolutionResult& solution : problem.solutions) {
                const std::string path = names.restore(solution.path);
                // A file inside an archive cannot be named on a command line.
                if (std::exchange(solution.path, path) != path) solution.rerun_command.clear();
                solution.message = names.restore(solution.message);
            }
        }
    }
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
    isolation_ = isolation_for(parse_tier(arguments_.text("--isolation")), cache_);
    warn_if_the_stack_is_capped(report_.diagnostics);
    report_.isolation = tier_name(isolation_->tier());
    executor_ = std::make_unique<LocalExecutor>(builder_, *isolation_, cancellation_, jobs);
    return *executor_;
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
