#include "base/encoding.h"

#include <gtest/gtest.h>

#include "base/text.h"

namespace covey::detail {
namespace {

using namespace std::string_literals;

TEST(Encoding, Utf8LosesOnlyItsMark) {
  EXPECT_EQ(to_utf8("\xEF\xBB\xBFné 🐦"), "né 🐦");
  EXPECT_EQ(to_utf8(""), "");
}

TEST(Encoding, Utf16IsReadInEitherOrderWithOrWithoutAMark) {
  const std::string little = "n\0\xE9\0\x3D\xD8\x26\xDC"s, big = "\0n\0\xE9\xD8\x3D\xDC\x26"s;
  for (const std::string& bytes : {little, big, "\xFF\xFE" + little, "\xFE\xFF" + big})
    EXPECT_EQ(to_utf8(bytes), "né🐦");
}

TEST(Encoding, HalfASurrogatePairIsReplacedAndAnOddByteDropped) {
  EXPECT_EQ(to_utf8("x\0\x3D\xD8y\0\x26\xDCz\0\x3D\xD8"s), "x\uFFFDy\uFFFDz\uFFFD");
  EXPECT_EQ(to_utf8("x\0y"s), "x");
}

TEST(Encoding, WhatIsNotUtf8IsWindows1252) {
  EXPECT_EQ(to_utf8("\x80 n\xE9 \x81"), "€ né \uFFFD");
  // An overlong slash, a surrogate, a code beyond U+10FFFF, and a character cut short.
  for (const std::string bad : {"\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"})
    EXPECT_EQ(valid_utf8_length("né é" + bad + "z"), 6);
}

TEST(Encoding, ALongTextIsConvertedWhole) {
  EXPECT_EQ(character_count(to_utf8(std::string(100'000, '\x80'))), 100'000);
}

TEST(Encoding, ABlockMayEndInsideACharacter) {
  const std::string bytes = "\xFF\xFEn\0\x3D\xD8\x26\xDC\xE9\0"s;
  for (std::size_t cut = 2; cut < bytes.size(); ++cut) {
    BlockDecoder decoder;
    const std::string first = decoder.decode(bytes.substr(0, cut));
    EXPECT_EQ(first + decoder.decode(bytes.substr(cut)), "n🐦é");
  }
}

TEST(Encoding, ControlCodesAndBrokenBytesAreSpelledOut) {
  EXPECT_EQ(printable("é\n\x1B\u009B\u00A0\xC2 \xFF"), "é\\n\\x1b\\x9b\u00A0\\xc2 \\xff");
}

}  // namespace
}  // namespace covey::detail
