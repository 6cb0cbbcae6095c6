#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "covey/error.h"

namespace covey::server {

/// As much of an HTTP request as the viewer looks at. A header that was not sent is empty.
struct HttpRequest {
  std::string method, path;
  std::map<std::string, std::string> query;
  std::string host, origin, fetch_site, token;
  std::string body;

  /// A part of the query, or empty.
  std::string text(const std::string& name) const;
  /// Throws `InputError` for a part that is there and is no whole number from 0.
  std::optional<std::int64_t> whole(const std::string& name) const;
};

struct HttpResponse {
  int status = 200;
  std::string type;
  /// Shared, since many pages may watch the same large frame.
  std::shared_ptr<const std::string> body;

  static HttpResponse of(std::string type, std::string body);
  static HttpResponse json(std::string body) { return of("application/json", std::move(body)); }
  static HttpResponse csv(std::string body) { return of("text/csv; charset=utf-8", std::move(body)); }
  static HttpResponse refusal(int status, const std::string& message);
  static HttpResponse not_found() { return refusal(404, "there is nothing at this address"); }
};

/// What stands behind `/api/`: a running model or a recording. It may be asked from many threads.
class Site {
 public:
  virtual ~Site() = default;

  /// Turns every `Error` into a refusal that the page can show.
  HttpResponse answer(const HttpRequest& request);
  /// Sets the one function to call, from any thread, when an answer of "nothing new" (204) may no longer hold. It must
  /// not call the site. Once this returns, the one that was set before is no longer running.
  void on_change(std::function<void()> listener);

 protected:
  void announce_change();

 private:
  virtual HttpResponse route(const HttpRequest& request) = 0;

  std::mutex listener_mutex_;
  std::function<void()> listener_;
};

}  // namespace covey::server
