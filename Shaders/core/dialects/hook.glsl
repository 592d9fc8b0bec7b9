// What comes before one of mpv's hooks. The macros in capitals are put where they are needed.

#define HOST_FRAME int frame = host_frame;
// Steps of the golden ratio spread evenly from 0 to 1.
#define HOST_RANDOM float random = float(uint(host_frame) * 2654435769u >> 8) / 16777216.0;

vec4 gl_FragCoord = halationFragCoord(host_uv * host_resolution);

// What a picture does not have reads as it does in a texture of fewer components.
vec4 host_kept(vec4 host_color) {
    return vec4(host_color.x, host_components > 1 ? host_color.y : 0.0,
                host_components > 2 ? host_color.z : 0.0, host_components > 3 ? host_color.w : 1.0);
}

#define imageStore(host_image, host_pixel, host_color) \
    halationStore(host_pixel, host_kept(host_color))

#define HOST_ENTRY                  \
    vec4 host_entry(vec2 host_at) { \
        return host_kept(hook());   \
    }

#define HOST_COMPUTE_ENTRY          \
    vec4 host_entry(vec2 host_at) { \
        hook();                     \
        return vec4(0.0);           \
    }
