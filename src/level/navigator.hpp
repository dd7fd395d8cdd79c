#pragma once

#include <memory>

#include <wend/level/level.hpp>

namespace wend::grid {
class World;
}

namespace wend {

/// One thread's working memory for any `Navigator`, and its last route.
class TripScratch {
 public:
  /// What it holds for one kind of space. Asking for another kind lets the first go.
  template <class Memory>
  Memory& memory() {
    if (dynamic_cast<Held<Memory>*>(held_.get()) == nullptr)
      held_ = std::make_unique<Held<Memory>>();
    return static_cast<Held<Memory>&>(*held_).memory;
  }

  Route route;

 private:
  struct Holder {
    virtual ~Holder() = default;
  };
  template <class Memory>
  struct Held final : Holder {
    Memory memory;
  };

  std::unique_ptr<Holder> held_;
};

/// A level's routes and sight for a game: it keeps what the `Level` would set up for each query.
/// This one keeps nothing. The level must outlive it.
class Navigator {
 public:
  explicit Navigator(const Level& level) : level_(level) {}
  Navigator(const Navigator&) = default;
  Navigator& operator=(const Navigator&) = delete;
  virtual ~Navigator() = default;

  [[nodiscard]] virtual std::unique_ptr<Navigator> clone() const {
    return std::make_unique<Navigator>(*this);
  }

  /// Empty until they are first set.
  [[nodiscard]] const OpenDoors& doors() const { return doors_; }
  void set_doors(const OpenDoors& open) {
    if (open == doors_) return;
    doors_ = open;
    follow_doors();
  }
  /// Does now what would hold up a later query, or what makes queries faster.
  virtual void prepare() {}

  /// Leaves the answer in `scratch.route`.
  virtual Result<void> route(const Trip& trip, TripScratch& scratch) const {
    Result<std::vector<Route>> found = level_.routes({&trip, 1}, {.doors = doors_});
    if (!found) return found.error();
    scratch.route = std::move(found->front());
    return {};
  }
  virtual Result<Sight> see(const Spot& from, const Spot& to) const {
    return level_.see(from, to, doors_);
  }

  /// Null unless the level is one map of squares with no more than walls and doors in the way. Such
  /// a level is asked through this alone, since only it knows of edits.
  [[nodiscard]] virtual grid::World* world() { return nullptr; }

 private:
  virtual void follow_doors() {}

  const Level& level_;
  OpenDoors doors_;
};

}  // namespace wend
