extension Export {
    /// Does the export on this thread and on those of `group`, and returns once they have all ended.
    func run(in group: ThreadGroup, progress: (ExportProgress) -> Void) throws -> ExportReport {
        var encoder = try makeVideoEncoder()
        var writer: FilmWriter
        do {
            writer = try attempt(with: encoder, in: group, progress: progress)
        } catch let restart as Restart {
            // Two encoders' streams do not join, so the whole film is done again.
            encoder = try makeVideoEncoder(after: restart.fault)
            writer = try attempt(with: encoder, in: group, progress: progress)
        }
        try group.join()
        try writer.finish()
        var result = try report(encoder: encoder, done: frames.count)
        result.status = "done"
        progress(ExportProgress(frame: frames.count, report: result))
        return result
    }

    /// The hardware that `auto` chose has failed, and nothing of its work is beyond recall.
    private struct Restart: Error {
        let fault: String
    }

    /// Writes the whole film with one encoder, and returns the output, which has no name yet.
    private func attempt(
        with encoder: VideoEncoder?, in parent: ThreadGroup, progress: (ExportProgress) -> Void
    ) throws -> FilmWriter {
        let audio = try audioCodec.map { try AudioEncoder($0, container: container) }
        progress(ExportProgress(frame: 0, report: try report(encoder: encoder)))
        let writer = try FilmWriter(self, video: encoder, audio: audio)
        do {
            try parent.nested { group in
                if let encoder, encoder.needsPreview { try preview(to: encoder, in: group) }
                let sound = audio.map { SoundTrack.start(for: self, encoder: $0, in: group) }
                try write(with: writer, encoder: encoder, sound: sound, in: group) {
                    progress(
                        ExportProgress(frame: $0, report: try report(encoder: encoder, done: $0)))
                }
            }
        } catch var error as HalationError
            where encoder?.hasHardwareFailed == true && settings.encoding.encoder == .auto
        {
            if writer.canStartOver { throw Restart(fault: error.message) }
            error.message += "\nA pipe cannot start over in software. Use --encoder software."
            throw error
        }
        return writer
    }

    /// Renders the film once ahead of its encoding, which costs no memory as keeping it would.
    private func preview(to encoder: VideoEncoder, in group: ThreadGroup) throws {
        let scheduler = try schedule(for: encoder, in: group)
        try encoder.preview(frameCount: frames.count, next: scheduler.next)
    }

    private func schedule(for encoder: VideoEncoder, in group: ThreadGroup) throws -> FrameScheduler
    {
        try FrameScheduler(
            composition, frames: frames, format: encoder.format, workshop: workshop, group: group,
            log: log)
    }

    /// Encodes each frame as it is rendered, and keeps the sound level with the picture.
    private func write(
        with writer: FilmWriter, encoder: VideoEncoder?, sound: BoundedQueue<Packet>?,
        in group: ThreadGroup, progress: (Int) throws -> Void
    ) throws {
        let scheduler = try encoder.map { try schedule(for: $0, in: group) }
        var soundTime: Time = -1
        func writeSound(until time: Time?) throws {
            while time.map({ soundTime < $0 }) ?? true, let packet = try sound?.pop() {
                soundTime = packet.decodingTime ?? soundTime
                try writer.write(packet, to: .audio)
            }
        }
        func writePicture(_ packets: [Packet]) throws {
            for packet in packets {
                try writeSound(until: packet.decodingTime ?? 0)
                try writer.write(packet, to: .video)
            }
        }
        for segment in segments {
            for frame in segment {
                let done = frame + 1 - frames.lowerBound
                if let encoder, let picture = try scheduler?.next() {
                    try log.timing(\.encode) {
                        try writePicture(
                            encoder.encode(picture, asKey: frame == segment.lowerBound))
                    }
                } else {
                    try writeSound(until: composition.time(ofFrame: done))
                }
                try progress(done)
            }
        }
        try log.timing(\.encode) { try writePicture(encoder?.finish() ?? []) }
        try writeSound(until: nil)
    }
}
