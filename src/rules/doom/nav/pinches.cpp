#include "rules/doom/nav/pinches.hpp"

#include <array>
#include <optional>

namespace wend::doom {
namespace {

/// A tic of running and sidestepping at once.
constexpr double longest_stride = 21.4;
constexpr std::array steps = {0.5, 1.5, 2.5, 4.5, 6.5, 8.5, 10.5, 12.5, 14.5, 17.5, 20.5};

class PinchFinder {
 public:
  PinchFinder(const NavMesh& navmesh, const HeightConditions& conditions, const BodySize& body)
      : navmesh_(navmesh), conditions_(conditions), body_(body) {}

  /// `reach` is half the width of the square about `centre` that the body's centre keeps out of.
  void look_round(Vec2 centre, double reach) {
    for (const double x : {-1.0, 1.0}) {
      for (const double y : {-1.0, 1.0}) {
        const Vec2 outside = centre + Vec2{x, y} * (reach + 0.5);
        const CellId corner = navmesh_.at(outside);
        const std::optional<Vec2> a = first_clear(outside, {0, -y}, corner);
        const std::optional<Vec2> b = a ? first_clear(outside, {-x, 0}, corner) : std::nullopt;
        if (b && length(*a - *b) <= longest_stride && navmesh_.at(*a) != navmesh_.at(*b))
          found.push_back({navmesh_.at(*a), navmesh_.at(*b), *a, *b});
      }
    }
  }

  std::vector<Pinch> found;

 private:
  [[nodiscard]] int floor_of(CellId cell) const {
    return conditions_.floors_of(navmesh_[cell].sector_set).first;
  }

  // The first place along an edge from which the corner is a wall, or too high a step.
  [[nodiscard]] std::optional<Vec2> first_clear(Vec2 outside, Vec2 along, CellId corner) const {
    if (corner && navmesh_.core_of(corner).holds(outside) &&
        navmesh_.core_of(corner).holds(outside + along * (steps.back() + 0.5)))
      return {};
    for (const double step : steps) {
      const Vec2 at = outside + along * (step + 0.5);
      const CellId cell = navmesh_.at(at);
      if (cell && cell != corner && (!corner || floor_of(corner) - floor_of(cell) > body_.step))
        return at;
    }
    return {};
  }

  const NavMesh& navmesh_;
  const HeightConditions& conditions_;
  BodySize body_;
};

}  // namespace

std::vector<Pinch> find_pinches(const MapData& map_data, const NavMesh& navmesh,
                                const HeightConditions& conditions, const BodySize& body) {
  // A narrower body would seem to stride through whole walls.
  if (2 * body.radius <= longest_stride) return {};
  PinchFinder pinches(navmesh, conditions, body);
  for (const Vec2 vertex : map_data.plan().vertices) pinches.look_round(vertex, body.radius);
  for (const PlacedThing& thing : map_data.things()) {
    if (thing.solid()) pinches.look_round(thing.at, body.radius + thing.radius);
  }
  return std::move(pinches.found);
}

}  // namespace wend::doom
