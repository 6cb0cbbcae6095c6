#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/overloaded.h"
#include "base/text.h"
#include "plan/plan.h"

namespace covey::detail {
namespace {

using Words = std::vector<std::string>;

std::string listed(const Words& words, std::string_view separator = ", ") {
  return fmt::format("{}", fmt::join(words, separator));
}

class PlanPrinter {
 public:
  explicit PlanPrinter(const Plan& plan) : plan_(plan), schema_(plan.schema) {}

  std::string text() {
    for (const Part& part : plan_.parts) add_jobs_of(part);
    if (plan_.until) add_job(plan_.until->job);
    add_job(plan_.measures.job);

    for (const std::vector<Stage>& pass : plan_.setup_passes) print_stages("A pass of run.setup", pass);
    print_stages("A step", plan_.step);
    print_searches();
    print_storage();
    line(0, "\nPrograms");
    line(1,
         "(u is a value for all agents, computed when it changes; r is a column, with a value for each;\n"
         "  a bar marks work that is done only for the rows which take a branch)");
    for (const JobId job : jobs_) print_job(job);
    return std::move(text_);
  }

 private:
  void line(std::size_t depth, const std::string& words) { text_ += std::string(2 * depth, ' ') + words + "\n"; }

  std::string species_names(const std::vector<int>& species) const {
    Words names;
    for (const int each : species) names.push_back(schema_.species[each].name);
    return listed(names);
  }

  /// Adds a job to those that are shown, after the jobs of the reductions that it reads.
  void add_job(JobId job) {
    if (!seen_.insert(job).second) return;
    for (const ReductionId id : plan_.perception_of(job).reductions) {
      if (const auto& argument = plan_.reductions[id].argument) add_job(argument->job);
    }
    jobs_.push_back(job);
  }

  void add_jobs_of(const Part& part) {
    add_job(part.act.job);
    const Eating* const eating = plan_.eating_of(part);
    if (eating == nullptr) return;
    add_job(eating->prey_job);
    if (eating->chance) add_job(eating->chance->job);
    add_job(eating->meal.job);
  }

  std::string reduction_text(ReductionId id) const {
    const GlobalReduction& reduction = plan_.reductions[id];
    if (reduction.kind == GlobalReduction::Kind::links)
      return fmt::format("count({})", schema_.links[reduction.species].name);
    return fmt::format("{}({}{})", name_of(reduction.kind), schema_.species[reduction.species].name,
                       reduction.argument ? ", ..." : "");
  }

  Words perception_parts(const PerceptionPlan& perception) const {
    std::set<int> in_grid;
    for (const PerceptionPlan::IndexUse& use : perception.uses) {
      if (!use.nearest) in_grid.insert(use.of.begin(), use.of.end());
    }
    Words parts;
    if (!in_grid.empty()) parts.push_back("sort into a grid: " + species_names({in_grid.begin(), in_grid.end()}));
    for (const TreeId tree : perception.trees) parts.push_back("build a k-d tree: " + species_names(plan_.trees[tree]));
    for (const PerceptionPlan::Publication& publication : perception.publications) {
      Words columns;
      for (const PublishedId column : publication.columns) columns.push_back(plan_.published[column].name);
      parts.push_back(
          fmt::format("copy what others read of {}: {}", schema_.species[publication.species].name, listed(columns)));
    }
    if (!perception.residents.empty()) parts.push_back("list by cell: " + species_names(perception.residents));
    for (const auto& [kind, incoming] : perception.links)
      parts.push_back(
          fmt::format("list each agent's {}links: {}", incoming ? "incoming " : "", schema_.links[kind].name));
    if (!perception.directory.empty()) parts.push_back("index by id: " + species_names(perception.directory));
    return parts;
  }

  /// A headline, and then any details.
  Words stage_text(const Stage& stage) const {
    return match(
        stage, [](stage::RunSchedule) { return Words{"Do the [[at]] entries that are due"}; },
        [](stage::TestUntil) { return Words{"Stop if run.until holds"}; },
        [&](const stage::Reduce& reduce) {
          Words words = {"Take the values over whole species that agents read"};
          for (const ReductionId id : reduce.reductions)
            words.push_back(fmt::format("reduction{} = {}", id.number(), reduction_text(id)));
          return words;
        },
        [](stage::DeliverMail) { return Words{"Deliver the events that were sent in the last step"}; },
        [](stage::FollowHearers) { return Words{"Choose the nearest senders again, for those who have moved"}; },
        [](stage::CountAgents) { return Words{"Count the agents"}; },
        [&](stage::Perceive perceive) {
          Words words = perception_parts(plan_.perceptions[perceive.perception]);
          words.insert(words.begin(),
                       words.empty() ? "Number the agents; none reads another" : "Prepare what agents perceive");
          return words;
        },
        [&](stage::Act act) { return Words{plan_.jobs[plan_.parts[act.part].act.job].label}; },
        [&](const stage::ActInRandomOrder& act) {
          Words words = perception_parts(plan_.perceptions[act.turn.acting]);
          words.insert(words.begin(), "One agent after another, in random order");
          for (const PartId id : act.turn.parts) {
            const Part& part = plan_.parts[id];
            words.push_back(plan_.jobs[part.act.job].label + (plan_.eating_of(part) != nullptr ? "; eat" : ""));
          }
          if (act.independently) words.emplace_back("as no decision rests on another's, all decide and move at once");
          return words;
        },
        [](stage::SettleCells) { return Words{"Draw one of those who would enter each free cell"}; },
        [](const stage::LandGifts&) { return Words{"Add the amounts that were given"}; },
        [&](const stage::MatchPrey& match) { return Words{"Match eaters to prey: " + species_names(match.species)}; },
        [&](const stage::Eat& eat) { return Words{"Eat: " + species_names(eat.species)}; },
        [](stage::ApplyEffects) { return Words{"Apply what agents did to others, and remove the dead"}; },
        [](stage::GiveBirth) { return Words{"Add the newborn"}; },
        [](stage::ChangeLinks) { return Words{"Remove and add links, and drop those of the dead"}; },
        [](stage::AdvanceClock) { return Words{"Advance the clock"}; },
        [](stage::ApplySettings) { return Words{"Work out the parameters and the world's shape for the new time"}; });
  }

  void print_stages(const std::string& heading, const std::vector<Stage>& stages) {
    line(0, text_.empty() ? heading : "\n" + heading);
    for (std::size_t index = 0; index < stages.size(); ++index) {
      const Words words = stage_text(stages[index]);
      line(1, fmt::format("{:>2}. {}", index + 1, words.front()));
      for (const std::string& detail : std::span(words).subspan(1)) line(4, detail);
    }
  }

  Words sums_text(const kernel::FusedSums::Sums& sums) const {
    Words words;
    if (sums.count) words.emplace_back("count");
    if (std::ranges::any_of(sums.offset, [](const auto& part) { return part.has_value(); }))
      words.emplace_back("offset");
    for (const auto& [result, column] : sums.columns) words.push_back("other." + plan_.published[column].name);
    return words;
  }

  static std::string pairs_text(const PairProgram& pairs) {
    Words combined;
    for (const PairProgram::Aggregate& aggregate : pairs.aggregates) combined.emplace_back(name_of(aggregate.how));
    const std::size_t size = pairs.routine.program.body.size();
    return fmt::format("{}; {} operation{} for each pair", listed(combined), size, size == 1 ? "" : "s");
  }

  std::string kernel_text(const Search& search) const {
    return match(
        search.kernel,
        [&](const kernel::FusedSums& fused) {
          const std::string second =
              fused.second ? "; and over a second radius " + listed(sums_text(*fused.second)) : "";
          return fmt::format("fused sums ({}{}{})", listed(sums_text(fused.sums)), second,
                             search.tally ? "; a tally while few pass" : "");
        },
        [](const kernel::PairLists& lists) { return fmt::format("pair lists ({})", pairs_text(lists.terms)); },
        [](const kernel::Nearest& nearest) {
          return fmt::format("k-d tree ({}{})", pairs_text(nearest.terms), nearest.filter ? "; with a filter" : "");
        },
        [](const kernel::Scan& scan) {
          constexpr std::array ways = {"cell by cell", "Voronoi cells", "lines of sight", "along links",
                                       "back along links"};
          return fmt::format("{}{} ({}{})", ways[static_cast<std::size_t>(scan.finding.among)],
                             scan.finding.walls ? ", and the walls" : "", pairs_text(scan.terms),
                             scan.filter ? "; with a filter" : "");
        });
  }

  void print_searches() {
    line(0, "\nSearches");
    const std::size_t empty = text_.size();
    for (const SearchId id : plan_.searches.ids()) {
      const Search& search = plan_.searches[id];
      if (!seen_.contains(search.job)) continue;
      line(1, fmt::format("search{}: {} {} among {}{}: {}", id.number(),
                          schema_.species[plan_.jobs[search.job].domain.species].name, listed(search.senses, " and "),
                          species_names(search.of), search.inner ? ", again for each pair of the search around it" : "",
                          kernel_text(search)));
    }
    line(1, text_.size() == empty
                ? "none"
                : "(Fused sums is the fastest kernel. It serves counts, and sums and means of offset or of up to four\n"
                  "  numbers about other alone, in a sense with no cone, 'nearest' or opaque obstacle.)");
  }

  void print_storage() {
    line(0, "\nStored for each agent");
    for (int species = 0; species < schema_.species_count(); ++species) {
      Words names;
      for (const ColumnId column : schema_.kept_columns(species)) {
        if (species != schema_.grid || !is_fixed_in_cells(column)) names.push_back(schema_.columns[column].name);
      }
      line(1, fmt::format("{}: {}", schema_.species[species].name, listed(names)));
    }
    line(1, "(8 bytes each, but nothing for one that all of a species start with and nothing sets)");
  }

  std::string call_name(std::uint64_t tag) const {
    const auto [service, subject] = ServiceCall::from(tag);
    if (service == Service::search || service == Service::inner_search || service == Service::scan)
      return fmt::format("search{}", subject);
    if (service == Service::fetch)
      return fmt::format("fetch[{}]", plan_.published[plan_.fetches[FetchId(subject)].column].name);
    if (service == Service::differences) return fmt::format("differences[{}]", schema_.columns[ColumnId(subject)].name);
    if (service == Service::hear) return fmt::format("hear[{}]", printable(schema_.events[EventId(subject)].name));
    return std::string(name_of(service));
  }

  /// Prints the instructions, and gives the names of the outputs.
  Words print_program(const Program& program, const std::function<std::string(std::size_t)>& input_name) {
    ProgramListing listing =
        listing_of(program, {input_name, [&](std::size_t slot) { return schema_.global_name(GlobalId(slot)); },
                             [&](std::uint64_t tag) { return call_name(tag); }});
    for (const std::string& each : listing.lines) line(2, each);
    return std::move(listing.outputs);
  }

  void print_pairs(const std::string& heading, const PairProgram& pairs) {
    line(1, heading);
    const Words outputs = print_program(pairs.routine.program, [&](std::size_t input) {
      return match(
          pairs.inputs[input], [](pair_input::Offset offset) { return std::string("offset.") + "xyz"[offset.axis]; },
          [](pair_input::SquaredDistance) { return std::string("squared_distance"); },
          [](pair_input::Distance) { return std::string("distance"); },
          [](pair_input::OtherHandle) { return std::string("other_handle"); },
          [&](pair_input::Published from) { return "other." + plan_.published[from.column].name; },
          [](pair_input::Argument from) { return fmt::format("argument{}", from.index); });
    });
    for (std::size_t index = 0; index < outputs.size(); ++index)
      line(2, fmt::format("{} {}", pairs.aggregates.empty() ? "keep" : name_of(pairs.aggregates[index].how),
                          outputs[index]));
  }

  std::string action_text(const Action& action) const {
    return match(
        action.what, [&](const action::Raise& raise) { return "raise " + printable(schema_.events[raise.event].name); },
        [&](const action::Send& send) { return "send " + printable(schema_.events[send.event].name); },
        [](const action::Say&) { return std::string("say"); },
        [&](const action::Spawn& spawn) { return "spawn " + schema_.species[spawn.species].name; },
        [&](const action::Link& link) {
          return (link.removes ? "unlink by " : "link by ") + schema_.links[link.kind].name;
        },
        [&](const action::Add& add) {
          Words columns;
          for (const Store& amount : add.amounts) columns.push_back(schema_.columns[amount.column].name);
          return "add to " + listed(columns);
        },
        [](const action::GoToOther&) { return std::string("change the prey's state"); },
        [](const action::Die&) { return std::string("die"); },
        [](const action::SetOther&) { return std::string("set the prey's values"); });
  }

  void print_job(JobId id) {
    const Job& job = plan_.jobs[id];
    const Program& program = job.routine.program;
    if (program.outputs.empty()) return;
    line(1, job.label);
    const Words outputs = print_program(
        program, [&](std::size_t input) { return schema_.columns[ColumnId(program.inputs[input].tag)].name; });
    std::set<std::string> checked;
    for (const Check& check : job.checks) checked.insert(printable(check.origin.key));
    if (job.sound)
      line(2, fmt::format("check {}, for {}", outputs[job.sound->number()], listed({checked.begin(), checked.end()})));
    if (!job.domain.is_world()) {
      const SpeciesModel& model = plan_.species[job.domain.species];
      const auto found = std::ranges::find(plan_.parts, id, [](const Part& each) { return each.act.job; });
      const Part* const part = found != plan_.parts.end() ? &*found : nullptr;
      for (const Behaviour* behaviour :
           {part != nullptr ? &part->act : nullptr, model.eating ? &model.eating->meal : nullptr}) {
        if (behaviour == nullptr || behaviour->job != id) continue;
        for (const Action& action : behaviour->actions)
          line(2, fmt::format("where {}: {}", outputs[action.guard.number()], action_text(action)));
        const Schema::Species& species = schema_.species[job.domain.species];
        for (std::size_t index = 0; index < behaviour->transitions.size(); ++index) {
          const int state = behaviour->transitions[index].state;
          line(2, fmt::format("where {} is {}: enter {} (state {})", outputs[behaviour->taken.number()], index + 1,
                              printable(species.state_names[state - species.first_state]), state));
        }
      }
      if (part != nullptr && part->path) {
        const auto path = outputs.begin() + part->path->first.number();
        line(2,
             "move by " + listed({path, path + schema_.dimensions}) +
                 (part->going ? fmt::format(", or jump there where {} is not 0", outputs[part->going->number()]) : ""));
      }
    }
    for (const auto& [column, output] : job.stores)
      line(2, fmt::format("store {} = {}", schema_.columns[column].name, outputs[output.number()]));
    for (const SearchId search : plan_.searches.ids()) {
      if (plan_.searches[search].job != id) continue;
      const std::string heading = fmt::format("search{}, for each pair", search.number());
      match(
          plan_.searches[search].kernel, [](const kernel::FusedSums&) {},
          [&](const kernel::PairLists& lists) { print_pairs(heading, lists.terms); },
          [&](const auto& nearest_or_scan) {
            if (nearest_or_scan.filter) print_pairs(heading + " that may pass its filter", *nearest_or_scan.filter);
            print_pairs(heading, nearest_or_scan.terms);
          });
    }
  }

  const Plan& plan_;
  const Schema& schema_;
  /// The jobs of the turns, of `until` and of the measures.
  std::vector<JobId> jobs_;
  std::set<JobId> seen_;
  std::string text_;
};

}  // namespace

std::string to_text(const Plan& plan) { return PlanPrinter(plan).text(); }

}  // namespace covey::detail
