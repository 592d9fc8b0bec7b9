import Glibc
import HalationCore

extension Transfer {
    /// The light of a signal by ITU-R BT.1886 or BT.2100, with SDR white at 1. That of HLG is the
    /// scene's, up to 1.
    func light(of signal: Double) -> Double {
        switch self {
        case .pq:
            let root = pow(signal, 1 / 78.843_75)
            let ratio = max(root - 0.835_937_5, 0) / (18.851_562_5 - 18.687_5 * root)
            return pow(ratio, 1 / 0.159_301_757_812_5) * 10_000 / ColorSpace.referenceWhite
        case .hlg:
            return signal <= 0.5
                ? signal * signal / 3
                : (exp((signal - 0.559_910_73) / 0.178_832_77) + 0.284_668_92) / 12
        default:
            return pow(signal, 2.4)
        }
    }
}
