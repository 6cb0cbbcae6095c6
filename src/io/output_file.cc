#include "io/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "covey/error.h"
#include "io/staged_file.h"

namespace covey::detail {
namespace {

namespace fs = std::filesystem;

std::string system_cause(int code) { return std::generic_category().message(code); }

[[noreturn]] void fail_to_write(const std::string& path, const std::string& cause) {
  throw RunError("cannot write to " + (is_stdout(path) ? "stdout" : printable(path)) + ": " + cause);
}

}  // namespace

OutputFile::OutputFile(std::string path, std::uint64_t keep) : path_(std::move(path)), size_(keep) {
  descriptor_ = is_stdout(path_)
                    ? ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                    : ::open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (keep == 0 ? O_TRUNC : 0), 0666);
  if (descriptor_ < 0) fail_to_write(path_, system_cause(errno));
  if (keep == 0 || is_stream(path_)) return;
  const auto end = static_cast<off_t>(keep);
  if (::ftruncate(descriptor_, end) != 0 || ::lseek(descriptor_, end, SEEK_SET) < 0) {
    const int code = errno;
    ::close(descriptor_);
    fail_to_write(path_, system_cause(code));
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0)
      fail_to_write(path_, errno == EPIPE ? "the program that read it has stopped" : system_cause(errno));
    bytes.remove_prefix(written);
    size_ += written;
  }
}

void OutputFile::sync() {
  if (is_stream(path_)) return;
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail_to_write(path_, system_cause(errno));
}

void OutputFile::close() {
  if (descriptor_ < 0) return;
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) fail_to_write(path_, system_cause(errno));
}

void replace_file(const std::string& path, std::string_view bytes) {
  StagedFile file(path);
  file.write(bytes);
  file.commit();
}

std::string resolved_path(const std::string& path) {
  constexpr int most_links = 40;
  std::error_code ignored;
  fs::path target = fs::absolute(path, ignored);
  for (int link = 0; link < most_links && fs::is_symlink(target, ignored); ++link) {
    target = target.parent_path() / fs::read_symlink(target, ignored);
  }
  const fs::path plain = fs::weakly_canonical(target, ignored);
  return (plain.empty() ? target : plain).string();
}

bool is_stdout(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return is_stdout(path) || path == "/dev/stderr" || fs::is_other(path, ignored);
}

}  // namespace covey::detail
