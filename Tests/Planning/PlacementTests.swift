import HalationTestbed

@testable import HalationPlanning

/// Where a clip lies on a canvas of 200 by 100.
struct PlacementTests {
    private func placement(
        of shown: SIMD2<Double>, _ change: (inout Clip) -> Void = { _ in }
    ) throws -> Placement {
        var (scene, clip) = (Scene(size: Size(200, 100)), Clip(color: .white, duration: 1))
        change(&clip)
        scene.timeline.clips = [clip]
        let placed = try scene.composition().picture.clips[0]
        return Placement(placed, shown: shown, in: Size(200, 100), at: 0)
    }

    @Test("A square is fitted by its shorter or its longer side, or stretched, about the centre")
    func fits() throws {
        let extents: [(Fit, SIMD2<Double>)] = [
            (.contain, [100, 100]), (.cover, [200, 200]), (.stretch, [200, 100]),
        ]
        for (fit, extent) in extents {
            let area = try placement(of: [50, 50]) { $0.fit = fit }.area
            #expect(area.extent == extent)
            #expect(area.origin == SIMD2<Double>(100, 50) - extent / 2)
        }
    }

    @Test("What the crop leaves is fitted, scaled, and put with its anchor at its position")
    func cropAndAnchor() throws {
        let area = try placement(of: [50, 50]) {
            ($0.crop, $0.scale) = ([0.5, 0, 0, 0], 0.4)
            ($0.anchor, $0.position) = ([1, 0], Animated([0.75, 0.1]))
        }.area
        #expect(area.extent == [20, 40] && area.origin == [130, 10])
    }

    @Test("A bar of a pixel is stretched away, and an odd last line hangs over the edge")
    func slack() throws {
        #expect(try placement(of: [398, 200]).area.extent == [200, 100])
        #expect(try placement(of: [201, 101]).area.extent == [201, 101])
    }

    @Test("The bounds of a turned clip are its corners', with a pixel to spare", arguments: 0..<10)
    func turning(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let anchor = SIMD2(random.double(0...1), random.double(0...1))
        let placement = try placement(of: [50, 30]) { $0.anchor = anchor }
        let (area, angle) = (placement.area, random.double(0.1...6))
        let steps: [SIMD2<Double>] = [[0, 0], [1, 0], [0, 1], [1, 1]]
        let (across, down) = (SIMD2(cos(angle), sin(angle)), SIMD2(-sin(angle), cos(angle)))
        let corners = steps.map { step -> SIMD2<Double> in
            let offset: SIMD2<Double> = area.origin + step * area.extent - placement.pivot
            let turned: SIMD2<Double> = across * offset.x + down * offset.y
            return placement.pivot + turned
        }
        let bounds = placement.turning(area, by: angle * 180 / .pi)
        let margins: [SIMD2<Double>] = [
            corners.reduce(corners[0], pointwiseMin) - bounds.origin,
            bounds.end - corners.reduce(corners[0], pointwiseMax),
        ]
        #expect(margins.flatMap { [$0.x, $0.y] }.allSatisfy { abs($0 - 1) < 1e-9 })
    }
}
