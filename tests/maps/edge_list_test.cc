#include "scenario/edge_list.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>

#include "covey/error.h"

namespace covey::detail {
namespace {

const std::array<std::string, 2> edge_variables = {"weight", "age"};

/// Each row as `from>to`, with ` w` and ` a` before its values; then the ignored columns. Or the line and the refusal.
std::string edges_in(std::string_view bytes) {
  try {
    const EdgeList list = read_edge_list(bytes, "edges.csv", edge_variables);
    std::string text;
    for (std::size_t row = 0; row < list.rows.size(); ++row) {
      text += fmt::format("{}{}>{}", row == 0 ? "" : ", ", list.rows[row].from, list.rows[row].to);
      for (std::size_t at = 0; at < edge_variables.size(); ++at) {
        if (!list.values[at].empty()) text += fmt::format(" {}{}", edge_variables[at][0], list.values[at].at(row));
      }
    }
    for (const std::string& name : list.ignored_columns) text += " -" + name;
    return text;
  } catch (const InputError& error) {
    return fmt::format("{}:{}: {}", error.location().file, error.location().line, error.cause());
  }
}

TEST(EdgeList, ReadsPairsHoweverTheyAreSaved) {
  for (const char* text : {"0,1\n3,2",
                           "0 1\r\n\r\n  3   2  \r\n",
                           "0\t1\r3\t2\r",
                           "0;1\n3;2;\n;;\n",
                           "\xEF\xBB\xBFsource,target\n0,1\n3,2\n",
                           "Target, SOURCE\n1, 0\n2, 3\n",
                           "to\tfrom\n1\t0\n2\t3\n",
                           "node_2 node_1\n1 0\n2 3\n",
                           "bird,friend\n0,1\n3,2\n",
                           ",bird,friend\n7,0,1\n8,3,2\n",
                           ",0,1\n7,0,1\n8,3,2\n",
                           "\"\",\"from\",\"to\"\n\"1\",0,1\n\"2\",3,2\n",
                           "\"from\" \"to\"\n\"1\" 0 1\n\"2\" 3 2\n",
                           "\"0\",\"1\"\n\"3\",\"2\"\n",
                           "0.0,1.0\n3e+00,2.0\n",
                           "# Nodes: 4 Edges: 2\n# FromNodeId\tToNodeId\n0\t1\n3\t2\n",
                           "# target,source\n1,0\n2,3\n",
                           "% sym unweighted\n% 2 4 4\n0 1 # first\n3 2\n",
                           "0 1 {}\n3 2 {}\n",
                           "sep=;\n0;1\n3;2\n",
                           "Links from 2020 to 2024\n\nfrom,to\n0,1\nfrom,to\n3,2\n"})
    EXPECT_EQ(edges_in(text), "0>1, 3>2") << text;
  EXPECT_EQ(edges_in(std::string_view("\xFF\xFE"
                                      "4\0,\0"
                                      "5\0",
                                      8)),
            "4>5");
  EXPECT_EQ(edges_in(std::string_view("4\0,\0"
                                      "5\0",
                                      6)),
            "4>5");
  for (const char* text : {"", "# no links\n", "source,target\n"}) EXPECT_EQ(edges_in(text), "");
}

TEST(EdgeList, ReadsValues) {
  for (const char* text : {"0,1,2.5\n3,2,1\n", "0 1 2.5\n3 2 1.0\n", "0;1;2,5\n3;2;1\n", "0 1 2,5\n3 2 1\n",
                           "Weight,a,b\n2.5,0,1\nTRUE,3,2\n", "from,to,weight\n0,1,\"2,5\"\n3,2,true\n",
                           "0 1 {'weight': 2.5}\n3 2 {'weight': True}\n", ",0,1,2\n0,0,1,2.5\n1,3,2,1\n",
                           "0,1,{'weight': np.float64(2.5)}\n3,2,{'weight': np.True_}\n"})
    EXPECT_EQ(edges_in(text), "0>1 w2.5, 3>2 w1") << text;
  EXPECT_EQ(edges_in("0,1,,7,8\n3,2,NA,9,8\n"), "0>1 wnan a7, 3>2 wnan a9 -column 5");
  EXPECT_EQ(edges_in("Source,Target,Type,Id,Label,Weight\n0,1,Directed,9,\"a, b\",2.0\n"), "0>1 w2 -Type -Id -Label");
  EXPECT_EQ(edges_in("0 1 {}\n1 2 {'tag': ('a}, ', 1), 'age': 3}\n2 3 {'tag': 1}\n"),
            "0>1 anan, 1>2 a3, 2>3 anan -tag");
}

TEST(EdgeList, KeepsEachRowsLine) {
  EXPECT_EQ(read_edge_list("# a\r\nfrom,to\r\n0,1\r\n\r\n1,2", "", {}).lines, (std::vector<std::uint32_t>{3, 5}));
}

TEST(EdgeList, RefusesWithTheLineAndTheCause) {
  for (const auto& [text, start] : std::initializer_list<std::array<const char*, 2>>{
           {"from,to\n0,1\n1,bob\n", "3: 'bob' is not an id"},
           {"from,to\nann,bob\n", "2: 'ann' is not an id"},
           {"ann,bob\nbob,cat\n1,2\n", "2: 'bob' is not an id"},
           {"ann,bob\n", "1: there is no row of two ids"},
           {"ann,1\n1,2\n", "1: 'ann' is not an id"},
           {"0,1\n#N/A,2\n", "2: '#N/A' is not an id"},
           {"0,1\ntrue,2\n", "2: 'true' is not an id"},
           {"0,1\n-1,2\n", "2: '-1' is not an id"},
           {"0,1.5\n", "1: '1.5' is not an id"},
           {"0;1.000\n", "1: '1.000' could be 1000 or 1"},
           {"0,1e30\n", "1: '1e30' is too large"},
           {"0,1\n,2\n", "2: an id is missing"},
           {"7\n", "1: this row has 1 cell, and a link needs two ids"},
           {"0 1 2\n1 2\n", "2: this row has 2 cells, and the first row has 3"},
           {"from,to,weight\n0,1,2,5\n", "2: this row has 4 cells, and the header has 3"},
           {"0,1,inf\n", "1: 'inf' is not a finite number"},
           {"0,1,NaN\n", "1: 'NaN' is not a finite number"},
           {"0,1,heavy\n", "1: 'heavy' is not a number"},
           {"0,1\n1,\"2\n", "2: this quotation mark is not closed"},
           {"0 1 {'weight': inf}\n", "1: 'inf' is not a finite number"},
           {"0 1 {'weight': 2,\n", "1: this is not a dictionary"},
           {"from,to,weight,Weight\n0,1,2,3\n", "1: there are two columns for 'Weight'"},
           {"id,bird,friend\n0,1,2\n", "1: this header does not show"},
           {"friend,source\n0,1\n", "1: this header does not show"},
           {"%%MatrixMarket matrix coordinate\n3 3 1\n1 2 1\n", "1: this is a Matrix Market file"}})
    EXPECT_TRUE(edges_in(text).starts_with(std::string("edges.csv:") + start)) << text << edges_in(text);
}

}  // namespace
}  // namespace covey::detail
