#include <pugixml.hpp>

#include "base/file_limits.hpp"
#include "base/text.hpp"
#include "formats/document.hpp"

namespace wend::formats {
namespace {

Value convert(pugi::xml_node element, const std::string* file, LineCounter& lines, int depth) {
  Value value{Value::Kind::table, lines.at(element.offset_debug()), file, element.name()};
  if (depth > limits::nesting) value.refuse(cat("nested more than ", limits::nesting, " deep"));
  for (const pugi::xml_attribute attribute : element.attributes()) {
    value.push({Value::Kind::scalar, value.line, file, attribute.name(), attribute.value()});
  }
  const bool holds_cells = value.key == "data" || value.key == "chunk";
  for (const pugi::xml_node child : element.children()) {
    if (child.type() != pugi::node_element) {
      value.text += child.value();
      continue;
    }
    Value converted = convert(child, file, lines, depth + 1);
    if (holds_cells && converted.key == "tile") {
      value.packed.push_back(converted["gid"] ? converted["gid"].numbers().front() : 0);
    } else {
      value.push(std::move(converted));
    }
  }
  return value;
}

}  // namespace

Document parse_xml(const std::filesystem::path& path, std::string_view text) {
  Document document(path);
  LineCounter lines(text);
  pugi::xml_document xml;
  const pugi::xml_parse_result parsed =
      xml.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    const bool at_end =
        trim(text.substr(std::min<std::size_t>(parsed.offset + 1, text.size()))).empty();
    throw Refusal(
        cat("not valid XML: ", lower(parsed.description()), at_end ? "; is it cut short?" : ""),
        {*document.file, lines.at(parsed.offset)});
  }
  document.root = convert(xml.document_element(), document.file.get(), lines, 0);
  return document;
}

}  // namespace wend::formats
