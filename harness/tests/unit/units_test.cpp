#include "base/units.hpp"

#include "seeded_property.hpp"

namespace gavel {
namespace {

using namespace std::chrono_literals;

TEST(Units, ReadsTimes) {
    EXPECT_EQ(parse_duration("2").value(), 2s);
    EXPECT_EQ(parse_duration("1.5s").value(), 1500ms);
    EXPECT_EQ(parse_duration("500 MS").value(), 500ms);
    EXPECT_EQ(parse_duration("1ms").value(), 1ms);
}

TEST(Units, ReadsSizes) {
    EXPECT_EQ(parse_bytes("256").value(), 256 * mib);
    EXPECT_EQ(parse_bytes("64K").value(), 64 * kib);
    EXPECT_EQ(parse_bytes("1.5G").value(), 1536 * mib);
}

TEST(Units, RefusesNonsenseAndQuotesIt) {
    for (const std::string bad : {"", "0", "-1", "fast", "2x", "1.2.3", "nan", "1e30"}) {
        const auto time = parse_duration(bad);
        const auto size = parse_bytes(bad);
        ASSERT_FALSE(time || size) << bad;
        EXPECT_TRUE(time.error().message.starts_with("'" + bad + "'"));
        EXPECT_TRUE(size.error().message.starts_with("'" + bad + "'"));
    }
    EXPECT_FALSE(parse_duration("0.5ms"));
    EXPECT_FALSE(parse_bytes("1025G"));
}

TEST(Units, ShowsThreeDigitsOrSo) {
    EXPECT_EQ(format_duration(940us), "0.9 ms");
    EXPECT_EQ(format_duration(999'600us), "1 s");
    EXPECT_EQ(format_duration(1234ms), "1.23 s");
    EXPECT_EQ(format_duration(1h), "3600 s");
    EXPECT_EQ(format_bytes(1), "1 byte");
    EXPECT_EQ(format_bytes(1536), "1.5 KiB");
    EXPECT_EQ(format_bytes(256 * mib), "256 MiB");
}

TEST(Units, WhatIsShownCanBeTypedBack) {
    check_seeded(300, [] {
        const auto amount = static_cast<std::uint64_t>(pick_between(1024, 2047)) << pick_between(0, 26);
        const auto near = [&](double read) { return read > amount * 0.94 && read < amount * 1.06; };
        RC_ASSERT(near(parse_bytes(format_bytes(amount)).value()));
        RC_ASSERT(near(parse_duration(format_duration(Duration(amount))).value().count()));
    });
}

}  // namespace
}  // namespace gavel
