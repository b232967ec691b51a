#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>
#include <string>
#include <vector>

namespace gavel {

/// Checks a RapidCheck property on the same cases in every run.
template <class Property>
void check_seeded(int cases, Property property) {
    rc::detail::TestParams parameters;
    parameters.seed = 1;
    parameters.maxSuccess = cases;
    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

inline int pick_between(int least, int most) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

inline std::string pick_one(const std::vector<std::string>& choices) {
    return choices[pick_between(0, static_cast<int>(choices.size()) - 1)];
}

inline std::string pick_text(const std::vector<std::string>& pieces, int most_pieces) {
    std::string text;
    for (int left = pick_between(0, most_pieces); left > 0; --left) text += pick_one(pieces);
    return text;
}

}  // namespace gavel
