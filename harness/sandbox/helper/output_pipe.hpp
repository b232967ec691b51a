#pragma once

namespace gavel::helper {

/// Stands between a program and its output file. A program that opens /dev/stdout again would empty a file, but adds
/// to a pipe.
class OutputPipe {
public:
    explicit OutputPipe(int file);
    OutputPipe(const OutputPipe&) = delete;
    OutputPipe& operator=(const OutputPipe&) = delete;
    ~OutputPipe();

    int write_end() const { return ends_[1]; }
    /// What to wait for before `drain`. It is -1 while little is written, since waking this process for each of a
    /// program's small writes would add to the program's time.
    int busy_fd() const { return is_busy_ ? ends_[0] : -1; }
    /// Moves what the pipe holds to the file. Returns false if the file cannot take it.
    bool drain();

private:
    int file_;
    int ends_[2] = {-1, -1};
    int capacity_ = 0;
    bool is_busy_ = false;
};

}  // namespace gavel::helper
