#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace covey::detail {

/// A file, or stdout for `-`, that is written without a buffer: give it large pieces. Every failure to write is a
/// `RunError` that names the file, so a short file is never silent.
class OutputFile {
 public:
  /// Creates the file, or cuts it to its first `keep` bytes and goes on from there.
  explicit OutputFile(std::string path, std::uint64_t keep = 0);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// Returns once what was written would survive a power cut.
  void sync();
  /// Some file systems report a full disk only here.
  void close();

  const std::string& path() const { return path_; }
  std::uint64_t size() const { return size_; }

 private:
  std::string path_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

/// Gives `path` these bytes by way of a temporary name, so that it holds either all of them or what it held before.
void replace_file(const std::string& path, std::string_view bytes);

/// The file that a path leads to through any links, whether or not it exists yet.
std::string resolved_path(const std::string& path);

bool is_stdout(const std::string& path);
/// Whether output to this path passes by (stdout, a pipe, a device) and so cannot be read back.
bool is_stream(const std::string& path);

}  // namespace covey::detail
