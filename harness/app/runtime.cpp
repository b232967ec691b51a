#include "app/runtime.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include "base/files.hpp"
#include "cluster/cluster_executor.hpp"
#include "exec/job_pool.hpp"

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

}  // namespace

fs::path user_config_folder() {
    const fs::path config = environment_variable("XDG_CONFIG_HOME");
    return (config.is_absolute() ? config : fs::path(environment_variable("HOME") + "/.config")) / "gavel";
}

const ProgramLoader& Runtime::loader() {
    const std::lock_guard lock(mutex_);
    if (loader_) return *loader_;
    blaming_the_request([&] {
        languages_ = Languages::built_in();
        if (const fs::path file = user_config_folder() / "languages.yaml"; is_file(file))
            languages_.merge(load_yaml(file));
        for (const fs::path& file : config_.language_files) languages_.merge(load_yaml(file));
        for (const std::string& name : config_.preferred_languages) languages_.prefer(name);
        loader_.emplace(languages_, config_.prebuilt ? Prebuilt(*config_.prebuilt) : Prebuilt());
    });
    return *loader_;
}

Cache& Runtime::cache() {
    const std::lock_guard lock(mutex_);
    if (!cache_) cache_.emplace(config_.cache ? *config_.cache : Cache::default_root(), Cache::default_limit());
    return *cache_;
}

Builder& Runtime::builder() {
    const std::lock_guard lock(mutex_);
    if (!builder_) builder_.emplace(loader().languages(), cache());
    return *builder_;
}

Executor& Runtime::executor() {
    const std::lock_guard lock(mutex_);
    if (executor_) return *executor_;
    if (config_.server) {
        executor_ = std::make_unique<ClusterExecutor>(*config_.server, loader().languages(), cache());
        return *executor_;
    }
    executor_warnings_.clear();
    isolation_ = isolation_for(config_.isolation, cache(), executor_warnings_);
    warn_of_inherited_limits(executor_warnings_);
    executor_ = std::make_unique<JobPool>(builder(), *isolation_, config_.jobs ? *config_.jobs : available_cores());
    return *executor_;
}

std::string Runtime::isolation() const {
    return config_.server ? static_cast<const ClusterExecutor&>(*executor_).isolation() : tier_name(isolation_->tier());
}

std::vector<PrecompileJob> Runtime::close() {
    executor_.reset();
    std::vector<PrecompileJob> jobs;
    if (!builder_) return jobs;
    for (MissingHeader& missing : builder_->missing_headers()) jobs.push_back(std::move(missing.job));
    return jobs;
}

}  // namespace gavel
