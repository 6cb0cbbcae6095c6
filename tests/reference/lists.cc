#include "lists.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

// `<ns>` is a list of `span` numbers, `<table>` a list of `span` of those, `<vs>` one of three vectors and `<as>` one
// of two agents. A loop's variable has one type wherever it stands, so it may hide another of its name.
namespace covey::test {

void ListWords::define_loop_variables() {
  for (const std::string name : {"i", "j"}) {
    g_.contexts[name] = [&g = g_, name] {
      g.extend("n", {name, name, "tanh(" + name + " - 1)", "uniform(0, 1)", "weights[" + name + "]"});
      g.extend("b", {"(" + name + " % 2 == 0)", "(" + name + " != 1)", "chance(0.5)"});
      g.extend("k", {name, name, name, name + " - 1", "-1 - " + name});
    };
  }
  g_.contexts["x"] = [&g = g_] {
    g.extend("n", {"x", "x", "x", "x", "normal(x, 0.3)"});
    g.extend("b", {"(x > 0.3)", "(x < 1)"});
  };
  g_.contexts["u"] = [&g = g_] {
    g.extend("v", {"u", "u", "u", "jitter(u, 0.2)"});
    g.extend("n", {"u.x", "u[-1]", "length(u)"});
  };
  g_.contexts["row"] = [&g = g_] { g.extend("ns", {"row", "row", "row"}); };
  g_.contexts["pal"] = [&g = g_] {
    g.extend("a", {"pal", "pal", "pal"});
    g.extend("n", {"pal.n0", "pal.w[<k>]"});
    g.extend("b", {"exists(pal)", "pal.b0"});
  };
  for (const std::string name : {"o", "q"}) {
    g_.contexts[name] = [&g = g_, name] {
      g.contexts.at("pair")();
      g.extend("a", {name, name});
      g.extend("n", {name + ".n0", name + ".w[<k>]", "(" + name + ".id % 4)", "uniform(0, 1)", "other.w[<k>]"});
      g.extend("b", {name + ".b0", "(" + name + " != other)", "(" + name + ".id < other.id)", "chance(0.5)"});
      g.extend("v", {"limit(offset_between(" + name + ", other), 5)", name + ".trail[<step>]"});
      g.extend("ns", {name + ".w", "other.w"});
    };
  }
}

std::string ListWords::define_world_names(int dimensions) {
  if (!is_used_) return "";
  const int span = std::array{1, 2, 3, 3, 4, 4, 5, 7}[g_.between(0, 7)];
  const auto repeated = [](const std::string& item, int count) {
    return fmt::format("[{}]", fmt::join(std::vector(count, item), ", "));
  };
  define_loop_variables();
  g_.define("k", {"0", "-1", "step % span", "span - 1", "-span"}, {"floor(abs(<n>)) % span", "argmax(<ns>)"});
  g_.define("step", {"<-3:2>", "step % 3", "-1"});
  g_.define("const_ns", {repeated("<-2~2>", span)});
  g_.define("all_k", {"range(span)", "range(span)", "range(len(weights))", "range(span - 1, -1, -1)"});
  g_.define("some_k", {"<all_k>", "<all_k>", "range(1, span)", "range(0, span, 2)"});
  g_.define("ns", {"weights", "<const_ns>", "liking[<k>]"},
            {"[<!i <n>> for i in <all_k>]", "[<!j <n>> for j in <all_k>]", "[<!x <n>> for x in <ns>]",
             "[<!row <n>> for row in <table>]", repeated("<n>", span), "(<ns> if <b> else <ns>)", "noisy(<ns>, <n>)",
             "<table>[<k>]", "[<!i <b>> * 1 for i in <all_k>]"});
  g_.define("table", {"liking"}, {"[<!i <ns>> for i in <all_k>]", "[<!row <ns>> for row in <table>]"});
  g_.define("vs", {"corners"}, {"[<v>, <v>, <v>]", "[<!u <v>> for u in <vs>]", "(<vs> if <b> else <vs>)"});
  g_.define("total", {"sum", "mean"});
  g_.define("quantifier", {"any", "all"});
  g_.define("extreme", {"min", "max", "argmin", "argmax"});
  for (int weight = 0; weight < 2; ++weight) {
    g_.extend("n", {"<ns>[<k>]"},
              {"<ns>[<k>]", "<total>(<!i <n>> for i in <some_k>)", "<total>(<!j <n> for j in <all_k> if <b>>)",
               "<total>(<!x <n>> for x in <ns>)", "<extreme>(<!i <n>> for i in <all_k>)", "<extreme>(<ns>)",
               "<total>(<ns>)", "inner(<ns>, <ns>)", "<total>(<!u <n>> for u in <vs>)"});
    g_.extend(
        "v", {"<vs>[<step>]"},
        {"<vs>[<step>]", "<total>(<vs>)", "<total>(<!i <v>> for i in <some_k>)", "<total>(<!u <v>> for u in <vs>)"});
    g_.extend("b", {}, {"<quantifier>(<!x <b>> for x in <ns>)", "<quantifier>(<!i <b>> for i in <some_k> if <b>)"});
  }
  g_.extend("n", {"len(weights)"},
            {"min(9, min(<!i <n>> for i in <some_k> if <b>))", "max(-9, max(<!x <n>> for x in <ns> if x > 0))",
             "<extreme>(tanh(<n> * far) for far in range(-3, 9, 4))", "<extreme>(<!x <n>> for x in <v>)",
             "sum(<ns>[far] for far in range(9) if far < span)", "(<ns>[step] if step < span else <n>)",
             fmt::format("<v>[step % {}]", dimensions), "<total>(<!row <n>> for row in <table>)",
             "sum(<!i <b>> for i in <some_k>)"});
  g_.extend("b", {}, {"(step < span and <ns>[step] > 0)"});
  g_.extend("v", {}, {fmt::format("[<n> + axis for axis in range({})]", dimensions), "[<!x <n>> for x in <v>]"});
  const std::string weights = g_.one_of({"<const_ns>", "'[p0 - i / 3 for i in range(span)]'"});
  const std::string liking =
      g_.one_of({repeated("<const_ns>", span), "'[[uniform(-1, 1) for j in range(span)] for i in range(span)]'"});
  return fmt::format(", span = {}, weights = {}, liking = {}, corners = {}", span, weights, liking,
                     repeated("<const_v>", 3));
}

std::string ListWords::functions() const {
  return if_used(
      "functions.'inner(xs, ys)' = 'tanh(sum(xs[i] * ys[i] for i in range(len(xs))))'\n"
      "functions.'noisy(xs, spread)' = '[x + tanh(spread) * uniform(-1, 1) for x in xs]'\n"
      "functions.'shifted(xs, first)' = '[first if i == 0 else xs[i - 1] for i in range(len(xs))]'\n"
      "functions.'rated(s, xs)' = 'mean(xs[o.id % len(xs)] * uniform(0, 1) for o in s)'");
}

void ListWords::define_fields() {
  if (!is_used_) return;
  g_.extend("k", {"id % span"});
  g_.extend("ns", {"w", "w", "w", "ww[<k>]"}, {"<a>.w", "<a>.rare_w"});
  g_.extend("table", {"ww"}, {"<a>.ww"});
  g_.extend("vs", {"trail", "trail"}, {"<a>.trail"});
  g_.define("as", {"pals"}, {"[<a>, <a>]", "<a>.pals", "[<!pal <a>> for pal in <as>]", "(<as> if <b> else <as>)"});
  g_.extend("n", {"w[<k>]", "w[<k>]", "sum(marks)"}, {"<total>(<!pal <n>> for pal in <as>)"});
  g_.extend("b", {"marks[<-4:3>]", "<quantifier>(marks)"}, {"<quantifier>(<!pal <b>> for pal in <as>)"});
  g_.extend("a", {"pals[<-2:1>]"}, {"<as>[(id + step) % 2]"});
}

std::string ListWords::define_rule_names() {
  if (!is_used_) return "";
  g_.define("with_i", {"mean(<species>, w[i])", "tanh(sum(<species>, n0 * i + uniform(-1, 1)))",
                       "tanh(count(<species>, id % 3 == i))", "highest(<species>, ww[i][-1 - i], 0)",
                       "median(<species>, sum(x * i for x in w))", "mean(<species>, w)[i]"});
  for (int weight = 0; weight < 3; ++weight) {
    g_.extend("n", {"mean(<sense>, other.w[<k>])"},
              {"<total>(<!o <n>> for o in <sense>)", "mean(<!q <n> for q in <sense> if <b>>)", "rated(<sense>, <ns>)",
               "mean(<!o mean(<!q <n>> for q in <sense>)> for o in <sense>)"});
    g_.extend("v", {}, {"mean(<!o <v>> for o in <sense>)"});
    g_.extend("b", {}, {"<quantifier>(<!q <b>> for q in <sense>)"});
  }
  g_.extend("n", {"mean(<with_i> for i in <some_k>)"},
            {"min(9, min(<!o <n>> for o in <sense>))", "max(-9, max(<!q <n> for q in <sense> if <b>>))",
             "sum(<with_i> * <!i <n>> for i in <all_k> if <b>)", "mean(tanh(mean(<species>, n0 * x)) for x in weights)",
             "mean(mean(<with_i> * <!o <n>> for o in <sense>) for i in <all_k>)",
             "mean(mean(<with_i> * <!o <n>> for i in <all_k>) for o in <sense>)",
             "sum(<!i mean(<sense>, <!pair <n>>)> for i in <some_k>)", "mean(<sense>, inner(<ns>, other.w))",
             "mean(mean(<sense>, uniform(0, 1) * (other != o)) for o in <sense>)"});
  g_.extend("a", {}, {"argmin(<!o <n>> for o in <sense>)", "argmax(<!q <n> for q in <sense> if <b>>)"});
  g_.extend("ns", {"m3"}, {"[<with_i> for i in <all_k>]", "mean(<species>, w)"});
  g_.extend("vs", {}, {"mean(<species>, trail)"});
  g_.extend("as", {}, {"[one_of(<sense>) for draw in range(2)]"});
  std::string let = g_.expand("let.ll = '<ns>'");
  g_.extend("ns", {"ll", "ll"});
  return let;
}

std::string ListWords::variables(bool with_rare) const {
  return if_used(
      ", w = '[uniform(-2, 2) + <n> / 9 for i in range(span)]', trail = '[i * v0 for i in range(3)]', "
      "ww = '[[integer(-2, 2) + j * x for j in range(span)] for x in w]', pals = '[nobody, self]', "
      "marks = '[id % (i + 2) == 0 for i in range(4)]'" +
      std::string(with_rare ? ", rare_w = 'weights'" : ""));
}

std::string ListWords::assignments() const {
  if (!is_used_) return "";
  g_.define("new_w", {"[3 * tanh(x / 3) for x in <ns>]", "[clamp(<!i <n>>, -5, 5) for i in <all_k>]",
                      "shifted(w, tanh(<n>))", "<a>.w if <b> else w", "ww[<k>]"});
  g_.define("new_ww", {"[[tanh(x) for x in row] for row in <table>]", "shifted(ww, w)"});
  g_.define("new_trail", {"[limit(u, 4) for u in <vs>]", "shifted(trail, heading)"});
  return "<?60 , w = '<new_w>'><?25 , ww = '<new_ww>'><?25 , trail = '<new_trail>'><?30 , pals = '<as>'>"
         "<?20 , marks = '[marks[-1], <b>, marks[1], <b>]'>";
}

std::string ListWords::heirlooms() const { return if_used("<?60 , w = 'noisy(w, 0.2)'><?30 , pals = '[self, <a>]'>"); }
std::string ListWords::meal_of_eater() const {
  return if_used(
      "<?50 , w = '[tanh(other.w[i] + <!pair <!i <n>>>) for i in <all_k>]'><?30 , pals = '[other, pals[0]]'>");
}
std::string ListWords::meal_of_prey() const {
  return if_used("<?40 , w = 'noisy(w, 0.5)'><?30 , trail = 'shifted(other.trail, toward)'>");
}

std::string ListWords::measures() const {
  if (!is_used_) return "";
  g_.define("m3", {"mean(<species>, w)", "[mean(<species>, w[i]) for i in <all_k>]",
                   "[tanh(sum(<species>, <!i <!agent <n>>>)) for i in <all_k>]"});
  g_.define("m4", {"sum(<species>, trail)", "<table>", "[any(<species>, marks[i]) for i in range(4)]",
                   "[[count(<species>, ww[i][j] > 0) for i in <all_k>] for j in <all_k>]",
                   "[groups(<species>, 1.1) + i for i in range(4)]"});
  return "measures.m3 = '<m3>'\n<?50 measures.m4 = '<m4>'>";
}

Grammar::Patterns ListWords::planned_changes() const {
  if (!is_used_) return {};
  return {"set = { weights = '[tanh(x) for x in <ns>]' }", "set = { corners = [<const_v>, <const_v>, <const_v>] }",
          "change = { where = 'id % 2 == 0', vars = { w = 'shifted(w, id % 3)', pals = '[self, a0]' } }",
          "change = { species = '<species>', vars.ww = 'liking' }"};
}

}  // namespace covey::test
