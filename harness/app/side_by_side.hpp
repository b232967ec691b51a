#pragma once

#include "app/session.hpp"

namespace gavel {

/// Runs `work(0)` to `work(count - 1)`, a few at a time, so that the executor has jobs while one of them waits for its
/// last. Their messages join the session's in order, and an error in one stops no other.
void run_side_by_side(std::size_t count, Session& session, const std::function<void(std::size_t, Session&)>& work);

}  // namespace gavel
