#include "io/file_bytes.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <memory>
#include <system_error>

#include "covey/error.h"

namespace covey::detail {
namespace {

InputError cannot_read() { return InputError("cannot be read: " + std::generic_category().message(errno)); }

std::string unpack_block(gzFile file) {
  constexpr unsigned block_size = 1U << 16U;
  std::string bytes(block_size, '\0');
  const int got = gzread(file, bytes.data(), block_size);
  int fault = Z_OK;
  gzerror(file, &fault);
  if (fault == Z_ERRNO) throw cannot_read();
  if (got < 0 || fault != Z_OK) throw InputError("the compressed file is cut short or damaged");
  bytes.resize(got);
  return bytes;
}

}  // namespace

NextBlock open_bytes(const std::string& path) {
  const int descriptor = path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw cannot_read();
  const std::shared_ptr<gzFile_s> file(gzdopen(descriptor, "rb"), gzclose);
  if (!file) {
    ::close(descriptor);
    throw std::bad_alloc();
  }
  return [file] { return unpack_block(file.get()); };
}

}  // namespace covey::detail
