#include "earshot/result.hpp"

#include <iostream>

namespace earshot {

void print_problem(const Error& problem) { std::cerr << "earshot: " + problem.message + "\n"; }

std::ostream& operator<<(std::ostream& out, const Error& error) { return out << error.message; }

}  // namespace earshot
