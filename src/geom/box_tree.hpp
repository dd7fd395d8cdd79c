#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "geom/bounds.hpp"

namespace wend {

/// A segment, prepared for testing against many boxes.
class Ray {
 public:
  Ray(Vec3 from, Vec3 to)
      : from_(from),
        pace_{inverse(to.x - from.x), inverse(to.y - from.y), inverse(to.z - from.z)} {}

  /// True if it comes within `reach` of the box, and perhaps if it passes a little further off.
  [[nodiscard]] bool nears(const Bounds& box, double reach) const {
    const Vec3 low = scaled(box.low - cube(reach + epsilon) - from_);
    const Vec3 high = scaled(box.high + cube(reach + epsilon) - from_);
    const Vec3 enter = least(low, high);
    const Vec3 leave = most(low, high);
    return std::max(std::max(enter.x, enter.y), std::max(enter.z, 0.0)) <=
           std::min(std::min(leave.x, leave.y), std::min(leave.z, 1.0));
  }

 private:
  static constexpr double epsilon = 1e-6;

  static double inverse(double speed) { return std::abs(speed) < 1e-100 ? 1e100 : 1 / speed; }
  [[nodiscard]] Vec3 scaled(Vec3 v) const { return {v.x * pace_.x, v.y * pace_.y, v.z * pace_.z}; }

  Vec3 from_;
  Vec3 pace_;
};

/// A bounding-volume tree over numbered boxes, split at medians.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const Bounds> boxes);
  /// In linear time, given the `order` of a tree over the same boxes.
  BoxTree(std::span<const Bounds> boxes, std::span<const std::uint32_t> order);

  /// The items, as they are visited.
  [[nodiscard]] std::vector<std::uint32_t> order() const;

  /// Gives an item a new box, in time that grows with the tree's depth. Once moves have made the
  /// tree twice as loose as it was, it is built anew.
  void move(std::uint32_t item, const Bounds& box);

  /// Whether `holds(item)` for some item, among those whose boxes are `wanted`.
  template <class Wanted, class Holds>
  bool any(Wanted&& wanted, Holds&& holds) const {
    for (std::size_t i = 0; i < branches_.size();) {
      const Branch& branch = branches_[i];
      if (!wanted(branch.bounds)) {
        i = branch.after;
        continue;
      }
      if (branch.after == ++i && holds(branch.item)) return true;
    }
    return false;
  }

  template <class Wanted, class Visit>
  void each(Wanted&& wanted, Visit&& visit) const {
    any(wanted, [&](std::uint32_t item) {
      visit(item);
      return false;
    });
  }

  /// Visits the items whose boxes lie within `reach` of a point, nearer ones tending to come first.
  /// `visit` may lower `reach`. Boxes that hold the point are always visited.
  template <class Visit>
  void around(Vec3 point, const double& reach, Visit&& visit) const {
    if (!branches_.empty()) descend(0, branches_[0].bounds.squared_gap(point), point, reach, visit);
  }

 private:
  /// In depth-first order, so that the first child comes next.
  struct Branch {
    Bounds bounds;
    std::uint32_t after = 0;
    std::uint32_t item = 0;
  };

  void grow(std::span<const Bounds> boxes, std::span<std::uint32_t> items);
  void regrow(std::span<const Bounds> boxes, std::span<const std::uint32_t> items);

  template <class Visit>
  void descend(std::uint32_t i, double gap, Vec3 point, const double& reach, Visit& visit) const {
    if (gap > 0 && (reach < 0 || gap > reach * reach)) return;
    if (branches_[i].after == i + 1) return visit(branches_[i].item);
    std::pair first(branches_[i + 1].bounds.squared_gap(point), i + 1);
    std::pair second(branches_[branches_[i + 1].after].bounds.squared_gap(point),
                     branches_[i + 1].after);
    if (second.first < first.first) std::swap(first, second);
    descend(first.second, first.first, point, reach, visit);
    descend(second.second, second.first, point, reach, visit);
  }

  void refit(std::uint32_t i, std::uint32_t leaf, const Bounds& box);

  std::vector<Branch> branches_;
  /// By item. Empty until something moves.
  std::vector<std::uint32_t> leaves_;
  /// The sum of the inner branches' sides, now and before anything moved.
  double girth_ = 0;
  double first_girth_ = 0;
};

}  // namespace wend
