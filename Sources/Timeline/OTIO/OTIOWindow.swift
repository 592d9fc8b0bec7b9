import HalationCore

/// The stretch of the film in which an item plays, and the item's own time through it.
struct OTIOWindow {
    var film: Range<Time>
    /// The item's time is `origin + speed × film time`.
    var origin: Time = 0
    var speed: Rational = 1
    /// The transitions that bring the item in and take it out, with their stretches of the film.
    var lead: (join: OTIOItem.Join, film: Range<Time>)?
    var tail: (join: OTIOItem.Join, film: Range<Time>)?

    /// The earliest of the item's own times that plays.
    var earliest: Time { origin + speed * (speed < 0 ? film.upperBound : film.lowerBound) }

    /// The part in which the item's own time lies in `range`, if there is one.
    func narrowed(to range: Range<Time>) -> OTIOWindow? {
        var window = self
        window.film = stretch(of: range)
        return window.film.isEmpty ? nil : window
    }

    /// The window of a child that starts at `cut`, with the handles that its transitions need.
    func entering(_ child: OTIOItem, at cut: Time) -> OTIOWindow? {
        let end = cut + child.duration
        guard
            var window = narrowed(
                to: Range(between: cut - (child.lead?.before ?? 0), end + (child.tail?.after ?? 0)))
        else { return nil }
        // A transition of the parent concerns only the children that lie under it.
        if lead?.film.overlaps(window.film) == false { window.lead = nil }
        if tail?.film.overlaps(window.film) == false { window.tail = nil }
        var joins = [(child.lead, cut), (child.tail, end)].map { join, time in
            join.map { ($0, stretch(of: Range(between: time - $0.before, time + $0.after))) }
        }
        if speed < 0 { joins.reverse() }
        if joins[0]?.1.isEmpty == false, speed != 0 { window.lead = joins[0] }
        if joins[1]?.1.isEmpty == false, speed != 0 { window.tail = joins[1] }
        // In reverse, the media that starts at `start` plays from its far end.
        let first = child.start - min(child.speed, 0) * child.duration
        window.origin = first + child.speed * (origin - cut)
        window.speed = speed * child.speed
        return window
    }

    private func stretch(of range: Range<Time>) -> Range<Time> {
        guard speed != 0 else {
            return range.contains(origin) ? film : film.lowerBound..<film.lowerBound
        }
        let (one, other) = (
            (range.lowerBound - origin) / speed, (range.upperBound - origin) / speed
        )
        return Range(between: one, other).clamped(to: film)
    }
}
