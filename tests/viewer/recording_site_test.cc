#include "server/recording_site.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

namespace covey::server {
namespace {

TEST(RecordingSite, ThinsALongRecordingEvenly) {
  const std::string path = testing::TempDir() + "covey-long-" + std::to_string(getpid()) + ".csv";
  std::ofstream file(path);
  file << "frame,id,x,y\n";
  for (int frame = 0; frame < 18; ++frame) file << frame << ",0," << frame << ",0\n";
  file.close();
  Recording recording({path});
  // Room for six frames of one animal.
  const detail::Playback playback(recording, "long", {}, 130);
  std::remove(path.c_str());

  EXPECT_EQ(playback.stride(), 4);
  RecordingSite site(playback);
  const HttpResponse world = site.answer({.method = "GET", .path = "/api/world"});
  EXPECT_NE(world.body->find("\"steps\":[0,4,8,12,16]"), std::string::npos);
  EXPECT_NE(world.body->find("\"recordedFrames\":18"), std::string::npos);
}

}  // namespace
}  // namespace covey::server
