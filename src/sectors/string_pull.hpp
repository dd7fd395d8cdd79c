#pragma once

#include "sectors/nav_query.hpp"

namespace wend::sectors {

/// Shortens a path by legs that are surely clear, until a pass gains less than `tolerance`. `spare`
/// is working memory.
void string_pull(NavQuery& query, double tolerance, std::vector<Vec2>& path,
                 std::vector<Vec2>& spare);
/// Takes out each turn that the body can go straight past.
void drop_idle_turns(NavQuery& query, std::vector<Vec2>& path);

}  // namespace wend::sectors
