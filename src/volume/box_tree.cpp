#include "volume/box_tree.hpp"

#include <numeric>

namespace wend::volume {
namespace {

std::vector<Bounds> bounds_of(std::span<const Form> forms) {
  std::vector<Bounds> boxes;
  boxes.reserve(forms.size());
  for (const Form& form : forms) boxes.push_back(form.bounds());
  return boxes;
}

}  // namespace

BoxTree::BoxTree(std::span<const Bounds> boxes) {
  if (boxes.empty()) return;
  std::vector<std::uint32_t> items(boxes.size());
  std::iota(items.begin(), items.end(), 0);
  branches_.reserve(2 * boxes.size() - 1);
  grow(boxes, items);
}

BoxTree::BoxTree(std::span<const Form> forms) : BoxTree(bounds_of(forms)) {}

void BoxTree::grow(std::span<const Bounds> boxes, std::span<std::uint32_t> items) {
  Bounds bounds = boxes[items[0]];
  for (const std::uint32_t item : items)
    bounds = {least(bounds.low, boxes[item].low), most(bounds.high, boxes[item].high)};
  const std::size_t self = branches_.size();
  branches_.push_back({bounds, 0, items[0]});
  if (items.size() > 1) {
    const auto axis = bounds.longest_axis();
    const auto rank = [&](std::uint32_t item) {
      return std::pair(boxes[item].low.*axis + boxes[item].high.*axis, item);
    };
    const std::size_t half = items.size() / 2;
    std::nth_element(items.begin(), items.begin() + std::ssize(items) / 2, items.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
    grow(boxes, items.first(half));
    grow(boxes, items.subspan(half));
  }
  branches_[self].after = static_cast<std::uint32_t>(branches_.size());
}

bool Forms::crowd(Vec3 from, Vec3 to, double reach) const {
  if (all.empty()) return false;
  const Ray ray(from, to);
  return tree.any([&](const Bounds& box) { return ray.nears(box, reach); },
                  [&](std::uint32_t i) { return all[i].distance(from, to) < reach; });
}

double Forms::distance(Vec3 from, Vec3 to, double limit) const {
  const Ray ray(from, to);
  tree.each([&](const Bounds& box) { return limit > 0 && ray.nears(box, limit); },
            [&](std::uint32_t i) { limit = std::min(limit, all[i].distance(from, to)); });
  return limit;
}

}  // namespace wend::volume
