// Derivatives without neighbours to ask. The effect runs one pixel across, one pixel along the
// other axis, and then in place. The first two rounds note each derivative's argument, and
// compilers drop all else that they work out.

#define HALATION_DERIVATIVES

// A site is a derivative together with the calls that lead to it, so no branch can mix two up.
// The engine counts the sites in the compiled code, and sets `halationSite` on the way to each.
layout(constant_id = 0) const int halationSiteCount = 1;
// How many of a loop's visits to one site are noted.
layout(constant_id = 1) const int halationVisitLimit = 1;
int halationSite;

int halationRound;
int halationVisits[3][halationSiteCount];
vec4 halationLast[2][halationSiteCount];
vec4 halationNoted[2][halationSiteCount][halationVisitLimit];

void halationStartRound(int round) {
    halationRound = round;
    halationSite = 0;
    [[unroll]] for (int site = 0; site < halationSiteCount; ++site) {
        halationVisits[round][site] = 0;
    }
}

// Toward a neighbour that did not come this way, nothing changes. Past the limit, the last change
// stands in.
vec4 halationChange(int round, int visit, vec4 value) {
    if (visit < halationVisitLimit) {
        bool isNoted = visit < halationVisits[round][halationSite];
        halationLast[round][halationSite] =
            isNoted ? halationNoted[round][halationSite][visit] - value : vec4(0.0);
    }
    return halationLast[round][halationSite];
}

void halationDifferences(vec4 value, out vec4 across, out vec4 along) {
    int visit = halationVisits[halationRound][halationSite]++;
    across = along = vec4(0.0);
    if (halationRound == 2) {
        across = halationChange(0, visit, value);
        along = halationChange(1, visit, value);
    } else if (visit < halationVisitLimit) {
        halationNoted[halationRound][halationSite][visit] = value;
    }
}

#define HALATION_DERIVATIVE(name, result)                                \
    vec4 name(vec4 value) {                                              \
        vec4 across, along;                                              \
        halationDifferences(value, across, along);                       \
        return result;                                                   \
    }                                                                    \
    vec3 name(vec3 value) { return name(vec4(value, 0.0)).xyz; }         \
    vec2 name(vec2 value) { return name(vec4(value, 0.0, 0.0)).xy; }     \
    float name(float value) { return name(vec4(value, 0.0, 0.0, 0.0)).x; }

HALATION_DERIVATIVE(halation_dFdx, across)
HALATION_DERIVATIVE(halation_dFdy, along)
HALATION_DERIVATIVE(halation_fwidth, abs(across) + abs(along))

#define halation_dFdxFine halation_dFdx
#define halation_dFdyFine halation_dFdy
#define halation_fwidthFine halation_fwidth
#define halation_dFdxCoarse halation_dFdx
#define halation_dFdyCoarse halation_dFdy
#define halation_fwidthCoarse halation_fwidth
