#include "base/decoding.hpp"
#include "base/display.hpp"
#include "chunked_reader.hpp"
#include "seeded_property.hpp"

namespace gavel {
namespace {

using namespace std::string_view_literals;

std::string model(const std::string& text, Decoding decoding) {
    const bool converts = decoding.line_ends != LineEnds::raw;

    const std::string line_end = decoding.line_ends == LineEnds::crlf ? "\r\n" : "\n";
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (converts && text.compare(i, 2, "\r\n") == 0) continue;
        const bool ends_line = text[i] == '\n' || (converts && text[i] == '\r');
        result += ends_line ? line_end : text.substr(i, 1);
    }
    if (decoding.add_final_newline && !result.empty() && result.back() != '\n') result += line_end;
    return result;
}

template <class Text>
std::string bytes_of(const Text& units, bool big_endian) {
    constexpr int size = sizeof units[0];
    std::string bytes;
    for (const auto unit : units) {
        for (int i = 0; i < size; ++i) bytes += static_cast<char>(unit >> (8 * (big_endian ? size - 1 - i : i)));
    }
    return bytes;
}

TEST(Decoding, AgreesWithANaiveModelHoweverTheTextIsCut) {
    check_seeded(2000, [] {
        const std::string utf8[] = {"a", "\r", "\n", "é", "漢", "😀"};
        const std::u16string utf16[] = {u"a", u"\r", u"\n", u"é", u"漢", u"😀"};
        const std::u32string utf32 = U"a\r\né漢😀";
        std::string text;
        std::u16string text16 = u"\ufeff";
        std::u32string text32 = U"\ufeff";
        for (int left = pick_between(0, 12); left > 0; --left) {
            const int character = pick_between(0, 5);
            text += utf8[character];
            text16 += utf16[character];
            text32 += utf32[character];
        }
        const bool big_endian = pick_between(0, 1) == 1;
        const std::string bytes =
            pick_one({text, "\ufeff" + text, bytes_of(text16, big_endian), bytes_of(text32, big_endian)});
        const Decoding decoding{static_cast<LineEnds>(pick_between(0, 2)), pick_between(0, 1) == 1};
        RC_ASSERT(decode_text(bytes, decoding) == model(text, decoding));

        ChunkedReader source(bytes, pick_between(1, 1000), pick_between(1, 6));
        const auto reader = decoding_reader(source, decoding);
        std::string decoded;
        char buffer[5];
        while (const std::size_t count = reader->read(buffer, pick_between(1, 5))) decoded.append(buffer, count);
        RC_ASSERT(decoded == model(text, decoding));
    });
}

TEST(Decoding, ConvertsTextsLongerThanItsBuffers) {
    for (const std::string line : {"x\r\n", "x\r", "\r\r\n"}) {
        std::string text;
        for (int i = 0; i < 40'000; ++i) text += line;
        EXPECT_TRUE(decode_text(text) == model(text, {}));
        EXPECT_TRUE(decode_text(text, {LineEnds::crlf}) == model(text, {LineEnds::crlf}));
    }
}

TEST(Decoding, ReplacesBrokenUtf16AndPassesOtherBytesThrough) {
    EXPECT_EQ(decode_text("\xff\xfe\x3d\xd8x\0y"sv), "\ufffdx\ufffd\n");
    EXPECT_EQ(decode_text("\xff\0\xe9\n"sv), "\xff\0\xe9\n"sv);
    EXPECT_EQ(decode_text("\xef\xbb"), "\xef\xbb\n");
}

TEST(Display, ReplacesEachInvalidByte) {
    EXPECT_EQ(valid_utf8("é😀\xe6\xbc"), "é😀\ufffd\ufffd");
    EXPECT_EQ(valid_utf8("\xc0\x80"), "\ufffd\ufffd");
    EXPECT_EQ(valid_utf8("\xed\xa0\x80"), "\ufffd\ufffd\ufffd");
    EXPECT_EQ(valid_utf8("\xf4\x90\x80\x80"), "\ufffd\ufffd\ufffd\ufffd");
}

TEST(Display, EscapesWhatCouldMoveACursor) {
    EXPECT_EQ(printable("é\t\n\r\x1b\x7f\xc2\x9b\xff"), "é\t\n\\x0d\\x1b\\x7f\\xc2\\x9b\\xff");
}

TEST(Display, MeasuresAndCutsInColumns) {
    EXPECT_EQ(display_width("a漢e\u0301"), 4U);
    EXPECT_EQ(cut_to_width("漢字", 4), "漢字");
    EXPECT_EQ(cut_to_width("漢字x", 4), "漢…");
    EXPECT_EQ(cut_to_width("ab", 1), "…");
    EXPECT_EQ(cut_to_width("ab", 0), "");
}

}  // namespace
}  // namespace gavel
