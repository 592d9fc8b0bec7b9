// Shows another picture.
uniform sampler2D picture; // A still, a video or a layer.
#pragma uncropped

vec4 effect(vec2 uv) { return texture(picture, uv); }
