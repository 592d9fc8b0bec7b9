extension Command {
    static let studio: [Command] = []
}
