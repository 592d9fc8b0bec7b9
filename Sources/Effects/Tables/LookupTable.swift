import FoundationEssentials
import HalationCache

/// Rows of numbers that a shader reads by index. Two tables are equal only if they are one.
package final class LookupTable: Hashable, Sendable {
    /// The kinds of file that hold one.
    enum Format {
        case cube, lustre, hald

        init?(_ url: URL) {
            switch url.pathExtension.lowercased() {
            case "cube": self = .cube
            case "3dl": self = .lustre
            case "png", "tif", "tiff": self = .hald
            default: return nil
            }
        }
    }

    package let rows: [SIMD4<Float>]
    /// The last rows are a cube with this many points a side, in which red changes fastest.
    package let cubeSide: Int
    let digest: Digest

    init(rows: [SIMD4<Float>], cubeSide: Int) {
        self.rows = rows
        self.cubeSide = cubeSide
        digest = rows.withUnsafeBytes(Digest.init)
    }

    package static func == (left: LookupTable, right: LookupTable) -> Bool { left === right }

    package func hash(into hasher: inout Hasher) {
        hasher.combine(ObjectIdentifier(self))
    }
}
