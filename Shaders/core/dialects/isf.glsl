// What comes before a shader in the Interactive Shader Format.

vec2 RENDERSIZE = host_resolution;
float TIME = host_time;
float TIMEDELTA = host_frame == 0 ? 0.0 : 1.0 / host_frameRate;
int FRAMEINDEX = host_frame;
int PASSINDEX = 0;
// A film is the same whenever it is rendered.
vec4 DATE = vec4(2000.0, 1.0, 1.0, host_time);

vec2 isf_FragNormCoord = host_uv;
vec2 vv_FragNormCoord = host_uv;
vec4 gl_FragCoord = halationFragCoord(host_uv * host_resolution);
vec4 gl_FragColor = vec4(0.0);

#define IMG_SIZE(host_image) (host_image).size
#define IMG_NORM_PIXEL(host_image, host_at) halation_texture(host_image, host_at)
#define IMG_PIXEL(host_image, host_at) halationAtPixel(host_image, host_at)
#define IMG_THIS_NORM_PIXEL(host_image) halation_texture(host_image, host_uv)
#define IMG_THIS_PIXEL(host_image) halation_texture(host_image, host_uv)

void isf_vertShaderInit() {}
void vv_vertShaderInit() {}

void vertex_main();
void main();

// Hosts keep a pass in 8 bits, unless it asks for floats.
vec4 host_run(int host_index, bool host_isFloat) {
    PASSINDEX = host_index;
    vertex_main();
    main();
    return host_isFloat ? gl_FragColor : halationClamped(gl_FragColor);
}
