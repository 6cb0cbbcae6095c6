#include "io/line_reader.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <limits>
#include <system_error>
#include <utility>

namespace covey::detail {
namespace {

std::string cannot_read() { return "cannot be read: " + std::generic_category().message(errno); }

}  // namespace

Location line_location(const std::string& file, std::int64_t line) {
  if (line > std::numeric_limits<int>::max()) return {.file = fmt::format("{}:{}", file, line)};
  return {.file = file, .line = static_cast<int>(line)};
}

void LineReader::Close::operator()(gzFile_s* file) const { gzclose(file); }

LineReader::LineReader(const std::string& path) : name_(path == "-" ? "stdin" : path) {
  const int descriptor = path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) refuse(cannot_read());
  file_.reset(gzdopen(descriptor, "rb"));
  if (!file_) {
    ::close(descriptor);
    throw std::bad_alloc();
  }
}

void LineReader::refuse(const std::string& cause, std::int64_t line) const {
  throw InputError(line_location(name_, line), cause);
}

std::string LineReader::read_block() {
  constexpr unsigned block_size = 1U << 16U;
  std::string bytes(block_size, '\0');
  const int got = gzread(file_.get(), bytes.data(), block_size);
  int fault = Z_OK;
  gzerror(file_.get(), &fault);
  if (fault == Z_ERRNO) refuse(cannot_read());
  if (got < 0 || fault != Z_OK) refuse("the compressed file is cut short or damaged");
  bytes.resize(got);
  return bytes;
}

bool LineReader::refill() {
  std::string bytes = read_block();
  if (bytes.empty()) return false;
  if (!std::exchange(started_, true) && bytes.starts_with("PK\x03\x04")) {
    refuse("is a workbook or an archive, not text. Save it as CSV.");
  }
  bytes = decoder_.decode(std::move(bytes));
  if (bytes.find('\0') != std::string::npos) refuse("is not a text file. Save it as CSV.");
  block_ = std::move(bytes);
  at_ = 0;
  return true;
}

bool LineReader::next(std::string& line) {
  line.clear();
  bool ended = false;
  unsigned all_bits = 0;
  while (!ended && (at_ < block_.size() || refill())) {
    if (at_ == block_.size()) continue;
    if (std::exchange(after_return_, false) && block_[at_] == '\n') ++at_;
    const std::size_t first = at_;
    for (; at_ < block_.size() && block_[at_] != '\n' && block_[at_] != '\r'; ++at_) {
      all_bits |= static_cast<unsigned char>(block_[at_]);
    }
    line.append(block_, first, at_ - first);
    if (line.size() > longest_line) {
      refuse(fmt::format("the line is longer than the limit of {} MiB", longest_line >> 20U), number_ + 1);
    }
    ended = at_ < block_.size();
    if (ended) after_return_ = block_[at_++] == '\r';
  }
  if (!ended && line.empty()) return false;
  ++number_;
  if (all_bits >= 0x80) line = to_utf8(line);
  return true;
}

}  // namespace covey::detail
