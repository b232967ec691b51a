#include "app/session.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"

namespace gavel {

HistoryPlace history_place(const std::optional<fs::path>& named, const fs::path& near) {
    fs::path root = ".";
    for (fs::path at = full_path(near); at.has_relative_path() && root == "."; at = at.parent_path())
        if (is_folder(at / "testdata") && is_folder(at / "solutions")) root = at;
    return {named.value_or(shown_path(root / ".gavel/history.db")), root};
}

Response<HistoryResult> show_history(const HistoryRequest& request, const Call& call) {
    return Session::serve<Response<HistoryResult>>(call, [&](Session& /*session*/, auto& response) {
        const std::vector<fs::path>& paths = request.paths;
        HistoryPlace place = history_place(request.history, ".");
        if (!paths.empty() && !is_file(place.file)) place = history_place(request.history, paths.front());
        std::vector<HistoryRecord> records = History(place.file, History::Access::read).list();
        if (records.empty())
            response.remarks.push_back(fmt::format(
                "Nothing is recorded in {}. Record times with gavel bench --save NAME.", place.file.native()));
        for (HistoryRecord& record : records) record.path = shown_path(full_path(place.root / record.path));

        const auto is_under = [](const HistoryRecord& record, const fs::path& path) {
            return is_within(full_path(record.path), full_path(path));
        };
        for (const fs::path& path : paths)
            if (!records.empty() &&
                std::ranges::none_of(records, [&](const HistoryRecord& record) { return is_under(record, path); }))
                response.diagnostics.push_back(
                    warning("nothing is recorded for this path", "gavel history with no path lists everything", path));
        std::erase_if(records, [&](const HistoryRecord& record) {
            return !paths.empty() &&
                   std::ranges::none_of(paths, [&](const fs::path& path) { return is_under(record, path); });
        });
        response.findings = trace_trends(std::move(records));
    });
}

}  // namespace gavel
