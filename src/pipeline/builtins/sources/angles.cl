// Between degrees and radians, on doubles.

__attribute__((overloadable)) double degrees(double x) { return x * (180 / M_PI); }

__attribute__((overloadable)) double radians(double x) { return x * (M_PI / 180); }
