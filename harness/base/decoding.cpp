#include "base/decoding.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

namespace gavel {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t lf_search_bytes = 1 << 16;
constexpr std::size_t conversion_bytes = 1 << 14;
constexpr char32_t replacement_character = 0xfffd;

/// Lets a stage look ahead. Once what was looked at is used up, reads go straight into the caller's buffer.
class PeekingReader final : public Reader {
public:
    explicit PeekingReader(Reader& source) : source_(source) {}

    /// At least `count` of the coming bytes, unless the stream ends first.
    std::string_view peek(std::size_t count) {
        while (held_.size() - used_ < count && !ended_) {
            held_.erase(0, used_);
            used_ = 0;
            char chunk[4096];
            const std::size_t size = source_.read(chunk, sizeof chunk);
            held_.append(chunk, size);
            ended_ = size == 0;
        }
        return std::string_view(held_).substr(used_);
    }

    void skip(std::size_t count) { used_ += count; }

    std::size_t read(char* buffer, std::size_t capacity) override {
        if (used_ < held_.size()) {
            const std::size_t count = held_.copy(buffer, capacity, used_);
            used_ += count;
            return count;
        }
        const std::size_t count = ended_ ? 0 : source_.read(buffer, capacity);
        ended_ = count == 0;
        return count;
    }

private:
    Reader& source_;
    std::string held_;
    std::size_t used_ = 0;
    bool ended_ = false;
};

struct Encoding {
    std::string_view mark;
    std::size_t unit_size;
    bool big_endian;
};

// The UTF-32LE mark starts with the UTF-16LE one, so it comes first. The empty mark matches any text.
constexpr Encoding encodings[] = {{"\xff\xfe\0\0"sv, 4, false}, {"\0\0\xfe\xff"sv, 4, true}, {"\xff\xfe", 2, false},
                                  {"\xfe\xff", 2, true},        {"\xef\xbb\xbf", 1, false},  {"", 1, false}};

void append_utf8(std::string& text, char32_t code) {
    if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) code = replacement_character;
    const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    constexpr unsigned leads[] = {0, 0xc0, 0xe0, 0xf0};
    text += static_cast<char>(leads[trailing] | code >> (6 * trailing));
    for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
}

class Utf8Reader final : public Reader {
public:
    explicit Utf8Reader(Reader& source) : source_(source) {}

    std::size_t read(char* buffer, std::size_t capacity) override {
        if (encoding_ == nullptr) take_mark();
        if (encoding_->unit_size == 1) return source_.read(buffer, capacity);
        if (unread_.empty()) convert_more();
        const std::size_t count = unread_.copy(buffer, capacity);
        unread_.remove_prefix(count);
        return count;
    }

private:
    void take_mark() {
        const std::string_view head = source_.peek(4);
        encoding_ = encodings;
        while (!head.starts_with(encoding_->mark)) ++encoding_;
        source_.skip(encoding_->mark.size());
    }

    char32_t first_unit(std::string_view bytes) const {
        const std::size_t size = encoding_->unit_size;
        char32_t unit = 0;
        for (std::size_t i = 0; i < size; ++i) {
            unit = unit << 8 | static_cast<unsigned char>(bytes[encoding_->big_endian ? i : size - 1 - i]);
        }
        return unit;
    }

    /// `bytes` holds four bytes or more, or else all that is left.
    char32_t take_character(std::string_view bytes) {
        source_.skip(std::min(bytes.size(), encoding_->unit_size));
        if (bytes.size() < encoding_->unit_size) return replacement_character;
        const char32_t high = first_unit(bytes);
        if (encoding_->unit_size == 4 || (high & 0xfc00) != 0xd800 || bytes.size() < 4) return high;
        const char32_t low = first_unit(bytes.substr(2));
        if ((low & 0xfc00) != 0xdc00) return high;
        source_.skip(2);
        return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
    }

    void convert_more() {
        converted_.clear();
        while (converted_.size() < conversion_bytes) {
            const std::string_view bytes = source_.peek(4);
            if (bytes.empty()) break;
            append_utf8(converted_, take_character(bytes));
        }
        unread_ = converted_;
    }

    PeekingReader source_;
    const Encoding* encoding_ = nullptr;
    std::string converted_;
    std::string_view unread_;
};

/// Gives UTF-8 whose line ends are LF or left alone.
class LfReader final : public Reader {
public:
    LfReader(Reader& source, Decoding decoding) : utf8_(source), text_(utf8_), decoding_(decoding) {}

    std::size_t read(char* buffer, std::size_t capacity) override {
        if (capacity == 0) return 0;
        const bool converts = decoding_.line_ends != LineEnds::raw;
        if (converts && !lone_cr_) lone_cr_ = has_early_lf() ? '\r' : '\n';
        while (std::size_t count = text_.read(buffer, capacity)) {
            if (converts) count = convert_line_ends(buffer, count);
            if (count == 0) continue;
            line_is_open_ = buffer[count - 1] != '\n';
            return count;
        }
        if (!line_is_open_ || !decoding_.add_final_newline) return 0;
        line_is_open_ = false;
        *buffer = '\n';
        return 1;
    }

private:
    bool has_early_lf() {
        for (std::size_t searched = 0; searched < lf_search_bytes;) {
            const std::string_view head = text_.peek(searched + 1).substr(0, lf_search_bytes);
            if (head.size() == searched) break;
            if (head.find('\n', searched) != std::string_view::npos) return true;
            searched = head.size();
        }
        return false;
    }

    /// Works in place and returns the new size.
    std::size_t convert_line_ends(char* buffer, std::size_t size) {
        char* const end = buffer + size;
        const auto next_cr = [end](char* from) {
            void* found = std::memchr(from, '\r', end - from);
            return found != nullptr ? static_cast<char*>(found) : end;
        };
        char* cr = next_cr(buffer);
        char* kept = cr;
        while (cr != end) {
            char* const rest = cr + 1;
            const bool before_lf = rest != end ? *rest == '\n' : text_.peek(1).starts_with('\n');
            if (!before_lf) *kept++ = *lone_cr_;
            cr = next_cr(rest);
            std::memmove(kept, rest, cr - rest);
            kept += cr - rest;
        }
        return kept - buffer;
    }

    Utf8Reader utf8_;
    PeekingReader text_;
    Decoding decoding_;
    /// What a CR with no LF after it becomes.
    std::optional<char> lone_cr_;
    bool line_is_open_ = false;
};

class CrlfReader final : public Reader {
public:
    CrlfReader(Reader& source, Decoding decoding) : lines_(source, decoding) {}

    std::size_t read(char* buffer, std::size_t capacity) override {
        if (unread_.empty()) convert_more();
        const std::size_t count = unread_.copy(buffer, capacity);
        unread_.remove_prefix(count);
        return count;
    }

private:
    void convert_more() {
        char chunk[conversion_bytes];
        converted_.clear();
        for (const char byte : std::string_view(chunk, lines_.read(chunk, sizeof chunk))) {
            if (byte == '\n') converted_ += '\r';
            converted_ += byte;
        }
        unread_ = converted_;
    }

    LfReader lines_;
    std::string converted_;
    std::string_view unread_;
};

}  // namespace

std::unique_ptr<Reader> decoding_reader(Reader& source, Decoding decoding) {
    if (decoding.line_ends == LineEnds::crlf) return std::make_unique<CrlfReader>(source, decoding);
    return std::make_unique<LfReader>(source, decoding);
}

std::string decode_text(std::string_view bytes, Decoding decoding) {
    MemoryReader source(bytes);
    const auto reader = decoding_reader(source, decoding);
    std::string text;
    text.reserve(bytes.size() + 1);
    char chunk[conversion_bytes];
    while (const std::size_t count = reader->read(chunk, sizeof chunk)) text.append(chunk, count);
    return text;
}

}  // namespace gavel
