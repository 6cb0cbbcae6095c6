#include "formula/program.h"

#include <algorithm>

namespace covey::detail {
namespace {

class Builder {
 public:
  Builder(const Graph& graph, const ProgramOptions& options) : graph_(graph), options_(options) {}

  Program build(std::span<const Ref> outputs) {
    for (const Ref output : outputs) order_from(output);
    for (const Ref ref : order_) fuse(entries_[ref]);
    for (const Ref ref : order_) emit(ref, entries_[ref]);
    for (const Ref output : outputs) {
      std::uint32_t from = entries_[resolved(output)].held_in;
      if (options_.separate_outputs && program_.registers[from] == Program::Register::input) {
        program_.body.push_back({Op::copy, take_column(), {from, from, from}});
        from = program_.body.back().out;
      }
      program_.outputs.push_back(from);
    }
    return std::move(program_);
  }

 private:
  struct Entry {
    Op op = Op::constant;
    std::vector<Ref> args;
    std::optional<std::uint8_t> fusion;
    bool input = false, uniform = false, absorbed = false;
    /// Readers still to come. An output has one that never comes.
    int uses = 0;
    std::uint32_t held_in = 0;
    /// Of a call: the terms that name its results.
    std::vector<Ref> results;
  };

  Ref resolved(Ref ref) const {
    const auto found = options_.replaced.find(ref);
    return found != options_.replaced.end() ? found->second : ref;
  }

  // Depth first, so that few values are alive at a time; by a loop, as a long sum is a deep graph.
  void order_from(Ref root) {
    std::vector<std::pair<Ref, std::size_t>> stack;
    const auto use = [&](Ref ref) {
      const auto [found, added] = entries_.try_emplace(ref);
      Entry& entry = found->second;
      ++entry.uses;
      if (!added) return;
      const Term& term = graph_[ref];
      entry.op = term.op;
      entry.input =
          operation(term.op).kernel == Operation::Kernel::input || (options_.is_input && options_.is_input(ref));
      entry.uniform = !entry.input && graph_.is_uniform(ref);
      for (const Ref arg : entry.input ? std::span<const Ref>() : term.args) entry.args.push_back(resolved(arg));
      stack.emplace_back(ref, 0);
    };
    use(resolved(root));
    while (!stack.empty()) {
      const Ref ref = stack.back().first;
      const Entry& entry = entries_[ref];
      if (stack.back().second < entry.args.size()) {
        use(entry.args[stack.back().second++]);
        continue;
      }
      if (entry.op == Op::result && !entry.input) entries_[entry.args[0]].results.push_back(ref);
      order_.push_back(ref);
      stack.pop_back();
    }
  }

  /// Takes an argument that nothing else reads into the same instruction, where a kernel does both.
  void fuse(Entry& outer) {
    if (outer.input || outer.uniform || outer.args.size() != 2) return;
    for (const std::size_t side : {1, 0}) {
      Entry& inner = entries_[outer.args[side]];
      if (inner.input || inner.uniform || inner.uses != 1 || inner.fusion) continue;
      const auto row =
          std::ranges::find(fusions, Fusion{inner.op, outer.op, side == 1 && !operation(outer.op).commutative}) -
          fusions.begin();
      if (row == std::ssize(fusions)) continue;
      outer.fusion = static_cast<std::uint8_t>(row);
      outer.args = {inner.args[0], inner.args[1], outer.args[1 - side]};
      inner.absorbed = true;
      return;
    }
  }

  std::uint32_t new_register(Program::Register kind) {
    program_.registers.push_back(kind);
    return static_cast<std::uint32_t>(program_.registers.size() - 1);
  }

  std::uint32_t take_column() {
    if (spare_.empty()) return new_register(Program::Register::column);
    const std::uint32_t taken = spare_.back();
    spare_.pop_back();
    return taken;
  }

  void release_args(const Entry& entry) {
    for (const Ref arg : entry.args) {
      Entry& used = entries_[arg];
      if (--used.uses == 0 && !used.input && !used.uniform) spare_.push_back(used.held_in);
    }
  }

  void emit_call(const Term& term, const Entry& entry) {
    Program::Call call{term.tag};
    for (const Ref arg : entry.args) call.args.push_back(entries_[arg].held_in);
    std::vector<bool> wanted(term.length);
    while (call.results.size() < wanted.size()) call.results.push_back(take_column());
    for (const Ref result : entry.results) {
      entries_[result].held_in = call.results[graph_[result].tag];
      wanted[graph_[result].tag] = true;
    }
    for (std::size_t index = 0; index < wanted.size(); ++index) {
      if (!wanted[index]) spare_.push_back(call.results[index]);
    }
    release_args(entry);
    program_.body.push_back({.op = Op::call, .tag = program_.calls.size()});
    program_.calls.push_back(std::move(call));
  }

  void emit(Ref ref, Entry& entry) {
    const Term& term = graph_[ref];
    if (entry.input) {
      entry.held_in = new_register(Program::Register::input);
      program_.inputs.push_back({entry.held_in, ref, term.op, term.tag});
      return;
    }
    if (entry.absorbed || entry.op == Op::result) return;
    if (entry.op == Op::call) return emit_call(term, entry);
    release_args(entry);
    entry.held_in = entry.uniform ? new_register(Program::Register::uniform) : take_column();
    if (const auto value = graph_.constant_value(ref)) {
      program_.constants.emplace_back(entry.held_in, *value);
    } else if (entry.op == Op::global) {
      program_.globals.emplace_back(entry.held_in, term.tag);
    } else {
      Instruction instruction{.op = entry.op, .out = entry.held_in, .tag = term.tag, .fusion = entry.fusion};
      for (std::size_t index = 0; index < instruction.args.size(); ++index) {
        instruction.args[index] = entries_[entry.args[std::min(index, entry.args.size() - 1)]].held_in;
      }
      (entry.uniform ? program_.prologue : program_.body).push_back(instruction);
    }
  }

  const Graph& graph_;
  const ProgramOptions& options_;
  std::unordered_map<Ref, Entry> entries_;
  std::vector<Ref> order_;
  std::vector<std::uint32_t> spare_;
  Program program_;
};

}  // namespace

bool Program::reads_global(std::size_t slot) const {
  return std::ranges::any_of(globals, [&](const auto& read) { return read.second == slot; });
}

Program build_program(const Graph& graph, std::span<const Ref> outputs, const ProgramOptions& options) {
  return Builder(graph, options).build(outputs);
}

}  // namespace covey::detail
