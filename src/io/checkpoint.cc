// Format 1: the line "covey checkpoint 1", the length of the body, the body, and the XXH64 of all that precedes it.
// A number is 8 bytes, lowest first; a text or a list is its length and then its parts. `visit_body` gives the order.
#include "io/checkpoint.h"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <fmt/format.h>
#include <xxhash.h>

#include <bit>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <limits>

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

struct BodyWriter {
  std::string bytes;

  void operator()(std::uint64_t number) {
    for (std::size_t at = 0; at < number_size; ++at) bytes += static_cast<char>(number >> (8 * at));
  }
  void operator()(std::int64_t number) { (*this)(static_cast<std::uint64_t>(number)); }
  void operator()(double number) { (*this)(std::bit_cast<std::uint64_t>(number)); }
  void operator()(bool truth) { (*this)(std::uint64_t{truth}); }
  void operator()(const std::string& text) {
    (*this)(std::uint64_t{text.size()});
    // Room for the checksum too, so that a large world is not copied once more.
    bytes.reserve(bytes.size() + text.size() + number_size);
    bytes += text;
  }
  void operator()(const std::vector<std::string>& texts) {
    (*this)(std::uint64_t{texts.size()});
    for (const std::string& text : texts) (*this)(text);
  }
};

struct BodyReader {
  std::string_view rest;
  const std::string& path;

  std::string_view take(std::uint64_t size) {
    if (size > rest.size()) throw refusal(path, "this checkpoint is cut short");
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(size);
    return taken;
  }
  std::uint64_t next() {
    const std::string_view bytes = take(number_size);
    std::uint64_t number = 0;
    for (std::size_t at = number_size; at-- > 0;) number = number << 8U | static_cast<unsigned char>(bytes[at]);
    return number;
  }

  void operator()(std::uint64_t& number) { number = next(); }
  void operator()(std::int64_t& number) { number = static_cast<std::int64_t>(next()); }
  void operator()(double& number) { number = std::bit_cast<double>(next()); }
  void operator()(bool& truth) { truth = next() != 0; }
  void operator()(std::string& text) { text = take(next()); }
  void operator()(std::vector<std::string>& texts) {
    for (std::uint64_t left = next(); left > 0; --left) (*this)(texts.emplace_back());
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
    throw signature.starts_with(bytes) ? refusal(path, "this checkpoint is cut short") : not_a_checkpoint(path);
  }
  const char* end = bytes.data() + bytes.size();
  int format = 0;
  const char* after = std::from_chars(bytes.data() + signature.size(), end, format).ptr;
  if (after == end) throw refusal(path, "this checkpoint is cut short");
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
  BodyWriter file{fmt::format("{}{}\n", signature, Checkpoint::format)};
  const std::size_t length_place = file.bytes.size();
  file(std::uint64_t{0});
  visit_body(checkpoint, file);
  BodyWriter length;
  length(std::uint64_t{file.bytes.size() - length_place - number_size});
  file.bytes.replace(length_place, number_size, length.bytes);
  file(checksum(file.bytes));
  return std::move(file.bytes);
}

Checkpoint parse_checkpoint(std::string_view bytes, const std::string& path) {
  BodyReader file{after_signature(bytes, path), path};
  BodyReader body{file.take(file.next()), path};
  if (file.next() != checksum(bytes.substr(0, bytes.size() - number_size)) || !file.rest.empty()) {
    throw refusal(path, "this checkpoint has been altered: its checksum does not match");
  }
  Checkpoint checkpoint;
  visit_body(checkpoint, body);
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
