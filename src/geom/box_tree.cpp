#include "geom/box_tree.hpp"

#include <numeric>

namespace wend {
namespace {

double girth_of(const Bounds& box) { return dot(box.high - box.low, cube(1)); }

}  // namespace

BoxTree::BoxTree(std::span<const Bounds> boxes) {
  if (boxes.empty()) return;
  std::vector<std::uint32_t> items(boxes.size());
  std::iota(items.begin(), items.end(), 0);
  branches_.reserve(2 * boxes.size() - 1);
  grow(boxes, items);
}

BoxTree::BoxTree(std::span<const Bounds> boxes, std::span<const std::uint32_t> order) {
  if (order.empty()) return;
  branches_.reserve(2 * order.size() - 1);
  regrow(boxes, order);
}

std::vector<std::uint32_t> BoxTree::order() const {
  std::vector<std::uint32_t> items;
  each([](const Bounds& /*box*/) { return true; },
       [&](std::uint32_t item) { items.push_back(item); });
  return items;
}

void BoxTree::regrow(std::span<const Bounds> boxes, std::span<const std::uint32_t> items) {
  const std::size_t self = branches_.size();
  branches_.push_back({boxes[items[0]], static_cast<std::uint32_t>(self + 1), items[0]});
  if (items.size() == 1) return;
  regrow(boxes, items.first(items.size() / 2));
  const std::size_t second = branches_.size();
  regrow(boxes, items.subspan(items.size() / 2));
  branches_[self].bounds = branches_[self + 1].bounds.joined(branches_[second].bounds);
  branches_[self].after = static_cast<std::uint32_t>(branches_.size());
}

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

void BoxTree::move(std::uint32_t item, const Bounds& box) {
  if (leaves_.empty()) {
    leaves_.resize((branches_.size() + 1) / 2);
    for (std::uint32_t i = 0; i < branches_.size(); ++i) {
      if (branches_[i].after == i + 1) {
        leaves_[branches_[i].item] = i;
      } else {
        girth_ += girth_of(branches_[i].bounds);
      }
    }
    first_girth_ = girth_;
  }
  refit(0, leaves_[item], box);
  if (girth_ <= 2 * first_girth_) return;
  std::vector<Bounds> boxes;
  boxes.reserve(leaves_.size());
  for (const std::uint32_t leaf : leaves_) boxes.push_back(branches_[leaf].bounds);
  *this = BoxTree(boxes);
}

void BoxTree::refit(std::uint32_t i, std::uint32_t leaf, const Bounds& box) {
  Bounds& bounds = branches_[i].bounds;
  if (i == leaf) {
    bounds = box;
    return;
  }
  const std::uint32_t second = branches_[i + 1].after;
  refit(leaf < second ? i + 1 : second, leaf, box);
  const Bounds fitted = branches_[i + 1].bounds.joined(branches_[second].bounds);
  girth_ += girth_of(fitted) - girth_of(bounds);
  bounds = fitted;
}

}  // namespace wend
