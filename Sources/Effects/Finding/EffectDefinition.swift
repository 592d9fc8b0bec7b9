import FoundationEssentials
import HalationCache
import HalationCore

/// An effect or a transition that has been found and read.
package struct EffectDefinition: Sendable {
    package let file: EffectFile
    /// A look-up table, for which `file` is the engine's own shader.
    package var table: LookupTable?
    /// The pictures of its image parameters, once it is bound to a timeline.
    package var images: [String: EffectImage] = [:]
    /// The file that it came from, or nil if it is built in.
    package var url: URL?
    /// The other files that its code came from.
    package var includes: [URL] = []
    package var warnings: [HalationError] = []
    package var inspection: Inspection?

    /// Whether its code is a user's.
    package var isOwnShader: Bool { url != nil && table == nil }

    /// Whether an opaque picture is sure to stay so. Of a user's shader that cannot be known.
    package var keepsOpaque: Bool {
        !isOwnShader && !BuiltInShaders.cuttingFiles.contains(file.name)
    }

    /// A hash of all that decides its pixels, apart from its parameters' numbers.
    package var digest: Digest {
        let pictures = images.map { "\($0)=\($1.digest)" }.sorted().joined()
        return Digest(
            "\(file.digest)", table.map { "\($0.digest)" } ?? "",
            pictures + (inspection.map { "\($0)" } ?? ""))
    }
}

/// A look inside an effect, which then gives this in place of its result.
package struct Inspection: Sendable {
    /// One of its inputs or passes, or nil for the result.
    package var picture: String?
    /// If set, red, green and blue are three bytes of each pixel's four floats, from this one on.
    package var firstByte: Int?

    package init(picture: String?, firstByte: Int? = nil) {
        self.picture = picture
        self.firstByte = firstByte
    }
}

/// A decoded still that an effect reads. Two are equal only if they are one.
package struct EffectImage: Hashable, Sendable {
    package let frame: Frame
    package let orientation: Orientation
    let digest: Digest

    /// `digest` is that of the file that the frame was decoded from.
    package init(_ frame: Frame, orientation: Orientation, digest: Digest) {
        self.frame = frame
        self.orientation = orientation
        self.digest = digest
    }

    package static func == (left: Self, right: Self) -> Bool { left.frame === right.frame }

    package func hash(into hasher: inout Hasher) {
        hasher.combine(frame.serial)
    }
}
