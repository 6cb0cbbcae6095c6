#pragma once

#include <string_view>

#include "server/site.h"

namespace covey::server {

/// Sets the request's path and query from a target such as `/api/events?kinds=ate%2Csaid`.
void read_target(std::string_view target, HttpRequest& request);

}  // namespace covey::server
