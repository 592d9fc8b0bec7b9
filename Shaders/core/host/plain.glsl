// Ends a program that no driver runs: one for the CPU renderer, or one that is only checked.

bool halationAlways() {
    return true;
}

void main() {
    shade(vec2(0.0));
}
