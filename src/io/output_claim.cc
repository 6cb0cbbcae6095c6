#include "covey/output_claim.h"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "covey/error.h"
#include "io/output_file.h"
#include "io/output_lock.h"

namespace covey {
namespace {

namespace fs = std::filesystem;
using detail::is_stdout;
using detail::is_stream;
using detail::resolved_path;

bool same_file(const std::string& a, const std::string& b) {
  if (a.empty() || b.empty()) return false;
  if (is_stdout(a) || is_stdout(b)) return is_stdout(a) && is_stdout(b);
  if (is_stream(a)) return false;
  std::error_code ignored;
  return fs::equivalent(a, b, ignored) || resolved_path(a) == resolved_path(b);
}

/// Why a file cannot be created or overwritten, or nothing.
std::string obstacle_to_writing(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_directory(status) || path.ends_with('/')) return "that is a folder; give a file's name";
  if (fs::exists(status)) return ::access(path.c_str(), W_OK) == 0 ? "" : std::generic_category().message(errno);
  if (status.type() != fs::file_type::not_found) return error.message();
  const fs::path folder = fs::path(resolved_path(path)).parent_path();
  if (!fs::is_directory(folder, error)) return "there is no folder " + folder.string();
  return ::access(folder.c_str(), W_OK | X_OK) == 0 ? "" : std::generic_category().message(errno);
}

}  // namespace

void check_outputs(std::span<const NamedPath> outputs, std::span<const NamedPath> inputs) {
  for (const NamedPath& output : outputs) {
    if (output.path.empty()) continue;
    const std::string subject = output.role + " " + output.path;
    for (const NamedPath& input : inputs) {
      if (!is_stdout(output.path) && same_file(output.path, input.path)) {
        throw InputError(subject + " would overwrite " + input.role + ". Choose another name.");
      }
    }
    for (const NamedPath& other : outputs.first(&output - outputs.data())) {
      if (same_file(output.path, other.path)) {
        throw InputError(other.role + " and " + output.role + " would both write to " +
                         (is_stdout(output.path) ? "stdout" : output.path) + ". Give each its own file.");
      }
    }
    const std::string obstacle = is_stdout(output.path) ? "" : obstacle_to_writing(output.path);
    if (!obstacle.empty()) throw InputError(subject + " cannot be written: " + obstacle);
  }
}

OutputClaim::OutputClaim(std::span<const NamedPath> outputs, std::span<const NamedPath> inputs) {
  check_outputs(outputs, inputs);
  for (const NamedPath& output : outputs) locks_.push_back(std::make_shared<detail::OutputLock>(output.path));
}

}  // namespace covey
