import CHalationLibav
import HalationCore

extension Color {
    /// Reads a colour as HTML has it: one of its names, or hexadecimal digits.
    package init?(html text: String) {
        if let plain = Color(text) {
            self = plain
            return
        }
        LibavLog.install()
        var bytes = [UInt8](repeating: 0, count: 4)
        // libav has two names of its own, for a colour that differs each time.
        guard !["random", "bikeshed"].contains(text.lowercased()),
            text.allSatisfy({ $0.isLetter || $0.isNumber }),
            av_parse_color(&bytes, text, -1, nil) >= 0
        else { return nil }
        let fractions = bytes.map { Double($0) / 255 }
        self.init(red: fractions[0], green: fractions[1], blue: fractions[2], alpha: fractions[3])
    }
}
