#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "render/colour_histogram.h"
#include "render/painter.h"

namespace covey::detail {

/// A GIF or MP4 file, made by ffmpeg from frames that are piped to it. The file appears only when it is whole.
/// The process must ignore SIGPIPE. Every failure is a `RunError`.
class Film {
 public:
  enum class Format : std::uint8_t { gif, mp4 };
  /// A GIF counts in hundredths of a second, and browsers slow down any frame that is shorter than two.
  static constexpr int fastest_gif = 50;

  Film(std::string path, Format format, PictureSize size, int frames_per_second);
  Film(const Film&) = delete;
  Film& operator=(const Film&) = delete;
  ~Film();

  /// Takes `Painter::pixels()`.
  void add(std::string_view pixels);
  void finish();

 private:
  /// Ends the input, and says whether ffmpeg then finished well.
  bool wait_for_encoder();
  void encode_gif() const;
  [[noreturn]] void fail() const;
  std::string frames_file() const { return draft_ + "-frames"; }
  std::string swatches_file() const { return draft_ + "-swatches"; }

  std::string path_, draft_;
  /// Only for a GIF.
  std::optional<ColourHistogram> colours_;
  int pipe_ = -1;
  pid_t encoder_ = -1;
};

}  // namespace covey::detail
