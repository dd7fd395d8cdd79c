# It has no public headers, but those who link `level` need it.
wend_module(text INSTALLED USES wend::base PRIVATE wend_utf8proc wend_fast_float)
