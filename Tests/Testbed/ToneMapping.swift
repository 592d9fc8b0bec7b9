import Glibc

/// The light of a 10-bit HLG grey on a display of 1,000 nits, by ITU-R BT.2100.
package func nits(ofHLGGrey code: Int) -> Double {
    let signal = Double(code - 64) / 876
    let scene =
        signal <= 0.5
        ? signal * signal / 3 : (exp((signal - 0.559_910_73) / 0.178_832_77) + 0.284_668_92) / 12
    return 1_000 * pow(scene, 1.2)
}

/// The 8-bit SDR luma that the manual gives a grey of a source whose peak is 1,000 nits.
package func toneMappedLuma(nits: Double) -> Double {
    let headroom = 1_000 / 203 - 0.4
    // The Möbius curve through (0, 0) with slope 1, and through (1, 1).
    let (share, slope) = ((nits / 203 - 0.4) / headroom, headroom / 0.6)
    let light = share < 0 ? nits / 203 : 0.4 + 0.6 * slope * share / (1 + (slope - 1) * share)
    return 16 + 219 * pow(light, 1 / 2.4)
}
