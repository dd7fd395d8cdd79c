#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/grid/board.hpp>

/// Rays, runs, ranges and lines. Each replaces the contents of `out`, and allocates only to grow
/// it.
namespace wend::grid {

/// The cells past `from` in one direction, up to the first gap, or until it comes round to `from`.
template <Coord C>
void ray(const Board<C>& board, Index from, std::size_t direction, std::vector<Index>& out) {
  out.clear();
  for (auto at = board.step(from, direction); at && *at != from; at = board.step(*at, direction)) {
    out.push_back(*at);
  }
}

/// The unbroken stretch through `anchor`, both ways along a direction and listed in that direction,
/// of cells for which `belongs(cell)` holds. The anchor is always in it.
template <Coord C, std::predicate<C> Belongs>
void run(const Board<C>& board, Index anchor, std::size_t direction, Belongs&& belongs,
         std::vector<Index>& out) {
  const auto joins = [&](std::optional<Index> at, Index end) {
    return at && *at != end && belongs(board.cell(*at));
  };
  out.assign(1, anchor);
  for (auto at = board.step_back(anchor, direction); joins(at, anchor);
       at = board.step_back(*at, direction)) {
    out.push_back(*at);
  }
  std::reverse(out.begin(), out.end());
  for (auto at = board.step(anchor, direction); joins(at, out.front());
       at = board.step(*at, direction)) {
    out.push_back(*at);
  }
}

/// The cells from `least` to `most` away, walls and holes aside, in the board's order. The work is
/// the lesser of the range's size and the board's.
template <Coord C>
void range(const Board<C>& board, Index centre, std::uint32_t least, std::uint32_t most,
           std::vector<Index>& out) {
  out.clear();
  if (least > most) return;
  const Metric<C>& metric = board.space().metric;
  const auto consider = [&](Index index) {
    const std::uint32_t distance = board.distance(centre, index);
    if (distance >= least && distance <= most) out.push_back(index);
  };
  const bool tabulated =
      metric.ring && metric.count_within && most <= board.size() &&
      metric.count_within(most) - (least == 0 ? 0 : metric.count_within(least - 1)) <= board.size();
  if (!tabulated) {
    for (std::size_t number = 0; number < board.size(); ++number) consider(board.index(number));
    return;
  }
  for (std::uint32_t length = least; length <= most; ++length) {
    metric.ring(length, [&](C vector) {
      if (const std::optional<Index> index = board.offset(centre, vector)) consider(*index);
    });
  }
  std::sort(out.begin(), out.end());
  out.erase(std::unique(out.begin(), out.end()), out.end());
}

/// The same as a region.
template <Coord C>
[[nodiscard]] Board<C> range(const Board<C>& board, Index centre, std::uint32_t least,
                             std::uint32_t most) {
  std::vector<Index> members;
  range(board, centre, least, most, members);
  return board.region(members);
}

template <Coord C>
[[nodiscard]] Board<C> ring(const Board<C>& board, Index centre, std::uint32_t radius) {
  return range(board, centre, radius, radius);
}

namespace detail {

inline Error no_lines() { return {"this board's metric has no lines"}; }

/// The samples of a line, numbered from `from`. It is always drawn from its lesser end, which makes
/// it the same in both directions.
template <Coord C>
class Line {
 public:
  Line(const Board<C>& board, Index start, Index end)
      : board_(board),
        from(board.cell(start)),
        to(board.cell(end)),
        length(board.distance(start, end)) {}

  C operator[](std::uint32_t t) const {
    if (t == 0 || t >= length) return t == 0 ? from : to;
    const auto& between = board_.space().metric.between;
    return from < to ? between(from, to, t, length) : between(to, from, length - t, length);
  }

  /// Whether the line is so long that most of it must be off the board.
  [[nodiscard]] bool is_sparse() const { return length > 2 * board_.size(); }

  /// Calls `visit(t)` from 1 to `length` until it returns false. For a sparse line it calls it, in
  /// no order and whatever it returns, only for the samples that could be on or beside the board.
  template <class Visit>
  void for_each_sample(Visit&& visit) const {
    if (!is_sparse()) {
      for (std::uint32_t t = 1; t <= length && visit(t);) ++t;
      return;
    }
    for (const C& cell : board_.cells()) {
      const std::int64_t away = board_.space().metric.distance(from, cell);
      for (std::int64_t t = std::max<std::int64_t>(away - 2, 1);
           t <= std::min<std::int64_t>(away + 2, length); ++t) {
        visit(static_cast<std::uint32_t>(t));
      }
    }
  }

 private:
  const Board<C>& board_;

 public:
  const C& from;
  const C& to;
  std::uint32_t length;
};

}  // namespace detail

/// The cells of the board along the straight line, with both ends. It is the same backwards.
/// Refused if the metric has no lines.
template <Coord C>
Result<void> line(const Board<C>& board, Index from, Index to, std::vector<Index>& out) {
  out.clear();
  if (!board.space().metric.between) return detail::no_lines();
  const detail::Line<C> samples(board, from, to);
  out.push_back(from);
  samples.for_each_sample([&](std::uint32_t t) {
    if (const std::optional<Index> index = board.find(samples[t])) out.push_back(*index);
    return true;
  });
  if (samples.is_sparse()) {
    std::sort(out.begin(), out.end(), [&](Index a, Index b) {
      return std::pair(board.distance(from, a), a) < std::pair(board.distance(from, b), b);
    });
  }
  out.push_back(to);
  out.erase(std::unique(out.begin(), out.end()), out.end());
  return {};
}

}  // namespace wend::grid
