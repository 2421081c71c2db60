// Runs the client's kernel, linked in directly.
#include "squares.hpp"

int main() { return sum_of_squares(100) == 328350 ? 0 : 1; }
