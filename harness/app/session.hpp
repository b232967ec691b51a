#pragma once

#include "app/app.hpp"
#include "formats/archive.hpp"
#include "judge/context.hpp"

namespace gavel {

/// One request while it is being served.
class Session {
public:
    Session(const Call& call, Messages& messages) : call(call), messages(messages) {}
    /// For a part of the request that runs beside others, and has messages and progress of its own.
    Session(const Session& whole, Messages& messages, Progress& progress)
        : call{whole.call.runtime, whole.call.cancellation, progress},
          messages(messages),
          archives_(whole.archives_),
          uses_executor_(whole.uses_executor_) {}

    const ProgramLoader& loader() const { return call.runtime.loader(); }

    /// What they unpack lasts as long as the session.
    Archives& archives() {
        if (!archives_)
            archives_ = std::make_shared<Archives>(call.runtime.cache(), call.runtime.config().zip_encoding);
        return *archives_;
    }

    /// Sets the executor up, and so is asked for only once the request has been checked.
    Context context() {
        Executor& executor = call.runtime.executor();
        if (!std::exchange(uses_executor_, true)) append(messages.diagnostics, call.runtime.executor_warnings());
        return {loader(), executor, call.runtime.cache(), call.cancellation, call.progress, messages.diagnostics};
    }

    /// Has `work` fill a response in, and records its errors and the isolation that it used.
    template <class AnyResponse, class Work>
    static AnyResponse serve(const Call& call, Work work) {
        AnyResponse response;
        Session session(call, response);
        record_errors(response, [&] { work(session, response); });
        if (session.uses_executor_) response.isolation = call.runtime.isolation();
        return response;
    }

    const Call call;
    Messages& messages;

private:
    std::shared_ptr<Archives> archives_;
    bool uses_executor_ = false;
};

/// Runs `work(0)` to `work(count - 1)`, a few at a time, so that the executor has jobs while one of them waits for its
/// last. Their messages join the session's in order, and an error in one stops no other.
void run_side_by_side(std::size_t count, Session& session, const std::function<void(std::size_t, Session&)>& work);

/// A history's file, and the folder that the paths in it are relative to.
struct HistoryPlace {
    fs::path file;
    fs::path root;
};

/// Unless it is named, the file is .gavel/history.db in the root of the problem set that holds `near`, else in the
/// current folder.
HistoryPlace history_place(const std::optional<fs::path>& named, const fs::path& near);

}  // namespace gavel
