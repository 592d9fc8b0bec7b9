import HalationCore

extension SubtitleTrack {
    /// The track as a WebVTT file, with one more line in its header.
    package func webVTT(header: String) -> String {
        let encoder = SubtitleEncoder(for: .webm)
        let blocks = SubtitleEncoder.timed(cues).map { milliseconds, runs in
            let times = [milliseconds.lowerBound, milliseconds.upperBound]
                .map { Time($0, 1_000).asClock }.joined(separator: " --> ")
            // An empty line would end the cue.
            let lines = encoder.markup(of: runs).lines.filter { !$0.isEmpty }
            return ([times[...]] + lines).joined(separator: "\n")
        }
        return (["WEBVTT\n\(header)"] + blocks).joined(separator: "\n\n") + "\n"
    }
}
