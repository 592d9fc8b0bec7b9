import FoundationEssentials
import HalationCore

/// Compares a device's pictures of a clip with software's. They are taken from its middle, since
/// many clips start black.
struct DecoderTrial {
    let url: URL
    let video: VideoInfo
    private let info: SourceInfo
    /// Software's frames, and the times from which they show.
    private(set) var expected: [(time: Time, frame: Frame)] = []

    /// Enough for one frame of each kind: I, P and B.
    private static let frameCount = 4

    init(_ check: HardwareCheck) throws {
        url = URL(filePath: check.clip ?? "")
        info = try SourceInfo(probing: url)
        guard let video = info.video else { throw HardwareFault.unsuited }
        self.video = video
        let reader = try reader(on: nil)
        var next = try reader.seekKeyFrame(before: (info.duration ?? 0) / 2) ?? 0 as Time?
        while let time = next, expected.count < Self.frameCount {
            expected.append((time, try reader.frame(before: time + .instant, step: 0)))
            next = reader.nextTime
        }
        // Each decoder hides damage in its own way.
        guard reader.takeWarning() == nil else { throw HardwareFault.unsuited }
    }

    /// The same frames from a device.
    func frames(on device: any VideoDevice, lender: SurfaceLender? = nil) throws -> [Frame] {
        let reader = try reader(on: device, lender: lender)
        _ = try reader.seekKeyFrame(before: (info.duration ?? 0) / 2)
        return try expected.map { try reader.frame(before: $0.time + .instant, step: 0) }
    }

    /// `fetch` brings a frame to where its path ends.
    func pass(
        on device: any VideoDevice, lender: SurfaceLender? = nil, as check: HardwareCheck,
        fetch: (Frame) throws -> Frame
    ) throws -> Verdict {
        let found = try frames(on: device, lender: lender).map { try fetch($0).inMemory() }
        guard try zip(found, expected).allSatisfy({ try $0.isSame(as: $1.frame) }) else {
            throw Verdict.failed("its pictures of \(video.codec) differ from software's")
        }
        var (detail, time) = ("equal to software", Time?.none)
        if check.isTimed {
            let reader = try reader(on: device, lender: lender)
            detail += try check.speed {
                _ = try fetch(reader.frame(before: (time ?? 0) + .instant, step: 0))
                time = reader.nextTime
            }
        }
        return .passed(detail)
    }

    private func reader(
        on device: (any VideoDevice)?, lender: SurfaceLender? = nil
    ) throws -> StreamReader {
        try StreamReader(
            url, origin: info.origin, video: video, threads: min(Machine.processorCount, 4),
            device: device, lender: lender)
    }
}

extension Frame {
    /// Whether it is the same picture as another, whose chroma may be packed the other way.
    fileprivate func isSame(as other: Frame) throws -> Bool {
        guard format.size == other.format.size else { return false }
        return try PixelConverter().convert(
            CodecFrame(sharing: self), to: other.format.pixels.libav
        )
        .shared(as: other.format).hasSamples(of: other)
    }
}
