#include <gtest/gtest.h>

#include "audit.h"

// What the few random scenarios of a usual run may miss.
namespace covey::test {
namespace {

void expect_agreement_on(const std::vector<std::string>& things, const std::string& text) {
  const Audit audit = audit_against_plain(Scenario::from_text(text), 4);
  EXPECT_EQ(audit.fault, "");
  EXPECT_EQ(audit.steps, 4);
  for (const std::string& what : things) EXPECT_TRUE(audit.reached.contains(what)) << what;
}

TEST(RareCases, OfVoronoiAndSightOnALatticeAgree) {
  for (const std::string edges : {"'wrap'", "'reflect'", "['wrap', 'reflect']"}) {
    expect_agreement_on({"Voronoi cells that meet at a corner", "Voronoi cell of two", "some visible and some hidden"},
                        "world = { size = 7, edges = " + edges + " }" + R"toml(
      [species.a]
      count = 30
      start.size = "0.5 * (id % 2)"
      start.position = "[integer(1, 6), integer(1, 6)]"
      vars = { beside = 0, seen = 0 }
      sense = { next = { voronoi = true }, clear = { visible = true } }
      when.set = { beside = "sum(next, 2 ** (other.id % 20))", seen = "sum(clear, 2 ** (other.id % 20))" }
      when.jump = "[integer(1, 6), integer(1, 6)]")toml");
  }
}

TEST(RareCases, OfWallsAgree) {
  expect_agreement_on({"walls", "agents and walls", "two walls with one nearest point", "wall put in a variable"},
                      R"toml(
    [world]
    size = 12
    edges = ["wrap", "reflect"]
    obstacles = [
      { wall = [[0.5, 2], [3, 3], [1, 5]] },
      { box = { from = [5, 5], to = [7, 6] }, opaque = true },
      { ball = { center = [10, 9], radius = 1 } },
    ]
    [species.a]
    count = 12
    start.speed = 1
    vars = { push = [0, 0], ids = 0, closest = "nobody" }
    sense.around = { of = ["a", "walls"], radius = 4 }
    when.set.push = "sum(around, offset + other.position * uniform(0, 1))"
    when.set.ids = "sum(b.id % 100 for b in around)"
    when.set.closest = "nearest(around)")toml");
}

TEST(RareCases, OfLinksAgree) {
  expect_agreement_on({"link from an edge list", "link made anew", "link removed", "link of the dead", "linked",
                       "sense by incoming links"},
                      R"toml(
    links.friend = { between = "a", directed = true, vars.trust = 0.5, load = "friends" }
    maps.friends = "0,1,0.9\n3,2,0.1\n"
    [species.a]
    count = 12
    order = "random"
    vars.fame = 0
    sense = { friends = { link = "friend" }, fans = { link = "friend", direction = "in" }, near = { nearest = 3 } }
    when = [
      { set.fame = "sum(fans, link.trust)", link = { by = "friend", to = "near", vars.trust = "uniform(0, distance)" } },
      { if = "linked(friend, nearest(near))", unlink = { by = "friend", to = "one_of(friends)" } },
      { if = "id == 2 * step + 1", die = true },
    ])toml");
}

TEST(RareCases, OfLoopsAgree) {
  expect_agreement_on({"draw in an outer loop over a sense", "argmin of a generator", "argmax of a generator",
                       "min of a generator", "max of a generator"},
                      R"toml(
    [species.a]
    count = 8
    vars = { n = 0, chosen = "nobody", w = "[0 for i in range(4)]" }
    sense.near = { nearest = 3 }
    when.set.n = "min(max(uniform(0, 1) for c in near) for b in near) + argmin(uniform(0, 1) for i in range(9, 0, -2))"
    when.set.chosen = "argmax(sum(uniform(0, 1) for i in range(3)) for b in near)"
    when.set.w = "[sum(sum(near, uniform(0, 1)) + mean(a, uniform(0, i)) for b in near) for i in range(4)]")toml");
}

}  // namespace
}  // namespace covey::test
