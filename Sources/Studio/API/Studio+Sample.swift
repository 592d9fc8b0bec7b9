import FoundationEssentials
import Glibc
import Halation
import HalationProjects

extension Studio {
    /// A project to try things on. Its pictures are drawn by a shader, and its music is computed.
    func createSample(_ title: String) async throws -> Project {
        let folder = scratch.folder.appending(path: "\(UUID())")
        try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: false)
        defer { try? FileManager.default.removeItem(at: folder) }
        let shader = Data(embeddedFiles["sample/landscape.glsl", default: ""].utf8)
        try shader.write(to: folder.appending(path: "landscape.glsl"))
        try Self.music(seconds: 12).write(to: folder.appending(path: "Music.wav"))
        func timeline(_ name: String) throws -> Timeline {
            try Timeline(json: embeddedFiles["sample/\(name).json", default: ""], folder: folder)
        }
        let pictures = try await engine.build(timeline("pictures"))
        for (clip, frames) in zip(pictures.timeline.clips, pictures.clipFrames) {
            let still = try await engine.frame(
                of: pictures, at: pictures.time(ofFrame: frames.lowerBound))
            let file = folder.appending(path: "\(clip.id ?? "").png")
            try await onDedicatedThread("sample") { _ in try still.write(to: file) }
        }
        return try await library.create(title, importing: timeline("film"))
    }

    /// Plucked notes that ring into each other, as a WAV file of 16-bit mono.
    private static func music(seconds: Int) -> Data {
        let (rate, notesPerSecond, semitones) = (24_000, 3.0, [0.0, 7, 12, 16, 12, 7])
        let samples = (0..<seconds * rate).map { index -> Int16 in
            let time = Double(index) / Double(rate)
            let latest = Int(time * notesPerSecond)
            let level = (max(latest - 3, 0)...latest).reduce(0.0) { sum, note in
                let age = time - Double(note) / notesPerSecond
                let chord = note / 12 % 2 == 0 ? 0.0 : -7
                let pitch = 220 * exp2((semitones[note % semitones.count] + chord) / 12)
                return sum + sin(2 * .pi * pitch * age) * exp(-5 * age) * min(200 * age, 1)
            }
            return Int16(level * 8_000)
        }
        func words(_ values: Int...) -> Data {
            values.map { UInt32($0) }.withUnsafeBytes { Data($0) }
        }
        let format = words(16, 0x1_0001, rate, 2 * rate, 0x10_0002)
        let sound = words(2 * samples.count) + samples.withUnsafeBytes { Data($0) }
        let content = Data("WAVEfmt ".utf8) + format + Data("data".utf8) + sound
        return Data("RIFF".utf8) + words(content.count) + content
    }
}
