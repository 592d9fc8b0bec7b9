import FoundationEssentials
import HalationCore

/// A picture other than its own clip's that a mask or an effect reads.
struct SideInput: Sendable {
    /// Places a file in step with the clip that reads it.
    typealias ClipMaker = (URL, _ start: Time?, _ place: String) throws -> PlacedClip

    enum Origin {
        case file(PlacedClip)
        case layer(id: String)
    }

    let origin: Origin
    /// The key path that names it, which is no other's in its film.
    let place: String

    var clip: PlacedClip? { if case .file(let clip) = origin { clip } else { nil } }
    var layerID: String? { if case .layer(let id) = origin { id } else { nil } }
}
