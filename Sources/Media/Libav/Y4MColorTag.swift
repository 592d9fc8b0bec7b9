import CHalationLibav
import HalationCore

/// Y4M has no field for a matrix, primaries or a transfer, but lets a header carry extensions that
/// other readers pass over. This one is `XCICP=` and those three numbers of ITU-T H.273.
enum Y4MColorTag {
    private static let key = "XCICP="

    /// A header that libav wrote, with the tag. Some readers take only 96 bytes, so it replaces
    /// `XYSCSS`, which repeats the `C` field.
    static func adding(_ picture: AVCodecParameters, to header: String) -> String {
        let numbers = [
            picture.color_primaries.rawValue, picture.color_trc.rawValue,
            picture.color_space.rawValue,
        ]
        let fields = header.trimmed.split(separator: " ").filter { !$0.hasPrefix("XYSCSS=") }
        return "\(fields.joined(separator: " ")) \(key)"
            + numbers.map(String.init).joined(separator: ",") + "\n"
    }

    /// Gives a picture the colours that its header names, if that has the tag.
    static func read(from header: String, into picture: inout AVCodecParameters) {
        let tag = header.split(separator: " ").first { $0.hasPrefix(key) }
        let numbers = tag?.dropFirst(key.count).split(separator: ",").compactMap { UInt8($0) }
        guard let numbers = numbers?.map(UInt32.init), numbers.count == 3 else { return }
        picture.color_primaries = AVColorPrimaries(numbers[0])
        picture.color_trc = AVColorTransferCharacteristic(numbers[1])
        picture.color_space = AVColorSpace(numbers[2])
    }
}
