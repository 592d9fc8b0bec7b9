import HalationCore

/// One mask in one frame. Lengths count the uncropped source's shorter side as 1.
package struct MaskUse {
    package enum Form {
        case shape(isEllipse: Bool, center: SIMD2<Double>, size: SIMD2<Double>, degrees: Double)
        case polygon([SIMD2<Double>])
        case color(Color, tolerance: Double)
        /// On the pixels of the picture that it masks.
        case matte(Picture)
    }

    let form: Form
    let feather: Double
    let isInverted: Bool
    let isMoving: Bool

    package init(_ form: Form, feather: Double, isInverted: Bool, isMoving: Bool) {
        (self.form, self.feather, self.isInverted, self.isMoving) = (
            form, feather, isInverted, isMoving
        )
    }
}
