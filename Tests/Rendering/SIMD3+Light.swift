import HalationTestbed

// The formulas of the standards, with SDR white at 1.
extension SIMD3<Double> {
    /// The EOTF of ITU-R BT.2100, table 4.
    var lightOfPQ: Self {
        each { value in
            let root = pow(value, 32 / 2_523)
            let ratio = Swift.max(root - 3_424 / 4_096, 0) / (2_413 / 128 - 2_392 / 128 * root)
            return pow(ratio, 16_384 / 2_610) * 10_000 / 203
        }
    }

    /// Its inverse.
    var inPQ: Self {
        each { light in
            let root = pow(light * 203 / 10_000, 2_610 / 16_384)
            return pow((3_424 / 4_096 + 2_413 / 128 * root) / (1 + 2_392 / 128 * root), 2_523 / 32)
        }
    }

    /// From the primaries of BT.2020, by ITU-R BT.2407.
    var inBT709: Self {
        let rows: [Self] = [
            [1.660_491, -0.587_641, -0.072_850], [-0.124_550, 1.132_900, -0.008_349],
            [-0.018_151, -0.100_579, 1.118_730],
        ]
        return Self(rows.map { ($0 * self).sum() })
    }

    /// The largest of its components' sizes.
    var extent: Double { Swift.max(self.max(), -self.min()) }
}
