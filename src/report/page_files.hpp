#pragma once

#include <string_view>

// The files in page/, which the build embeds.
namespace wend::report {

extern const std::string_view page_html;
extern const std::string_view page_css;
extern const std::string_view page_js;
extern const std::string_view map_js;

}  // namespace wend::report
