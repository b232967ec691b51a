#include "toolchain/shims.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "sandbox/process.hpp"

namespace gavel {
namespace {

void add_stamp(const fs::path& path, KeyBuilder& key) {
    struct stat status {};
    if (::stat(path.c_str(), &status) == 0)
        key.add(
            fmt::format("{} {} {}.{}", path.native(), status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
}

bool may_choose_a_version(std::string_view variable) {
    const std::string_view name = variable.substr(0, variable.find('='));
    return name == "PATH" || name == "HOME" ||
           contains_any(name,
                        {"_VERSION", "_HOME", "ENV", "RUSTUP", "MISE_", "ASDF_", "VOLTA", "NVM_", "CONDA_", "PYTHON"});
}

std::string key_of_lookup(const fs::path& shim, const std::string& locate) {
    constexpr int seconds_in_a_day = 86400;
    KeyBuilder key;
    key.add("shim 1").add(locate).add(std::to_string(std::time(nullptr) / seconds_in_a_day));
    for (char** variable = environ; *variable; ++variable)
        if (may_choose_a_version(*variable)) key.add(*variable);
    add_stamp(shim, key);
    const fs::path root = shim.parent_path().parent_path(), home = environment_variable("HOME");
    for (const char* name : {"version", "versions", "installs", "tools/user/platform.json"})
        add_stamp(root / name, key);
    for (const char* name : {".tool-versions", ".config/mise/config.toml", ".rustup/toolchains"})
        add_stamp(home / name, key);
    // Its overrides name folders, so where it exists the current folder counts.
    const std::string rustup_home = environment_variable("RUSTUP_HOME");
    const fs::path settings = (rustup_home.empty() ? home / ".rustup" : fs::path(rustup_home)) / "settings.toml";
    add_stamp(settings, key);
    if (fs::canonical(shim).filename() == "rustup") key.add(fs::current_path().native());
    for (fs::path folder = fs::current_path();; folder = folder.parent_path()) {
        for (const char* name :
             {".python-version", ".node-version", ".nvmrc", "package.json", ".java-version", ".go-version",
              "rust-toolchain", "rust-toolchain.toml", ".tool-versions", "mise.toml", ".mise.toml"})
            add_stamp(folder / name, key);
        if (!folder.has_relative_path()) return key.key();
    }
}

}  // namespace

bool is_shim(const fs::path& path) {
    return contains(Strings{"rustup", "mise", "volta-shim", "snap"}, fs::canonical(path).filename().native()) ||
           Blob::from_file(path).read(2) == "#!";
}

Result<fs::path> follow_shim(const fs::path& shim, const std::string& locate, Cache* cache) {
    const std::string key = cache ? key_of_lookup(full_path(shim), locate) : "";
    const std::optional<CacheEntry> known = cache ? cache->find(key) : std::nullopt;
    if (const fs::path program = known ? read_file(known->folder / "path") : ""; is_file(program)) return program;
    const ToolResult located = run_tool({"/bin/sh", "-c", locate, shim});
    const Strings lines = split_lines(located.output);
    if (lines.empty() || !is_file(lines.back())) return failure(std::string(trim(located.errors)));
    const fs::path program = full_path(lines.back());
    if (cache && !known) {
        TemporaryFolder entry = cache->make_temporary_folder();
        write_private_file(entry.path() / "path", *Blob::from_bytes(program).open());
        cache->add(key, std::move(entry));
    }
    return program;
}

}  // namespace gavel
