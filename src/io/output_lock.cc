#include "io/output_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "covey/error.h"
#include "io/output_file.h"

namespace covey::detail {
namespace {

bool still_has_name(int descriptor, const std::string& name) {
  struct stat opened {};
  struct stat named {};
  return ::fstat(descriptor, &opened) == 0 && ::stat(name.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

}  // namespace

OutputLock::OutputLock(const std::string& path) {
  if (path.empty() || is_stream(path)) return;
  name_ = resolved_path(path) + ".covey-lock";
  // A folder that takes no new file, or a cluster's file system without locks, is no reason to stop.
  while ((descriptor_ = ::open(name_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666)) >= 0) {
    if (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK) return;
      ::close(descriptor_);
      throw InputError({.file = path},
                       "another run or another sweep is writing to this file. Give each a file of its own.");
    }
    // The run that had it may have removed it between the two calls.
    if (still_has_name(descriptor_, name_)) return;
    ::close(descriptor_);
  }
}

OutputLock::~OutputLock() {
  if (descriptor_ < 0) return;
  ::unlink(name_.c_str());
  ::close(descriptor_);
}

}  // namespace covey::detail
