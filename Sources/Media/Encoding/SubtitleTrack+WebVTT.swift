import HalationCore

extension SubtitleTrack {
    /// The track as a WebVTT file, with one more line in its header.
    package func webVTT(header: String) throws -> String {
        let blocks = try SubtitleEncoder(for: .webm).packets(of: cues).map { packet in
            let start = packet.time ?? 0
            // An empty line would end the cue.
            let lines = String(decoding: packet.bytes, as: UTF8.self).lines.filter { !$0.isEmpty }
            let times = "\(start.asClock) --> \((start + (packet.duration ?? 0)).asClock)"
            return ([times[...]] + lines).joined(separator: "\n")
        }
        return (["WEBVTT\n\(header)"] + blocks).joined(separator: "\n\n") + "\n"
    }
}
