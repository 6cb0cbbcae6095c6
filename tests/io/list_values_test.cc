#include "io/list_values.h"

#include <gtest/gtest.h>

#include "base/text.h"

namespace covey::detail {
namespace {

TEST(ListText, NestsItsBracketsAndClosesThemWhereItIsCut) {
  const NamedList list{{"w", Type::number, {2, 1, 3}}, {1, 2, 3, 4, 5, 6}};
  const auto write = [](const Value& item) { return number_text(item.number()); };
  EXPECT_EQ(list_text(list, 2, write), "[[[1, 2, 3]], [[4, 5, 6]]]");
  EXPECT_EQ(list_text(list, 2, write, 2), "[[[1, 2, ...]]]");
  EXPECT_EQ(list_text(list, 2, write, 3), "[[[1, 2, 3]], ...]");
}

}  // namespace
}  // namespace covey::detail
