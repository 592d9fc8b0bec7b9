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
            } catch {
                await socket.send(JSON(["refusal": HalationError(error)]))
            }
        }
        shown?.preview.close()
    }

    private mutating func show(_ json: JSON) async throws {
        let timeline = try Timeline(json: json.text(isPretty: false), folder: studio.library.folder)
        let film = try await studio.build(timeline, of: project, reading: [studio.scratch.folder])
        let facts = JSON(["width": film.size.width, "height": film.size.height, "fps": film.fps])
        await socket.send(JSON(["film": facts]))
        shown?.preview.replace(with: film)
        shown = (shown?.preview ?? start(film), film)
    }

    private func start(_ film: Composition) -> Preview {
        var settings = PreviewSettings()
        settings.form = .jpeg
        let preview = studio.engine.preview(film, settings: settings)
        Task { [socket] in
            for await event in preview.events { await socket.send(event) }
        }
        return preview
    }

    private func steer(by message: JSON) {
        guard let (preview, film) = shown else { return }
        func number<Number: LosslessStringConvertible>(_ key: String) -> Number? {
            if case .number(let text) = message[key] { Number(text) } else { nil }
        }
        if let frame: Int = number("seek") {
            preview.seek(to: film.time(ofFrame: frame.clamped(to: 0...film.frameCount)))
        }
        if let rate: Int = number("play") { preview.play(rate: rate) }
        if let time: Time = number("heard"), let run: Int = number("run") {
            preview.soundReached(time, inRun: run)
        }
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
