#include <gtest/gtest.h>

#include "cluster/codec.hpp"

namespace gavel {
namespace {

TEST(Codec, AJobArrivesWithAnyBytesAndWithItsLargeFilesByName) {
    const std::string odd("\xff\0\xc3", 3), large(5000, 'x');
    const ProgramPtr program = finish_program({"c", {}, {}, ""});
    const TestJob sent{.run = {program, {odd}},
                       .data = {Blob::from_bytes(odd), LineEnds::crlf, Blob::from_bytes(large)},
                       .max_passes = 3};
    const std::string bytes =
        encode(Job(sent), {[](const Blob&) { return "file"; }, [](const ProgramPtr&) { return "program"; }});
    EXPECT_LT(bytes.size(), large.size());
    const Importer importer{[](const std::string& name) { return Blob::from_bytes(name); },
                            [&](const std::string&) { return ProgramPtr(program); }};
    const TestJob received = std::get<TestJob>(decode<Job>(bytes, importer));
    EXPECT_EQ(received.run.arguments, Strings{odd});
    EXPECT_EQ(received.data.input.read(), odd);
    EXPECT_EQ(received.data.answer.value().read(), "file");
    EXPECT_EQ(received.max_passes, 3);
    for (std::size_t size = 0; size < bytes.size(); ++size)
        EXPECT_THROW(decode<Job>(bytes.substr(0, size), importer), Error) << size;
}

TEST(Codec, APrecompileJobNeverComesFromAnotherMachine) {
    EXPECT_THROW(decode<Job>(std::string("\1\4\0\0\0", 5) + std::string(64, '\0')), Error);
}

}  // namespace

}  // namespace gavel
