// libass, and Fontconfig, through which it finds the system's fonts.
#pragma once
#include <ass/ass.h>
#include <fontconfig/fontconfig.h>
#include <stdlib.h>

/// Makes a track forget where it stacked cues that overlap, so that the next picture does not
/// depend on which ones were drawn before it.
static inline void halation_forget_stacking(ASS_Track *track) {
    for (int index = 0; index < track->n_events; index++) {
        free(track->events[index].render_priv);
        track->events[index].render_priv = NULL;
    }
}

/// The fonts that are installed, with the properties that name them and tell their characters.
static inline FcFontSet *halation_installed_fonts(void) {
    FcConfig *config = FcInitLoadConfigAndFonts();
    FcPattern *any = FcPatternCreate();
    FcObjectSet *properties =
        FcObjectSetBuild(FC_FAMILY, FC_FULLNAME, FC_POSTSCRIPT_NAME, FC_CHARSET, NULL);
    FcFontSet *fonts = config && any && properties ? FcFontList(config, any, properties) : NULL;
    if (properties) {
        FcObjectSetDestroy(properties);
    }
    if (any) {
        FcPatternDestroy(any);
    }
    if (config) {
        FcConfigDestroy(config);
    }
    return fonts;
}
