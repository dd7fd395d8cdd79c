#pragma once

#include <vector>

#include "check/planning/task.hpp"
#include <wend/base/function_ref.hpp>

namespace wend::solver {

/// What a player can get to and do. Whatever is false here is certainly impossible.
struct Coverage {
  std::vector<bool> regions;
  std::vector<bool> edges;
  /// By variable, a bit for each value that it may take. Only the relaxation fills it in.
  std::vector<std::uint64_t> values = {};
};

/// The delete relaxation of a task: play in which a variable keeps every value that it ever had, so
/// that nothing is used up and no way ever shuts. It takes time in proportion to the task, not to
/// its states.
class Relaxation {
 public:
  /// `task` must outlive it.
  explicit Relaxation(const Task& task);

  /// From a region, with the variables at `values`, over the edges that are `usable`.
  [[nodiscard]] Coverage reach_from(std::uint32_t from, Values values,
                                    FunctionRef<bool(const Edge&)> usable) const;
  /// The same, but whenever nothing more can be reached it goes on with the edges that `allow_more`
  /// has made usable, until that gives none.
  using AllowMore = FunctionRef<std::span<const std::uint32_t>(const Coverage&)>;
  [[nodiscard]] Coverage reach_from(std::uint32_t from, Values values,
                                    FunctionRef<bool(const Edge&)> usable,
                                    AllowMore allow_more) const;

 private:
  const Task& task_;
  /// By variable, the edges whose effects may do more once it has more values.
  search::Lists users_;
};

/// The same from the start, over every edge.
[[nodiscard]] Coverage relaxed_coverage(const Task& task);

/// Whether some region is in both.
[[nodiscard]] bool overlap(const std::vector<bool>& a, const std::vector<bool>& b);

}  // namespace wend::solver
