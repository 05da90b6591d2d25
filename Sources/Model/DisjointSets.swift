/// Numbers from 0, in sets that can be joined.
package struct DisjointSets {
  private var parents: [Int]

  package init(count: Int) { parents = Array(0..<count) }

  package mutating func root(of member: Int) -> Int {
    var current: Int = member
    while parents[current] != current {
      parents[current] = parents[parents[current]]
      current = parents[current]
    }
    return current
  }

  package mutating func join(_ first: Int, _ second: Int) {
    let kept: Int = root(of: first)
    parents[root(of: second)] = kept
  }
}
