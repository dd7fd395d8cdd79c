#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/edges/blueprint.hpp>

namespace wend::edges {

/// The shape that has to fit: a disc, or with no radius a point.
struct Body {
  double radius = 0;
  /// An opening lets the body through only if it is clear from the floor to this height.
  double height = 0;
};

/// Where a body is. The cell settles which side it is on when it is put exactly on a wall.
struct Mover {
  Vec2 at;
  Cell cell;
};

struct Contact {
  /// On the wall.
  Vec2 point;
  /// Of length 1, toward the body.
  Vec2 normal;
  Edge wall;
};

struct Sweep {
  Mover mover;
  /// How much of the move was made: 1 if nothing was hit.
  double fraction = 1;
  std::optional<Contact> contact;
};

struct Motion {
  Mover mover;
  /// After a bounce, the velocity that the body leaves with. After a slide, the move that it made.
  Vec2 velocity;
  /// The last wall that was touched.
  std::optional<Contact> contact;
};

struct Sight {
  bool clear = true;
  /// How far along the line the first thing in the way is: 1 if there is none.
  double fraction = 1;
  Edge wall;
};

struct View {
  double range = 0;
  /// The height above each cell's centre that is looked at.
  double target_height = 0;
  /// A wall hides what is behind it if its opacity is at least this.
  double threshold = 0.5;
};

struct Geometry;

/// The walls of a blueprint, ready for questions. Queries allocate nothing, and threads may share
/// them. A copy shares the geometry and has its own materials, so it is a cheap second state of the
/// doors. Beyond the window there are no walls.
///
/// Queries refuse a coordinate that is not finite or is past `limits::coordinate`. They all have
/// one rule for corners: a path that touches a wall, even at its very end, has hit it.
class Walls {
 public:
  explicit Walls(const Blueprint& blueprint);

  [[nodiscard]] const Window& window() const { return edges().window(); }
  /// The wall between each two cells, whether it was written there or is a span that comes between
  /// their centres. An edge whose midpoint faces a feature has the feature's material.
  [[nodiscard]] const EdgeSet& edges() const;
  /// How many edges face the feature.
  [[nodiscard]] std::size_t edge_count(FeatureId feature) const;
  /// `air`, for an id that names none.
  [[nodiscard]] const Material& material(MaterialId id) const {
    return id.index() < materials_.size() ? materials_[id.index()] : air;
  }
  /// Changes every wall of that material at once. This is how a door opens.
  Result<void> set(MaterialId id, const Material& material);

  /// The wall that stops a step between neighbouring cells, if one does.
  [[nodiscard]] std::optional<Contact> collide(Cell from, Cell to) const;

  Result<Mover> place(Vec2 at) const;
  /// Whether the body is clear of every solid wall there.
  Result<bool> fits(Vec2 at, const Body& body) const;
  /// Moves in a straight line as far as the first solid wall. A disc that overlaps a wall, because
  /// a door shut on it, may move away but no further in.
  Result<Sweep> sweep(const Mover& mover, Vec2 move, const Body& body = {}) const;
  /// As `sweep`, and spends what is left of the move along the walls that it meets.
  Result<Motion> slide(const Mover& mover, Vec2 move, const Body& body = {}) const;
  /// Moves for `time`, and comes off each wall with that wall's restitution. After 64 contacts the
  /// rest of the time is spent standing still.
  Result<Motion> bounce(const Mover& mover, Vec2 velocity, double time,
                        const Body& body = {}) const;

  /// Clear in one direction exactly when it is clear in the other.
  Result<Sight> see(Vec3 from, Vec3 to, double threshold = 0.5) const;
  /// Replaces `cells` with those of the window, row by row, whose centres are in range and sight.
  Result<void> view(Vec3 eye, const View& options, std::vector<Cell>& cells) const;

  /// For wend's own use.
  [[nodiscard]] const Geometry& geometry() const { return *geometry_; }

 private:
  std::shared_ptr<const Geometry> geometry_;
  std::vector<Material> materials_;
};

}  // namespace wend::edges
