#include "server/guard.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <random>

namespace covey::server {
namespace {

/// A constant-time comparison, so that timing does not give the token away.
bool same_secret(const std::string& given, const std::string& secret) {
  if (given.size() != secret.size()) return false;
  int difference = 0;
  for (std::size_t index = 0; index < secret.size(); ++index) difference |= given[index] ^ secret[index];
  return difference == 0;
}

bool is_numeric_address(const std::string& name) {
  in6_addr address{};
  if (name.size() > 2 && name.front() == '[' && name.back() == ']') {
    return inet_pton(AF_INET6, name.substr(1, name.size() - 2).c_str(), &address) == 1;
  }
  return inet_pton(AF_INET, name.c_str(), &address) == 1;
}

}  // namespace

// DNS rebinding: another site can point a name of its own at this machine, and its pages then count as ours. It cannot
// do that with a number. The port is not checked, so that a tunnel may use another.
bool Guard::knows(const std::string& host) const {
  if (host.find('\0') != std::string::npos) return false;
  const std::size_t before_port = host.find_last_not_of("0123456789");
  const bool has_port = before_port != std::string::npos && host[before_port] == ':';
  const std::string name = has_port ? host.substr(0, before_port) : host;
  const auto is_name = [&](const std::string& known) { return strcasecmp(name.c_str(), known.c_str()) == 0; };
  return is_name("localhost") || is_numeric_address(name) || std::any_of(names_.begin(), names_.end(), is_name);
}

std::optional<HttpResponse> Guard::check(const HttpRequest& request) const {
  if (!knows(request.host))
    return HttpResponse::refusal(403, "open the address that covey printed, not another name for it");
  const bool foreign_origin = !request.origin.empty() && request.origin != "http://" + request.host;
  // A link on another site may lead to the page, but only the page may call on what is behind it.
  const bool foreign_fetch = request.path != "/" && request.fetch_site.ends_with("-site");
  if (foreign_origin || foreign_fetch) return HttpResponse::refusal(403, "requests from other sites are refused");
  if (request.method == "GET") return {};
  if (request.method != "POST") return HttpResponse::refusal(405, "only GET and POST are answered");
  if (has_token(request)) return {};
  return HttpResponse::refusal(403, "to change anything, open the whole address that covey printed, with its token");
}

bool Guard::has_token(const HttpRequest& request) const { return same_secret(request.token, token_); }

std::string new_token() {
  std::random_device device("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", device(), device(), device(), device());
}

}  // namespace covey::server
