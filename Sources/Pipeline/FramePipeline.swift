import HalationCore
import HalationPlanning

/// Takes any frame of any composition to its inputs, and has those of the next frames read
/// meanwhile. Exports, previews, stills and thumbnails differ only in the `Course` that they give.
package final class FramePipeline: Sendable {
    /// The frames that are expected after the one that is asked for. An export knows them, and a
    /// preview guesses.
    package struct Course: Sendable {
        /// How many frames each is on from the last, as a rule.
        let step: Int
        /// It changes whenever `interruption` does.
        let run: Int
        let next: @Sendable (_ after: Int) -> Int?
        /// It is called while a slow source decodes, and throws to give that up.
        let interruption: @Sendable () throws -> Void
        /// Whether a frame is wanted of each of several films.
        var isWanted: @Sendable (_ frame: Int, _ film: Int) -> Bool = { _, _ in true }

        package init(
            step: Int = 0, run: Int = 0, next: @escaping @Sendable (Int) -> Int? = { _ in nil },
            interruption: @escaping @Sendable () throws -> Void
        ) {
            (self.step, self.run, self.next, self.interruption) = (step, run, next, interruption)
        }
    }

    /// What its frames are for.
    package enum Purpose: Sendable {
        /// Each frame is asked for once, in order, and must be exact.
        case export
        /// Frames are asked for again and again, from proxies if it may use them.
        case viewing(usesProxies: Bool)
    }

    package let metrics: JobMetrics
    private let state: Guarded<ReadAhead>

    package init(
        for purpose: Purpose, resources: EngineResources, metrics: JobMetrics = JobMetrics()
    ) {
        self.metrics = metrics
        let readers = SourceReaders(for: purpose, resources: resources, metrics: metrics)
        state = Guarded(ReadAhead(readers: readers))
    }

    deinit {
        state.withLock { $0.forget() }
    }

    /// Blocks until a frame's sources are read.
    package func inputs(
        ofFrame frame: Int, in composition: Composition, on course: Course
    ) throws -> FrameInputs {
        try inputs(ofFrame: frame, in: [composition], on: course).compactMap(\.self)[0]
    }

    /// The same for several films, which share what they both show.
    func inputs(
        ofFrame frame: Int, in films: [Composition], on course: Course
    ) throws -> [FrameInputs?] {
        try state.withLock { state in
            while true {
                do {
                    if let inputs = try state.inputs(ofFrame: frame, in: films, on: course) {
                        return inputs
                    }
                    state.forget()
                } catch {
                    state.forget()
                    throw error
                }
            }
        }
    }

    /// Gives up what is being read ahead, and blocks until the readers' threads have ended.
    package func close() {
        state.withLock { state in
            state.forget()
            state.isClosed = true
            state.readers.close()
        }
    }
}

/// The frames whose sources have been ordered.
private struct ReadAhead {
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

    let readers: SourceReaders
    var isClosed = false
    private var ordered: ArraySlice<Ordered> = []
    private var basis: Basis?
    /// The sources that have once failed to hide what they were taken to.
    private var unsteady: Set<PictureSource> = []

    init(readers: SourceReaders) {
        self.readers = readers
    }

    /// Nil if something has been learnt of a source, and the frame must be asked for again.
    mutating func inputs(
        ofFrame frame: Int, in films: [Composition], on course: FramePipeline.Course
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
        while ordered.count <= max(films[0].fps.rounded, 30),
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
                    isFromProxies: current.order.usesProxies)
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
        _ frame: Int, in films: [Composition], on course: FramePipeline.Course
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
