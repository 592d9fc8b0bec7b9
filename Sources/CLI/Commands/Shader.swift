extension Command {
    static let shader: [Command] = []
}
