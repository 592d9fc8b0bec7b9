import HalationCore

extension Demuxer {
    /// What the file's header promises and the file lacks, as the end of a sentence. `end` is where
    /// its last track ends, and a gap of less than `slack` is only a careless header.
    func shortfall(endingAt end: Time, slack: Time) throws -> String? {
        if let promised = promisedDuration {
            return end < promised - slack ? "should last \(promised.inWords)" : nil
        }
        let file = try input.file()
        guard let promised = Self.promisedByteCount(of: file),
            end.seconds * (Double(promised) / Double(file.byteCount) - 1) > slack.seconds
        else { return nil }
        return "has only \(file.byteCount) of its \(promised) bytes"
    }

    /// In these containers it comes from the header. One that was written to a pipe may hold any
    /// large number.
    private var promisedDuration: Time? {
        let stated =
            switch container {
            case "au", "flac", "flv", "mp3", "mxf", "wv": isDurationEstimated ? nil : statedDuration
            case "caf":
                streams.first.flatMap { Time(ticks: $0.handle.pointee.nb_frames, of: $0.timeBase) }
            default: Time?.none
            }
        return stated.flatMap { $0 < Limits.duration ? $0 : nil }
    }

    /// The size of the outermost chunk of WAV, AVI and AIFF, for which libav guesses a duration
    /// from what is there.
    private static func promisedByteCount(of file: InputFile) -> Int? {
        let start = file.bytes(at: 0, count: 28)
        guard start.count == 28 else { return nil }
        if start.has("ds64", at: 12) { return start[20..<28].littleEndian }
        if start.has("riff"), case let count = start[16..<24].littleEndian {
            return count < 1 << 48 ? count : nil
        }
        guard start.has("RIFF") || start.has("FORM") else { return nil }
        let count = start.has("RIFF") ? start[4..<8].littleEndian : start[4..<8].bigEndian
        // A program that writes to a pipe leaves about the largest signed or unsigned number.
        let placeholders = [0x7EFF_0000...0x8000_FFFF, 0xFFFF_0000...0xFFFF_FFFF]
        return placeholders.contains { $0 ~= count } ? nil : count + 8
    }
}
