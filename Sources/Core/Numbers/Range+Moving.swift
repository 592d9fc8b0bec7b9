extension Range<Int> {
    package func moved(by offset: Int) -> Range<Int> { lowerBound + offset..<upperBound + offset }
}
