import HalationCore

/// Another stream from one of its samples on.
final class ShiftedSound: SoundStream {
    private let input: any SoundStream
    private let start: Int

    init(_ input: any SoundStream, from start: Int) {
        self.input = input
        self.start = start
    }

    var channels: Int { input.channels }

    func read(_ range: Range<Int>) throws -> Samples {
        try input.read(range.moved(by: start))
    }

    func forget() {
        input.forget()
    }
}
