#include "compiler/vocabulary.h"

#include <set>

#include "compiler/functions.h"
#include "trial.h"

// What an editor is told of the language.
namespace covey::test {
namespace {

bool is_one_short_sentence(std::string_view text) {
  return text.size() >= 10 && text.size() <= 120 && text.front() >= 'A' && text.front() <= 'Z' && text.back() == '.' &&
         text.find(". ") == std::string_view::npos;
}

TEST(Vocabulary, ExplainsEveryKey) {
  std::set<std::string_view> tables;
  for (const detail::KeyTable* table : detail::key_tables()) {
    EXPECT_TRUE(tables.insert(table->name).second) << table->name;
    for (const detail::Key& key : table->all())
      EXPECT_TRUE(is_one_short_sentence(key.about)) << table->name << "." << key.name;
  }
  EXPECT_TRUE(tables.contains("spawn"));
}

TEST(Vocabulary, ExplainsEveryFunction) {
  std::set<std::string> explained;
  for (const detail::ExplainedCall& call : detail::explained_calls()) {
    EXPECT_TRUE(is_one_short_sentence(call.about)) << call.signature;
    explained.insert(call.signature.substr(0, call.signature.find('(')));
  }
  const std::vector<std::string> known = detail::built_in_function_names();
  EXPECT_EQ(explained, std::set<std::string>(known.begin(), known.end()));
}

TEST(Vocabulary, ExplainsEveryName) {
  std::set<std::string_view> explained;
  for (const detail::ExplainedName& name : detail::explained_names()) {
    EXPECT_TRUE(is_one_short_sentence(name.about)) << name.name;
    explained.insert(name.name);
  }
  for (const char* name : {"pi", "other", "position", "here", "sender"}) EXPECT_TRUE(explained.contains(name)) << name;
}

}  // namespace
}  // namespace covey::test
