// Shows an image.
uniform sampler2D paper; // [repeat, color] The image.

vec4 color(vec4 pixel) { return texture(paper, uv * 3.0); }
