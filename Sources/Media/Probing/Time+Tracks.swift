import HalationCore

// Where a recording starts and ends, when its picture and its sound do not agree.
extension Time {
    /// Sound that starts up to a tenth of a second before the picture is an encoder's lead-in.
    static func start(picture: Time, sound: Time?) -> Time {
        sound.flatMap { $0 < picture - 0.1 ? $0 : nil } ?? picture
    }

    /// Recorders stop their sound up to half a second after their picture.
    static func end(picture: Time, sound: Time?) -> Time {
        sound.flatMap { $0 > picture + 0.5 ? $0 : nil } ?? picture
    }
}
