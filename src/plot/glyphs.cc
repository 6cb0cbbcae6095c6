#include "plot/glyphs.h"

#include <cairo.h>

#include <span>

#include "base/text.h"

namespace covey::detail {

std::string characters_without_glyphs(const std::string& text, bool bold) {
  const std::string shown = printable(text);
  cairo_surface_t* surface = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
  cairo_t* cairo = cairo_create(surface);
  cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                         bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_glyph_t* glyphs = nullptr;
  cairo_text_cluster_t* clusters = nullptr;
  int glyph_count = 0, cluster_count = 0;
  cairo_text_cluster_flags_t flags{};
  cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(cairo), 0, 0, shown.c_str(), -1, &glyphs, &glyph_count,
                                   &clusters, &cluster_count, &flags);

  std::string missing;
  std::size_t byte = 0, glyph = 0;
  for (const cairo_text_cluster_t& cluster : std::span(clusters, cluster_count)) {
    // Glyph 0 is the box that stands for a missing one.
    const bool lacking = cluster.num_glyphs > 0 && glyphs[glyph].index == 0;
    const std::string character = shown.substr(byte, cluster.num_bytes);
    if (lacking && missing.find(character) == std::string::npos) missing += character;
    byte += cluster.num_bytes;
    glyph += cluster.num_glyphs;
  }
  cairo_glyph_free(glyphs);
  cairo_text_cluster_free(clusters);
  cairo_destroy(cairo);
  cairo_surface_destroy(surface);
  return missing;
}

}  // namespace covey::detail
