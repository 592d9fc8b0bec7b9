// Defines a bilinear read of a buffer whose colours are not premultiplied. Each pixel counts by
// its alpha, as in any other buffer, and yet at its own centre gives back its four numbers.
#define HALATION_WEIGHING(name, read)                                                    \
    vec4 name(vec2 at, vec2 size) {                                                      \
        vec4 plain = read(at);                                                           \
        if (plain.a == 1.0) {                                                            \
            return plain;                                                                \
        }                                                                                \
        vec2 point = round((at * size - 0.5) * 256.0) / 256.0;                           \
        vec4 sum = vec4(0.0);                                                            \
        [[unroll]] for (int corner = 0; corner < 4; ++corner) {                          \
            vec2 pixel = floor(point) + vec2(corner & 1, corner >> 1);                   \
            vec2 area = 1.0 - abs(point - pixel);                                        \
            vec4 color = read((pixel + 0.5) / size);                                     \
            sum += vec4(color.rgb, 1.0) * (area.x * area.y * clamp(color.a, 1e-6, 1.0)); \
        }                                                                                \
        return vec4(sum.rgb / sum.a, plain.a);                                           \
    }
