#include "request_log.h"

#include <inttypes.h>
#include <stdio.h>

static const char *modeName(uint32_t rateControl) {
    switch (rateControl) {
    case VA_RC_CQP:
        return "CQP";
    case VA_RC_ICQ:
        return "ICQ";
    case VA_RC_CBR:
        return "CBR";
    case VA_RC_VBR:
        return "VBR";
    default:
        return "unknown";
    }
}

static void printSettings(FILE *log, uint32_t rateControl, const Request *request) {
    const VAEncMiscParameterRateControl *rate = &request->rate;
    switch (rateControl) {
    case VA_RC_CQP:
        fprintf(log, " qp=%d", request->quantizer);
        break;
    case VA_RC_ICQ:
        fprintf(log, " quality=%" PRIu32, rate->ICQ_quality_factor);
        break;
    case VA_RC_CBR:
        fprintf(log, " bitrate=%" PRIu32, rate->bits_per_second);
        break;
    case VA_RC_VBR:
        // VA-API gives the peak, and the average as a percentage of it.
        fprintf(log, " bitrate=%" PRIu64 " maxrate=%" PRIu32,
                (uint64_t)rate->bits_per_second * rate->target_percentage / 100,
                rate->bits_per_second);
        break;
    }
}

void logRequest(const Quirks *quirks, const Config *config, const Request *request) {
    if (quirks->logPath[0] == '\0') {
        return;
    }
    FILE *log = fopen(quirks->logPath, "ae");
    if (!log) {
        fprintf(stderr, "pcm driver: cannot append to %s\n", quirks->logPath);
        return;
    }
    const char *entrypoint =
        config->entrypoint == VAEntrypointEncSliceLP ? "EncSliceLP" : "EncSlice";
    fprintf(log, "profile=%s entrypoint=%s mode=%s", config->profile->name, entrypoint,
            modeName(config->rateControl));
    if (request) {
        printSettings(log, config->rateControl, request);
    }
    fputc('\n', log);
    // The line leaves the buffer here in one write, so parallel contexts never mix theirs.
    fclose(log);
}
