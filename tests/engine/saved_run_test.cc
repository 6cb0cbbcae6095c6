#include "base/bytes.h"
#include "trial.h"

// The layout that docs/architecture.md gives. tests/released has runs that release 0.1.0 saved.
namespace covey::test {
namespace {

using Sections = std::vector<std::pair<std::string, std::string>>;

Simulation busy_run() {
  Simulation run(Scenario::from_text(R"toml(
    parameters.k = 1
    [species.a]
    count = 3
    vars.heard = 0
    move.speed = "k"
    when = [{ send = { event = "E", value = "id" } }, { event = "E", set.heard = "heard + event.value" }]
    [species.b]
    count = 2
  )toml"));
  run.set_parameter("k", 2);
  run.step(2);
  return run;
}

Sections sections_of(const std::string& bytes) {
  detail::ByteReader in(bytes, InputError("cut short"));
  EXPECT_EQ(in.take(9), "covey-run");
  EXPECT_EQ(in.integer(), 2);
  Sections sections;
  while (!in.at_end()) sections.push_back({std::string(in.text()), std::string(in.text())});
  return sections;
}

std::string bytes_of(int format, const Sections& sections) {
  detail::ByteWriter out{"covey-run"};
  out.integer(format);
  for (const auto& [tag, body] : sections) {
    if (format > 1) out.text(tag);
    if (format > 1) out.integer(body.size());
    out.bytes += body;
  }
  return out.bytes;
}

TEST(SavedRun, HasTaggedSectionsWhoseBodiesAloneAreFormat1) {
  Simulation run = busy_run();
  const Sections sections = sections_of(run.save());
  Lines tags;
  for (const auto& section : sections) tags.push_back(section.first);
  EXPECT_EQ(tags, (Lines{"scenario", "clock", "parameters", "species", "species", "mail"}));
  run.step(2);
  for (const int format : {1, 2}) {
    Simulation restored = Simulation::restore(bytes_of(format, sections));
    restored.step(2);
    EXPECT_EQ(restored.state_hash(), run.state_hash()) << format;
  }
}

TEST(SavedRun, NothingOfItIsPassedOver) {
  const Sections whole = sections_of(busy_run().save());
  const auto refusal = [&](int format, const auto& damage) {
    Sections sections = whole;
    damage(sections);
    return message_of<InputError>([&] { Simulation::restore(bytes_of(format, sections)); });
  };
  EXPECT_TRUE(
      contains(refusal(2, [](Sections& all) { all.erase(all.begin() + 2); }), "its section 'parameters' is missing"));
  EXPECT_TRUE(contains(refusal(2, [](Sections& all) { all[1].second += "x"; }), "its section 'clock' is too long"));
  EXPECT_TRUE(contains(refusal(2, [](Sections& all) { all[3].second.pop_back(); }), "it is cut short"));
  EXPECT_TRUE(
      contains(refusal(2, [](Sections& all) { all.emplace_back("links", ""); }), "there is more after its end"));
  EXPECT_TRUE(contains(refusal(3, [](Sections&) {}), "saved in format 3, and this covey reads up to format 2"));
}

}  // namespace
}  // namespace covey::test
