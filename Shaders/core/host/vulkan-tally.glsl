// Finds out whether loops were cut short. Lavapipe allows an invocation 65,535 rounds in all, and
// from then on leaves each loop after its first round without a word.

#undef main

layout(std430, binding = 4) buffer Tally {
    int unfinished;
};

void main() {
    atomicAdd(unfinished, 1);
    drawPixels();
    // The driver cannot know that this adds zero, so the loop stays a loop.
    [[dont_unroll]] for (int round = 0; round < 2 + geometry[0].z; ++round) {
        atomicAdd(unfinished, -round);
    }
}
