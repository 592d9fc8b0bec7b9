extension Command {
    static let project: [Command] = []
}
