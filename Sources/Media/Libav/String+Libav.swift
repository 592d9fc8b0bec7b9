import CHalationLibav
import HalationCore

extension String {
    init(terminated characters: [CChar]) {
        let bytes = characters.prefix { $0 != 0 }.map(UInt8.init(bitPattern:))
        self.init(decoding: bytes, as: UTF8.self)
    }

    package init?(libav text: UnsafePointer<CChar>?) {
        guard let text else { return nil }
        self.init(cString: text)
    }

    /// The value of a key in one of libav's dictionaries.
    init?(tag key: String, in dictionary: OpaquePointer?) {
        self.init(libav: av_dict_get(dictionary, key, nil, 0)?.pointee.value)
    }
}
