extension RandomAccessCollection where Index == Int {
    /// The first index whose element passes a test that all later ones pass too.
    package func partitionPoint(where test: (Element) -> Bool) -> Int {
        var (low, high) = (startIndex, endIndex)
        while low < high {
            let middle = (low + high) / 2
            (low, high) = test(self[middle]) ? (low, middle) : (middle + 1, high)
        }
        return low
    }
}
