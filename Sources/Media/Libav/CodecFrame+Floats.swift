import CHalationLibav
import Glibc
import HalationCore

extension CodecFrame {
    /// The floats that `companded` covers, by their top 19 bits: from 2⁻³² to 2⁶.
    private static let topBits =
        Int(Float(0x1p-32).bitPattern >> 13)...Int(Float(64).bitPattern >> 13)

    private static let companded: [UInt16] = topBits.map { bits in
        let value = Double(Float(bitPattern: UInt32(bits) << 13))
        return UInt16(min(pow(value, 1 / 2.4) / ColorSpace.compandedLimit, 1) * 65_535 + 0.5)
    }

    /// Copies a picture of floats into a frame of 16 bits whose colour space `isCompanded`.
    /// libswscale would clip its highlights, and leave few steps for its shadows.
    func compand(into frame: Frame) throws -> Frame {
        let layout = try allocated(av_pix_fmt_desc_get(pixels)).pointee
        let isSwapped = layout.flags & UInt64(AV_PIX_FMT_FLAG_BE) != 0
        let (comp, count) = (layout.comp, Int(layout.nb_components))
        for (index, place) in frame.format.pixels.components.enumerated() {
            guard let place else { continue }
            // Grey with alpha becomes RGB.
            let source = [comp.0, comp.1, comp.2, comp.3][count > 2 ? index : index / 3]
            let target = frame.planes[place.plane]
            try withPlanes { bases, strides in
                let plane = Int(source.plane)
                let base = UnsafeRawPointer(try allocated(bases[plane])) + Int(source.offset)
                for row in 0..<size.height {
                    Self.convert(
                        base + row * Int(strides[plane]), laidOutAs: source, isSwapped: isSwapped,
                        isAlpha: index == 3,
                        to: UnsafeMutableBufferPointer(
                            start: (target.base + row * target.stride)
                                .assumingMemoryBound(to: UInt16.self), count: size.width))
                }
            }
        }
        return frame
    }

    private static func convert(
        _ row: UnsafeRawPointer, laidOutAs layout: AVComponentDescriptor, isSwapped: Bool,
        isAlpha: Bool, to samples: UnsafeMutableBufferPointer<UInt16>
    ) {
        let (step, isHalf, table, range) = (
            Int(layout.step), layout.depth == 16, companded, topBits
        )
        for column in samples.indices {
            var value: Float
            if isHalf {
                let bits = row.loadUnaligned(fromByteOffset: column * step, as: UInt16.self)
                value = Float(Float16(bitPattern: isSwapped ? bits.byteSwapped : bits))
            } else {
                let bits = row.loadUnaligned(fromByteOffset: column * step, as: UInt32.self)
                value = Float(bitPattern: isSwapped ? bits.byteSwapped : bits)
            }
            // This also makes 0 of what is not a number.
            value = value > 0 ? value : 0
            let top = (Int(value.bitPattern + 0x1000) >> 13).clamped(to: range)
            samples[column] =
                isAlpha ? UInt16(min(value, 1) * 65_535 + 0.5) : table[top - range.lowerBound]
        }
    }
}
