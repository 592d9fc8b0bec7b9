import Halation

extension OptionGroup {
    static let film = OptionGroup(
        "The film", .project, .trim, .effect, .transition, .size, .fit, .fps, .color, .inputLut,
        .camera, .stabilize, .channels, .audioTrack, .audioEffect, .timecode, .effectsDir, .baseDir)
}

extension Option {
    static let project = Option(
        "project", value: "NAME", "Take the film from the project library, in place of INPUT.")
    static let trim = Option(
        "trim", value: "IN-OUT", repeats: true,
        "Keep this part of the one media input. 10- runs to the end. Repeat it to join several "
            + "parts."
    )
    static let effect = Option(
        "effect", value: "NAME[:KEY=VALUE,...]", repeats: true,
        "Add an effect to every main clip. NAME may be a .glsl or .cube file. Values look like "
            + "2, true, #ff6633 or 0.5/0.5."
    )
    static let transition = Option(
        "transition", value: "NAME[:KEY=VALUE,...]",
        "Put a transition between all main clips. duration is one of the keys.")
    static let size = Option(
        "size", value: "WxH|720p",
        "The output's size. A preset keeps the aspect ratio, and sets the shorter side.")
    static let fit = Option(
        "fit", value: Fit.choices, "How clips of another aspect ratio fill the frame.")
    static let fps = Option("fps", value: "RATE", "The frame rate. 29.97 means 30000/1001.")
    static let color = Option("color", value: Transfer.choices, "The output's dynamic range.")
    static let inputLut = Option(
        "input-lut", value: "FILE", "A LUT that takes the sources' camera log to BT.709.")
    static let camera = Option(
        "camera", value: "NAME",
        "The log that the sources were shot in: \(Camera.allCases.map(\.name).listed(with: "or")).")
    static let stabilize = Option("stabilize", "Stabilise each video, to take out camera shake.")
    static let channels = Option(
        "channels", value: ChannelLayout.choices, "The channel layout of the output's sound.")
    static let audioTrack = Option(
        "audio-track", value: "N", "The sound track that each main clip plays, from 0.")
    static let audioEffect = Option(
        "audio-effect", value: "NAME[:KEY=VALUE,...]", repeats: true,
        "Add a sound effect to the whole mix.")
    static let timecode = Option(
        "timecode", value: "TC|source",
        "The timecode of the first frame, such as 01:00:00:00, or the first source's own.")
    static let effectsDir = Option(
        "effects-dir", value: "FOLDER", repeats: true, "Look for effects here too.")
    static let baseDir = Option(
        "base-dir", value: "FOLDER", "Where the paths of a timeline on standard input count from.")
}
