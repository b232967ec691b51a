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

    /// Runs `work`, and records its errors and the isolation that it used.
    static void serve(const Call& call, Messages& messages, const std::function<void(Session&)>& work) {
        Session session(call, messages);
        record_errors(messages, [&] { work(session); });
        if (session.uses_executor_) messages.isolation = call.runtime.isolation();
    }

    const Call call;
    Messages& messages;

private:
    std::shared_ptr<Archives> archives_;
    bool uses_executor_ = false;
};

}  // namespace gavel
