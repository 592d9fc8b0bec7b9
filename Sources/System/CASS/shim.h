// libass, and Fontconfig, through which it finds the system's fonts. FreeType and HarfBuzz draw the
// emoji that it cannot, and iconv and Gumbo decode subtitles.
#pragma once
#include <ass/ass.h>
#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include <gumbo.h>
#include <hb.h>
#include <iconv.h>
#include <stdlib.h>

/// Makes a track forget where it stacked cues that overlap, so that the next picture does not
/// depend on which ones were drawn before it.
static inline void halation_forget_stacking(ASS_Track *track) {
    for (int index = 0; index < track->n_events; index++) {
        free(track->events[index].render_priv);
        track->events[index].render_priv = NULL;
    }
}

/// The fonts that are installed, with the properties that name them and tell what they draw.
static inline FcFontSet *halation_installed_fonts(void) {
    FcConfig *config = FcInitLoadConfigAndFonts();
    FcPattern *any = FcPatternCreate();
    FcObjectSet *properties = FcObjectSetBuild(FC_FAMILY, FC_FULLNAME, FC_POSTSCRIPT_NAME,
                                               FC_CHARSET, FC_COLOR, FC_FILE, NULL);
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

/// Draws a glyph into its face's slot. The result is null unless it has colours of its own.
static inline FT_GlyphSlot halation_color_glyph(FT_Face face, unsigned glyph) {
    FT_Error error = FT_Load_Glyph(face, glyph, FT_LOAD_COLOR | FT_LOAD_RENDER);
    return !error && face->glyph->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA ? face->glyph : NULL;
}

/// The text that a node of an HTML document ends in, or null if it has none.
static inline const char *halation_last_text(const GumboNode *node) {
    while (node->type == GUMBO_NODE_ELEMENT && node->v.element.children.length > 0) {
        const GumboVector *children = &node->v.element.children;
        node = (const GumboNode *)children->data[children->length - 1];
    }
    return node->type == GUMBO_NODE_TEXT ? node->v.text.text : NULL;
}
