// What comes before a Shadertoy shader.

vec3 iResolution = vec3(host_resolution, 1.0);
float iTime = host_time;
float iGlobalTime = host_time;
float iTimeDelta = 1.0 / host_frameRate;
float iFrameRate = host_frameRate;
int iFrame = host_frame;
float iChannelTime[4] = float[4](host_time, 0.0, 0.0, 0.0);
// A film is the same whenever it is rendered.
vec4 iDate = vec4(2000.0, 0.0, 1.0, host_time);
const float iSampleRate = 48000.0;
// Naming the channels counts as reading them.
#ifdef HOST_NEEDS_SIZES
vec3 iChannelResolution[4] = vec3[4](vec3(iChannel0.size, 1.0), vec3(iChannel1.size, 1.0),
                                     vec3(iChannel2.size, 1.0), vec3(iChannel3.size, 1.0));
#endif

vec4 gl_FragCoord = halationFragCoord(host_uv * host_resolution);
