#pragma once

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "render/look.h"

namespace covey::server {

/// The gallery's pictures, each drawn when it is first asked for.
class Thumbnails {
 public:
  /// Throws `InputError`.
  std::string png(const std::string& name, detail::Theme theme);

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, detail::Theme>, std::string> drawn_;
};

}  // namespace covey::server
