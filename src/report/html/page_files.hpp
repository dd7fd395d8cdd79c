#pragma once

#include <string_view>

// The files in web/report/, which the build embeds.
namespace wend::report {

extern const std::string_view report_html;
extern const std::string_view report_css;
extern const std::string_view report_js;

}  // namespace wend::report
