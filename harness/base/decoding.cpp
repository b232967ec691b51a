#include "base/decoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/error.hpp"

namespace gavel {
namespace {

constexpr std::size_t conversion_bytes = 1 << 14;

/// A reader that converts its source one piece at a time.
class ConvertingReader : public Reader {
public:
    std::size_t read(char* buffer, std::size_t capacity) final {
        while (unread_.empty() && !ended_) {
            converted_.clear();
            ended_ = !convert_more(converted_);
            unread_ = converted_;
        }
        const std::size_t count = unread_.copy(buffer, capacity);
        unread_.remove_prefix(count);
        return count;
    }

private:
    /// Returns whether more may follow.
    virtual bool convert_more(std::string& converted) = 0;

    std::string converted_;
    std::string_view unread_;
    bool ended_ = false;
};

class IconvReader final : public ConvertingReader {
public:
    /// `start` has been read from the source already. After a mistake, one unit of the encoding is passed over.
    IconvReader(std::string start, Reader& source, const std::string& encoding, std::size_t unit_bytes)
        : pending_(std::move(start)),
          source_(source),
          unit_bytes_(unit_bytes),
          iconv_(::iconv_open("UTF-8", encoding.c_str())) {
        if (reinterpret_cast<std::intptr_t>(iconv_) == -1)
            throw RequestError("there is no encoding named '" + encoding + "'",
                               "iconv --list shows the names, such as GBK, CP866 and CP949");
    }
    ~IconvReader() override { ::iconv_close(iconv_); }

private:
    bool convert_more(std::string& converted) override {
        const std::string more = read_all(source_, conversion_bytes);
        pending_ += more;
        char* from = pending_.data();
        std::size_t left = pending_.size();
        while (left > 0) {
            char buffer[conversion_bytes];
            char* to = buffer;
            std::size_t room = sizeof buffer;
            ::iconv(iconv_, &from, &left, &to, &room);
            const int error = left > 0 ? errno : 0;
            converted.append(buffer, to);
            if (error == EINVAL && !more.empty()) break;
            if (error != EINVAL && error != EILSEQ) continue;
            converted += "\ufffd";
            const std::size_t skipped = std::min(left, unit_bytes_);
            from += skipped;
            left -= skipped;
        }
        pending_.erase(0, pending_.size() - left);
        return !more.empty();
    }

    std::string pending_;
    Reader& source_;
    std::size_t unit_bytes_;
    iconv_t iconv_;
};

struct ByteOrderMark {
    std::string_view bytes;
    const char* encoding;
};

// The UTF-32LE mark starts with the UTF-16LE one, so it comes first.
constexpr ByteOrderMark wide_marks[] = {{{"\xff\xfe\0\0", 4}, "UTF-32LE"},
                                        {{"\0\0\xfe\xff", 4}, "UTF-32BE"},
                                        {"\xff\xfe", "UTF-16LE"},
                                        {"\xfe\xff", "UTF-16BE"}};
constexpr std::string_view utf8_mark = "\ufeff";

/// Gives UTF-8 with no byte-order mark. Text that is UTF-8 already goes straight into the caller's buffer.
class Utf8Reader final : public Reader {
public:
    explicit Utf8Reader(Reader& source) : source_(source), start_(read_all(source, 4)) {
        for (const auto& [mark, encoding] : wide_marks) {
            if (!start_.starts_with(mark)) continue;
            converter_ = std::make_unique<IconvReader>(start_.substr(mark.size()), source, encoding, mark.size());
            return;
        }
        if (start_.starts_with(utf8_mark)) start_.erase(0, utf8_mark.size());
    }

    std::size_t read(char* buffer, std::size_t capacity) override {
        if (converter_) return converter_->read(buffer, capacity);
        const std::size_t count = start_.copy(buffer, capacity);
        start_.erase(0, count);
        return count < capacity ? count + source_.read(buffer + count, capacity - count) : count;
    }

private:
    Reader& source_;
    std::string start_;
    std::unique_ptr<Reader> converter_;
};

/// Gives UTF-8 whose line ends are LF or left alone.
class LfReader final : public Reader {
public:
    LfReader(Reader& source, Decoding decoding) : text_(source), decoding_(decoding) {}

    std::size_t read(char* buffer, std::size_t capacity) override {
        if (capacity == 0) return 0;
        while (std::size_t count = text_.read(buffer, capacity)) {
            if (decoding_.line_ends != LineEnds::raw) count = convert_line_ends(buffer, count);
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
    /// Works in place and returns the new size.
    std::size_t convert_line_ends(char* buffer, std::size_t size) {
        char* kept = buffer;
        std::string_view rest(buffer, size);
        while (!rest.empty()) {
            if (after_cr_ && rest.front() == '\n') rest.remove_prefix(1);
            const std::size_t length = std::min(rest.find('\r'), rest.size());
            if (kept != rest.data()) std::memmove(kept, rest.data(), length);
            kept += length;
            after_cr_ = length < rest.size();
            if (after_cr_) *kept++ = '\n';
            rest.remove_prefix(length + after_cr_);
        }
        return kept - buffer;
    }

    Utf8Reader text_;
    Decoding decoding_;
    bool after_cr_ = false;
    bool line_is_open_ = false;
};

class CrlfReader final : public ConvertingReader {
public:
    CrlfReader(Reader& source, Decoding decoding) : lines_(source, decoding) {}

private:
    bool convert_more(std::string& converted) override {
        for (const char byte : read_all(lines_, conversion_bytes)) {
            if (byte == '\n') converted += '\r';
            converted += byte;
        }
        return !converted.empty();
    }

    LfReader lines_;
};

}  // namespace

std::unique_ptr<Reader> decoding_reader(Reader& source, Decoding decoding) {
    if (decoding.line_ends == LineEnds::crlf) return std::make_unique<CrlfReader>(source, decoding);
    return std::make_unique<LfReader>(source, decoding);
}

std::string decode_text(std::string_view bytes, Decoding decoding) {
    MemoryReader source(bytes);
    return read_all(*decoding_reader(source, decoding));
}

TextSource::TextSource(const Blob& blob, LineEnds line_ends) : blob_(blob), bytes_(blob_.open()) {
    if (line_ends != LineEnds::raw) decoded_ = decoding_reader(*bytes_, {line_ends});
}

TextSource::TextSource(const Blob& blob, Decoding decoding)
    : blob_(blob), bytes_(blob_.open()), decoded_(decoding_reader(*bytes_, decoding)) {}

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
    MemoryReader source(bytes);
    IconvReader converted("", source, encoding, 1);
    return read_all(converted);
}

}  // namespace gavel
