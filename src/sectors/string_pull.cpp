#include "sectors/string_pull.hpp"

namespace wend::sectors {
namespace {

constexpr int most_passes = 8;

// From each turn, goes straight to about the farthest point of the route that it can.
void pull(NavQuery& query, double tolerance, bool backward, std::vector<Vec2>& path,
          std::vector<Vec2>& pulled) {
  if (backward) std::reverse(path.begin(), path.end());
  pulled.assign(1, path.front());
  const auto reaches = [&](Vec2 point) {
    return query.is_clear(backward ? Segment{point, pulled.back()} : Segment{pulled.back(), point});
  };

  const std::size_t last = path.size() - 1;
  for (std::size_t reached = 1; reached < last; ++reached) {
    for (std::size_t stride = 1, misses = 0; stride > 0 && reached < last;) {
      const std::size_t next = std::min(reached + stride, last);
      if (reaches(path[next])) {
        reached = next;
        if (misses == 0) stride *= 2;
      } else {
        ++misses;
        stride /= 2;
      }
    }
    if (reached == last) break;
    Segment unknown{path[reached], path[reached + 1]};
    while (length(unknown.along()) > 4 * tolerance) {
      const Vec2 middle = unknown.at(0.5);
      (reaches(middle) ? unknown.from : unknown.to) = middle;
    }
    pulled.push_back(query.grazes(unknown.from) ? path[reached] : unknown.from);
  }
  pulled.push_back(path.back());
  path.assign(pulled.begin(), pulled.end());
  if (backward) std::reverse(path.begin(), path.end());
}

}  // namespace

void string_pull(NavQuery& query, double tolerance, std::vector<Vec2>& path,
                 std::vector<Vec2>& spare) {
  for (int pass = 0; pass < most_passes && path.size() > 2; ++pass) {
    const double before = length_of<Vec2>(path);
    pull(query, tolerance, false, path, spare);
    pull(query, tolerance, true, path, spare);
    if (before - length_of<Vec2>(path) < tolerance) break;
  }
  // Pulling leaves two turns where one would do, on either side of a corner.
  drop_idle_turns(query, path);
}

void drop_idle_turns(NavQuery& query, std::vector<Vec2>& path) {
  for (std::size_t i = 1; i + 1 < path.size();) {
    if (query.is_clear({path[i - 1], path[i + 1]})) {
      path.erase(path.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      ++i;
    }
  }
}

}  // namespace wend::sectors
