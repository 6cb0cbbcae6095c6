#include <png.h>

#include <array>
#include <csetjmp>
#include <cstring>
#include <new>
#include <string>

#include "base/host.h"
#include "covey/error.h"

namespace covey::detail::host {
namespace {

class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, take);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  /// Makes calls to libpng, which leaves them by a long jump if it fails. So they may make nothing that needs undoing.
  template <class Calls>
  void operator()(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw InputError("this PNG is damaged: " + std::string(fault_.data()));
    calls(png_, info_);
  }

 private:
  static void fail(png_structp png, png_const_charp cause) {
    auto& fault = static_cast<PngReader*>(png_get_error_ptr(png))->fault_;
    std::string_view(cause).copy(fault.data(), fault.size() - 1);
    png_longjmp(png, 1);
  }
  static void take(png_structp png, png_bytep out, std::size_t size) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, "it is cut short");
    std::memcpy(out, rest.data(), size);
    rest.remove_prefix(size);
  }

  std::string_view rest_;
  std::array<char, 200> fault_{};
  png_structp png_;
  png_infop info_;
};

/// From red, green, blue and opacity, each of `size` bytes with the highest first.
double grey_of(const png_byte* pixel, std::size_t size) {
  const auto part = [&](std::size_t index) {
    return size == 1 ? pixel[index] : 256 * pixel[2 * index] + pixel[2 * index + 1];
  };
  return grey_level(part(0), part(1), part(2), part(3));
}

}  // namespace

// libpng's simplified interface would correct for gamma, and so change the numbers that were stored.
Raster decode_png(std::string_view bytes, RasterShape wanted) {
  PngReader with_png(bytes);
  Raster raster;
  std::size_t part_size = 1;
  with_png([&](png_structp png, png_infop info) {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // Texts and colour profiles are of no use here, and may unpack to any size.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, info);
    raster.shape = {png_get_image_width(png, info), png_get_image_height(png, info)};
    part_size = png_get_bit_depth(png, info) == 16 ? 2 : 1;
  });
  if (raster.shape != wanted) return raster;

  std::vector<png_byte> pixels(wanted.columns * wanted.rows * 4 * part_size);
  std::vector<png_bytep> rows(wanted.rows);
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = &pixels[row * wanted.columns * 4 * part_size];
  with_png([&](png_structp png, png_infop info) {
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
    png_read_image(png, rows.data());
  });
  raster.values.resize(wanted.columns * wanted.rows);
  for (std::size_t index = 0; index < raster.values.size(); ++index)
    raster.values[index] = grey_of(&pixels[index * 4 * part_size], part_size);
  return raster;
}

}  // namespace covey::detail::host
