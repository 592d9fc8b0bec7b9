// One encode context: it gathers a picture's buffers and hands the picture to its codec.

#pragma once

#include "buffer.h"
#include "config.h"
#include "surface.h"

#pragma GCC visibility push(hidden)

typedef struct Encoder Encoder;

Encoder *createEncoder(VADriverContextP device, const Config *config);
void destroyEncoder(Encoder *encoder);

void beginEncoding(Encoder *encoder);
VAStatus acceptEncodeBuffer(Encoder *encoder, const Buffer *buffer);

/// Fills the picture's coded buffer. `pictureIndex` counts from 0, in coding order.
VAStatus encodePicture(Encoder *encoder, const Surface *source, int pictureIndex);

#pragma GCC visibility pop
