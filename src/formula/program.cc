#include "formula/program.h"

#include <algorithm>
#include <bit>

#include "formula/columns.h"
#include "formula/tasks.h"

namespace covey::detail {
namespace {

/// Gives tasks their registers, and writes them as instructions.
class ProgramWriter {
 public:
  ProgramWriter(const Graph& graph, const Tasks& tasks, const ProgramOptions& options)
      : graph_(graph), tasks_(tasks), options_(options), entries_(tasks.all.size()) {}

  Program write(const std::vector<Regions::Region>& regions) {
    for (const Regions::Region& region : regions) program_.region_parents.push_back(region.parent);
    for (const std::uint32_t output : tasks_.outputs) ++entries_[output].uses;
    for (const std::uint32_t index : tasks_.order) {
      const Task& task = tasks_.all[index];
      for (const std::uint32_t arg : task.args) ++entries_[arg].uses;
      if (task.op == Op::result && !task.is_input()) entries_[task.args[0]].results.push_back(index);
    }
    for (const std::uint32_t index : tasks_.order) {
      const Task& task = tasks_.all[index];
      emit(index, task.op == Op::enter ? regions[task.region].holds : tag_of(task));
    }
    end_block();
    for (const std::uint32_t output : tasks_.outputs) {
      std::uint32_t from = entries_[output].held_in;
      if (options_.separate_outputs && program_.registers[from] == Program::Register::input) {
        program_.body.push_back({Op::copy, take_column(), {from, from, from}});
        from = program_.body.back().out;
      }
      program_.outputs.push_back(from);
      program_.gives_number.push_back(tasks_.all[output].item->is_number);
      program_.gives_mask.push_back(graph_[tasks_.all[output].item->ref].kind == ValueKind::mask);
    }
    return std::move(program_);
  }

 private:
  struct Entry {
    /// Readers still to come. An output has one that never comes.
    int uses = 0;
    std::uint32_t held_in = 0;
    bool in_open_block = false;
    /// Of a call: the tasks that name its results.
    std::vector<std::uint32_t> results;
  };

  /// A table is copied into the program, and gets its number there.
  std::uint64_t tag_of(const Task& task) {
    const std::uint64_t tag = graph_[task.item->ref].tag;
    if (task.op == Op::global && options_.is_given) return task.item->ref;
    if (task.op == Op::draw_by_table) {
      program_.site_tables.push_back(graph_.table(tag));
      return program_.site_tables.size() - 1;
    }
    if (task.op != Op::table) return tag;
    std::vector<double>& table = program_.tables.emplace_back();
    for (const std::uint64_t bits : graph_.table(tag)) table.push_back(std::bit_cast<double>(bits));
    return program_.tables.size() - 1;
  }

  std::uint32_t new_register(Program::Register kind) {
    // The extra chunk keeps columns from all falling on the same cache sets.
    const std::size_t room = kind == Program::Register::column    ? tile_size + chunk
                             : kind == Program::Register::uniform ? chunk
                                                                  : 0;
    program_.places.push_back(program_.places.back() + room);
    program_.registers.push_back(kind);
    return static_cast<std::uint32_t>(program_.registers.size() - 1);
  }

  std::uint32_t take_column() {
    if (spare_.empty()) return new_register(Program::Register::column);
    const std::uint32_t taken = spare_.back();
    spare_.pop_back();
    return taken;
  }

  void release_args(const Task& task) {
    for (const std::uint32_t arg : task.args) {
      Entry& used = entries_[arg];
      if (--used.uses > 0 || tasks_.all[arg].is_input() || tasks_.all[arg].is_uniform()) continue;
      (task.is_lanes() && !used.in_open_block ? spare_after_block_ : spare_).push_back(used.held_in);
    }
  }

  void end_block() {
    if (open_block_.empty()) return;
    const auto end = static_cast<std::uint32_t>(program_.body.size());
    auto at = static_cast<std::uint32_t>(end - open_block_.size());
    program_.blocks.push_back({at, end});
    for (const std::uint32_t index : std::exchange(open_block_, {})) {
      program_.body[at++].kept = entries_[index].uses > 0;
      entries_[index].in_open_block = false;
    }
    spare_.insert(spare_.end(), spare_after_block_.begin(), spare_after_block_.end());
    spare_after_block_.clear();
  }

  void emit_call(const Task& task, const Entry& entry) {
    const Term& term = graph_[task.item->ref];
    Program::Call call{term.tag};
    for (const std::uint32_t arg : task.args) call.args.push_back(entries_[arg].held_in);
    std::vector<bool> wanted(term.length);
    while (call.results.size() < wanted.size()) call.results.push_back(take_column());
    for (const std::uint32_t result : entry.results) {
      const std::uint64_t number = graph_[tasks_.all[result].item->ref].tag;
      entries_[result].held_in = call.results[number];
      wanted[number] = true;
      call.results_read = std::max<std::size_t>(call.results_read, number + 1);
    }
    for (std::size_t index = 0; index < wanted.size(); ++index) {
      if (!wanted[index]) spare_.push_back(call.results[index]);
    }
    release_args(task);
    program_.body.push_back({.op = Op::call, .tag = program_.calls.size(), .region = task.region});
    program_.calls.push_back(std::move(call));
  }

  Program body_of(const Term& loop) const {
    const Ref counter = loop.args[0];
    ProgramOptions options = options_;
    options.separate_outputs = options.keep_lanes_together = false;
    options.is_input = [&](Ref ref) { return is_hoisted(graph_, counter, ref) && !graph_.is_uniform(ref); };
    options.is_given = [&](Ref ref) {
      return ref == counter || (is_hoisted(graph_, counter, ref) && graph_.is_uniform(ref));
    };
    return build_program(graph_, std::span(loop.args).subspan(1), options);
  }

  void emit_loop(const Task& task, const Entry& entry) {
    const Term& term = graph_[task.item->ref];
    std::unordered_map<Ref, std::uint32_t> registers;
    for (const std::uint32_t arg : task.args) registers[tasks_.all[arg].item->ref] = entries_[arg].held_in;
    Program body = body_of(term);
    Program::Loop loop{.how = LoopTag::from(term.tag), .passes = CounterTag::from(graph_[term.args[0]].tag).passes};
    for (const Program::Input& input : body.inputs) loop.inputs.push_back(registers.at(input.ref));
    for (auto& [to, slot] : body.globals) {
      if (slot != term.args[0]) loop.globals.push_back(registers.at(static_cast<Ref>(slot)));
      slot = slot != term.args[0] ? loop.globals.size() : 0;
    }
    for (const Program::Call& call : body.calls) program_.calls.push_back({call.tag});
    loop.body = std::make_shared<const Program>(std::move(body));
    while (loop.results.size() < term.length)
      loop.results.push_back(task.is_uniform() ? new_register(Program::Register::uniform) : take_column());
    for (const std::uint32_t result : entry.results)
      entries_[result].held_in = loop.results[graph_[tasks_.all[result].item->ref].tag];
    release_args(task);
    (task.is_uniform() ? program_.prologue : program_.body)
        .push_back({.op = Op::loop, .tag = program_.loops.size(), .region = task.region});
    program_.loops.push_back(std::move(loop));
  }

  Instruction instruction_of(const Task& task, std::uint32_t out, std::uint64_t tag) const {
    Instruction instruction{.op = task.op, .out = out, .tag = tag, .fusion = task.fusion, .region = task.region};
    instruction.gives_mask = graph_[task.item->ref].kind == ValueKind::mask;
    for (std::size_t index = 0; index < instruction.args.size(); ++index) {
      const std::uint32_t arg = task.args[std::min(index, task.args.size() - 1)];
      instruction.args[index] = entries_[arg].held_in;
      instruction.is_number[index] = tasks_.all[arg].item->is_number;
    }
    return instruction;
  }

  void emit_uniform(const Task& task, std::uint32_t to, std::uint64_t tag) {
    if (const auto value = graph_.constant_value(task.item->ref)) {
      program_.constants.emplace_back(to, *value);
    } else if (task.op == Op::global) {
      program_.globals.emplace_back(to, tag);
    } else {
      program_.prologue.push_back(instruction_of(task, to, tag));
    }
  }

  void emit(std::uint32_t index, std::uint64_t tag) {
    const Task& task = tasks_.all[index];
    Entry& entry = entries_[index];
    if (task.is_input()) {
      entry.held_in = new_register(Program::Register::input);
      program_.inputs.push_back({entry.held_in, task.item->ref, task.op, tag});
      return;
    }
    if (task.op == Op::result) return;
    if (task.op == Op::loop) {
      if (!task.is_uniform()) end_block();
      return emit_loop(task, entry);
    }
    if (task.is_uniform()) {
      entry.held_in = new_register(Program::Register::uniform);
      return emit_uniform(task, entry.held_in, tag);
    }
    if (!task.is_lanes() || (!open_block_.empty() && program_.body.back().region != task.region)) end_block();
    if (task.op == Op::call) return emit_call(task, entry);
    // A kernel may write where it reads, row for row. A move between regions may not.
    if (task.is_term()) release_args(task);
    entry.held_in = take_column();
    if (!task.is_term()) release_args(task);
    program_.body.push_back(instruction_of(task, entry.held_in, tag));
    entry.in_open_block = task.is_lanes();
    if (task.is_lanes()) open_block_.push_back(index);
  }

  const Graph& graph_;
  const Tasks& tasks_;
  const ProgramOptions& options_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> open_block_, spare_, spare_after_block_;
  Program program_;
};

}  // namespace

bool Program::reads_global(std::size_t slot) const {
  return std::ranges::any_of(globals, [&](const auto& read) { return read.second == slot; });
}

Program build_program(const Graph& graph, std::span<const Ref> outputs, const ProgramOptions& options) {
  const TermList terms(graph, outputs, options);
  Regions regions(graph, terms, options);
  const Tasks tasks = tasks_of(terms, regions);
  return ProgramWriter(graph, tasks, options).write(regions.all());
}

}  // namespace covey::detail
