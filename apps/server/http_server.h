#pragma once

#include <memory>
#include <string>

#include "server/site.h"

namespace covey::server {

/// Serves one page at `/` and a site at `/api/`, behind a `Guard`. It never opens a file.
class HttpServer {
 public:
  static constexpr std::size_t most_header_bytes = 32 << 10, most_body_bytes = 8 << 20;
  /// Past this, each new connection closes that of the watcher who asked longest ago.
  static constexpr std::size_t most_connections = 4000;

  /// Starts to answer, on threads of its own. Port 0 is any free one. Throws `InputError`.
  HttpServer(Site& site, std::string page, const std::string& host, int port);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  /// The page's address, for watching only; and with the token that allows changes.
  const std::string& address() const { return address_; }
  std::string address_with_token() const { return address_ + "#token=" + token_; }

 private:
  class Listener;

  std::string token_, address_;
  std::unique_ptr<Listener> listener_;
};

}  // namespace covey::server
