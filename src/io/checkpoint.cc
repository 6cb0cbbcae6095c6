// Format 1: the line "covey checkpoint 1", the length of the body, the body, and the XXH64 of all that precedes it.
// base/bytes.h gives the form of numbers and texts, and `visit_body` their order. A list is its length and its entries.
// If the tracks have cells, a last number says so.
#include "io/checkpoint.h"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <limits>

#include "base/bytes.h"
#include "host/read_file.h"
#include "io/output_file.h"

namespace covey::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view signature = "covey checkpoint ";
constexpr std::size_t number_size = 8;

std::uint64_t checksum(std::string_view bytes) { return XXH64(bytes.data(), bytes.size(), 0); }

InputError refusal(const std::string& path, const std::string& cause) { return {Location{.file = path}, cause}; }

InputError not_a_checkpoint(const std::string& path) {
  return refusal(path, "is not a covey checkpoint. 'covey run --checkpoint FILE' makes one.");
}

InputError cut_short(const std::string& path) { return refusal(path, "this checkpoint is cut short"); }

struct BodyWriter {
  ByteWriter& out;

  void operator()(std::integral auto value) const { out.integer(value); }
  void operator()(double value) const { out.number(value); }
  void operator()(const std::string& text) const {
    // Room for the checksum too, so that a large world is not copied once more.
    out.bytes.reserve(out.bytes.size() + text.size() + 3 * number_size);
    out.text(text);
  }
  void operator()(const std::vector<std::string>& texts) const {
    out.integer(texts.size());
    for (const std::string& text : texts) out.text(text);
  }
};

struct BodyReader {
  ByteReader in;

  template <std::integral Integer>
  void operator()(Integer& value) {
    value = static_cast<Integer>(in.integer());
  }
  void operator()(double& value) { value = in.number(); }
  void operator()(std::string& text) { text = in.text(); }
  void operator()(std::vector<std::string>& texts) {
    texts.resize(in.count(number_size));
    for (std::string& text : texts) text = in.text();
  }
};

void visit_body(auto& checkpoint, auto& visit) {
  visit(checkpoint.last_step);
  visit(checkpoint.finished);
  visit(checkpoint.interval.steps);
  visit(checkpoint.interval.seconds);
  visit(checkpoint.every);
  visit(checkpoint.variables);
  for (auto& mark : checkpoint.marks) {
    visit(mark.path);
    visit(mark.size);
    visit(mark.fingerprint);
  }
  visit(checkpoint.simulation);
}

/// What follows the first line.
std::string_view after_signature(std::string_view bytes, const std::string& path) {
  if (!bytes.starts_with(signature)) {
    throw signature.starts_with(bytes) ? cut_short(path) : not_a_checkpoint(path);
  }
  const char* end = bytes.data() + bytes.size();
  int format = 0;
  const char* after = std::from_chars(bytes.data() + signature.size(), end, format).ptr;
  if (after == end) throw cut_short(path);
  if (format < 1 || *after != '\n') throw refusal(path, "this checkpoint has been altered: its first line is wrong");
  if (format > Checkpoint::format) {
    throw refusal(path, fmt::format("this checkpoint has format {}, and covey {} reads only format {}. Resume it with "
                                    "the newer covey that wrote it.",
                                    format, version(), Checkpoint::format));
  }
  return {after + 1, end};
}

fs::path folder_of(const std::string& path) { return fs::weakly_canonical(fs::absolute(path)).parent_path(); }

}  // namespace

std::uint64_t fingerprint_of(const std::string& path, std::uint64_t size) {
  constexpr std::uint64_t most = 1U << 16U;
  std::string tail(std::min(size, most), '\0');
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(size - tail.size()));
  if (!file.read(tail.data(), std::ssize(tail))) throw refusal(path, "cannot be read back, or has been cut short");
  return checksum(tail);
}

std::string checkpoint_bytes(const Checkpoint& checkpoint) {
  ByteWriter file{fmt::format("{}{}\n", signature, Checkpoint::format)};
  const BodyWriter body{file};
  file.with_length([&] {
    visit_body(checkpoint, body);
    if (checkpoint.cells) body(checkpoint.cells);
  });
  file.integer(checksum(file.bytes));
  return std::move(file.bytes);
}

std::string portable_checkpoint(const Simulation& simulation) {
  // As a finished run's, it is not written over by the run that resumes it.
  return checkpoint_bytes({.simulation = simulation.save(),
                           .last_step = std::max(simulation.planned_steps(), simulation.steps_done()),
                           .finished = true});
}

Checkpoint parse_checkpoint(std::string_view bytes, const std::string& path) {
  ByteReader file(after_signature(bytes, path), cut_short(path));
  BodyReader body{file.part()};
  if (static_cast<std::uint64_t>(file.integer()) != checksum(bytes.substr(0, bytes.size() - number_size)) ||
      !file.at_end()) {
    throw refusal(path, "this checkpoint has been altered: its checksum does not match");
  }
  Checkpoint checkpoint;
  visit_body(checkpoint, body);
  if (!body.in.at_end()) body(checkpoint.cells);
  const Interval& interval = checkpoint.interval;
  if (checkpoint.last_step < 0 || checkpoint.every < 1 || interval.steps < 0 || !(interval.seconds >= 0)) {
    throw refusal(path, "this checkpoint has been altered: its settings are impossible");
  }
  return checkpoint;
}

void write_checkpoint(const std::string& path, Checkpoint checkpoint) {
  for (OutputMark& mark : checkpoint.marks) {
    if (mark.path.empty()) continue;
    mark.path = is_stream(mark.path) ? "-" : ("." / fs::proximate(fs::absolute(mark.path), folder_of(path))).string();
  }
  replace_file(path, checkpoint_bytes(checkpoint));
}

Checkpoint read_checkpoint(const std::string& path) {
  // A checkpoint may be as large as the memory, so look at its start before reading a file that may be anything.
  std::string start(signature.size(), '\0');
  if (std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) && start != signature) {
    throw not_a_checkpoint(path);
  }
  Checkpoint checkpoint = parse_checkpoint(read_file(path, std::numeric_limits<std::size_t>::max()), path);
  for (OutputMark& mark : checkpoint.marks) {
    if (mark.path.empty() || mark.path == "-") continue;
    std::error_code error;
    const fs::path whole = folder_of(path) / mark.path;
    const fs::path from_here = fs::proximate(whole, error);
    mark.path = (error || from_here == "-" ? whole : from_here).string();
  }
  return checkpoint;
}

Simulation restore_checkpoint(const Checkpoint& checkpoint, const std::string& path, const Options& options) {
  try {
    return Simulation::restore(checkpoint.simulation, options);
  } catch (const InputError& error) {
    throw refusal(path, "cannot be resumed: " + error.cause());
  }
}

}  // namespace covey::detail
