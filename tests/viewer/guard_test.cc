#include "server/guard.h"

#include <gtest/gtest.h>

namespace covey::server {
namespace {

int guard_status(const HttpRequest& request) {
  const std::optional<HttpResponse> refusal = Guard("secret", {"teacher"}).check(request);
  return refusal ? refusal->status : 200;
}

TEST(Guard, AnswersToThisMachinesNamesAndToNumbers) {
  for (const char* host : {"localhost", "LocalHost:8000", "127.0.0.1:80", "[::1]:8000", "[::1]", "teacher:1"}) {
    EXPECT_EQ(guard_status({.method = "GET", .path = "/", .host = host}), 200) << host;
  }
}

TEST(Guard, RefusesANameThatAnotherSiteCouldOwn) {
  for (const char* host : {"", "other.example", "localhost.example:80", "127.0.0.1.example", "localhost:80.example",
                           "teacher.example", "localhost@other.example", "[other.example]"}) {
    EXPECT_EQ(guard_status({.method = "GET", .path = "/", .host = host}), 403) << host;
  }
}

TEST(Guard, RefusesAnotherOriginEvenWithTheToken) {
  HttpRequest request{.method = "POST", .path = "/api/command", .host = "localhost:8000", .token = "secret"};
  for (const char* origin : {"http://other.example", "null", "http://localhost:8001", "http://localhost:80000"}) {
    request.origin = origin;
    EXPECT_EQ(guard_status(request), 403) << origin;
  }
  request.origin = "http://localhost:8000";
  EXPECT_EQ(guard_status(request), 200);
}

TEST(Guard, LetsALinkLeadToThePageButNotBehindIt) {
  for (const char* site : {"cross-site", "same-site"}) {
    EXPECT_EQ(guard_status({.method = "GET", .path = "/", .host = "localhost", .fetch_site = site}), 200);
    EXPECT_EQ(guard_status({.method = "GET", .path = "/api/world", .host = "localhost", .fetch_site = site}), 403);
  }
}

TEST(Guard, ChangesNeedTheWholeToken) {
  for (const char* token : {"", "secre", "secrets", "Secret"}) {
    EXPECT_EQ(guard_status({.method = "POST", .path = "/api/command", .host = "localhost", .token = token}), 403);
  }
  EXPECT_EQ(guard_status({.method = "PUT", .path = "/api/command", .host = "localhost", .token = "secret"}), 405);
}

TEST(Guard, EachStartHasItsOwnToken) {
  EXPECT_EQ(new_token().size(), 32);
  EXPECT_NE(new_token(), new_token());
}

}  // namespace
}  // namespace covey::server
