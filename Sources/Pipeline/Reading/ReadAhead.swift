import HalationCore
import HalationPlanning

/// The frames whose sources have been ordered.
struct ReadAhead {
    private struct Ordered {
        let frame: Int
        /// For each film, its layout and where each of its requests lies in the order.
        let layouts: [(layout: FrameLayout, places: [Int])?]
        let order: SourceReaders.Order
    }

    /// What the orders were made for.
    private struct Basis: Equatable {
        let pictures: [FilmNode]
        let sizes: [Size]
        let step: Int
        let run: Int

        static func == (left: Basis, right: Basis) -> Bool {
            left.pictures.elementsEqual(right.pictures, by: ===)
                && (left.sizes, left.step, left.run) == (right.sizes, right.step, right.run)
        }
    }

    private let readers: SourceReaders
    private var isClosed = false
    private var ordered: ArraySlice<Ordered> = []
    private var basis: Basis?
    /// The sources that have once failed to hide what they were taken to.
    private var unsteady: Set<PictureSource> = []

    init(readers: SourceReaders) {
        self.readers = readers
    }

    /// Blocks until a frame's sources are read, for each film of which that frame is wanted.
    mutating func inputs(
        ofFrame frame: Int, in films: [any LayoutSource], on course: FramePipeline.Course
    ) throws -> [FrameInputs?] {
        while true {
            do {
                if let inputs = try attempt(ofFrame: frame, in: films, on: course) { return inputs }
                forget()
            } catch {
                forget()
                throw error
            }
        }
    }

    mutating func close() {
        forget()
        isClosed = true
        readers.close()
    }

    /// Nil if something has been learnt of a source, and the frame must be asked for again.
    private mutating func attempt(
        ofFrame frame: Int, in films: [any LayoutSource], on course: FramePipeline.Course
    ) throws -> [FrameInputs?]? {
        guard !isClosed else { throw CancellationError() }
        let wanted = Basis(
            pictures: films.map(\.picture), sizes: films.map(\.size), step: course.step,
            run: course.run
        )
        if exchange(&basis, with: wanted) != wanted
            || !ordered.contains(where: { $0.frame == frame })
        {
            forget()
            order(frame, in: films, on: course)
        }
        while let skipped = ordered.first, skipped.frame != frame {
            ordered.removeFirst().order.withdraw()
        }
        guard let current = ordered.first else { return nil }
        readers.advance(to: current.order)
        // A second is time enough to seek, and each reader that starts early holds memory.
        while ordered.count <= max(films[0].picture.fps.rounded, 30),
            let next = ordered.last.flatMap({ course.next($0.frame) }),
            order(next, in: films, on: course)
        {}
        guard let sources = try readers.collect(current.order) else { return nil }
        ordered.removeFirst()
        let failing = current.layouts.compactMap(\.self).flatMap { layout, places in
            layout.sourcesThatFailToHide(with: places.map { sources[$0]?.shape })
        }
        unsteady.formUnion(failing)
        guard failing.isEmpty else { return nil }
        return current.layouts.map {
            $0.map { layout, places in
                FrameInputs(
                    layout, sources: places.map { sources[$0] },
                    fidelity: current.order.usesProxies ? .fromProxies : [])
            }
        }
    }

    mutating func forget() {
        for item in ordered {
            item.order.withdraw()
        }
        ordered = []
        readers.startOver()
    }

    /// Returns false if the frame must wait, since no more readers may start early.
    @discardableResult
    private mutating func order(
        _ frame: Int, in films: [any LayoutSource], on course: FramePipeline.Course
    ) -> Bool {
        var requests: [SourceRequest] = []
        let layouts = films.indices.map { film -> (layout: FrameLayout, places: [Int])? in
            guard course.isWanted(frame, film) else { return nil }
            let layout = films[film].layout(ofFrame: frame, step: course.step, unsteady: unsteady)
            let earlier = requests
            let places = layout.requests.map { request in
                if let place = earlier.firstIndex(where: request.asksSame) { return place }
                requests.append(request)
                return requests.count - 1
            }
            return (layout, places)
        }
        let order = readers.order(
            requests, isEarly: !ordered.isEmpty, interruption: course.interruption)
        guard let order else { return false }
        ordered.append(Ordered(frame: frame, layouts: layouts, order: order))
        return true
    }
}
