#include "config.h"

#include "allocation.h"
#include "h264.h"

#include <stdlib.h>

static const ObjectKind configKind = {.release = free, .invalid = VA_STATUS_ERROR_INVALID_CONFIG};

static const Profile profiles[] = {
    {VAProfileH264ConstrainedBaseline, "H264ConstrainedBaseline", codecH264, 8},
    {VAProfileH264Main, "H264Main", codecH264, 8},
    {VAProfileH264High, "H264High", codecH264, 8},
    {VAProfileHEVCMain, "HEVCMain", codecHEVC, 8},
    {VAProfileHEVCMain10, "HEVCMain10", codecHEVC, 10},
};

const Config *findConfig(VADriverContextP device, VAConfigID id) {
    return findObject(device, &configKind, id);
}

static const Profile *findProfile(VAProfile id) {
    for (size_t index = 0; index < COUNT_OF(profiles); index++) {
        if (profiles[index].id == id) {
            return &profiles[index];
        }
    }
    return NULL;
}

static VAEntrypoint encodeEntrypoint(const Quirks *quirks) {
    return quirks->lowPowerOnly ? VAEntrypointEncSliceLP : VAEntrypointEncSlice;
}

static VAStatus checkSupport(const Quirks *quirks, const Profile *profile,
                             VAEntrypoint entrypoint) {
    if (!profile) {
        return VA_STATUS_ERROR_UNSUPPORTED_PROFILE;
    }
    bool decodes = quirks->hasDecoder && entrypoint == VAEntrypointVLD;
    bool encodes = !quirks->lacksEncoder && entrypoint == encodeEntrypoint(quirks);
    return decodes || encodes ? VA_STATUS_SUCCESS : VA_STATUS_ERROR_UNSUPPORTED_ENTRYPOINT;
}

static uint32_t rateControlModes(const Quirks *quirks) {
    if (quirks->constantQuantizerOnly) {
        return VA_RC_CQP;
    }
    bool listsConstantQuality = quirks->offersConstantQuality || quirks->failsConstantQuality;
    return VA_RC_CQP | VA_RC_CBR | VA_RC_VBR | (listsConstantQuality ? VA_RC_ICQ : 0);
}

static uint32_t encodeAttribute(const Quirks *quirks, const Profile *profile,
                                VAConfigAttribType type) {
    // libavcodec's HEVC parameter sets cannot describe full-depth PCM, so those are always ours.
    bool takesHeaders = profile->codec == codecH264 && !quirks->lacksPackedHeaders;
    // The slice headers that the driver writes itself cannot describe reordered pictures.
    bool takesBFrames = takesHeaders && !quirks->lacksBFrames;
    uint32_t allHeaders =
        VA_ENC_PACKED_HEADER_SEQUENCE | VA_ENC_PACKED_HEADER_SLICE | VA_ENC_PACKED_HEADER_MISC;

    switch (type) {
    case VAConfigAttribRateControl:
        return rateControlModes(quirks);
    case VAConfigAttribEncPackedHeaders:
        return takesHeaders ? allHeaders : VA_ENC_PACKED_HEADER_NONE;
    case VAConfigAttribEncMaxRefFrames:
        // The low half counts references to the past, and the high half those to the future.
        return takesBFrames ? 0x00010001 : 0x00000001;
    case VAConfigAttribEncMaxSlices:
        return profile->codec == codecH264 ? h264SliceLimit : 1;
    case VAConfigAttribEncSliceStructure:
        return VA_ENC_SLICE_STRUCTURE_ARBITRARY_MACROBLOCKS;
    default:
        return VA_ATTRIB_NOT_SUPPORTED;
    }
}

static uint32_t attribute(const Quirks *quirks, const Profile *profile, VAEntrypoint entrypoint,
                          VAConfigAttribType type) {
    switch (type) {
    case VAConfigAttribRTFormat:
        return VA_RT_FORMAT_YUV420 | (profile->bitDepth == 10 ? VA_RT_FORMAT_YUV420_10 : 0);
    case VAConfigAttribMaxPictureWidth:
    case VAConfigAttribMaxPictureHeight:
        return quirks->largestSide;
    default:
        return entrypoint == VAEntrypointVLD ? VA_ATTRIB_NOT_SUPPORTED
                                             : encodeAttribute(quirks, profile, type);
    }
}

static VAStatus queryProfiles(UNUSED VADriverContextP device, VAProfile *list, int *count) {
    for (size_t index = 0; index < COUNT_OF(profiles); index++) {
        list[index] = profiles[index].id;
    }
    *count = COUNT_OF(profiles);
    return VA_STATUS_SUCCESS;
}

static VAStatus queryEntrypoints(VADriverContextP device, VAProfile profile, VAEntrypoint *list,
                                 int *count) {
    const Quirks *quirks = quirksOf(device);
    *count = 0;
    if (!findProfile(profile)) {
        return VA_STATUS_ERROR_UNSUPPORTED_PROFILE;
    }
    if (quirks->hasDecoder) {
        list[(*count)++] = VAEntrypointVLD;
    }
    if (!quirks->lacksEncoder) {
        list[(*count)++] = encodeEntrypoint(quirks);
    }
    return VA_STATUS_SUCCESS;
}

static VAStatus getAttributes(VADriverContextP device, VAProfile profileID, VAEntrypoint entrypoint,
                              VAConfigAttrib *list, int count) {
    const Quirks *quirks = quirksOf(device);
    const Profile *profile = findProfile(profileID);
    VAStatus status = checkSupport(quirks, profile, entrypoint);
    if (status != VA_STATUS_SUCCESS) {
        return status;
    }
    for (int index = 0; index < count; index++) {
        list[index].value = attribute(quirks, profile, entrypoint, list[index].type);
    }
    return VA_STATUS_SUCCESS;
}

static VAStatus createConfig(VADriverContextP device, VAProfile profileID, VAEntrypoint entrypoint,
                             VAConfigAttrib *list, int count, VAConfigID *id) {
    const Quirks *quirks = quirksOf(device);
    const Profile *profile = findProfile(profileID);
    VAStatus status = checkSupport(quirks, profile, entrypoint);
    if (status != VA_STATUS_SUCCESS) {
        return status;
    }
    uint32_t rateControl = VA_RC_CQP;
    for (int index = 0; index < count; index++) {
        if (list[index].type == VAConfigAttribRateControl) {
            rateControl = list[index].value;
        }
    }
    if (rateControl & ~rateControlModes(quirks)) {
        return VA_STATUS_ERROR_ATTR_NOT_SUPPORTED;
    }

    Config *config = allocateZeroed(sizeof *config);
    *config = (Config){.profile = profile, .entrypoint = entrypoint, .rateControl = rateControl};
    *id = addObject(device, &configKind, config);
    return VA_STATUS_SUCCESS;
}

static VAStatus destroyConfig(VADriverContextP device, VAConfigID id) {
    return destroyObject(device, &configKind, id);
}

static VASurfaceAttrib surfaceAttribute(VASurfaceAttribType type, int value) {
    return (VASurfaceAttrib){
        .type = type,
        .flags = VA_SURFACE_ATTRIB_GETTABLE,
        .value = {.type = VAGenericValueTypeInteger, .value.i = value},
    };
}

/// A client calls this twice: with no list to learn the count, and then with room for it.
static VAStatus querySurfaceAttributes(VADriverContextP device, VAConfigID id,
                                       VASurfaceAttrib *list, unsigned *count) {
    const Config *config = findConfig(device, id);
    if (!config) {
        return VA_STATUS_ERROR_INVALID_CONFIG;
    }
    int largestSide = quirksOf(device)->largestSide;
    const VASurfaceAttrib attributes[] = {
        surfaceAttribute(VASurfaceAttribMinWidth, smallestSide),
        surfaceAttribute(VASurfaceAttribMinHeight, smallestSide),
        surfaceAttribute(VASurfaceAttribMaxWidth, largestSide),
        surfaceAttribute(VASurfaceAttribMaxHeight, largestSide),
        surfaceAttribute(VASurfaceAttribPixelFormat, VA_FOURCC_NV12),
        // Last, so that 8-bit profiles can leave it off.
        surfaceAttribute(VASurfaceAttribPixelFormat, VA_FOURCC_P010),
    };
    unsigned needed = COUNT_OF(attributes) - (config->profile->bitDepth == 10 ? 0 : 1);
    bool isTooShort = list && *count < needed;
    *count = needed;
    if (isTooShort) {
        return VA_STATUS_ERROR_MAX_NUM_EXCEEDED;
    }
    for (unsigned index = 0; list && index < needed; index++) {
        list[index] = attributes[index];
    }
    return VA_STATUS_SUCCESS;
}

void installConfigs(VADriverContextP device) {
    device->max_profiles = COUNT_OF(profiles);
    device->max_entrypoints = 2;
    device->max_attributes = VAConfigAttribTypeMax;
    device->vtable->vaQueryConfigProfiles = queryProfiles;
    device->vtable->vaQueryConfigEntrypoints = queryEntrypoints;
    device->vtable->vaGetConfigAttributes = getAttributes;
    device->vtable->vaCreateConfig = createConfig;
    device->vtable->vaDestroyConfig = destroyConfig;
    device->vtable->vaQuerySurfaceAttributes = querySurfaceAttributes;
}
