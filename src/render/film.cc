#include "render/film.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>
#include <vector>

#include "base/text.h"
#include "io/output_file.h"
#include "render/process.h"

namespace covey::detail {
namespace {

using Words = std::vector<std::string>;

Words ffmpeg_command(std::initializer_list<Words> parts) {
  // Without -xerror, ffmpeg ends well even when the disk fills as it writes the end of the file.
  Words words{"ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y"};
  for (const Words& part : parts) words.insert(words.end(), part.begin(), part.end());
  return words;
}

/// Without the prefix, a name with a colon would be taken for an address, and one with a dash for an option.
std::string as_file(const std::string& path) { return "file:" + path; }

Words raw_frames(PictureSize size, int rate, const std::string& source) {
  return {"-f",         "rawvideo",           "-pixel_format",
          "bgr0",       "-video_size",        fmt::format("{}x{}", size.width, size.height),
          "-framerate", std::to_string(rate), "-i",
          source};
}

/// Players need 4:2:0, which needs even sides; and they guess the colour matrix unless it is named. Left to choose,
/// an ffmpeg without H.264 would take MPEG-4 Part 2, which browsers do not play.
Words as_h264() {
  const std::string filters = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p";
  return {"-vf", filters, "-colorspace", "bt709", "-c:v", "h264", "-crf", "20", "-preset", "fast"};
}

[[noreturn]] void fail_to_start(int error) {
  if (error != ENOENT) throw RunError(fmt::format("ffmpeg could not be started: {}", std::strerror(error)));
  throw RunError(
      "films are made by ffmpeg, which is not on the PATH. Install it (apt install ffmpeg, or brew install ffmpeg), "
      "or write an .html replay, which needs nothing.");
}

bool runs_well(const Words& command) {
  pid_t process = -1;
  if (const int error = start_process(command, -1, process); error != 0) fail_to_start(error);
  return ends_well(process);
}

/// Encodes one black frame, since a film's first may come after hours of steps.
void check_h264() {
  const Words black = raw_frames({PictureSize::least, PictureSize::least}, 1, as_file("/dev/zero"));
  if (runs_well(ffmpeg_command({black, as_h264(), {"-frames:v", "1", "-f", "null", "-"}}))) return;
  throw RunError(
      "ffmpeg failed to encode H.264, which an .mp4 film needs. Install an ffmpeg that has libx264, as "
      "Debian's does, or write a .gif or an .html replay.");
}

}  // namespace

Film::Film(std::string path, Format format, PictureSize size, int frames_per_second)
    : path_(std::move(path)), draft_(fmt::format("{}.{}.part", path_, getpid())) {
  if (format == Format::mp4) check_h264();
  if (format == Format::gif) colours_.emplace();
  const Words input = raw_frames(size, frames_per_second, "pipe:0");
  // A GIF's palette must suit all its frames, so they wait on the disk, without loss, until it is known.
  const Words frames{"-c:v", "qtrle", "-f", "mov", as_file(frames_file())};
  const Words mp4{"-movflags", "+faststart", "-f", "mp4", as_file(draft_)};
  const Words command =
      format == Format::gif ? ffmpeg_command({input, frames}) : ffmpeg_command({input, as_h264(), mp4});

  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) fail_to_start(errno);
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  const int error = start_process(command, ends[0], encoder_);
  close(ends[0]);
  pipe_ = ends[1];
  if (error == 0) return;
  close(pipe_);
  fail_to_start(error);
}

Film::~Film() {
  if (encoder_ >= 0) {
    kill(encoder_, SIGKILL);
    wait_for_encoder();
  }
  for (const std::string& file : {draft_, frames_file(), swatches_file()}) std::remove(file.c_str());
}

void Film::add(std::string_view pixels) {
  if (colours_) colours_->add(pixels);
  while (!pixels.empty()) {
    const ssize_t written = write(pipe_, pixels.data(), pixels.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) pixels.remove_prefix(written);
  }
}

void Film::finish() {
  if (!wait_for_encoder()) fail();
  if (colours_) encode_gif();
  if (std::rename(draft_.c_str(), path_.c_str()) != 0) {
    throw RunError(fmt::format("cannot write {}: {}", printable(path_), std::strerror(errno)));
  }
}

void Film::encode_gif() const {
  const std::string swatches = colours_->swatches();
  OutputFile file(swatches_file());
  file.write(swatches);
  file.close();
  constexpr int width = ColourHistogram::swatch_width;
  const Words palette = raw_frames({width, static_cast<int>(swatches.size() / 4 / width)}, 1, as_file(swatches_file()));
  const Words gif{"-lavfi", "[1]palettegen[p];[0][p]paletteuse=dither=none", "-f", "gif", as_file(draft_)};
  if (!runs_well(ffmpeg_command({{"-i", as_file(frames_file())}, palette, gif}))) fail();
}

bool Film::wait_for_encoder() {
  close(pipe_);
  return ends_well(std::exchange(encoder_, -1));
}

void Film::fail() const { throw RunError(fmt::format("ffmpeg failed, so {} was not written", printable(path_))); }

}  // namespace covey::detail
