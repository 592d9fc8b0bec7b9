/// The bounds on what Halation accepts. Input past one is refused before any work starts.
package enum Limits {
    package static let pictureSide = 16_384
    package static let picturePixels = 1 << 27
    package static let frameRate: Rational = 1_000
    package static let clips = 100_000
    package static let duration: Time = 86_400
    package static let timelineBytes = 64 << 20
    /// json-c takes some 800 bytes for an object, and 60 for any other value.
    package static let jsonContainers = 1_000_000
    package static let jsonValues = 8_000_000
    package static let effectsOnClip = 64
    package static let layersAtOnce = 64
    /// The clips in one frame, counted through all nested films.
    package static let picturesAtOnce = 256
    package static let nesting = 16
    /// Each reads some of its sound twice, so the work multiplies with their depth.
    package static let nestedRetimings = 4
    package static let nestedSegments = 1_000_000
    package static let soundsAtOnce = 1_024
    /// In rendered pixels. libass draws each letter whole, however little of it shows.
    package static let textSize = 2_048.0
    /// The fewest samplers that Vulkan promises a shader.
    package static let imagesInPass = 16
    package static let shaderBytes = 1 << 20
    /// A file of mpv's hooks, which holds many shaders and their tables.
    package static let hookBytes = 16 << 20
    /// The passes of one effect, with each counted as often as it is repeated.
    package static let effectPasses = 256
    /// How many frames away an effect can read.
    package static let frameReach = 16
    package static let shaderFiles = 1_024
    package static let shaderParameters = 1_000
    /// All that a shader's macros are given and expand to.
    package static let macroTokens = 500_000
    /// The depth of brackets, of macros in each other's arguments, and of includes.
    package static let shaderNesting = 128
    /// glslang takes some 500 bytes of its stack for each operator in a chain.
    package static let expressionDepth = 4_000
    /// The numbers in one array or struct.
    package static let shaderVariable = 65_536
    /// The SPIR-V instructions of one pass, with each function counted wherever it is called.
    package static let shaderInstructions = 1_000_000
    /// The pairs of functions of which one calls the other.
    package static let shaderCalls = 5_000
    /// Each of the effects in one pass calls the one before it.
    package static let callDepth = 1_000
    package static let shaderTime = Duration.seconds(60)

    package static let largeVariable = HalationError(
        .limitExceeded,
        "an array or a struct holds more numbers than the limit of \(shaderVariable)")

    package static func check(clipCount count: Int) throws(HalationError) {
        guard count > clips else { return }
        throw HalationError(.limitExceeded, "\(count) clips are over the limit of \(clips)")
    }

    /// `depth` is 0 for a film that is in no other.
    package static func check(nesting depth: Int) throws(HalationError) {
        guard depth > nesting else { return }
        throw HalationError(.limitExceeded, "films are nested deeper than the limit of \(nesting)")
    }

    /// Refuses a picture that is empty or too large.
    package static func check(_ size: Size) throws(HalationError) {
        guard size.shorterSide > 0 else {
            throw HalationError(.invalidValue, "a picture cannot be \(size) pixels")
        }
        guard max(size.width, size.height) <= pictureSide, size.area <= picturePixels else {
            throw HalationError(
                .limitExceeded,
                "a picture of \(size) is too large: the limit is \(pictureSide) on a side and "
                    + "\(picturePixels) pixels")
        }
    }
}
