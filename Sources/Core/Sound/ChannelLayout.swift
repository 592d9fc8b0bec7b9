import Glibc

/// The channels of a film's sound.
public struct ChannelLayout: Choice {
    /// The word for it in a timeline, such as `5.1`.
    public let name: String
    /// In the order of WAV and of libav.
    package let speakers: [Speaker]

    /// One channel.
    public static let mono = ChannelLayout(name: "mono", speakers: [.center])
    /// Left and right.
    public static let stereo = ChannelLayout(name: "stereo", speakers: [.left, .right])
    /// Left, right, centre, LFE and two surrounds.
    public static let surround51 = ChannelLayout(
        name: "5.1", speakers: [.left, .right, .center, .lfe, .backLeft, .backRight])
    /// The channels of 5.1, and two more at the sides.
    public static let surround71 = ChannelLayout(
        name: "7.1", speakers: surround51.speakers + [.sideLeft, .sideRight])
    /// The layouts that a film can have, from the fewest channels up.
    public static let allCases = [mono, stereo, surround51, surround71]

    package var count: Int { speakers.count }
}

/// Where one of a source's channels is meant to be heard.
package enum Speaker: Hashable, Sendable {
    case left, right, center, lfe, backLeft, backRight, sideLeft, sideRight, backCenter
    case highLeft, highRight
    /// The fold-down that a master may carry beside its surround.
    case mixLeft, mixRight
    /// Left less right, which is the second channel of ambisonics.
    case difference
    case unlabelled, unused
}

extension ChannelLayout {
    /// Three decibels down, as ITU-R BS.775 has the centre and the surrounds in stereo.
    private static let half = Float(0.5).squareRoot()

    /// For each of a source's channels, its gain in each of these. Where the two match, that is 1
    /// for its own and 0 for the rest.
    package func gains(of source: [Speaker]) -> [[Float]] {
        guard source.count > 1 else { return [self == .stereo ? [1, 1] : row([.center: 1])] }
        guard self != .mono else {
            return Self.stereo.gains(of: source).map { [($0[0] + $0[1]) / 2] }
        }
        let source = labelling(source)
        let hasMix = source.contains(.mixLeft) && source.contains(.mixRight)
        return source.map { speaker in
            let isMix = speaker == .mixLeft || speaker == .mixRight
            // Stereo takes such a fold-down alone, and surround takes all the rest.
            guard !hasMix || source.count == 2 || isMix == (self == .stereo) else {
                return row([:])
            }
            return row(self == .stereo ? Self.folding(speaker) : placing(speaker, among: source))
        }
    }

    /// Unlabelled channels are a recorder's microphones, of which the first two may be a pair.
    /// If all are unlabelled and they are as many as this layout has, they are taken for its own.
    private func labelling(_ source: [Speaker]) -> [Speaker] {
        guard source != Array(repeating: .unlabelled, count: count) else { return speakers }
        return source.enumerated().map { index, speaker in
            speaker != .unlabelled ? speaker : index < 2 ? [.left, .right][index] : .center
        }
    }

    private func row(_ gains: [Speaker: Float]) -> [Float] { speakers.map { gains[$0] ?? 0 } }

    private static func folding(_ speaker: Speaker) -> [Speaker: Float] {
        switch speaker {
        case .left, .mixLeft: [.left: 1]
        case .right, .mixRight: [.right: 1]
        case .backLeft, .sideLeft, .highLeft: [.left: half]
        case .backRight, .sideRight, .highRight: [.right: half]
        case .center, .unlabelled: [.left: half, .right: half]
        case .backCenter: [.left: 0.5, .right: 0.5]
        case .difference: [.left: half, .right: -half]
        case .lfe, .unused: [:]
        }
    }

    /// The one surround pair of 5.1 goes by either name, and is the side pair of 7.1.
    private func placing(_ speaker: Speaker, among source: [Speaker]) -> [Speaker: Float] {
        let hasBoth = source.contains(.backLeft) && source.contains(.sideLeft)
        let hasSides = speakers.contains(.sideLeft)
        let level = hasBoth ? Self.half : 1
        return switch speaker {
        case .center, .lfe: [speaker: 1]
        case .backCenter: [.backLeft: Self.half, .backRight: Self.half]
        case .backLeft where hasBoth && hasSides, .backRight where hasBoth && hasSides: [speaker: 1]
        case .backLeft, .sideLeft: hasSides ? [.sideLeft: 1] : [.backLeft: level]
        case .backRight, .sideRight: hasSides ? [.sideRight: 1] : [.backRight: level]
        default: Self.folding(speaker)
        }
    }

    /// The gains that move a sound in these channels by `pan`, from -1 for the left to 1. What
    /// lies on the far side or in the centre crosses over at constant power.
    package func gains(panning pan: Float, isMono: Bool) -> [[Float]] {
        guard self != .mono else { return [[1]] }
        if isMono, self == .stereo {
            let angle = (pan + 1) * .pi / 4
            return [[cos(angle) / Self.half, 0], [0, sin(angle) / Self.half]]
        }
        let pairs: [(Speaker, Speaker)] = [
            (.left, .right), (.backLeft, .backRight), (.sideLeft, .sideRight),
        ]
        var near = Dictionary(uniqueKeysWithValues: pairs.map { pan < 0 ? ($1, $0) : ($0, $1) })
        near[.center] = pan < 0 ? .left : .right
        let angle = abs(pan) * .pi / 2
        return speakers.map { speaker in
            row(near[speaker].map { [speaker: cos(angle), $0: sin(angle)] } ?? [speaker: 1])
        }
    }
}
