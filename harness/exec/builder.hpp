#pragma once

#include <functional>
#include <optional>
#include <string>

#include "exec/once_map.hpp"
#include "exec/precompiled_headers.hpp"
#include "model/program.hpp"
#include "sandbox/sandbox.hpp"
#include "store/cache.hpp"
#include "toolchain/toolchain.hpp"

namespace gavel {

struct Build {
    const Language& language;
    const Toolchain& toolchain;
    /// Holds what the language's run command starts.
    std::string folder{};
    std::optional<std::string> compile_error{};
};

using SandboxSource = std::function<Sandbox&(const Policy&)>;

/// Compiles each program once, through the cache. Safe to use from several threads.
class Builder {
public:
    Builder(const Languages& languages, Cache& cache) : languages_(languages), cache_(cache), headers_(cache) {}

    /// Throws if the toolchain is missing or the machine fails; a program's own fault is in the result.
    const Build& build(const Program& program, const SandboxSource& sandbox_for);
    const Result<Toolchain>& toolchain(const Language& language);

    Cache& cache() { return cache_; }
    PrecompiledHeaders& precompiled_headers() { return headers_; }

private:
    Build make(const Program& program, const SandboxSource& sandbox_for);

    const Languages& languages_;
    Cache& cache_;
    PrecompiledHeaders headers_;
    OnceMap<Result<Toolchain>> toolchains_;
    OnceMap<Build> builds_;
};

}  // namespace gavel
