#pragma once

#include <string>
#include <utility>
#include <vector>

#include "check/inquiry.hpp"
#include <wend/check/check.hpp>

namespace wend::solver {

/// The softlocks and death traps of one web, gathered from inquiries that take more and more on
/// trust. Each thing is blamed once, with the first way in that is found.
class Softlocks {
 public:
  /// `assumed` is what the verdict takes on trust. A finding names whatever more it needs.
  explicit Softlocks(std::vector<std::string> assumed) : assumed_(std::move(assumed)) {}

  /// Marks the fates of the nodes at which a player can get stuck. True if the search was whole,
  /// and taking more on trust might show more.
  bool search(Inquiry& inquiry, std::vector<Fate>& fates);

  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
  [[nodiscard]] bool complete() const { return complete_; }

 private:
  std::vector<std::string> assumed_;
  std::vector<Finding> findings_;
  /// With whether the trap kills.
  std::vector<std::pair<ThingId, bool>> blamed_;
  /// The same for traps that have no thing to blame, by a node that they lead to.
  std::vector<std::pair<NodeId, bool>> entered_;
  bool complete_ = true;
};

}  // namespace wend::solver
