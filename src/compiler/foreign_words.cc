#include "compiler/foreign_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace covey::detail {
namespace {

struct Translation {
  /// With a space before and after each.
  std::string_view words;
  std::string_view formula;
};

constexpr auto translations = std::to_array<Translation>({
    {" ticks tick steps ", "step"},
    {" who unique_id ", "id"},
    {" xcor x ", "position.x"},
    {" ycor y ", "position.y"},
    {" zcor z ", "position.z"},
    {" pos ", "position"},
    {" myself ", "self"},
    {" None null ", "nobody"},
    {" infinity ", "inf"},
    {" tau ", "2 * pi"},
    {" item ", "w[i]"},
    {" n_values zeros ones ", "[e for i in range(n)]"},
    {" enumerate zip ", "for i in range(len(w))"},
    {" link_neighbors degree ", "count(s), where the sense s has the key 'link'"},
    {" pow power ", "a ** b"},
    {" square ", "x ** 2"},
    {" cbrt ", "x ** (1 / 3)"},
    {" exp2 ", "2 ** x"},
    {" expm1 ", "exp(x) - 1"},
    {" ln ", "log(x)"},
    {" log2 ", "log(x) / log(2)"},
    {" log1p ", "log(1 + x)"},
    {" rint ", "round(x)"},
    {" int trunc fix ", "floor(x) if x >= 0 else ceil(x)"},
    {" ceiling ", "ceil(x)"},
    {" mod fmod remainder ", "a % b"},
    {" floor_divide floordiv ", "a // b"},
    {" sgn signum ", "sign(x)"},
    {" fabs absolute ", "abs(x)"},
    {" clip constrain ", "clamp(x, low, high)"},
    {" minimum fmin ", "min(a, b)"},
    {" maximum fmax ", "max(a, b)"},
    {" where ifelse ifelse_value ", "a if condition else b"},
    {" sinh ", "(exp(x) - exp(-x)) / 2"},
    {" cosh ", "(exp(x) + exp(-x)) / 2"},
    {" asinh arcsinh ", "log(x + sqrt(x ** 2 + 1))"},
    {" acosh arccosh ", "log(x + sqrt(x ** 2 - 1))"},
    {" atanh arctanh ", "log((1 + x) / (1 - x)) / 2"},
    {" cot ", "1 / tan(x)"},
    {" sinc ", "sin(x) / x"},
    {" arcsin ", "asin(x)"},
    {" arccos ", "acos(x)"},
    {" atan arctan ", "atan2(x, 1)"},
    {" arctan2 ", "atan2(y, x)"},
    {" deg2rad ", "radians(x)"},
    {" rad2deg ", "degrees(x)"},
    {" norm hypot mag magnitude ", "length(v)"},
    {" normalize normalise normalized ", "unit(v)"},
    {" dist distance distancexy ", "distance_to(x)"},
    {" towards towardsxy face facexy ", "seek(x)"},
    {" rand random random_float ", "uniform(0, 1)"},
    {" randint randrange integers ", "integer(low, high), which includes both ends"},
    {" randn gauss random_normal standard_normal normalvariate ", "normal(mean, sd)"},
    {" lognormal ", "exp(normal(mean, sd))"},
    {" expovariate ", "exponential(1 / rate)"},
    {" random_exponential ", "exponential(mean)"},
    {" random_poisson ", "poisson(mean)"},
    {" gammavariate ", "gamma(shape, scale)"},
    {" random_gamma ", "gamma(alpha, 1 / lambda)"},
    {" vonmises vonmisesvariate ", "mu + von_mises(kappa)"},
    {" paretovariate ", "pareto(1, exponent)"},
    {" bernoulli ", "chance(p)"},
    {" random_xcor random_ycor ", "anywhere()"},
    {" len ", "count(sense) for neighbours, or length(v) for a vector"},
    {" count_nonzero ", "count(sense, condition)"},
    {" percentile ", "quantile(species, formula, percent / 100)"},
    {" average avg ", "mean(sense, formula)"},
    {" var variance ", "sd(sense, formula) ** 2"},
    {" std stdev standard_deviation ", "sd(sense, formula)"},
    {" argmax ", "best(sense, formula)"},
    {" argmin ", "best(sense, -formula)"},
    {" max_one_of ", "one_best(sense, formula)"},
    {" min_one_of ", "one_best(sense, -formula)"},
    {" choice ", "one_of(sense)"},
});

}  // namespace

std::string advice_on_word(std::string_view word, std::span<const std::string> known) {
  const std::string spaced = fmt::format(" {} ", word);
  for (const auto& [words, formula] : translations) {
    if (words.find(spaced) == std::string_view::npos) continue;
    const bool one_name = formula.find_first_of(" (") == std::string_view::npos;
    return one_name ? fmt::format(" Did you mean '{}'?", formula) : fmt::format(" Write {}.", formula);
  }
  return did_you_mean(word, known);
}

}  // namespace covey::detail
