import Halation
import HalationJSON
import HalationProjects

/// One of the engine's previews, driven over a WebSocket.
struct PreviewSession {
    let studio: Studio
    let project: Project.ID
    let socket: WebSocket
    /// There is none until a timeline has been built.
    private var shown: (preview: Preview, film: Composition)?
    /// What plays in the film's place. A paused frame is always the film's own.
    private var stretch: RenderedStretch?
    private var isOnStretch = false

    init(studio: Studio, project: Project.ID, socket: WebSocket) {
        (self.studio, self.project, self.socket) = (studio, project, socket)
    }

    /// Obeys each message in turn, until the socket closes.
    mutating func run() async {
        for await text in socket.messages {
            do {
                let message = try JSON(parsing: text)
                defer { steer(by: message) }
                if let timeline = message["timeline"] { try await show(timeline) }
                if let frame: Int = message.number("rendered") { await useRender(from: frame) }
            } catch {
                await socket.send(JSON(["refusal": HalationError(error)]))
            }
        }
        shown?.preview.close()
    }

    private mutating func show(_ json: JSON) async throws {
        let timeline = try Timeline(json, folder: studio.library.folder)
        let film = try await studio.build(timeline, of: project, reading: [studio.scratch.folder])
        let facts = JSON(["width": film.size.width, "height": film.size.height, "fps": film.fps])
        await socket.send(JSON(["film": facts]))
        shown?.preview.replace(with: film)
        shown = (shown?.preview ?? start(film), film)
        (stretch, isOnStretch) = (nil, false)
    }

    /// If that fails, the film only plays on as it did.
    private mutating func useRender(from frame: Int) async {
        if let (preview, film) = shown,
            let found = try? await RenderedStretch(
                of: film, from: frame.clamped(to: 0...film.frameCount), in: project, studio: studio)
        {
            isOnStretch = preview.status.isPlaying
            if isOnStretch { preview.replace(with: found.film) }
            stretch = found
        }
        let ends = stretch.map { [$0.frames.lowerBound, $0.frames.upperBound] }
        await socket.send(JSON(["rendered": ends ?? []]))
    }

    private func start(_ film: Composition) -> Preview {
        var settings = PreviewSettings()
        settings.form = .jpeg
        let preview = studio.engine.preview(film, settings: settings)
        Task { [socket, ahead = studio.ahead] in
            var pause: AheadJob.Pause?
            var isApproximate = false
            for await event in preview.events {
                if let status = event.status {
                    pause = status.isPlaying ? pause ?? ahead.pause() : nil
                }
                if let frame = event.frame, frame.isApproximate != isApproximate {
                    isApproximate = frame.isApproximate
                    await socket.send(JSON(["approximate": isApproximate]))
                }
                await socket.send(event)
            }
        }
        return preview
    }

    private mutating func steer(by message: JSON) {
        guard let (preview, film) = shown else { return }
        let rate: Int? = message.number("play")
        if let rate, let stretch, isOnStretch != (rate != 0) {
            isOnStretch = rate != 0
            preview.replace(with: isOnStretch ? stretch.film : film)
        }
        if let frame: Int = message.number("seek") {
            preview.seek(to: film.time(ofFrame: frame.clamped(to: 0...film.frameCount)))
        }
        if let rate { preview.play(rate: rate) }
        if let time: Time = message.number("heard"), let run: Int = message.number("run") {
            preview.soundReached(time, inRun: run)
        }
    }
}

extension JSON {
    fileprivate func number<Number: LosslessStringConvertible>(_ key: String) -> Number? {
        if case .number(let text) = self[key] { Number(text) } else { nil }
    }
}

extension WebSocket {
    fileprivate func send(_ event: PreviewEvent) async {
        if let frame = event.frame {
            do {
                let jpeg = try await onDedicatedThread("jpeg") { _ in try frame.still.jpeg() }
                await send(Self.header(kind: 1, frame.number, frame.renderSeconds) + jpeg)
            } catch {
                await send(JSON(["error": HalationError(error)]))
            }
        } else if let sound = event.sound {
            let samples = sound.samples.withUnsafeBytes(Array.init)
            await send(Self.header(kind: 2, sound.run, sound.time.seconds) + samples)
        } else {
            let status = event.status.map {
                JSON([
                    "rate": $0.rate, "run": $0.run, "behind": $0.isBehind,
                    "proxies": $0.proxyFraction,
                ])
            }
            await send(JSON(["status": status, "warning": event.warning, "error": event.error]))
        }
    }

    /// In the machine's own byte order, which is the page's too.
    private static func header(kind: Int32, _ number: Int, _ seconds: Double) -> [UInt8] {
        withUnsafeBytes(of: (kind, Int32(truncatingIfNeeded: number), seconds), Array.init)
    }
}
