#include "exec/precompiled_headers.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/resources.hpp"
#include "sandbox/process.hpp"
#include "toolchain/commands.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/headers.hpp"

namespace gavel {

std::optional<CacheEntry> PrecompiledHeaders::find(const Program& program, const Language& language,
                                                   const Toolchain& toolchain) {
    const std::string& header = language.precompiled_header;
    // A macro or pragma ahead of the include would change what the header means.
    if (header.empty() || language.has_custom_compile || program.files.empty() || contains(program.flags, "-include") ||
        !starts_by_including(program.files.front().content.read(), header))
        return {};
    Strings compiler{toolchain.tools.at(language.compile.front())};
    for (const std::string& flag : compile_flags(language, program))
        if (!flag.starts_with("-I") && !flag.starts_with("-isystem") && !flag.starts_with("-l"))
            compiler.push_back(flag);
    const std::string key = KeyBuilder().add("header 2").add(header).add(toolchain.identity).add_all(compiler).key();
    if (auto entry = cache_.find(key)) return entry;
    const std::lock_guard lock(mutex_);
    missing_[key] = {key, header, compiler};
    return {};
}

std::vector<HeaderRecipe> PrecompiledHeaders::take_missing() {
    const std::lock_guard lock(mutex_);
    std::vector<HeaderRecipe> recipes;
    for (auto& [key, recipe] : std::exchange(missing_, {})) recipes.push_back(std::move(recipe));
    return recipes;
}

void precompile_header(const HeaderRecipe& recipe, Cache& cache) {
    if (!cache.claim(recipe.key) || cache.find(recipe.key)) return;
    const TemporaryFolder work = cache.make_temporary_folder();
    TemporaryFolder made = cache.make_temporary_folder();
    const fs::path source = work.path() / "header.hpp", target = made.path() / (recipe.header + ".gch");
    make_folders(target.parent_path());
    Strings command = recipe.compiler;
    append(command, {"-c", source, "-o", target});
    // The warm-up only saves time, so the header does without it under flags that reject it.
    for (const std::string_view warm_up : {resource("header_warm_up.hpp"), std::string_view()}) {
        write_file_atomically(source, fmt::format("#include <{}>\n{}", recipe.header, warm_up));
        if (!run_tool(command, Strings{"PATH=/usr/bin:/bin", "LANG=C.UTF-8", "TMPDIR=" + work.path().native()})
                 .succeeded)
            continue;
        cache.add(recipe.key, std::move(made));
        return;
    }
}

bool blames_precompiled_header(std::string_view compile_error) {
    return contains(compile_error, "PCH") || contains(compile_error, ".gch") ||
           contains(compile_error, "precompiled") || contains(compile_error, "internal compiler error");
}

}  // namespace gavel
