/// The transfer function between light and code values. All the SDR curves count as one.
public struct Transfer: Choice {
    /// The word for it in a timeline, such as `hlg`.
    public let name: String

    /// Standard dynamic range, taken as gamma 2.4.
    public static let sdr = Transfer(name: "sdr")
    /// Hybrid log-gamma, as phones record.
    public static let hlg = Transfer(name: "hlg")
    /// The perceptual quantiser of HDR10.
    public static let pq = Transfer(name: "pq")
    /// The transfer functions that a film can have, which leaves out `linear`.
    public static let allCases = [sdr, hlg, pq]

    /// Light itself, with SDR white at 1, as in an EXR. Only a source can have it.
    public static let linear = Transfer(name: "linear")
    /// The other curves of ITU-T H.273: two logarithms, and that of digital cinema.
    package static let log100 = Transfer(name: "log100")
    package static let log316 = Transfer(name: "log316")
    package static let smpte428 = Transfer(name: "smpte428")
    /// Those that a source can have.
    package static let ofSources = allCases + [linear, log100, log316, smpte428]

    /// A curve that Halation knows only by its name.
    package static func unknown(_ name: String) -> Transfer { Transfer(name: name) }

    package var isHDR: Bool { self == .hlg || self == .pq }
}
