import FoundationEssentials
import HalationCore

/// Gives a source's frames by time: always those that decoding from its start would give.
package final class VideoReader {
    private enum Source {
        case software(StreamReader)
        case hardware(StreamReader, DeviceAddress)
        case images(any PictureReader)
    }

    private let url: URL
    private let isHardwareRequired: Bool
    private let openSoftware: () throws -> StreamReader
    private var source: Source
    private var fallback: HalationError?

    /// A drawing is made `scale` times its own size. With `sharing`, frames may be resident.
    package init(
        _ url: URL, info: SourceInfo, video: VideoInfo, settings: DecodingSettings,
        scale: Double = 1, sharing: FrameSharing? = nil
    ) throws {
        func open(on device: (any VideoDevice)?) throws -> StreamReader {
            try StreamReader(
                url, origin: info.origin, video: video, threads: settings.threads, device: device,
                lender: device.flatMap { sharing?.lender(of: video, at: url, on: $0) },
                skipsLoopFilter: settings.skipsLoopFilter)
        }
        self.url = url
        isHardwareRequired = settings.hardware?.isRequired == true
        openSoftware = { try open(on: nil) }
        if let images = info.sequence {
            source = .images(SequenceReader(images, video: video))
        } else if case let file = try InputFile(url), let kind = PhotoFormat(of: file) {
            source = .images(
                try locating(file: url.displayPath) {
                    try PhotoReader(file, in: kind, scale: scale)
                })
        } else {
            let choice = try video.fps == nil ? nil : settings.hardware?.device(for: video, at: url)
            let faults = choice?.faults.joined(separator: "; ") ?? ""
            if let device = choice?.device, let reader = try? open(on: device) {
                source = .hardware(reader, device.address)
                if !faults.isEmpty { fallBack(to: "on \(device.address)", since: faults) }
            } else {
                source = .software(try openSoftware())
                if !faults.isEmpty { fallBack(since: faults) }
            }
        }
    }

    /// What decodes it now.
    package var decoder: DecoderChoice {
        if case .hardware(_, let address) = source { address.decoder } else { .software }
    }

    /// One of the warnings that have arisen since this was last asked, if there are any.
    package func takeWarning() -> HalationError? {
        if let warning = fallback {
            fallback = nil
            return warning
        }
        switch source {
        case .software(let reader), .hardware(let reader, _): return reader.takeWarning()
        case .images(let reader): return reader.takeWarning()
        }
    }

    /// What it has done since this was last asked.
    package func takeWork() -> DecodingWork { stream?.takeWork() ?? DecodingWork() }

    /// Whether any frame is as near as any other, as in an image sequence.
    var hasRandomAccess: Bool {
        if case .images(let reader) = source { reader is SequenceReader } else { false }
    }

    /// Nil where it reads whole pictures.
    var stream: StreamReader? {
        switch source {
        case .software(let reader), .hardware(let reader, _): reader
        case .images: nil
        }
    }

    /// When the frame starts that follows the one last given, if any does.
    var nextTime: Time? {
        if case .images(let reader) = source { reader.nextTime } else { stream?.nextTime }
    }

    /// The last frame that starts before `cutoff`, or else the first of all.
    ///
    /// `step` is how much later each of the next cutoffs is expected to be. It only saves time.
    /// `interruption` is called for each frame on the way, and throws to give up.
    package func frame(
        before cutoff: Time, step: Time = 0, interruption: (() throws -> Void)? = nil
    ) throws -> Frame {
        switch source {
        case .images(let reader):
            return try reader.frame(before: cutoff)
        case .software(let reader):
            reader.interruption = interruption
            return try reader.frame(before: cutoff, step: step)
        case .hardware(let reader, let address):
            do {
                reader.interruption = interruption
                return try reader.frame(before: cutoff, step: step)
            } catch HardwareFault.failed(let cause) {
                fallBack(since: "\(address) failed at \(max(cutoff, 0).inWords): \(cause)")
            } catch is HardwareFault {
                if isHardwareRequired {
                    fallBack(since: "\(address) does not take this kind of stream")
                }
            }
            // What the failed decoder still holds cannot be trusted, so it is dropped undrained.
            source = .software(try openSoftware())
            return try frame(before: cutoff, step: step, interruption: interruption)
        }
    }

    /// Hands over each of the source's frames with the time from which it shows, the first at 0.
    package func forEachFrame(_ body: (Frame, Time) throws -> Void) throws {
        var start: Time? = 0
        while let time = start {
            try body(frame(before: time + .instant), time)
            start = nextTime
        }
    }

    private func fallBack(to way: String = "in software", since cause: String) {
        fallback = HalationError(
            .fallback, "decoding it \(way), since \(cause)", file: url.displayPath)
    }
}

extension Time {
    /// Less than any container's tick.
    static let instant = Rational(1, 1_000_000_000)
}
