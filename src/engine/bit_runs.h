#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace covey::detail {

/// A set of whole numbers as a run-length encoded bitmap. It is small if they lie close together and are added in
/// order.
struct BitRuns {
  static constexpr std::uint32_t word_bits = 64;
  /// Consecutive words of the bitmap, all with the same bits.
  struct Run {
    std::uint32_t first_word = 0, words = 1;
    std::uint64_t bits = 0;
  };

  std::vector<Run> runs;

  void add(std::uint32_t number) {
    if (runs.empty() || runs.back().first_word != number / word_bits) start_word(number / word_bits);
    runs.back().bits |= std::uint64_t{1} << number % word_bits;
  }

  /// Calls `visit(word, bits)`.
  template <class Visit>
  void for_each_word(const Visit& visit) const {
    for (const Run& run : runs) {
      for (std::size_t word = run.first_word; word < std::size_t{run.first_word} + run.words; ++word)
        visit(word, run.bits);
    }
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for_each_word([&](std::size_t word, std::uint64_t bits) {
      for (; bits != 0; bits &= bits - 1) visit(word * word_bits + std::countr_zero(bits));
    });
  }

 private:
  /// The last run is always the one word that is being filled. It joins the run before it if it goes on from that.
  void start_word(std::uint32_t word) {
    if (runs.size() >= 2) {
      Run& before = runs[runs.size() - 2];
      if (before.bits == runs.back().bits && before.first_word + before.words == runs.back().first_word) {
        ++before.words;
        runs.pop_back();
      }
    }
    runs.push_back({word});
  }
};

}  // namespace covey::detail
