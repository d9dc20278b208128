#pragma once

// What the page's script supplies.

#include <cstddef>

extern "C" {
/// `kind` is a `Text` of bridge.cpp.
void page_text(int kind, const char* text, std::size_t size);
/// Of the last track that was named.
void page_note(int key, double start, double length);
int page_upper_case(int character);
}
