import FoundationEssentials
import Halation
import HalationJSON

/// Lets a page that has outlived its server find the token of the next one on the same port.
///
/// While the port is free, another user of the machine may listen on it. So the page sends no
/// secret. The next server shows a proof that only its forerunner could have left it, and its token
/// under a one-time pad that only that one's pages have.
struct Handover: Sendable {
    private struct Key: Codable {
        var proof = UInt128.random(in: 0...UInt128.max).digits
        var pad = UInt128.random(in: 0...UInt128.max).digits
    }

    /// What this server's pages keep for the next.
    let key: JSON
    /// What anybody may be told. It is empty if no server has run on this port before.
    let offer: JSON

    /// Takes the key that the last server on a port has left in `folder`, and leaves a new one.
    init(port: Int, token: UInt128, folder: URL) {
        let (own, file) = (Key(), folder.appending(path: "\(port)"))
        let last = try? JSONDecoder().decode(Key.self, from: Data(contentsOf: file))
        // A pad that could not be replaced would serve twice.
        let isReplaced = (try? file.writePrivately(JSONEncoder().encode(own))) != nil
        key = JSON(["proof": own.proof, "pad": own.pad])
        guard isReplaced, let last, let pad = UInt128(last.pad, radix: 16) else {
            offer = .object([])
            return
        }
        offer = JSON(["proof": last.proof, "masked": (token ^ pad).digits])
    }

    /// The port that the latest server had.
    static func lastPort(in folder: URL) -> Int? {
        let names = (try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []
        let used = { (port: UInt16) in
            FileStamp(folder.appending(path: "\(port)"))?.modified ?? .zero
        }
        return names.compactMap { UInt16($0) }.max { used($0) < used($1) }.map(Int.init)
    }
}

extension UInt128 {
    /// In hexadecimal, and always as many.
    var digits: String { String(self, radix: 16).padded(toLength: 32, onLeftWith: "0") }
}
