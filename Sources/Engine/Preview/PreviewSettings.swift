/// How a preview plays.
public struct PreviewSettings: Hashable, Sendable {
    /// The size of its frames while it keeps up. A preset never makes a film larger.
    public var size = Resolution(shorterSide: 720)
    /// The form that its frames are rendered in, which is best the one that they are read in.
    public var form = PictureForm.rgb
    /// Whether it starts again at the film's end.
    public var loops = false
    /// How many seconds before it is to be heard the sound is handed out.
    public var soundLead = 0.25
    /// Without this, it plays as fast as its events are read, and drops nothing.
    public var isPaced = true

    /// 720p in real time.
    public init() {}
}

/// The form that a frame is rendered in. It can still be had in any other, for one more pass.
public struct PictureForm: Choice {
    /// Its name, such as `rgb`.
    public let name: String

    /// For `Still.rgba()` and `Still.png()`.
    public static let rgb = PictureForm(name: "rgb")
    /// For `Still.jpeg()`.
    public static let jpeg = PictureForm(name: "jpeg")
    /// For `Preview.stream(to:)`.
    public static let video = PictureForm(name: "video")
    /// Every picture form.
    public static let allCases = [rgb, jpeg, video]
}

extension Composition {
    /// The format of the film's frames, as pictures for a screen.
    func format(_ form: PictureForm) -> FrameFormat {
        switch form {
        case .jpeg:
            return .jpeg(size)
        case .video:
            return FrameFormat(size: size.evened, pixels: .yuv420, color: .video(.sdr))
        default:
            let pixels = PixelFormat(.rgb, hasAlpha: isTransparent)
            return FrameFormat(size: size, pixels: pixels, color: .still)
        }
    }
}
