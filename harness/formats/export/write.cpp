#include <sys/stat.h>
#include <zip.h>

#include "base/digest.hpp"
#include "formats/archive.hpp"
#include "formats/export/export.hpp"
#include "store/cache.hpp"

namespace gavel {
namespace {

constexpr int plain_mode = 0644, executable_mode = 0755;

/// libzip writes a temporary file, and renames it.
void write_zip(const PackageFiles& files, const fs::path& folder, const fs::path& out) {
    int code = 0;
    std::unique_ptr<zip_t, decltype(&zip_discard)> zip(zip_open(out.c_str(), ZIP_CREATE | ZIP_TRUNCATE, &code),
                                                       zip_discard);
    if (!zip) throw RequestError("cannot make this zip file", "check its folder", out);
    const auto fail = [&] {
        throw MachineError(std::string("cannot write this: ") + zip_strerror(zip.get()), "", out);
    };
    for (const PackageFile& file : files) {
        zip_source_t* source = zip_source_file(zip.get(), (folder / file.name).c_str(), 0, 0);
        const zip_int64_t index =
            source ? zip_file_add(zip.get(), (out.stem() / file.name).c_str(), source, ZIP_FL_ENC_UTF_8) : -1;
        if (index < 0) zip_source_free(source);
        const zip_uint32_t mode = S_IFREG | (file.is_executable ? executable_mode : plain_mode);
        if (index < 0 || zip_file_set_external_attributes(zip.get(), index, 0, ZIP_OPSYS_UNIX, mode << 16) != 0) fail();
    }
    if (zip_close(zip.get()) != 0) fail();
    std::ignore = zip.release();
}

bool is_exported_zip(const fs::path& file) {
    const std::unique_ptr<zip_t, decltype(&zip_discard)> zip(zip_open(file.c_str(), ZIP_RDONLY, nullptr), zip_discard);
    return zip && zip_name_locate(zip.get(), (file.stem() / "problem.yaml").c_str(), 0) >= 0;
}

}  // namespace

void require_room_for_package(const fs::path& out) {
    if (is_archive(out) && is_file(out) && !is_exported_zip(out))
        throw RequestError("this is there already, and is no earlier export", "remove it, or give --out another name",
                           out);
    if (is_archive(out)) return require_writable(out);
    if (fs::exists(out) && (!is_folder(out) || !fs::is_empty(out)))
        throw RequestError("this is there already", "remove it, or name a new folder or a .zip file", out);
}

void write_package(const PackageFiles& files, const fs::path& out) {
    const TemporaryFolder folder(full_path(out).parent_path() / (".gavel-" + random_name()));
    for (const PackageFile& file : files)
        write_private_file(folder.path() / file.name, *file.content.open(),
                           file.is_executable ? executable_mode : plain_mode);
    if (is_archive(out))
        write_zip(files, folder.path(), out);
    else
        fs::rename(folder.path(), full_path(out));
}

}  // namespace gavel
