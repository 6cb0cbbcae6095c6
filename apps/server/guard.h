#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/site.h"

namespace covey::server {

/// Keeps other sites in the same browser from reading or changing anything. A page without the token, a *watcher*, may
/// only read.
class Guard {
 public:
  /// `names` are those that this machine may be called by, besides `localhost` and numeric addresses.
  Guard(std::string token, std::vector<std::string> names) : token_(std::move(token)), names_(std::move(names)) {}

  /// A refusal, or nothing for a request that may go on. It does not need the body.
  std::optional<HttpResponse> check(const HttpRequest& request) const;
  bool has_token(const HttpRequest& request) const;

 private:
  bool knows(const std::string& host) const;

  std::string token_;
  std::vector<std::string> names_;
};

/// 128 bits from the system, as hexadecimal digits.
std::string new_token();

}  // namespace covey::server
